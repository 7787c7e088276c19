#ifndef ARBOLEDA_CORE_OUTCOME_CRITERION_H
#define ARBOLEDA_CORE_OUTCOME_CRITERION_H

// What the criteria share. A criterion is made for one sample, and offers the searches:
//
//   width()             the number of Quads in a tally, whose first holds mass and count
//   describe(), add()   the Item that stands for one case, and its addition to a tally
//   impurity()          of the sample, which sets the scale of its gains
//   tries_all_subsets() whether no order of a factor's levels is sure to hold the best subset
//   set_keys(levels)    the order in which to try them otherwise
//   narrow(tallies)     turns to the cases in these tallies alone, and returns their count
//   Sweep               the left side of a split, as it takes in cases and whole tallies
//   Sweep::gain()       the gain of splitting there, or kNoGain if the rules forbid it; it may
//                       also be that if an earlier cut of the sweep gained more
//   Sweep::bound(bin)   no less than the gain of taking in any part of `bin` next; the histogram
//                       search bounds VarianceCriterion itself, in vectors
//
// The searches are templates over this interface, as a virtual call for each case would cost more
// than the work it asks for.

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "core/base/simd.h"

namespace arboleda {

// Four doubles that are added as one.
struct alignas(32) Quad {
  using Vector = double __attribute__((vector_size(32)));
  Vector at;
};

constexpr std::size_t kMass = 0;
constexpr std::size_t kCount = 2;

// A level of a factor at a node.
struct Level {
  std::uint32_t code;
  Quad* tally;
  // For a search to fill in:
  double key = 0;
  bool goes_left = false;
};

// The least that either side of a split may hold.
struct LeastSide {
  std::uint32_t count = 1;
  double mass = 0;  // that so many cases are sure to have; knowing it speeds the search up
};

constexpr double kNoGain = -1;

// Gains this close, relatively, are tied. Rounding then never decides between equal splits, so a
// tree does not depend on the order of its rows or on the search that found them.
constexpr double kTieTolerance = 1e-10;

ARBOLEDA_INLINE inline bool exceeds(double gain, double other) {
  return gain > other * (1 + kTieTolerance) && gain >= 0;
}

// The least gain that ties with `gain`.
ARBOLEDA_INLINE inline double tie_floor(double gain) {
  return std::max(gain, 0.0) * (1 - kTieTolerance);
}

// The right side's mass is found by subtraction, and rounding may leave nothing of a light one.
// It is held to at least this share of the whole.
constexpr double kLeastShare = 1e-15;

}  // namespace arboleda

#endif
