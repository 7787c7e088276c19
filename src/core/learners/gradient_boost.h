#ifndef ARBOLEDA_CORE_LEARNERS_GRADIENT_BOOST_H
#define ARBOLEDA_CORE_LEARNERS_GRADIENT_BOOST_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/learners/balancer.h"
#include "core/learners/boosted_rows.h"
#include "core/learners/member.h"

namespace arboleda {

struct GradientRules {
  GrowthRules tree;
  NewtonRules newton;
  Loss loss;
  double learning_rate = 0.1;
  double unit = 1;  // multiplies the finished trees' values, for a response that was rescaled
  std::size_t most_bins = kMostBins - 1;  // besides that of the missing values
  std::vector<double> chances{1};  // that a round draws a row: one for all, or one for each class
  std::size_t n_rounds = 1;
  // If present, boosting ends once so many rounds have not lowered the held-out loss.
  std::optional<std::size_t> patience;
  Balance balance = Balance::kNone;  // only SMOTE and ROSE, which make rows, are done here
};

struct GradientBoosted {
  std::vector<Member> members;  // by round and output
  // By round: the weighted sums of the rows' losses, once that round's trees are added.
  std::vector<double> training_losses;
  std::vector<double> held_out_losses;
  double training_weight = 0;
  double held_out_weight = 0;
};

// Newton boosting (Friedman 2001; Chen and Guestrin 2016) of one model for each fold. They grow
// side by side, and stop together by their pooled loss. The two sets are the same rows, as fitting
// and judging see them; `folds` has the model that holds each out, from 1, or zero.
std::vector<GradientBoosted> gradient_boost(const BoostingSet& training,
                                            const BoostingSet& held_out, Span<const int> folds,
                                            const GradientRules& rules, const Random& random,
                                            const Execution& execution);

}  // namespace arboleda

#endif
