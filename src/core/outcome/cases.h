#ifndef ARBOLEDA_CORE_OUTCOME_CASES_H
#define ARBOLEDA_CORE_OUTCOME_CASES_H

// The vocabulary of outcomes and of splits:
//   case       a row as one tree sees it
//   mass       a case's weight times the factor that priors and losses give its class
//   gain       the fall in impurity, in units of mass, that a split brings
//   candidate  a variable or projection that is searched at a node
//   tally      the sums over some cases from which a criterion scores a split

#include <algorithm>
#include <cstdint>

#include "core/base/span.h"

namespace arboleda {

struct Case {
  std::uint32_t row;
  std::uint32_t count;  // what it adds to a node's size
  double weight;
  double response;  // a number, or a class from 0

  std::uint32_t label() const { return static_cast<std::uint32_t>(response); }
};

using Cases = Span<const Case>;

enum class Side : std::uint8_t { kLeft, kRight, kUnknown };

inline Side opposite(Side side) {
  if (side == Side::kUnknown) return side;
  return side == Side::kLeft ? Side::kRight : Side::kLeft;
}

struct ClassTotal {
  std::uint32_t label;
  double weight;
  double share;  // the probability that the node gives the class; the search ignores it
};

// The share of one class, among totals that are in order of class.
inline double share_of(Span<const ClassTotal> classes, std::uint32_t label) {
  const ClassTotal* own =
      std::lower_bound(classes.begin(), classes.end(), label,
                       [](const ClassTotal& one, std::uint32_t k) { return one.label < k; });
  return own != classes.end() && own->label == label ? own->share : 0;
}

// The totals of a node. Classes have no mean, and so no residuals.
struct Totals {
  std::uint32_t count = 0;
  bool can_be_counted = false;  // whether the gain is the Gini index of whole weights
  double weight = 0;
  // The mean is kept in two parts, so that residuals from a mean like 1e9 keep their digits.
  double origin = 0;
  double offset = 0;
  double squares = 0;           // the weighted sum of squared residuals
  double largest_residual = 0;  // in magnitude
  // Of counts, the weighted sums.
  double events = 0;
  double exposure = 0;

  double mean() const { return origin + offset; }
};

// Some cases with their totals: what a search is given.
struct Sample {
  Cases cases;
  Totals totals;
  Span<const ClassTotal> classes;  // those with weight, in order; none in regression

  bool is_pure() const { return classes.size() < 2 && totals.largest_residual == 0; }
};

}  // namespace arboleda

#endif
