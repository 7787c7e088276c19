#include "core/explain/tree_sum.h"

namespace arboleda {

Tree Summand::unpack() const {
  Tree unpacked = packed->unpack();
  if (!votes) return unpacked;
  for (std::uint32_t leaf = 0; leaf < unpacked.nodes.size(); ++leaf) {
    Node& node = unpacked.nodes[leaf];
    if (!node.is_leaf()) continue;
    const ClassTotal whole{packed->vote(leaf), node.weight, 1};
    unpacked.set_classes(node, {&whole, 1});
  }
  return unpacked;
}

TreeSum::TreeSum(const Ensemble& ensemble) : summands(ensemble.trees.size()) {
  const bool votes = ensemble.pooling == Pooling::kVote && ensemble.format.holds_shares();
  double total = 0;
  for (std::size_t t = 0; t < summands.size(); ++t) total += ensemble.weight(t);
  for (std::size_t t = 0; t < summands.size(); ++t) {
    summands[t] = {nullptr, &ensemble.trees[t], ensemble.weight(t) / total, votes};
  }
}

// With no surrogate to have a say, a level without a side goes with the missing values.
std::uint64_t Fork::left_levels(const Split& split) {
  const Subset& subset = *split.question.subset();
  const bool others_left = split.missing == Side::kLeft;
  std::uint64_t listed = 0;
  for (const std::uint32_t level : others_left ? subset.right : subset.left) {
    listed |= std::uint64_t{1} << level;
  }
  return others_left ? ~listed : listed;
}

}  // namespace arboleda
