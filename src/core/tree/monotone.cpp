#include "core/tree/monotone.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

struct Limits {
  double floor = -kInfinity;
  double ceiling = kInfinity;

  double clamp(double value) const { return std::clamp(value, floor, ceiling); }
};

// The mean, or the share of the second class.
double value_of(const Tree& tree, const Node& node) {
  return node.n_classes == 0 ? node.mean : share_of(tree.classes_of(node), 1);
}

void set_value(Tree& tree, Node& node, double value, const Outcome& outcome) {
  if (node.n_classes == 0) {
    node.risk += node.weight * (value - node.mean) * (value - node.mean);
    node.mean = value;
    return;
  }
  std::array<ClassTotal, 2> classes{{{0, 0, 1 - value}, {1, 0, value}}};
  for (const ClassTotal& held : tree.classes_of(node)) classes[held.label].weight = held.weight;
  tree.set_classes(node, classes);
  node.risk = NodeError(outcome, tree, node).on_own_classes();
}

}  // namespace

void make_monotone(Tree& tree, const GrowthRules& rules) {
  std::vector<Limits> limits(tree.nodes.size());
  for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
    Node& node = tree.nodes[index];
    const Limits own = limits[index];
    const double value = value_of(tree, node);
    if (own.clamp(value) != value) set_value(tree, node, own.clamp(value), rules.outcome);
    if (node.is_leaf()) continue;

    limits[node.left] = limits[node.left + 1] = own;
    const Question& question = node.split.question;
    const int direction = rules.split.direction(question.variable);
    const bool orders_values = question.cut != -kInfinity;
    if (direction == 0 || !orders_values) continue;
    const Side lower = (direction > 0) != question.reversed ? Side::kLeft : Side::kRight;
    const double middle = own.clamp(value_of(tree, tree.nodes[node.left])) / 2 +
                          own.clamp(value_of(tree, tree.nodes[node.left + 1])) / 2;
    limits[node.child(lower)].ceiling = middle;
    limits[node.child(opposite(lower))].floor = middle;
  }
}

}  // namespace arboleda
