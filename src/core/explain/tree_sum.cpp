#include "core/explain/tree_sum.h"

#include <numeric>

namespace arboleda {
namespace {

// Where trees vote, a leaf gives its whole share to one class.
Tree scored_tree(const Ensemble& ensemble, std::size_t index) {
  const PackedTree& packed = ensemble.trees[index];
  Tree tree = packed.unpack();
  if (ensemble.pooling != Pooling::kVote || ensemble.format.n_classes == 0) return tree;
  for (std::uint32_t leaf = 0; leaf < tree.nodes.size(); ++leaf) {
    Node& node = tree.nodes[leaf];
    if (!node.is_leaf()) continue;
    const ClassTotal whole{packed.vote(leaf), node.weight, 1};
    tree.set_classes(node, {&whole, 1});
  }
  return tree;
}

}  // namespace

TreeSum::TreeSum(const Ensemble& ensemble)
    : tree_at([&ensemble](std::size_t index) { return scored_tree(ensemble, index); }) {
  for (std::size_t t = 0; t < ensemble.trees.size(); ++t) {
    weights.push_back(ensemble.weight(t));
    n_nodes.push_back(ensemble.trees[t].n_nodes());
  }
  const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= total;
}

TreeSum::TreeSum(const Tree& tree)
    : weights{1}, n_nodes{tree.nodes.size()}, tree_at([&tree](std::size_t /*index*/) {
        return tree;
      }) {}

Fork::Fork(const Tree& tree, std::uint32_t node, const Table& table) : node_(node) {
  const Split& split = tree.nodes[node].split;
  const Question& question = split.question;
  column_ = table.columns[question.variable];
  cut_ = question.cut;
  if (question.reversed) return;
  if (!question.shape) kind_ = Kind::kThreshold;

  // A level without a side goes with the missing values, unless a surrogate has a say.
  const Subset* subset = question.subset();
  if (subset == nullptr || table.n_levels[question.variable] >= 64 || !tree.alternatives.empty()) {
    return;
  }
  kind_ = Kind::kFewLevels;
  const bool others_left = split.missing == Side::kLeft;
  for (const std::uint32_t level : others_left ? subset->right : subset->left) {
    left_levels_ |= std::uint64_t{1} << level;
  }
  if (others_left) left_levels_ = ~left_levels_;
}

}  // namespace arboleda
