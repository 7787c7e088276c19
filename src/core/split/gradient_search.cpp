#include "core/split/gradient_search.h"

#include <algorithm>
#include <utility>

#include "core/base/lanes.h"

namespace arboleda {
namespace {

constexpr std::size_t kGroup = GradientSearch::kGroup;

// Two groups of a histogram fill the first cache. A block of rows is added to one such pair after
// another, and stays in the second.
constexpr std::size_t kPair = 2 * kGroup;
constexpr std::size_t kBlockRows = 2048;
constexpr std::size_t kRowsAhead = 16;

// Scores are found in single precision, so a smaller rise is rounding.
constexpr double kLeastRise = 1e-6;

struct Block {
  Span<const std::uint32_t> rows;
  std::size_t n_readable;  // the rows that follow it in the node, and its own
  const Derivatives* derivatives;
  const Bin* bins;  // of the pair, in row 0
  std::size_t row_size;
  std::array<Derivatives*, 2> cells;  // by group
};

template <std::size_t... kColumn>
void add_block(const Block block, std::index_sequence<kColumn...> /*all*/) {
  for (std::size_t i = 0; i < block.rows.size(); ++i) {
    const std::size_t coming = block.rows[std::min(i + kRowsAhead, block.n_readable - 1)];
    __builtin_prefetch(block.bins + coming * block.row_size);
    __builtin_prefetch(block.bins + coming * block.row_size + sizeof...(kColumn) - 1);
    __builtin_prefetch(block.derivatives + coming);
    const Derivatives own = block.derivatives[block.rows[i]];
    const Bin* const bins = block.bins + block.rows[i] * block.row_size;
    ((block.cells[kColumn / kGroup][kGroup * bins[kColumn] + kColumn % kGroup] += own), ...);
  }
}

template <std::size_t kWidth = kPair>
void add_block(const Block& block, std::size_t width) {
  if constexpr (kWidth > 1) {
    if (width < kWidth) return add_block<kWidth - 1>(block, width);
  }
  add_block(block, std::make_index_sequence<kWidth>());
}

}  // namespace

GradientSearch::GradientSearch(Span<const Bins> bins, Span<const int> directions, VectorPath path)
    : bins_(bins), path_(path) {
  for (std::size_t column = 0; column < bins.size(); ++column) {
    const Bins& own = bins[column];
    if (column % kGroup == 0) {
      groups_.push_back({column, size_, own.size()});
      size_ += kGroup * own.size();
    }
    Group& group = groups_.back();
    const int direction = directions.empty() ? 0 : directions[own.variable];
    group.has_missing |= own.has_missing;
    group.has_directions |= direction != 0;
    group.accumulates[column % kGroup] = own.is_factor ? 0 : -1;
    group.directions[column % kGroup] = static_cast<float>(direction);
    const std::size_t first = group.offset + column % kGroup;
    places_.push_back({first, first + kGroup * own.bin_of(0)});
  }
}

// Every row is added to every bin of zero, and moved out of those in which it does not belong.
void GradientSearch::add_up_sparse(const SparseLines<Bin>& table, Span<const std::uint32_t> rows,
                                   const Derivatives* derivatives, Derivatives* cells) const {
  Derivatives total = 0;
  for (const std::uint32_t row : rows) {
    const Derivatives own = derivatives[row];
    total += own;
    for (const auto [column, bin] : table[row]) {
      const Places places = places_[column];
      cells[places.first + kGroup * bin] += own;
      cells[places.zero] -= own;
    }
  }
  for (const Places& places : places_) cells[places.zero] += total;
}

void GradientSearch::add_up(const BinnedTable& table, Span<const std::uint32_t> rows,
                            const Derivatives* derivatives, GradientHistogram& histogram) const {
  if (table.is_sparse()) {
    return add_up_sparse(table.sparse_rows(), rows, derivatives, histogram.data());
  }
  const auto cells_of = [&](std::size_t column) {
    return &histogram[groups_[std::min(column / kGroup, groups_.size() - 1)].offset];
  };
  for (std::size_t first = 0; first < rows.size(); first += kBlockRows) {
    const std::size_t n_left = rows.size() - first;
    for (std::size_t column = 0; column < table.n_columns(); column += kPair) {
      add_block({rows.subspan(first, std::min(kBlockRows, n_left)),
                 n_left,
                 derivatives,
                 table.row(0) + column,
                 table.n_columns(),
                 {cells_of(column), cells_of(column + kGroup)}},
                table.n_columns() - column);
    }
  }
}

void GradientSearch::add(GradientHistogram& histogram, const GradientHistogram& other,
                         int sign) const {
  // No sum carries from one half of a word into the other.
  with_vectors(path_, [&, size = size_](auto vectors) ARBOLEDA_INLINE {
    typename decltype(vectors)::Words sum, term;
    Derivatives* const sums = histogram.data();
    const Derivatives* const terms = other.data();
    for (std::size_t cell = 0; cell < size; cell += sizeof(sum) / sizeof(Derivatives)) {
      load(sum, sums + cell);
      load(term, terms + cell);
      store(sums + cell, sign > 0 ? sum + term : sum - term);
    }
  });
}

// With G and H a side's sums, a split scores G^2 / (H + penalty), added over its two sides.
template <class Vectors>
ARBOLEDA_INLINE inline void GradientSearch::scan(const Group& group, const Derivatives* cells,
                                                 Derivatives total, const Limits& limits,
                                                 Scan& found) {
  using Words = typename Vectors::Words;
  using Ints = typename Vectors::Ints;
  using Floats = typename Vectors::Floats;
  const Floats penalty = Floats{} + static_cast<float>(limits.penalty);
  const Ints all_g = Ints{} + gradient_in(total), all_h = Ints{} + curvature_in(total);
  const bool has_directions = group.has_directions;

  for (std::size_t lane = 0; lane < kGroup; lane += Vectors::kFloats) {
    Ints accumulates, too_little, too_much, best_place{};
    Floats directions, best{};
    load(too_little, &limits.floors[group.first_column + lane]);
    load(too_much, &limits.ceilings[group.first_column + lane]);
    keep_greatest(too_little, Ints{} + (limits.least_curvature[0] - 1));
    keep_least(too_much, all_h - (limits.least_curvature[1] - 1));
    load(accumulates, &group.accumulates[lane]);
    load(directions, &group.directions[lane]);
    const auto read = [&](std::size_t bin, Ints& g, Ints& h) ARBOLEDA_INLINE {
      Words low, high;
      load_pairs(low, high, reinterpret_cast<const std::uint32_t*>(cells + kGroup * bin + lane));
      g = Ints(high);
      h = Ints(low);
    };
    // The left side is the bins up to this one, or a factor's one level, with `extra` added.
    const auto sweep = [&](const Ints& extra_g, const Ints& extra_h, int mark) ARBOLEDA_INLINE {
      Ints g{}, h{}, place = Ints{} + mark;
      for (std::size_t bin = 0, end = group.n_bins; bin < end; ++bin, place += 2) {
        Ints own_g, own_h;
        read(bin, own_g, own_h);
        g = (g & accumulates) + own_g;
        h = (h & accumulates) + own_h;
        const Ints moved_h = bin == 0 ? h : h + extra_h, moved_g = bin == 0 ? g : g + extra_g;
        const Floats left_g = __builtin_convertvector(moved_g, Floats);
        const Floats right_g = __builtin_convertvector(all_g - moved_g, Floats);
        const Floats left_h = __builtin_convertvector(moved_h, Floats) + penalty;
        const Floats right_h = __builtin_convertvector(all_h - moved_h, Floats) + penalty;
        const Floats left = left_g * right_h, right = right_g * left_h;
        Ints is_allowed = (moved_h > too_little) & (moved_h < too_much);
        if (has_directions) is_allowed &= (left - right) * directions >= 0;
        const auto score =
            Floats(Ints((left * left_g + right * right_g) / (left_h * right_h)) & is_allowed);
        keep_greatest(best_place, Ints(place & (score > best)));
        keep_greatest(best, score);
      }
    };
    sweep(Ints{}, Ints{}, 0);
    if (group.has_missing) {
      Ints g, h;
      read(0, g, h);
      sweep(accumulates != 0 ? -g : g, accumulates != 0 ? -h : h, 1 + 2 * kMostBins);
    }
    store(&found.scores[lane], best);
    store(&found.places[lane], best_place & (2 * kMostBins - 1));
  }
}

std::optional<BinSplit> GradientSearch::best_split(const GradientHistogram& histogram,
                                                   Derivatives total, const Limits& limits) const {
  const double gradient = gradient_in(total);
  const double unsplit = gradient * gradient / (curvature_in(total) + limits.penalty);
  double best = unsplit * (1 + kLeastRise);
  std::optional<std::size_t> column;
  std::int32_t place = 0;
  with_vectors(path_, [&](auto vectors) ARBOLEDA_INLINE {
    for (const Group& group : groups_) {
      const std::int32_t* const ceilings = &limits.ceilings[group.first_column];
      if (*std::max_element(ceilings, ceilings + kGroup) == 0) continue;
      Scan found;
      scan<decltype(vectors)>(group, &histogram[group.offset], total, limits, found);
      for (std::size_t lane = 0; lane < kGroup; ++lane) {
        if (found.scores[lane] <= best) continue;
        best = found.scores[lane];
        column = group.first_column + lane;
        place = found.places[lane];
      }
    }
  });
  if (!column) return std::nullopt;
  BinSplit split = describe(histogram, total, static_cast<std::uint32_t>(*column), place);
  split.gain = best - unsplit;
  return split;
}

BinSplit GradientSearch::describe(const GradientHistogram& histogram, Derivatives total,
                                  std::uint32_t column, std::int32_t place) const {
  const Derivatives* const cells = &histogram[groups_[column / kGroup].offset + column % kGroup];
  const auto bin = static_cast<std::size_t>(place / 2);
  const bool is_factor = bins_[column].is_factor;
  Derivatives left = 0;
  for (std::size_t b = is_factor ? std::max<std::size_t>(bin, 1) : 1; b <= bin; ++b) {
    left += cells[kGroup * b];
  }
  // Where the node has no missing values, they follow the side of more curvature.
  const bool missing_left = cells[0] == 0 ? curvature_in(left) >= curvature_in(total - left)
                                          : bin == 0 || is_factor == (place % 2 == 1);
  if (missing_left) left += cells[0];
  std::size_t last = bin;
  // The cut goes in the middle of any bins that are empty here.
  while (!is_factor && bin > 0 && last + 2 < bins_[column].size() &&
         cells[kGroup * (last + 1)] == 0) {
    ++last;
  }
  const auto first = static_cast<Bin>(is_factor || bin == 0 ? bin : 1);
  return {{column, first, static_cast<Bin>((bin + last) / 2), missing_left}, left, 0};
}

}  // namespace arboleda
