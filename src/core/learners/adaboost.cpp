#include "core/learners/adaboost.h"

#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "core/learners/validator.h"
#include "core/learners/weak_learner.h"
#include "core/scoring/router.h"

namespace arboleda {
namespace {

// After reweighting, the last tree is exactly at chance, and rounding must not rescue its twin.
constexpr double kChanceTolerance = 1e-10;

// A rebalanced sample is random, so one tree no better than chance does not show that all would be.
// After so many, the round's tree is grown on the weighted rows themselves, and that one decides.
constexpr int kRebalancedAttempts = 3;

// Nor does one resample. Boosting ends only when so many in a row have been no better than chance.
constexpr int kResampledAttempts = 25;

std::vector<double> initial_weights(const TrainingSet& data, const BoostingRules& rules) {
  std::vector<double> weights(data.n_rows());
  for (std::size_t row = 0; row < weights.size(); ++row) {
    const double factor = rules.class_factors.empty() ? 1 : rules.class_factors[data.label(row)];
    weights[row] = data.weight(row) * factor;
  }
  return weights;
}

// A leaf keeps the rows' own weights and not the round's, which dwell on the hard rows.
// Explanations average over them, and would otherwise start from a baseline unlike the data.
std::vector<double> weights_by_node(const PackedTree& tree, Span<const std::uint32_t> leaves,
                                    const TrainingSet& data) {
  std::vector<double> weights(tree.n_nodes());
  for (std::size_t row = 0; row < leaves.size(); ++row) weights[leaves[row]] += data.weight(row);
  return weights;
}

// The papers give a tree without error an infinite weight, which ends all training error but would
// silence every tree before it. So it gets the weight of a tree that misses one row in n + 2,
// doubled until the training error is gone, as it must be once the tree outweighs the rest.
double weight_of_perfect(const PackedTree& tree, const Boosted& before, const TrainingSet& data,
                         const TreeFormat& format, const BoostingScheme& scheme,
                         const Outcome& outcome) {
  Validator validator(data, format, scheme.pooling(), {&outcome});
  for (std::size_t t = 0; t < before.members.size(); ++t) {
    validator.add(PackedTree(before.members[t].words, format), before.weights[t]);
  }
  const double rest = std::accumulate(before.weights.begin(), before.weights.end(), 0.0);
  double weight = scheme.coefficient(1 / (data.n_rows() + 2.0));
  for (double error = validator.add(tree, weight); error > 0 && weight <= rest; weight *= 2) {
    error = validator.add(tree, weight);
  }
  return weight;
}

}  // namespace

Boosted adaboost(const TrainingSet& data, const BoostingRules& rules, const EarlyStopping* stopping,
                 const Random& random, const Execution& execution) {
  const Outcome& outcome = *rules.tree.outcome;
  const TreeFormat format(data.table.n_levels, outcome.n_labels());
  const std::unique_ptr<BoostingScheme> scheme =
      make_scheme(rules.algorithm, rules.residual_loss, data, initial_weights(data, rules));
  WeakLearner learner(data, rules.tree, rules.balance, rules.resample, format, execution);
  Router router(data.table, format);
  std::optional<Validator> validator;
  if (stopping != nullptr) {
    validator.emplace(stopping->rows, format, scheme->pooling(),
                      Judge{&outcome, stopping->decision}, stopping->softmax);
  }
  const auto is_at_chance = [&](double error) {
    return error >= scheme->chance() - kChanceTolerance;
  };
  const int n_rebalanced = rules.balance == Balance::kNone ? 0 : kRebalancedAttempts;
  const int n_attempts = n_rebalanced + (rules.resample ? kResampledAttempts : 1);

  Boosted boosted;
  std::size_t best_round = 0;  // the first with the least validation loss
  for (std::size_t round = 0; round < rules.n_rounds && boosted.ending == Ending::kAllRounds;
       ++round) {
    Random stream = random.stream(round);
    Member member;
    double error = 1;
    for (int attempt = 0; attempt < n_attempts && is_at_chance(error); ++attempt) {
      execution.checkpoint();
      member = learner.learn(scheme->row_weights(), attempt < n_rebalanced, stream, execution);
      const PackedTree tried(member.words, format);
      const Span<const std::uint32_t> reached = router.route_table(tried);
      error = scheme->measure(tried, reached);
      set_leaf_weights(member.words, weights_by_node(tried, reached, data), format);
    }
    const PackedTree tree(member.words, format);

    double weight = 1;
    if (is_at_chance(error)) {
      boosted.ending = Ending::kChance;
      if (round > 0) break;
    } else if (error == 0) {
      boosted.ending = Ending::kNoError;
      weight = weight_of_perfect(tree, boosted, data, format, *scheme, outcome);
    } else {
      weight = rules.learning_rate * scheme->coefficient(error);
      scheme->reweigh(weight);
    }
    if (validator) {
      boosted.validation_errors.push_back(validator->add(tree, weight));
      std::vector<double>& losses = boosted.validation_losses;
      losses.push_back(validator->loss());
      if (exceeds(losses[best_round], losses[round])) best_round = round;
      if (round - best_round >= stopping->patience) boosted.ending = Ending::kValidation;
    }
    boosted.members.push_back(std::move(member));
    boosted.weights.push_back(weight);
    boosted.errors.push_back(error);
    execution.advance();
  }

  if (validator) {
    const std::size_t length = best_round + 1;
    if (length < boosted.members.size()) boosted.ending = Ending::kValidation;
    boosted.members.resize(length);
    boosted.weights.resize(length);
    boosted.errors.resize(length);
  }
  return boosted;
}

}  // namespace arboleda
