#include "core/learners/gradient_boost.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "core/tree/monotone.h"

namespace arboleda {
namespace {

// Folds take so many rounds on their own before their losses are pooled.
constexpr std::size_t kRoundsAtOnce = 8;

// With fewer rows for each, a team's members would mostly wait for one another.
constexpr std::size_t kLeastRowsPerMember = 4096;

// A fall in the held-out loss is not worth more trees if it is under these shares of the least loss
// so far and of the first. The second ends the slow approach to zero of classes that lie apart.
constexpr double kLeastFall = 1e-4;
constexpr double kLeastFallOfFirst = 1e-5;

// One fold's model as it grows.
struct Progress {
  BoostedRows training;
  BoostedRows held_out;
  GradientBoosted result;
};

// The rows with some weight that are in a fold, or those that are not.
std::vector<std::uint32_t> rows_by_fold(const BoostingSet& set, Span<const int> folds, int fold,
                                        bool is_in) {
  std::vector<std::uint32_t> rows;
  for (std::uint32_t row = 0; row < folds.size(); ++row) {
    if ((folds[row] == fold) == is_in && set.weight(row) > 0) rows.push_back(row);
  }
  return rows;
}

BoostedRows training_rows(const BoostingSet& set, Span<const std::uint32_t> rows,
                          Span<const Bins> bins, const GradientRules& rules, Random random,
                          const Execution& execution) {
  if (rows.empty()) throw std::invalid_argument("A fold has no rows to fit.");
  if (!makes_rows(rules.balance)) return {set, rows, bins, rules.loss, execution};
  set.table.require_dense();
  std::vector<Case> cases;
  for (const std::uint32_t row : rows) {
    cases.push_back({row, 1, set.weight(row), set.response[row]});
  }
  const auto n_classes = static_cast<std::uint32_t>(std::max<std::size_t>(rules.loss.n_outputs, 2));
  const OwnedTable made =
      Balancer(rules.balance, set.table, n_classes).rebalance(cases, random, execution).value();
  std::vector<double> response, weights;
  std::vector<std::uint32_t> all;
  for (const Case& one : cases) {
    all.push_back(one.row);
    response.push_back(one.response);
    weights.push_back(one.weight);
  }
  return {{made.view(), response, weights, {}, set.margins}, all, bins, rules.loss, execution};
}

// What one team keeps from round to round, whichever fold it works on.
class Booster {
 public:
  Booster(const Table& table, Span<const Bins> bins, const GradientRules& rules,
          std::size_t team_size, VectorPath path)
      : rules_(rules),
        format_(table.n_levels, 0),
        team_(team_size),
        nodes_(bins, rules.tree, rules.newton, team_, path),
        growth_(rules.tree, bins.size()) {}

  void add_round(Progress& model, Random random, const Execution& execution) {
    if (model.result.members.empty()) model.training.derive(team_);
    model.training.draw(rules_.chances, random, team_, nodes_.sample());
    for (std::size_t output = 0; output < rules_.loss.n_outputs; ++output) {
      execution.checkpoint();
      model.training.round_derivatives(output, rules_.newton.penalty, team_, nodes_.sample());
      model.result.members.push_back(add_tree(model, output, random, execution));
    }
    model.result.training_losses.push_back(model.training.derive(team_));
    model.result.held_out_losses.push_back(model.held_out.derive(team_));
  }

 private:
  Member add_tree(Progress& model, std::size_t output, Random& random, const Execution& execution) {
    Tree& tree = growth_.grow(nodes_, random, execution);
    if (!rules_.tree.split.directions.empty()) make_monotone(tree, rules_.tree);
    const Span<const std::uint32_t> leaves = nodes_.leaves();
    const double longest = rules_.loss.longest_step();
    steps_.resize(leaves.size());
    weights_.resize(leaves.size());
    for (std::size_t number = 0; number < leaves.size(); ++number) {
      double& step = tree.nodes[leaves[number]].mean;
      step = rules_.learning_rate * std::clamp(step, -longest, longest);
      steps_[number] = static_cast<float>(step);
      step *= rules_.unit;
    }
    model.training.add_tree(output, nodes_.forks(), steps_, weights_, team_);
    model.held_out.add_tree(output, nodes_.forks(), steps_, {}, team_);
    for (std::size_t number = 0; number < leaves.size(); ++number) {
      tree.nodes[leaves[number]].weight = weights_[number];
    }
    return make_member(tree, rules_.tree, format_);
  }

  const GradientRules& rules_;
  TreeFormat format_;
  Team team_;
  GradientNodes nodes_;
  Growth<GradientNodes> growth_;
  std::vector<float> steps_;
  std::vector<double> weights_;
};

}  // namespace

std::vector<GradientBoosted> gradient_boost(const BoostingSet& training,
                                            const BoostingSet& held_out, Span<const int> folds,
                                            const GradientRules& rules, const Random& random,
                                            const Execution& execution) {
  const Table& table = training.table;
  const std::vector<Bins> bins = choose_bins(table, rules.most_bins, random.stream(0), execution);
  std::vector<Progress> models;
  for (int fold = 1; fold <= std::max(*std::max_element(folds.begin(), folds.end()), 1); ++fold) {
    models.push_back(
        {training_rows(training, rows_by_fold(training, folds, fold, false), bins, rules,
                       random.stream(fold), execution),
         {held_out, rows_by_fold(held_out, folds, fold, true), bins, rules.loss, execution},
         {}});
  }
  // Several models share the threads out; one has them all for each of its trees.
  const std::size_t team_size =
      models.size() > 1
          ? 1
          : std::clamp<std::size_t>(table.n_rows / kLeastRowsPerMember, 1, execution.threads());
  PerWorker<Booster> boosters(execution);

  double least = kInfinity, first_loss = 0;
  for (std::size_t first = 0, best = 0; first < rules.n_rounds; first += kRoundsAtOnce) {
    if (rules.patience && first > best + *rules.patience) break;
    const std::size_t end = std::min(first + kRoundsAtOnce, rules.n_rounds);
    execution.parallel_for(models.size(), [&](std::size_t fold, const Execution& task) {
      Booster& booster = boosters.of(task, table, bins, rules, team_size, execution.vector_path());
      for (std::size_t round = first; round < end; ++round) {
        booster.add_round(models[fold], random.stream(1 + fold).stream(round), task);
        if (fold == 0) task.advance();
      }
    });
    for (std::size_t round = first; round < end; ++round) {
      double loss = 0;
      for (const Progress& model : models) loss += model.result.held_out_losses[round];
      if (round == 0) first_loss = loss;
      if (loss >= least * (1 - kLeastFall) - first_loss * kLeastFallOfFirst) continue;
      least = loss;
      best = round;
    }
  }
  std::vector<GradientBoosted> results;
  results.reserve(models.size());
  for (Progress& model : models) {
    model.result.training_weight = model.training.weight();
    model.result.held_out_weight = model.held_out.weight();
    results.push_back(std::move(model.result));
  }
  return results;
}

}  // namespace arboleda
