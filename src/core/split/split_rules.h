#ifndef ARBOLEDA_CORE_SPLIT_SPLIT_RULES_H
#define ARBOLEDA_CORE_SPLIT_SPLIT_RULES_H

#include <cstdint>
#include <vector>

#include "core/base/simd.h"
#include "core/outcome/cases.h"

namespace arboleda {

// Regression always uses squared error.
enum class Impurity : std::uint8_t { kGini, kEntropy, kTwoing, kMisclassification, kCostGini };

enum class MissingValues : std::uint8_t {
  kLearnSide,  // they go together to whichever side gains more
  kLeaveOut,   // a variable is scored on the cases that have it, as surrogates require
};

// Which search finds thresholds. All give the same split; only tests have reason to choose.
enum class Kernel : std::uint8_t { kFastest, kNetwork, kHistogram, kCounts };

struct SplitRules {
  std::uint32_t n_classes = 0;  // zero in regression
  Impurity impurity = Impurity::kGini;
  std::vector<double> mass_factors;  // by class, all positive; empty for ones
  std::vector<double> loss;          // for kCostGini: loss[truth + n_classes * predicted]

  std::uint32_t min_bucket = 1;
  // No case with weight has less mass for each of its count. Knowing this speeds the search up.
  double lightest_mass = 0;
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

  bool hyperplanes = false;
  bool balls = false;
  std::vector<bool> stands_alone;  // by variable, whether it is kept out of those; empty for none

  bool short_cuts = false;  // see short_cut_between()
  VectorPath vector_path = VectorPath::kBaseline;
  Kernel kernel = Kernel::kFastest;

  double mass_factor(std::uint32_t label) const {
    return mass_factors.empty() ? 1 : mass_factors[label];
  }
  double mass_of(const Case& one) const {
    return mass_factors.empty() ? one.weight : one.weight * mass_factors[one.label()];
  }
  int direction(std::uint32_t variable) const {
    return directions.empty() ? 0 : directions[variable];
  }
};

}  // namespace arboleda

#endif
