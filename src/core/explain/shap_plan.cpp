#include "core/explain/shap_plan.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "core/base/simd.h"

namespace arboleda {
namespace {

// With d variables on a path the integrand has degree d - 1, so d / 2 points are exact. It is also
// a Bernstein polynomial with bounded coefficients, on which the error of m points falls as
// exp(-2 m^2 / d): beyond 80 variables, fewer points bring that below rounding.
std::size_t points_needed(std::size_t n_variables) {
  if (n_variables <= 80) return (n_variables + 1) / 2;
  return static_cast<std::size_t>(std::ceil(std::sqrt(20 * static_cast<double>(n_variables))));
}

double value_of(const Summand& summand, std::uint32_t leaf, std::optional<std::uint32_t> label) {
  if (!label) return summand.packed->mean(leaf);
  if (*label == kMassOutput) return 1;
  if (summand.votes) return summand.packed->vote(leaf) == *label ? 1 : 0;
  double value = 0;
  summand.packed->for_each_share(leaf, [&](std::uint32_t its_label, double share) {
    if (its_label == *label) value = share;
  });
  return value;
}

}  // namespace

inline void ShapPlanner::summarise_leaf(std::uint32_t node, double weight, double value) {
  Summary& summary = summaries_[node];
  summary.weight = weight;
  summary.own = summary.expected = value;
  summary.is_flat = true;
  summary.has_parent = false;
}

// Its children come first, and so does its own value if a row may stop there.
ARBOLEDA_INLINE inline void ShapPlanner::summarise_split(const Split& split, std::uint32_t node,
                                                         std::uint32_t left_child,
                                                         bool has_surrogates) {
  if (split.question.projection() != nullptr) {
    throw std::invalid_argument(
        "This model has hyperplane or ball splits, which have no exact SHAP values: each asks "
        "about several predictors at once. Use partial_dependence() or importance().");
  }
  Summary& summary = summaries_[node];
  const Summary& left = summaries_[left_child];
  const Summary& right = summaries_[left_child + 1];
  summary.fork = Fork(split, node, left_child, has_surrogates, table_);
  summary.variable = split.question.variable;
  summary.may_stop = split.missing == Side::kUnknown;
  summary.weight = left.weight + right.weight;
  summary.left_share = summary.weight > 0 ? left.weight / summary.weight : 0.5;
  summary.expected = right.expected + summary.left_share * (left.expected - right.expected);
  summary.is_flat = left.expected == right.expected && left.is_flat && right.is_flat &&
                    (!summary.may_stop || summary.own == left.expected);
  summary.has_parent = false;
}

void ShapPlanner::summarise_tree(const Summand& summand, std::optional<std::uint32_t> label) {
  const Tree& tree = *summand.tree;
  for (auto index = static_cast<std::uint32_t>(tree.nodes.size()); index-- > 0;) {
    const Node& node = tree.nodes[index];
    const double value = label ? share_of(tree.classes_of(node), *label) : node.mean;
    summarise_leaf(index, node.weight, summand.weight * value);
    if (node.is_leaf()) continue;
    summarise_split(node.split, index, node.left, !tree.alternatives.empty());
    summaries_[index].weight = node.weight;  // with that of the rows that stopped here
  }
}

// For a few rows, unpacking the tree would take longer than explaining it.
void ShapPlanner::summarise_packed(const Summand& summand, std::optional<std::uint32_t> label) {
  const PackedTree& tree = *summand.packed;
  std::uint32_t n_leaves = tree.n_nodes() / 2 + 1;
  std::uint32_t n_children = 0;
  for (std::uint32_t node = tree.n_nodes(); node-- > 0;) {
    if (tree.is_leaf(node)) {
      const double value = summand.weight * tree.mass(node) * value_of(summand, node, label);
      summarise_leaf(node, tree.weight(node, --n_leaves) / tree.mass(node), value);
      continue;
    }
    const auto [split, left] = tree.branch(node);
    if (summaries_[left].has_parent || summaries_[left + 1].has_parent) throw DamagedModel();
    summaries_[left].has_parent = summaries_[left + 1].has_parent = true;
    n_children += 2;
    summarise_split(split, node, left, false);
  }
  if (n_children + 1 != tree.n_nodes()) throw DamagedModel();
}

// Links a step to the last branch above it on its variable, and makes it the end of the path.
// Returns the number of distinct variables on that path.
inline std::size_t ShapPlanner::extend_path(ShapStep& step) {
  const Span<Ancestor> path = scratch(path_, step.depth + 1);
  std::size_t n_variables = 1;
  if (step.depth > 0) {
    path[step.depth - 1].side = step.side;
    n_variables += path[step.depth - 1].n_variables;
  }
  for (std::uint32_t depth = step.depth; depth-- > 0;) {
    const Ancestor& above = path[depth];
    if (above.variable != step.variable) continue;
    step.earlier = ShapStep::branch(depth, above.side);
    step.cover = above.cover * (above.side == 0 ? above.left_share : 1 - above.left_share);
    --n_variables;
    break;
  }
  path[step.depth] = {step.variable, 0, step.cover, step.left_share, n_variables};
  return n_variables;
}

void ShapPlanner::make(ShapPlan& plan, const Summand& summand, std::optional<std::uint32_t> label) {
  const Span<const Summary> summaries = scratch(summaries_, summand.n_nodes());
  summand.tree != nullptr ? summarise_tree(summand, label) : summarise_packed(summand, label);
  plan.summand = &summand;
  plan.baseline = summaries[0].expected;
  plan.steps.clear();
  std::size_t most_variables = 0, n_levels = 0;
  pending_.clear();
  Place next{0, 0, 0, summaries[0].may_stop};
  for (bool is_done = summaries[0].is_flat; !is_done;) {
    const Summary& summary = summaries[next.node];
    ShapStep& step = plan.steps.emplace_back();
    step.fork = summary.fork;
    step.variable = summary.variable;
    step.depth = next.depth;
    step.side = next.side;
    step.asks_if_stops = next.asks_if_stops;
    const std::uint32_t left = summary.fork.left();
    if (step.asks_if_stops) {
      step.has_leaf[0] = true;
      step.leaf_value[0] = summary.own;
    } else {
      step.left_share = summary.left_share;
      step.has_leaf = {summaries[left].is_flat, summaries[left + 1].is_flat};
      step.leaf_value = {summaries[left].expected, summaries[left + 1].expected};
    }
    most_variables = std::max(most_variables, extend_path(step));
    n_levels = std::max(n_levels, std::size_t{next.depth} + 1);

    const auto child = [&](std::uint8_t side) {
      return Place{left + side, next.depth + 1, side, summaries[left + side].may_stop};
    };
    if (next.asks_if_stops) {
      next = {next.node, next.depth + 1, 1, false};
    } else if (!summaries[left].is_flat) {
      if (!summaries[left + 1].is_flat) pending_.push_back(child(1));
      next = child(0);
    } else if (!summaries[left + 1].is_flat) {
      next = child(1);
    } else if (!pending_.empty()) {
      next = pending_.back();
      pending_.pop_back();
    } else {
      is_done = true;
    }
  }
  plan.n_levels = n_levels;
  plan.n_points = points_needed(most_variables);
}

}  // namespace arboleda
