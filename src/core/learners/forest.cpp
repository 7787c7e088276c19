#include "core/learners/forest.h"

#include <algorithm>
#include <cstddef>
#include <limits>
#include <memory>
#include <optional>
#include <utility>

#include "core/learners/own_table.h"
#include "core/learners/synthetic_half.h"
#include "core/tree/grower.h"
#include "core/tree/pruning.h"

namespace arboleda {
namespace {

// What one thread keeps from tree to tree.
class Planter {
 public:
  Planter(const TrainingSet& data, const CodedTable& coded, const ForestRules& rules)
      : data_(data),
        rules_(rules),
        format_(data.table.n_levels, rules.tree.outcome->n_labels(), rules.with_masses),
        bag_(rules.sampling),
        balancer_(rules.balance, data.table, data.n_classes),
        synthetic_(rules.unsupervised ? std::make_unique<SyntheticHalf>(data.table) : nullptr),
        grower_(synthetic_ ? synthetic_->coded() : coded, rules.tree) {}

  Member plant(Random random, const Execution& execution) {
    bag_.draw(random);
    std::vector<Case>& cases = grower_.cases();
    take_cases(cases);
    if (synthetic_) synthetic_->redraw(cases, random);
    const std::optional<OwnedTable> own = balancer_.rebalance(cases, random, execution);
    if (is_balanced()) equalise_classes(cases, data_.n_classes);
    if (!rules_.size_counts_draws) {
      for (Case& one : cases) one.count = 1;
    }
    if (own) {
      return finish(grow_on_own_table(*own, std::move(cases), rules_.tree, random, execution));
    }
    Tree& tree = grower_.grow(random, execution);
    if (rules_.with_masses) set_masses(tree);
    return finish(tree);
  }

 private:
  bool is_balanced() const { return rules_.balance != Balance::kNone; }

  Member finish(const Tree& tree) const {
    if (!rules_.sampling.set_aside_for_pruning) return make_member(tree, rules_.tree, format_);
    return make_member(prune_out_of_bag(tree), rules_.tree, format_);
  }

  // A sample is its distinct rows, each weighing as much as all its draws.
  void take_cases(std::vector<Case>& cases) const {
    cases.resize(data_.n_rows());
    std::size_t n_cases = 0;
    for (std::uint32_t i = 0; i < data_.n_rows(); ++i) {
      const std::uint32_t row = rules_.row_order.empty() ? i : rules_.row_order[i];
      const std::uint32_t draws = bag_.draws(row);
      const double weight = draws * data_.weight(row) / rules_.sampling.people_in(row);
      cases[n_cases] = {row, draws, weight, data_.response[row]};
      n_cases += static_cast<std::size_t>(weight > 0);
    }
    cases.resize(n_cases);
  }

  // Inner nodes get them too, as pruning may make them leaves.
  void set_masses(Tree& tree) const {
    std::vector<double> draws(tree.nodes.size());
    for (auto index = static_cast<std::uint32_t>(draws.size()); index-- > 0;) {
      Node& node = tree.nodes[index];
      if (node.is_leaf()) {
        for (const Case& one : grower_.cases_in(index)) draws[index] += bag_.draws(one.row);
      } else {
        draws[index] = draws[node.left] + draws[node.left + 1];
      }
      node.mass = std::max<double>(rules_.tree.outcome->pooling_mass(node, tree, draws[index]),
                                   std::numeric_limits<float>::min());
      node.weight = node.mass * draws[index];
    }
  }

  Tree prune_out_of_bag(const Tree& tree) const {
    std::vector<Case> judges;
    for (std::uint32_t row = 0; row < data_.n_rows(); ++row) {
      if (bag_.is_for_pruning(row)) {
        judges.push_back({row, 1, data_.weight(row), data_.response[row]});
      }
    }
    if (judges.empty()) return tree;
    if (is_balanced()) equalise_classes(judges, data_.n_classes);
    std::vector<double> complexities = weakest_links(tree);
    const ErrorPath path =
        error_path(tree, complexities, *rules_.tree.outcome, data_.table, judges);
    return prune(tree, complexities, path.best_alpha(complexities));
  }

  const TrainingSet& data_;
  const ForestRules& rules_;
  TreeFormat format_;
  Bag bag_;
  Balancer balancer_;
  std::unique_ptr<SyntheticHalf> synthetic_;
  Grower grower_;
};

// Whether the trees ask only for the best thresholds, in rows that the table has.
bool suits_sparse(const ForestRules& rules) {
  const SplitRules& split = rules.tree.split;
  return !rules.unsupervised && !makes_rows(rules.balance) && !split.hyperplanes && !split.balls &&
         !split.random_cuts && split.missing_values == MissingValues::kLearnSide &&
         split.costs.empty();
}

}  // namespace

std::vector<Member> grow_forest(const TrainingSet& data, const ForestRules& rules,
                                Span<const Random> streams, const Execution& execution) {
  if (!suits_sparse(rules)) data.table.require_dense();
  const CodedTable coded(data.table, execution);
  std::vector<Member> members(streams.size());
  PerWorker<Planter> planters(execution);
  execution.parallel_for(streams.size(), [&](std::size_t tree, const Execution& task) {
    members[tree] = planters.of(task, data, coded, rules).plant(streams[tree], task);
    task.advance();
  });
  return members;
}

}  // namespace arboleda
