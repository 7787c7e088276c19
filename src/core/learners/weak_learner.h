#ifndef ARBOLEDA_CORE_LEARNERS_WEAK_LEARNER_H
#define ARBOLEDA_CORE_LEARNERS_WEAK_LEARNER_H

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/training_set.h"
#include "core/learners/balancer.h"
#include "core/learners/member.h"
#include "core/tree/grower.h"

namespace arboleda {

// Grows the tree of each round of boosting.
class WeakLearner {
 public:
  // With `resample`, a tree gets rows drawn by their weights, and otherwise the weights.
  WeakLearner(const TrainingSet& data, const GrowthRules& rules, Balance balance, bool resample,
              const TreeFormat& format, const Execution& execution);

  // The rows' `weights` add up to 1. Their classes are balanced only if `rebalance`.
  Member learn(Span<const double> weights, bool rebalance, Random& random,
               const Execution& execution);

 private:
  const TrainingSet& data_;
  const GrowthRules& rules_;
  bool resample_;
  const TreeFormat& format_;
  CodedTable coded_;
  Balancer balancer_;
  Grower grower_;
};

}  // namespace arboleda

#endif
