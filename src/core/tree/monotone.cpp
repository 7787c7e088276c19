#include "core/tree/monotone.h"

#include <algorithm>
#include <vector>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

struct Limits {
  double floor = -kInfinity;
  double ceiling = kInfinity;

  double clamp(double value) const { return std::clamp(value, floor, ceiling); }
};

}  // namespace

void make_monotone(Tree& tree, const GrowthRules& rules) {
  const Outcome& outcome = *rules.outcome;
  std::vector<Limits> limits(tree.nodes.size());
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    Node& node = tree.nodes[index];
    const Limits own = limits[index];
    const double value = outcome.height(node, tree);
    if (own.clamp(value) != value) outcome.set_height(own.clamp(value), node, tree);
    if (node.is_leaf()) continue;

    limits[node.left] = limits[node.left + 1] = own;
    const Question& question = node.split.question;
    const int direction = rules.split.direction(question.variable);
    const bool orders_values = question.cut != -kInfinity;
    if (direction == 0 || !orders_values) continue;
    const Side lower = (direction > 0) != question.reversed ? Side::kLeft : Side::kRight;
    const double middle = own.clamp(outcome.height(tree.nodes[node.left], tree)) / 2 +
                          own.clamp(outcome.height(tree.nodes[node.left + 1], tree)) / 2;
    limits[node.child(lower)].ceiling = middle;
    limits[node.child(opposite(lower))].floor = middle;
  }
}

}  // namespace arboleda
