#ifndef ARBOLEDA_CORE_OUTCOME_LOG_RANK_H
#define ARBOLEDA_CORE_OUTCOME_LOG_RANK_H

// Times to an event are counts on another clock: a row's exposure is the cumulative hazard of all
// the rows at its time, so that a rate is a relative hazard (LeBlanc and Crowley 1992). That clock
// moves only at events, and so still tells who is at risk at each. Leaves and errors are those of
// counts; splits go by the log-rank test.

#include <cstdint>
#include <vector>

#include "core/outcome/numbers.h"

namespace arboleda {

// The rows from the earliest time to the latest.
std::vector<std::uint32_t> rows_by_time(Span<const double> times);

// Nelson and Aalen's cumulative hazard at each row's time. Empty `weights` are ones.
std::vector<double> cumulative_hazards(Span<const double> times, Span<const double> statuses,
                                       Span<const double> weights);

// With U the events on the left less those expected at the node's own hazard, and E those expected
// on a side, a split gains U^2 (1 / E_left + 1 / E_right): the log-rank statistic, with a variance
// that running sums give (Sverdrup, Yang and LeBlanc 2025). That is the fall in the squared error
// of observed over expected events, weighted by the expected, so the searches for numbers serve.
class LogRank {
 public:
  // `times` go by row, and may be on either clock.
  LogRank(Span<const double> times, const LeastSide& least)
      : times_(times), numbers_({least.count}) {}

  // As a Totaller's, in linear time. The cases must be in order of time, from either end.
  AnyCriterion criterion_for(Sample& sample);

 private:
  Span<const double> times_;
  NumberTotaller numbers_;
  std::vector<double> hazards_;
  std::vector<Case> scored_;
};

}  // namespace arboleda

#endif
