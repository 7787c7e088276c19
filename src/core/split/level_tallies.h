#ifndef ARBOLEDA_CORE_SPLIT_LEVEL_TALLIES_H
#define ARBOLEDA_CORE_SPLIT_LEVEL_TALLIES_H

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/split/batch.h"

namespace arboleda {

// A criterion's tally for each level of some factors, in time that follows the cases and not the
// levels declared. Missing values count as one more level.
class LevelTallies {
 public:
  struct Level {
    Code code;
    Quad* tally;
    // For a search to fill in:
    double key = 0;
    bool goes_left = false;
  };

  LevelTallies(const CodedTable& coded, VectorPath path) : coded_(coded), path_(path) {}

  // Turns to these cases, with a factor in each lane. The cases must last until the next call.
  template <class Criterion>
  void tally(Cases cases, Span<const std::uint32_t> variables, const Criterion& criterion);

  // The levels that the cases have in a lane, in the order of their tallies, between which lie
  // only zeros. They last until the next call.
  template <class Criterion>
  Span<Level> levels(std::size_t index, const Criterion& criterion);

  std::uint32_t variable(std::size_t lane) const { return lanes_[lane].variable; }

 private:
  struct Lane {
    std::uint32_t variable;
    std::size_t first;    // the index of its first Quad
    std::size_t n_codes;  // zero if it has so many that only those present get a tally
  };

  const CodedTable& coded_;
  VectorPath path_;
  Cases cases_;
  std::array<Lane, kLanes> lanes_{};
  std::size_t n_shared_quads_ = 0;
  std::vector<Level> levels_;
  std::vector<std::uint32_t> place_of_code_;
  std::vector<Quad> tallies_;
};

// Takes the missing values out of these levels, and returns the criterion for the rest.
template <class Criterion>
Criterion leave_out_missing(Span<LevelTallies::Level>& levels, const Criterion& criterion) {
  Quad* const first = levels[0].tally;
  Quad* const end = levels[levels.size() - 1].tally + criterion.width();
  std::size_t n_kept = 0;
  for (const LevelTallies::Level level : levels) {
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
