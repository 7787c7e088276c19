#ifndef ARBOLEDA_CORE_SPLIT_LEVEL_TALLIES_H
#define ARBOLEDA_CORE_SPLIT_LEVEL_TALLIES_H

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "core/split/batch.h"

namespace arboleda {

// A criterion's tally for each level of some factors, in time that follows the cases and not the
// levels declared. Missing values count as one more level.
class LevelTallies {
 public:
  LevelTallies(const CodedTable& coded, Crew& crew, VectorPath path)
      : coded_(coded), crew_(crew), path_(path) {}

  // Turns to these cases, with a factor in each lane. The cases must last until the next call.
  template <class Criterion>
  void tally(Cases cases, Span<const std::uint32_t> variables, const Criterion& criterion);

  // The levels that the cases have in a lane, in the order of their tallies, between which lie
  // only zeros. They last until the next call.
  template <class Criterion>
  Span<Level> levels(std::size_t index, const Criterion& criterion);

  std::uint32_t variable(std::size_t lane) const { return lanes_[lane].variable; }

 private:
  static constexpr std::uint32_t kAbsent = ~std::uint32_t{0};
  // With this many cases for each code, it pays to keep a tally for every code.
  static constexpr std::size_t kCasesPerCode = 2;

  struct Lane {
    std::uint32_t variable;
    std::size_t first;    // the index of its first Quad
    std::size_t n_codes;  // zero if it has so many that only those present get a tally
  };

  const CodedTable& coded_;
  Crew& crew_;
  VectorPath path_;
  Cases cases_;
  std::array<Lane, kLanes> lanes_{};
  std::size_t n_shared_quads_ = 0;
  std::vector<Level> levels_;
  std::vector<std::uint32_t> place_of_code_;
  std::vector<Quad> tallies_;
};

// One pass serves all the factors of few levels. A case is then described once, and additions to
// one tally, which must wait for each other, are spread apart.
template <class Criterion>
void LevelTallies::tally(Cases cases, Span<const std::uint32_t> variables,
                         const Criterion& criterion) {
  const std::size_t width = criterion.width();
  std::array<const std::uint8_t*, kLanes> codes{};
  std::array<std::size_t, kLanes> firsts{};
  const std::size_t gap = crew_.hands_for(cases.size()) > 1 ? kQuadsApart : 0;
  std::size_t n_shared = 0;
  cases_ = cases;
  n_shared_quads_ = 0;
  for (std::size_t lane = 0; lane < variables.size(); ++lane) {
    const std::size_t n_codes = coded_.coding(variables[lane]).largest + std::size_t{1};
    const bool is_shared = n_codes * kCasesPerCode <= cases.size();
    lanes_[lane] = {variables[lane], n_shared_quads_, is_shared ? n_codes : 0};
    if (!is_shared) continue;
    codes[n_shared] = coded_.column(variables[lane]).first;
    firsts[n_shared++] = std::exchange(n_shared_quads_, n_shared_quads_ + n_codes * width + gap);
  }
  if (n_shared == 0) return;
  Quad* const tallies = scratch(tallies_, n_shared_quads_).data();
  std::fill_n(tallies, n_shared_quads_, Quad{});
  const CodeColumn layout = coded_.column(0);
  crew_.divide(cases.size(), n_shared, [&](std::size_t begin, std::size_t end) {
    with_vectors(path_, [&](auto /*vectors*/) ARBOLEDA_INLINE {
      for (const Case& one : cases) {
        typename Criterion::Item item{};
        criterion.describe(one, item);
        const std::size_t offset = one.row * layout.stride;
#pragma GCC unroll 8
        for (std::size_t i = 0; i < kLanes; ++i) {
          if (i == end - begin) break;
          const Code code = CodeColumn::unmasked(codes[begin + i] + offset) & layout.mask;
          Criterion::add(tallies + firsts[begin + i] + code * width, item);
        }
      }
    });
  });
}

template <class Criterion>
Span<Level> LevelTallies::levels(std::size_t index, const Criterion& criterion) {
  const Lane& lane = lanes_[index];
  const std::size_t width = criterion.width();
  levels_.clear();
  for (Code code = 0; code < lane.n_codes; ++code) {
    Quad* const tally = &tallies_[lane.first + code * width];
    if (tally->at[kCount] > 0) levels_.push_back({code, tally});
  }
  if (lane.n_codes > 0) return levels_;

  const std::size_t n_codes = coded_.coding(lane.variable).largest + std::size_t{1};
  if (place_of_code_.size() < n_codes) place_of_code_.resize(n_codes, kAbsent);
  scratch(tallies_, n_shared_quads_ + std::min(n_codes, cases_.size()) * width);
  Quad* const tallies = &tallies_[n_shared_quads_];
  const CodeColumn column = coded_.column(lane.variable);
  for (const Case& one : cases_) {
    const Code code = column[one.row];
    std::uint32_t& place = place_of_code_[code];
    if (place == kAbsent) {
      place = static_cast<std::uint32_t>(levels_.size());
      std::fill_n(tallies + place * width, width, Quad{});
      levels_.push_back({code, tallies + place * width});
    }
    typename Criterion::Item item{};
    criterion.describe(one, item);
    Criterion::add(tallies + place * width, item);
  }
  for (const Level& level : levels_) place_of_code_[level.code] = kAbsent;
  return levels_;
}

// Takes the missing values out of these levels, and returns the criterion for the rest.
template <class Criterion>
Criterion leave_out_missing(Span<Level>& levels, const Criterion& criterion) {
  Quad* const first = levels[0].tally;
  Quad* const end = levels[levels.size() - 1].tally + criterion.width();
  std::size_t n_kept = 0;
  for (const Level level : levels) {
    if (level.code == kMissingCode) {
      std::fill_n(level.tally, criterion.width(), Quad{});
    } else {
      levels[n_kept++] = level;
    }
  }
  levels = levels.subspan(0, n_kept);
  Criterion present = criterion;
  present.narrow({first, static_cast<std::size_t>(end - first)});
  return present;
}

}  // namespace arboleda

#endif
