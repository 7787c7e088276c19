#ifndef ARBOLEDA_CORE_METRICS_CONCORDANCE_H
#define ARBOLEDA_CORE_METRICS_CONCORDANCE_H

// Harrell's concordance. A *pair* is a row with an event, and another that is then at risk and has
// no event at that time; so a row censored at the time of an event outlives it. A pair weighs the
// product of its rows' weights. It *agrees* if the event's row has the higher risk, and half agrees
// if their risks are tied.

#include <vector>

#include "core/base/span.h"

namespace arboleda {

// By row, for fewer than 2^31 rows, with no NaN. A row is at risk in (entry, exit].
struct FollowedRows {
  Span<const double> risks;
  Span<const double> entries;  // empty if all are at risk from the start
  Span<const double> exits;
  Span<const double> statuses;  // 1 if the exit is an event, 0 if it is censored
  Span<const double> weights;   // empty for ones
};

// By row, the weight of the pairs that it is in, and of those that agree. The concordance is the
// ratio of their totals, and its variance follows from the rows' own.
struct PairWeights {
  std::vector<double> all;
  std::vector<double> agreeing;
};

// Takes n log n time.
PairWeights weigh_pairs(const FollowedRows& rows);

}  // namespace arboleda

#endif
