#include "core/split/binned_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "core/base/numbers.h"
#include "core/base/radix_sort.h"
#include "core/split/question.h"

namespace arboleda {
namespace {

// Cuts come from at most so many rows, drawn at random.
constexpr std::size_t kMostSampled = 1 << 15;

constexpr std::size_t kBlockRows = 2048;

std::vector<double> levels_in_use(Span<const double> values, std::uint32_t n_levels) {
  std::vector<bool> is_used(n_levels + std::size_t{1});
  for (const double value : values) is_used[level_in(value, n_levels)] = true;
  std::vector<double> levels;
  for (std::uint32_t level = 1; level <= n_levels; ++level) {
    if (is_used[level]) levels.push_back(level);
  }
  if (levels.size() >= kMostBins) throw std::invalid_argument("A factor has too many levels.");
  return levels;
}

// The rows that give the cuts of every variable.
struct RowSample {
  RowSample(std::size_t n_rows, std::size_t most, Random random)
      : size(static_cast<std::uint32_t>(std::min(n_rows, most))), times(n_rows) {
    for (std::uint32_t i = 0; i < size; ++i) {
      ++times[size < n_rows ? random.below(static_cast<std::uint32_t>(n_rows)) : i];
    }
    for (std::uint32_t row = 0; row < n_rows; ++row) {
      if (times[row] > 0) rows.push_back(row);
    }
  }

  std::uint32_t size;
  std::vector<std::uint32_t> times;  // that each row of the table was drawn
  std::vector<std::uint32_t> rows;   // those that were
};

// Merges the equal values of a sorted sample. In place of its `index`, each value has its count
// before this, and afterwards the count of all that are no greater.
Span<const Keyed> steps_in(Span<Keyed> sample) {
  std::size_t n_steps = 0;
  std::uint32_t total = 0;
  for (const Keyed one : sample) {
    n_steps += static_cast<std::size_t>(n_steps == 0 || one.key != sample[n_steps - 1].key);
    total += one.index;
    sample[n_steps - 1] = {one.key, total};
  }
  return sample.subspan(0, n_steps);
}

// A bin closes once it has its share of the rows that are left, so a common value takes just one.
// If the values that are left are few enough, each gets its own.
std::vector<double> cuts_of(Span<const Keyed> steps, std::size_t n_bins) {
  if (steps.empty()) return {};
  const auto end_of = [=](std::size_t s) -> std::size_t { return steps[s].index; };
  const std::size_t size = end_of(steps.size() - 1);
  std::vector<double> starts{-kInfinity};
  for (std::size_t s = 0, first = 0; s + 1 < steps.size() && starts.size() < n_bins; ++s) {
    const std::size_t n_open = n_bins - starts.size() + 1;
    const bool is_full = (end_of(s) + end_of(s + 1) - 2 * first) * n_open > 2 * (size - first);
    if (!is_full && steps.size() - s > n_open) continue;
    first = end_of(s);
    starts.push_back(short_cut_between(value_of_key(steps[s].key), value_of_key(steps[s + 1].key)));
  }
  return starts;
}

Bins bins_of(const Table& table, std::uint32_t variable, std::size_t n_bins,
             const RowSample& sample) {
  Bins bins{variable, table.is_factor(variable), false, {}};
  Buffer<Keyed> sorted, spare;
  const auto take = [&](double value, std::uint32_t times) {
    if (times > 0 && !std::isnan(value)) sorted.push_back({sort_key(value), times});
  };
  if (table.sparse != nullptr) {
    std::uint32_t n_zeros = sample.size;
    for (const auto [row, value] : table.sparse->by_column[variable]) {
      bins.has_missing |= std::isnan(value);
      take(value, sample.times[row]);
      n_zeros -= sample.times[row];
    }
    take(0, n_zeros);
  } else {
    const Span<const double> values(table.columns[variable], table.n_rows);
    bins.has_missing =
        std::any_of(values.begin(), values.end(), [](double x) { return std::isnan(x); });
    if (bins.is_factor) {
      bins.starts = levels_in_use(values, table.n_levels[variable]);
      return bins;
    }
    sorted.reserve(sample.rows.size());
    for (const std::uint32_t row : sample.rows) take(values[row], sample.times[row]);
  }
  radix_sort(sorted, spare);
  bins.starts = cuts_of(steps_in(sorted), n_bins);
  return bins;
}

// A binary search without branches. No number reaches a NaN, and a NaN reaches no number. Several
// rows are searched at once, as each step of one waits for the last.
void find_bins(const double* values, Span<const std::uint32_t> rows, const Bins& bins, Bin* found) {
  constexpr std::size_t kAtOnce = 8;
  std::array<double, kMostBins> starts;
  starts.fill(kNaN);
  std::copy(bins.starts.begin(), bins.starts.end(), starts.begin() + 1);
  const std::size_t longest = std::size_t{1} << bit_width(bins.starts.size()) >> 1;
  for (std::size_t first = 0; first < rows.size(); first += kAtOnce) {
    std::array<double, kAtOnce> own;
    std::array<std::size_t, kAtOnce> at{};
    for (std::size_t i = 0; i < kAtOnce; ++i) {
      own[i] = values[rows[std::min(first + i, rows.size() - 1)]];
    }
    for (std::size_t step = longest; step > 0; step /= 2) {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kAtOnce; ++i) {
        at[i] += step * static_cast<std::size_t>(own[i] >= starts[at[i] + step]);
      }
    }
    std::copy(at.begin(), at.end(), found + first);
  }
}

}  // namespace

std::vector<Bins> choose_bins(const Table& table, std::size_t most_bins, const Random& random,
                              const Execution& execution) {
  std::vector<Bins> all(table.n_columns());
  const Execution sized = execution.for_values(table.n_rows * table.n_columns());
  const RowSample sample(table.n_rows, kMostSampled, random);
  const RowSample whole(table.n_rows, table.n_rows, random);
  sized.parallel_for(all.size(), [&](std::size_t j, const Execution&) {
    const auto variable = static_cast<std::uint32_t>(j);
    all[j] = bins_of(table, variable, most_bins, sample);
    // The sample may have missed every row of a rare flag.
    if (all[j].starts.size() < 2) all[j] = bins_of(table, variable, most_bins, whole);
  });
  const auto is_constant = [](const Bins& bins) {
    return bins.starts.size() + static_cast<std::size_t>(bins.has_missing) < 2;
  };
  all.erase(std::remove_if(all.begin(), all.end(), is_constant), all.end());
  std::stable_sort(all.begin(), all.end(),
                   [](const Bins& a, const Bins& b) { return a.size() > b.size(); });
  return all;
}

BinnedTable::BinnedTable(const Table& table, Span<const std::uint32_t> rows, Span<const Bins> bins,
                         const Execution& execution)
    : bins_(bins),
      n_rows_(rows.size()),
      n_columns_(bins.size()),
      stride_(round_up(n_rows_, kPadding)),
      is_sparse_(table.sparse != nullptr) {
  table.sparse != nullptr ? bin_sparse(table, rows) : bin_dense(table, rows, execution);
}

void BinnedTable::bin_sparse(const Table& table, Span<const std::uint32_t> rows) {
  const auto left_out = static_cast<std::uint32_t>(n_rows_);
  std::vector<std::uint32_t> places(table.n_rows, left_out);
  for (std::uint32_t i = 0; i < n_rows_; ++i) places[rows[i]] = i;
  for (const Bins& bins : bins_) {
    const Bin zero = bins.bin_of(0);
    for (const auto [row, value] : table.sparse->by_column[bins.variable]) {
      if (places[row] == left_out) continue;
      const Bin bin = bins.bin_of(value);
      if (bin != zero) sparse_.by_column.add(places[row], bin);
    }
    sparse_.by_column.end_line();
  }
  sparse_.by_row = sparse_.by_column.transposed(n_rows_);
}

const Bin* BinnedTable::expand(std::size_t column, std::size_t begin, Span<Bin> room) const {
  std::fill(room.begin(), room.end(), bins_[column].bin_of(0));
  for (const auto [row, bin] : sparse_.by_column.within(column, begin, room.size())) {
    room[row - begin] = bin;
  }
  return room.data();
}

void BinnedTable::bin_dense(const Table& table, Span<const std::uint32_t> rows,
                            const Execution& execution) {
  const Span<const Bins> bins = bins_;
  by_row_.resize(n_rows_ * n_columns_);
  by_column_.resize(stride_ * n_columns_, 0);
  const Execution sized = execution.for_values(by_row_.size());
  sized.parallel_for(divide_up(n_rows_, kBlockRows), [&](std::size_t block, const Execution&) {
    const std::size_t begin = block * kBlockRows, size = std::min(kBlockRows, n_rows_ - begin);
    for (std::size_t j = 0; j < bins.size(); ++j) {
      Bin* const found = &by_column_[j * stride_ + begin];
      find_bins(table.columns[bins[j].variable], rows.subspan(begin, size), bins[j], found);
      Bin* cell = &by_row_[begin * bins.size() + j];
      for (std::size_t i = 0; i < size; ++i) cell[i * bins.size()] = found[i];
    }
  });
}

}  // namespace arboleda
