#ifndef ARBOLEDA_CORE_OUTCOME_CASES_H
#define ARBOLEDA_CORE_OUTCOME_CASES_H

// The vocabulary of this folder:
//   case       a row as one tree sees it
//   mass       a case's weight times the factor that priors and losses give its class
//   gain       the fall in impurity, in units of mass, that a split brings
//   candidate  a variable or projection that is searched at a node
//   tally      the sums over some cases from which a criterion scores a split

#include <cstddef>
#include <cstdint>
#include <vector>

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

struct ClassTotal {
  std::uint32_t label;
  double weight;
  double share;  // the probability that the node gives the class; the search ignores it
};

// The share of one class, among totals that are in order of class.
double share_of(Span<const ClassTotal> classes, std::uint32_t label);

// The totals of a node. For classes, only `count` and `weight` are set.
struct Totals {
  std::uint32_t count = 0;
  double weight = 0;
  // The mean is kept in two parts, so that residuals from a mean like 1e9 keep their digits.
  double origin = 0;
  double offset = 0;
  double squares = 0;           // the weighted sum of squared residuals
  double largest_residual = 0;  // in magnitude

  double mean() const { return origin + offset; }
};

// Some cases with their totals: what a search is given.
struct Sample {
  Cases cases;
  Totals totals;
  Span<const ClassTotal> classes;  // those with weight, in order; none in regression
  bool has_whole_weights = false;  // whether that is known of its classes' cases

  bool is_pure() const { return classes.size() < 2 && totals.largest_residual == 0; }
};

// Whether all weights are whole numbers, as a bootstrap's are, so that their sums are exact.
bool have_whole_weights(Cases cases);

class Totaller {
 public:
  explicit Totaller(std::uint32_t n_classes);

  // Totals cases whose classes with weight are all among `possible`, so that a small node costs
  // nothing for the classes it has left behind. The result's classes last until the next call.
  Sample total(Cases cases, Span<const ClassTotal> possible);
  Sample total(Cases cases) { return total(cases, all_classes_); }

  // The totals of the `cases` that `whole` holds besides `part`, by subtraction. It is only for
  // classes, and for weights whose sums are exact.
  Sample rest(Cases cases, const Sample& whole, const Sample& part);

 private:
  std::vector<ClassTotal> all_classes_;
  std::vector<ClassTotal> present_;
  std::vector<double> partial_sums_;
};

}  // namespace arboleda

#endif
