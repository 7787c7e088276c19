#include "core/split/sparse_screen.h"

#include <algorithm>
#include <iterator>
#include <limits>
#include <type_traits>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

constexpr std::uint32_t kNoRank = std::numeric_limits<std::uint32_t>::max();

// The kernels add in other orders. Their gains differ from the screen's by far less than this share
// of the best gain, and rounding_in() besides.
constexpr double kSlackOfGain = 1e-6;

// A kernel may find a very light side by subtraction, and so err on the scale of the whole mass.
// Where such a side holds all the impurity, nothing can be said of what the kernel will choose.
template <class Criterion>
double rounding_in(const Criterion& criterion, std::size_t n_cases) {
  double scale = 0;
  if constexpr (std::is_same_v<Criterion, VarianceCriterion>) {
    scale = criterion.mass() * criterion.largest_residual() * criterion.largest_residual();
  }
  const bool is_lopsided = scale > 1e4 * static_cast<double>(n_cases) * criterion.impurity();
  return is_lopsided ? kInfinity : 1e-9 * criterion.impurity() + 1e-13 * scale;
}

// Sorting a cell takes about as long as passing over so many.
constexpr std::size_t kSortingCost = 8;

constexpr std::size_t kColumnsAhead = 4;

std::uint64_t key_of(std::uint32_t rank, Code code) { return std::uint64_t{rank} << 32 | code; }
std::uint32_t rank_in(const Keyed& cell) { return static_cast<std::uint32_t>(cell.key >> 32); }
Code code_in(const Keyed& cell) { return static_cast<Code>(cell.key); }

// The best cut whose near side holds the `missing` cells and any of those from `first` on.
template <class Criterion, class Iterator>
double sweep_cells(Criterion& criterion, int direction, Cases cases, Span<const Keyed> missing,
                   Iterator first, Iterator last) {
  typename Criterion::Sweep sweep(criterion, direction);
  for (const Keyed& cell : missing) sweep.add(cases[cell.index]);
  double best = missing.empty() ? kNoGain : sweep.gain();
  while (first != last) {
    const Keyed& cell = *first++;
    sweep.add(cases[cell.index]);
    if (first == last || first->key != cell.key) best = std::max(best, sweep.gain());
  }
  return best;
}

}  // namespace

SparseScreen::SparseScreen(const CodedTable& coded, const SplitRules& rules)
    : coded_(coded),
      rules_(rules),
      place_of_row_(coded.table().n_rows),
      rank_of_variable_(coded.table().n_columns(), kNoRank) {}

void SparseScreen::read_by_column(Cases cases, Span<const Candidate> candidates) {
  std::uint64_t* const places = place_of_row_.data();
  const std::uint64_t first = first_place_;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < cases.size(); ++i) places[cases[i].row] = first + i;
  first_place_ += cases.size();
  const SparseLines<Code>& columns = coded_.sparse().by_column;
  for (const Candidate candidate : candidates) {
    if (candidate.rank + kColumnsAhead < candidates.size()) {
      columns.prefetch(candidates[candidate.rank + kColumnsAhead].variable);
    }
    const auto column = columns[candidate.variable];
    Keyed* next = scratch(cells_, n_cells_ + column.size()).data() + n_cells_;
    for (const auto [row, code] : column) {
      const std::uint64_t place = places[row];
      *next = {key_of(candidate.rank, code), static_cast<std::uint32_t>(place - first)};
      next += static_cast<std::size_t>(place >= first);
    }
    n_cells_ = static_cast<std::size_t>(next - cells_.data());
  }
}

void SparseScreen::read_by_row(Cases cases, Span<const Candidate> candidates) {
  std::uint32_t* const ranks = rank_of_variable_.data();
  for (const Candidate& candidate : candidates) ranks[candidate.variable] = candidate.rank;
  for (std::uint32_t i = 0; i < cases.size(); ++i) {
    const auto row = coded_.sparse().by_row[cases[i].row];
    Keyed* next = scratch(cells_, n_cells_ + row.size()).data() + n_cells_;
    for (const auto [variable, code] : row) {
      const std::uint32_t rank = ranks[variable];
      *next = {key_of(rank, code), i};
      next += static_cast<std::size_t>(rank != kNoRank);
    }
    n_cells_ = static_cast<std::size_t>(next - cells_.data());
  }
  for (const Candidate& candidate : candidates) ranks[candidate.variable] = kNoRank;
  radix_sort({cells_.data(), n_cells_}, spare_);
}

// Every cut has a side without zeros, so sweeps that start from the two ends never meet one.
template <class Criterion>
double SparseScreen::best_gain(Criterion& criterion, Cases cases, std::uint32_t variable,
                               Cells cells) const {
  const auto first_from = [&](Code code) {
    return std::find_if(cells.begin(), cells.end(),
                        [=](Keyed cell) { return code_in(cell) >= code; });
  };
  const Keyed* const negative = first_from(kMissingCode + 1);
  const Keyed* const positive = first_from(coded_.sparse().zeros[variable]);
  const int direction = rules_.direction(variable);
  const auto from_both_ends = [&](Cells missing) {
    return std::max(
        sweep_cells(criterion, direction, cases, missing, negative, positive),
        sweep_cells(criterion, -direction, cases, missing, std::make_reverse_iterator(cells.end()),
                    std::make_reverse_iterator(positive)));
  };
  const Cells missing(cells.begin(), static_cast<std::size_t>(negative - cells.begin()));
  // Whether a cut that gains nothing goes against the direction is a matter of rounding.
  return std::max({from_both_ends({}), missing.empty() ? kNoGain : from_both_ends(missing),
                   direction != 0 ? 0 : kNoGain});
}

Span<const Candidate> SparseScreen::shortlist(AnyCriterion criterion, Cases cases,
                                              Span<const Candidate> candidates) {
  const Table& table = coded_.table();
  n_cells_ = 0;
  const bool has_few_rows = cases.size() * (table.n_columns() + kSortingCost * candidates.size()) <
                            table.n_rows * candidates.size();
  has_few_rows ? read_by_row(cases, candidates) : read_by_column(cases, candidates);

  scores_.clear();
  double best = kNoGain;
  const double rounding = with_criterion(criterion, [&](auto& own) {
    for (std::size_t first = 0, last = 0; first < n_cells_; first = last) {
      const std::uint32_t rank = rank_in(cells_[first]);
      while (last < n_cells_ && rank_in(cells_[last]) == rank) ++last;
      const double gain =
          best_gain(own, cases, candidates[rank].variable, {&cells_[first], last - first});
      scores_.push_back({rank, gain});
      best = std::max(best, gain);
    }
    return rounding_in(own, cases.size());
  });
  if (best == kNoGain) return {};
  const double least = best * (1 - kSlackOfGain) - rounding;
  // Rounding decides among splits that gain nothing, and depends on which share a batch.
  if (least <= 0) return candidates;
  shortlist_.clear();
  for (const Score& score : scores_) {
    // So it does among gains at the edge of a tie, as one may tie with two that do not tie.
    const double gap = (best - score.gain) / (best * kTieTolerance);
    if (gap > 0.01 && gap < 100) return candidates;
    if (score.gain >= least) shortlist_.push_back(candidates[score.rank]);
  }
  return shortlist_;
}

void SparseScreen::expand(const Candidate& candidate, Span<Code> codes) const {
  const auto zeros = BaselineVectors::Words{} + coded_.sparse().zeros[candidate.variable];
#pragma GCC unroll 4
  for (std::size_t i = 0; i < codes.size(); i += BaselineVectors::kFloats) store(&codes[i], zeros);
  const Cells cells(cells_.data(), n_cells_);
  const Keyed* cell = std::partition_point(
      cells.begin(), cells.end(), [&](Keyed one) { return rank_in(one) < candidate.rank; });
  for (; cell != cells.end() && rank_in(*cell) == candidate.rank; ++cell) {
    codes[cell->index] = code_in(*cell);
  }
}

}  // namespace arboleda
