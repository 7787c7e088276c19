#ifndef ARBOLEDA_CORE_SCORING_SOFTMAX_H
#define ARBOLEDA_CORE_SCORING_SOFTMAX_H

#include <vector>

#include "core/base/span.h"

namespace arboleda {

// How boosting's votes become probabilities: a softmax, which is where its exponential loss is
// least (Friedman, Hastie and Tibshirani 2000). Votes go on growing once the training rows are
// fitted, and would then claim certainty, so their total is scaled down to at most `max_total`.
struct Softmax {
  double max_total;
  std::vector<double> factors;  // by class: they undo altered priors, and are zero for no rows

  // From each class's total of votes, in place.
  void apply(Span<double> votes) const;

  // Whether more votes always make a class with rows the likelier.
  bool keeps_order() const;
};

}  // namespace arboleda

#endif
