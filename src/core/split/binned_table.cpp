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

// A bin closes once it has its share of the rows that are left, so a common value takes just one.
// If the values that are left are few enough, each gets its own.
std::vector<double> cuts_of(Span<const double> values, std::size_t n_bins, Random random) {
  const auto n_rows = static_cast<std::uint32_t>(values.size());
  Buffer<Keyed> sorted, spare;
  for (std::uint32_t i = 0; i < std::min<std::size_t>(n_rows, kMostSampled); ++i) {
    const std::uint32_t row = n_rows > kMostSampled ? random.below(n_rows) : i;
    if (!std::isnan(values[row])) sorted.push_back({sort_key(values[row]), row});
  }
  if (sorted.empty()) return {};
  radix_sort(sorted, spare);
  std::vector<std::size_t> steps;
  for (std::size_t i = 1; i < sorted.size(); ++i) {
    if (sorted[i].key != sorted[i - 1].key) steps.push_back(i);
  }
  steps.push_back(sorted.size());
  std::vector<double> starts{-kInfinity};
  for (std::size_t s = 0, first = 0; s + 1 < steps.size() && starts.size() < n_bins; ++s) {
    const std::size_t n_open = n_bins - starts.size() + 1;
    const bool is_full =
        (steps[s] + steps[s + 1] - 2 * first) * n_open > 2 * (sorted.size() - first);
    if (!is_full && steps.size() - s > n_open) continue;
    first = steps[s];
    starts.push_back(
        short_cut_between(values[sorted[first - 1].index], values[sorted[first].index]));
  }
  return starts;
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
  sized.parallel_for(all.size(), [&](std::size_t j, const Execution&) {
    const Span<const double> values(table.columns[j], table.n_rows);
    all[j] = {static_cast<std::uint32_t>(j), table.is_factor(j),
              std::any_of(values.begin(), values.end(), [](double x) { return std::isnan(x); }),
              table.is_factor(j) ? levels_in_use(values, table.n_levels[j])
                                 : cuts_of(values, most_bins, random.stream(j))};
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
    : n_rows_(rows.size()),
      n_columns_(bins.size()),
      stride_(round_up(n_rows_, kPadding)),
      by_row_(n_rows_ * n_columns_),
      by_column_(stride_ * n_columns_, 0) {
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
