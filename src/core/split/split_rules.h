#ifndef ARBOLEDA_CORE_SPLIT_SPLIT_RULES_H
#define ARBOLEDA_CORE_SPLIT_SPLIT_RULES_H

#include <cstdint>
#include <vector>

#include "core/base/simd.h"
#include "core/outcome/criterion.h"

namespace arboleda {

enum class MissingValues : std::uint8_t {
  kLearnSide,  // they go together to whichever side gains more
  kLeaveOut,   // a variable is scored on the cases that have it, as surrogates require
};

// Which search finds thresholds. All give the same split; only tests have reason to choose.
enum class Kernel : std::uint8_t { kFastest, kNetwork, kHistogram, kCounts };

struct SplitRules {
  LeastSide least_side;
  MissingValues missing_values = MissingValues::kLearnSide;
  // If false, a split that gains nothing is still made, as its children may (think of XOR).
  bool must_gain = false;
  // With three classes or more, all subsets are tried for a factor with at most this many levels,
  // and for any factor at a node that holds at most ten of them.
  std::uint32_t max_exhaustive_levels = 10;

  std::vector<double> costs;  // by variable, to divide its gains; empty for ones
  // By variable: 1 if the response may only rise with it, -1 if only fall; empty if all are free.
  // With two classes, the response is the share of the second.
  std::vector<int> directions;

  bool random_cuts = false;  // whether a candidate's cut or subset is drawn, not searched for
  bool hyperplanes = false;
  bool balls = false;
  std::vector<bool> stands_alone;  // by variable, whether it is kept out of those; empty for none

  bool short_cuts = false;  // see short_cut_between()
  VectorPath vector_path = VectorPath::kBaseline;
  Kernel kernel = Kernel::kFastest;

  int direction(std::uint32_t variable) const {
    return directions.empty() ? 0 : directions[variable];
  }
};

}  // namespace arboleda

#endif
