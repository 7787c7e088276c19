#ifndef ARBOLEDA_CORE_TREE_TREE_H
#define ARBOLEDA_CORE_TREE_TREE_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/outcome/outcome.h"
#include "core/split/question.h"
#include "core/split/surrogates.h"

namespace arboleda {

struct Node : Estimate {
  std::uint32_t left = 0;  // the right child comes next; zero in a leaf
  Split split;             // meaningless in a leaf

  bool is_leaf() const { return left == 0; }
  std::uint32_t child(Side side) const { return left + static_cast<std::uint32_t>(side); }
};

// The side with more weight; none if they are tied.
inline Side heavier_side(double left, double right) {
  if (exceeds(left, right)) return Side::kLeft;
  return exceeds(right, left) ? Side::kRight : Side::kUnknown;
}

// What CART records of a split besides the split itself.
struct Alternatives {
  std::vector<Split> competitors;
  std::vector<Surrogate> surrogates;
  double stopped_risk = 0;  // the error of the cases that went to neither child
};

// A tree as it is grown, pruned and inspected. The root is node 0, and children follow their
// parents.
struct Tree : ShareTable {
  std::vector<Node> nodes;
  std::vector<Alternatives> alternatives;  // by node, or empty
  bool uses_surrogates = true;

  double stopped_risk(std::uint32_t node) const {
    return alternatives.empty() ? 0 : alternatives[node].stopped_risk;
  }

  // The node to which a row moves: by the question, else a surrogate, else the side for missing
  // values. It stays where it is at a leaf, or if none of these gives a side.
  std::uint32_t next(std::uint32_t node, const Table& table, std::size_t row) const;
};

// The node at which each row of the table comes to rest.
std::vector<std::uint32_t> resting_nodes(const Tree& tree, const Table& table,
                                         const Execution& execution);

}  // namespace arboleda

#endif
