#include "core/ensemble/adaboost.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>
#include <utility>

#include "core/ensemble/own_table.h"
#include "core/ensemble/pool.h"
#include "core/tree/grower.h"
#include "core/tree/router.h"

namespace arboleda {
namespace {

// After reweighting, the last tree is exactly at chance, and rounding must not rescue its twin.
constexpr double kChanceTolerance = 1e-10;

// A rebalanced sample is random, so one tree no better than chance does not show that all would be.
// After so many, the round's tree is grown on the weighted rows themselves, and that one decides.
constexpr int kRebalancedAttempts = 3;

// Nor does one resample. Boosting ends only when so many in a row have been no better than chance.
constexpr int kResampledAttempts = 25;

// The leaves that all the rows of a table reach, for one tree after another.
class Leaves {
 public:
  Leaves(const Table& table, const TreeFormat& format)
      : router_(table, format), leaves_(table.n_rows) {}

  Span<const std::uint32_t> in(const PackedTree& tree) {
    for (std::size_t begin = 0; begin < leaves_.size(); begin += Router::kBlockRows) {
      router_.start_block(begin);
      std::copy_n(router_.route(tree), router_.block().n_rows, &leaves_[begin]);
    }
    return leaves_;
  }

 private:
  Router router_;
  std::vector<std::uint32_t> leaves_;
};

// The error on some rows of an ensemble that grows tree by tree.
class Validator {
 public:
  Validator(const EarlyStopping& stopping, const TreeFormat& format, Pooling pooling)
      : stopping_(stopping),
        leaves_(stopping.rows.table, format),
        pool_(make_pool(format.n_classes, pooling, stopping.softmax)),
        rows_(stopping.rows.n_rows()),
        errors_(rows_.size()) {
    pool_->reset(rows_.size());
    std::iota(rows_.begin(), rows_.end(), 0);
  }

  // The error once this tree has joined those before it.
  double add(const PackedTree& tree, double weight) {
    const TrainingSet& rows = stopping_.rows;
    const Judging judging{rows.response.data(), stopping_.decision, errors_.data()};
    pool_->add_and_judge(tree, weight, rows_, leaves_.in(tree).data(), judging);
    double total = 0;
    double error = 0;
    for (const std::uint32_t row : rows_) {
      total += rows.weight(row);
      error += rows.weight(row) * errors_[row];
    }
    return error / total;
  }

 private:
  const EarlyStopping& stopping_;
  Leaves leaves_;
  std::unique_ptr<Pool> pool_;
  std::vector<std::uint32_t> rows_;
  std::vector<double> errors_;
};

// The rows with their weights, scaled to mean 1.
void take_weighted(const TrainingSet& data, Span<const double> weights, std::vector<Case>& cases) {
  cases.resize(data.n_rows());
  std::size_t n_cases = 0;
  for (std::uint32_t row = 0; row < data.n_rows(); ++row) {
    cases[n_cases] = {row, 1, weights[row] * data.n_rows(), data.response[row]};
    n_cases += static_cast<std::size_t>(weights[row] > 0);
  }
  cases.resize(n_cases);
}

// Draws the cases as often as they are counted, in proportion to their weights. Sums of exponential
// gaps are uniform draws in order, so one pass over the cases places them all.
void resample(std::vector<Case>& cases, Random& random) {
  std::size_t n_draws = 0;
  double weight = 0;
  for (const Case& one : cases) {
    n_draws += one.count;
    weight += one.weight;
  }
  std::vector<double> points(n_draws + 1);
  double end = 0;
  for (double& point : points) point = end -= std::log(1 - random.uniform());
  points.pop_back();
  end /= weight;

  std::size_t n_kept = 0;
  double reached = 0;
  auto point = points.begin();
  for (const Case one : cases) {
    reached += one.weight;
    std::uint32_t draws = 0;
    for (; point != points.end() && *point < reached * end; ++point) ++draws;
    if (draws > 0) cases[n_kept++] = {one.row, draws, static_cast<double>(draws), one.response};
  }
  cases.resize(n_kept);
}

// Grows each round's tree.
class WeakLearner {
 public:
  WeakLearner(const TrainingSet& data, const BoostingRules& rules, const TreeFormat& format,
              const Execution& execution)
      : data_(data),
        rules_(rules),
        format_(format),
        coded_(data.table, execution),
        balancer_(rules.balance, data.table, format.n_classes),
        grower_(coded_, rules.tree) {}

  Member learn(Span<const double> weights, bool rebalance, Random& random,
               const Execution& execution) {
    std::vector<Case>& cases = grower_.cases();
    take_weighted(data_, weights, cases);
    std::optional<OwnedTable> own;
    if (rebalance) own = balancer_.rebalance(cases, random, execution);
    if (rules_.resample) resample(cases, random);
    if (!own) return make_member(grower_.grow(random, execution), rules_.tree, format_);
    return make_member(grow_on_own_table(*own, std::move(cases), rules_.tree, random, execution),
                       rules_.tree, format_);
  }

 private:
  const TrainingSet& data_;
  const BoostingRules& rules_;
  const TreeFormat& format_;
  CodedTable coded_;
  Balancer balancer_;
  Grower grower_;
};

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
                         const TreeFormat& format, const BoostingScheme& scheme) {
  const EarlyStopping training{data, {}, {}, 0};
  Validator validator(training, format, scheme.pooling());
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

// The number of rounds with the least validation error; the fewest, if several tie.
std::size_t best_length(const std::vector<double>& errors) {
  const auto best = std::min_element(errors.begin(), errors.end(),
                                     [](double a, double b) { return exceeds(b, a); });
  return static_cast<std::size_t>(best - errors.begin()) + 1;
}

}  // namespace

Boosted adaboost(const TrainingSet& data, const BoostingRules& rules, const EarlyStopping* stopping,
                 const Random& random, const Execution& execution) {
  const TreeFormat format(data.table.n_levels, rules.tree.outcome.n_classes);
  const std::unique_ptr<BoostingScheme> scheme = make_scheme(
      rules.algorithm, rules.residual_loss, data, format.n_classes, initial_weights(data, rules));
  WeakLearner learner(data, rules, format, execution);
  Leaves leaves(data.table, format);
  std::optional<Validator> validator;
  if (stopping != nullptr) validator.emplace(*stopping, format, scheme->pooling());
  const auto is_at_chance = [&](double error) {
    return error >= scheme->chance() - kChanceTolerance;
  };
  const int n_rebalanced = rules.balance == Balance::kNone ? 0 : kRebalancedAttempts;
  const int n_attempts = n_rebalanced + (rules.resample ? kResampledAttempts : 1);

  Boosted boosted;
  for (std::size_t round = 0; round < rules.n_rounds && boosted.ending == Ending::kAllRounds;
       ++round) {
    Random stream = random.stream(round);
    Member member;
    double error = 1;
    for (int attempt = 0; attempt < n_attempts && is_at_chance(error); ++attempt) {
      execution.checkpoint();
      member = learner.learn(scheme->row_weights(), attempt < n_rebalanced, stream, execution);
      const PackedTree tried(member.words, format);
      const Span<const std::uint32_t> reached = leaves.in(tried);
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
      weight = weight_of_perfect(tree, boosted, data, format, *scheme);
    } else {
      weight = rules.learning_rate * scheme->coefficient(error);
      scheme->reweigh(weight);
    }
    if (validator) {
      boosted.validation_errors.push_back(validator->add(tree, weight));
      const std::size_t idle = round + 1 - best_length(boosted.validation_errors);
      if (idle >= stopping->patience) boosted.ending = Ending::kValidation;
    }
    boosted.members.push_back(std::move(member));
    boosted.weights.push_back(weight);
    boosted.errors.push_back(error);
    execution.advance();
  }

  if (validator) {
    const std::size_t length = best_length(boosted.validation_errors);
    if (length < boosted.members.size()) boosted.ending = Ending::kValidation;
    boosted.members.resize(length);
    boosted.weights.resize(length);
    boosted.errors.resize(length);
  }
  return boosted;
}

}  // namespace arboleda
