#include "core/tree/tree.h"

namespace arboleda {

Span<ClassTotal> Tree::set_classes(Node& node, Span<const ClassTotal> totals) {
  node.first_class = static_cast<std::uint32_t>(classes.size());
  node.n_classes = static_cast<std::uint32_t>(totals.size());
  for (const ClassTotal& total : totals) classes.push_back(total);
  return {classes.data() + node.first_class, node.n_classes};
}

std::uint32_t Tree::next(std::uint32_t node, const Table& table, std::size_t row) const {
  const Node& here = nodes[node];
  if (here.is_leaf()) return node;
  Side side = here.split.question.side(table, row);
  if (side == Side::kUnknown && uses_surrogates && !alternatives.empty()) {
    for (const Surrogate& surrogate : alternatives[node].surrogates) {
      side = surrogate.question.side(table, row);
      if (side != Side::kUnknown) break;
    }
  }
  if (side == Side::kUnknown) side = here.split.missing;
  return side == Side::kUnknown ? node : here.child(side);
}

}  // namespace arboleda
