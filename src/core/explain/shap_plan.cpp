#include "core/explain/shap_plan.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace arboleda {
namespace {

// What a subtree predicts.
struct Summary {
  double own = 0;  // for a row that rests at its root
  double expected = 0;
  double left_share = 0;
  bool is_flat = true;
};

bool may_stop(const Node& node) { return node.split.missing == Side::kUnknown; }

std::vector<Summary> summarise(const Tree& tree, double weight,
                               std::optional<std::uint32_t> label) {
  std::vector<Summary> summaries(tree.nodes.size());
  for (std::size_t index = tree.nodes.size(); index-- > 0;) {
    const Node& node = tree.nodes[index];
    Summary& summary = summaries[index];
    if (node.is_leaf() || may_stop(node)) {
      const double value = label ? share_of(tree.classes_of(node), *label) : node.mean;
      summary.expected = summary.own = weight * value;
      if (node.is_leaf()) continue;
    }
    if (node.split.question.projection() != nullptr) {
      throw std::invalid_argument(
          "This model has hyperplane or ball splits, which have no exact SHAP values: each asks "
          "about several predictors at once. Use partial_dependence() or importance().");
    }
    const Summary& left = summaries[node.left];
    const Summary& right = summaries[node.left + 1];
    const double total = tree.nodes[node.left].weight + tree.nodes[node.left + 1].weight;
    summary.left_share = total > 0 ? tree.nodes[node.left].weight / total : 0.5;
    summary.expected = right.expected + summary.left_share * (left.expected - right.expected);
    summary.is_flat = left.is_flat && right.is_flat && left.expected == right.expected &&
                      (!may_stop(node) || summary.own == left.expected);
  }
  return summaries;
}

// With d variables on a path the integrand has degree d - 1, so d / 2 points are exact. It is also
// a Bernstein polynomial with bounded coefficients, on which the error of m points falls as
// exp(-2 m^2 / d): beyond 80 variables, fewer points bring that below rounding.
std::size_t points_needed(std::size_t n_variables) {
  const double enough = std::ceil(std::sqrt(20 * static_cast<double>(n_variables)));
  return std::min((n_variables + 1) / 2, static_cast<std::size_t>(enough));
}

// A step on the way to the one being made.
struct Ancestor {
  std::uint32_t variable;
  std::uint32_t side;  // that the way takes
  double cover;
  double left_share;
  std::size_t n_variables;  // distinct ones, down to here
};

// Links a step to the last branch above it on its variable, and makes it the end of the path.
void extend(std::vector<Ancestor>& path, ShapStep& step) {
  path.resize(step.depth);
  if (!path.empty()) path.back().side = step.side;
  std::size_t n_variables = path.empty() ? 1 : path.back().n_variables + 1;
  for (std::uint32_t depth = step.depth; depth-- > 0;) {
    const Ancestor& above = path[depth];
    if (above.variable != step.variable) continue;
    step.earlier = ShapStep::branch(depth, above.side);
    step.cover = above.cover * (above.side == 0 ? above.left_share : 1 - above.left_share);
    --n_variables;
    break;
  }
  path.push_back({step.variable, 0, step.cover, step.left_share, n_variables});
}

struct Pending {
  std::uint32_t node;
  std::uint32_t depth;
  std::uint8_t side;
  bool asks_if_stops;
};

}  // namespace

ShapPlan::ShapPlan(const Tree& tree, double weight, std::optional<std::uint32_t> label,
                   const Table& table) {
  const std::vector<Summary> summaries = summarise(tree, weight, label);
  baseline = summaries[0].expected;
  steps.reserve(static_cast<std::size_t>(std::count_if(
      summaries.begin(), summaries.end(), [](const Summary& one) { return !one.is_flat; })));
  std::vector<Pending> pending;
  if (!summaries[0].is_flat) pending.push_back({0, 0, 0, may_stop(tree.nodes[0])});
  std::vector<Ancestor> path;
  std::size_t most_variables = 0;
  while (!pending.empty()) {
    const Pending next = pending.back();
    pending.pop_back();
    const Node& node = tree.nodes[next.node];
    ShapStep& step = steps.emplace_back();
    step.node = next.node;
    step.variable = node.split.question.variable;
    step.depth = next.depth;
    step.side = next.side;
    step.asks_if_stops = next.asks_if_stops;
    if (step.asks_if_stops) {
      step.has_leaf[0] = true;
      step.leaf_value[0] = summaries[next.node].own;
      pending.push_back({next.node, next.depth + 1, 1, false});
    } else {
      step.fork = Fork(tree, next.node, table);
      step.left_share = summaries[next.node].left_share;
      for (std::uint8_t side = 2; side-- > 0;) {
        const std::uint32_t child = node.left + side;
        step.has_leaf[side] = summaries[child].is_flat;
        step.leaf_value[side] = summaries[child].expected;
        if (step.has_leaf[side]) continue;
        pending.push_back({child, next.depth + 1, side, may_stop(tree.nodes[child])});
      }
    }
    extend(path, step);
    n_levels = std::max(n_levels, path.size());
    most_variables = std::max(most_variables, path.back().n_variables);
  }
  points = gauss_legendre(points_needed(most_variables));
}

}  // namespace arboleda
