#ifndef ARBOLEDA_CORE_TREE_TREE_H
#define ARBOLEDA_CORE_TREE_TREE_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/outcome/cases.h"
#include "core/split/question.h"
#include "core/split/surrogates.h"

namespace arboleda {

struct Node {
  Node() = default;
  explicit Node(const Totals& totals)
      : count(totals.count), weight(totals.weight), mean(totals.mean()), risk(totals.squares) {}

  Split split;             // meaningless in a leaf
  std::uint32_t left = 0;  // the right child comes next; zero in a leaf
  std::uint32_t count = 0;
  std::uint32_t first_class = 0;  // its range of Tree::classes
  std::uint32_t n_classes = 0;
  double weight = 0;
  double mean = 0;  // in regression
  double risk = 0;  // its cases' total error if it were a leaf, where the tree is to be pruned
  // The mean weight of its draws. A pure leaf predicts the same whatever its rows weigh, so a
  // forest pools its leaves by their masses (Athey, Tibshirani and Wager 2019).
  double mass = 1;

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
struct Tree {
  std::vector<Node> nodes;
  std::vector<ClassTotal> classes;
  std::vector<Alternatives> alternatives;  // by node, or empty
  bool uses_surrogates = true;

  Span<const ClassTotal> classes_of(const Node& node) const {
    return {classes.data() + node.first_class, node.n_classes};
  }
  double stopped_risk(std::uint32_t node) const {
    return alternatives.empty() ? 0 : alternatives[node].stopped_risk;
  }

  // Makes these the classes of `node`, and returns its copy of them.
  Span<ClassTotal> set_classes(Node& node, Span<const ClassTotal> totals);

  // The node to which a row moves: by the question, else a surrogate, else the side for missing
  // values. It stays where it is at a leaf, or if none of these gives a side.
  std::uint32_t next(std::uint32_t node, const Table& table, std::size_t row) const;

  // Calls visit(node) for each node on a row's path, and returns the last.
  template <class Visit>
  std::uint32_t descend(const Table& table, std::size_t row, const Visit& visit) const {
    for (std::uint32_t node = 0;;) {
      visit(node);
      const std::uint32_t after = next(node, table, row);
      if (after == node) return node;
      node = after;
    }
  }
};

// The node at which each row of the table comes to rest: what descend() returns, for many rows.
std::vector<std::uint32_t> resting_nodes(const Tree& tree, const Table& table,
                                         const Execution& execution);

}  // namespace arboleda

#endif
