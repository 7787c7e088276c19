#ifndef ARBOLEDA_CORE_LEARNERS_ADABOOST_H
#define ARBOLEDA_CORE_LEARNERS_ADABOOST_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/training_set.h"
#include "core/learners/balancer.h"
#include "core/learners/boosting_scheme.h"
#include "core/learners/member.h"
#include "core/outcome/decision.h"
#include "core/tree/growth_rules.h"

namespace arboleda {

struct BoostingRules {
  GrowthRules tree;
  Algorithm algorithm = Algorithm::kSamme;
  ResidualLoss residual_loss = ResidualLoss::kLinear;
  std::size_t n_rounds = 1;
  double learning_rate = 1;
  bool resample = false;  // whether a tree gets rows drawn by their weights, or the weights
  std::vector<double> class_factors;  // multiply the rows' first weights; empty for ones
  // What is done to each round's rows (Chawla et al. 2003; Seiffert et al. 2010). A class keeps the
  // weight that boosting has given it, so the tree still answers the question that it is judged on.
  Balance balance = Balance::kNone;
};

// Boosting ends once `patience` rounds have not lowered the loss on these rows, and keeps the
// trees up to the best round.
struct EarlyStopping {
  const TrainingSet& rows;
  Decision decision;
  std::optional<Softmax> softmax;
  std::size_t patience;
};

enum class Ending : std::uint8_t { kAllRounds, kNoError, kChance, kValidation };

struct Boosted {
  std::vector<Member> members;
  std::vector<double> weights;
  std::vector<double> errors;             // each tree's own, under the weights of its round
  std::vector<double> validation_errors;  // for every round that was run
  std::vector<double> validation_losses;
  Ending ending = Ending::kAllRounds;
};

// A tree without error ends the boosting, with weight enough to leave no training error. A tree no
// better than chance ends it and is dropped, unless it is the first.
Boosted adaboost(const TrainingSet& data, const BoostingRules& rules, const EarlyStopping* stopping,
                 const Random& random, const Execution& execution);

}  // namespace arboleda

#endif
