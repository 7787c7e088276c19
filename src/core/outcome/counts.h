#ifndef ARBOLEDA_CORE_OUTCOME_COUNTS_H
#define ARBOLEDA_CORE_OUTCOME_COUNTS_H

#include <memory>

#include "core/outcome/outcome.h"

namespace arboleda {

struct CountRules {
  // A node's rate is drawn towards its parent's, as if it held so many more events at that rate.
  double prior_events = 1;
  // Whether it is drawn towards the root's instead, as in rpart. That would flatten a deep tree.
  bool towards_root = false;
  // Whether held-out rows are judged by the squared error of square roots, not by their deviance.
  bool by_square_roots = false;
  // Whether the counts stand for times to an event, and are split as log_rank.h describes.
  bool by_log_rank = false;
};

// Events in some exposure, predicted by a rate and judged by the Poisson deviance. The spans go by
// row, and must outlive the outcome; `events` is the response of the rows that it will be given.
std::shared_ptr<const Outcome> make_counts(Span<const double> exposures, Span<const double> events,
                                           const CountRules& rules);

}  // namespace arboleda

#endif
