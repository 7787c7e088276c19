#ifndef ARBOLEDA_CORE_EXPLAIN_TREE_SUM_H
#define ARBOLEDA_CORE_EXPLAIN_TREE_SUM_H

// What explanations have in common: a score that is a sum over trees, each of which is prepared
// once, then applied to every row.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/scoring/ensemble.h"
#include "core/tree/tree.h"

namespace arboleda {

// In place of a class, this asks for the sum of the leaves' masses.
constexpr std::uint32_t kMassOutput = ~std::uint32_t{0};

// One tree of a sum, read where it lies.
struct Summand {
  // Of a packed tree. Where it votes, a leaf gives its whole share to one class.
  Tree unpack() const;

  std::size_t n_nodes() const { return tree != nullptr ? tree->nodes.size() : packed->n_nodes(); }
  // The node to which a row moves from a split.
  std::uint32_t next(std::uint32_t node, const Table& table, std::size_t row) const {
    return tree != nullptr ? tree->next(node, table, row) : packed->child(node, table, row);
  }

  const Tree* tree;  // or else `packed`
  const PackedTree* packed;
  double weight;
  bool votes;
};

// A score that adds up the means, or the class shares, of the nodes at which a row comes to rest.
struct TreeSum {
  // An ensemble that takes its trees' median is stood in for by their mean.
  explicit TreeSum(const Ensemble& ensemble);
  explicit TreeSum(const Tree& tree) : summands{{&tree, nullptr, 1, false}} {}

  std::vector<Summand> summands;  // their weights add up to 1
};

// A split, reduced to what it takes to send nearly every row on without looking at the tree.
class Fork {
 public:
  Fork() = default;
  Fork(const Split& split, std::uint32_t node, std::uint32_t left, bool has_surrogates,
       const Table& table)
      : column_(table.columns[split.question.variable]),
        cut_(split.question.cut),
        node_(node),
        left_(left) {
    if (split.question.reversed) return;
    if (!split.question.shape) {
      kind_ = Kind::kThreshold;
    } else if (split.question.subset() != nullptr && !has_surrogates &&
               table.n_levels[split.question.variable] < 64) {
      kind_ = Kind::kFewLevels;
      left_levels_ = left_levels(split);
    }
  }
  Fork(const Tree& tree, std::uint32_t node, const Table& table)
      : Fork(tree.nodes[node].split, node, tree.nodes[node].left, !tree.alternatives.empty(),
             table) {}

  std::uint32_t node() const { return node_; }
  std::uint32_t left() const { return left_; }

  // `tree` is a Tree or a Summand.
  template <class AnyTree>
  bool sends_left(const AnyTree& tree, const Table& table, std::size_t row) const {
    const double value = column_[row];
    if (!std::isnan(value)) {
      if (kind_ == Kind::kThreshold) return value < cut_;
      if (kind_ == Kind::kFewLevels) return ((left_levels_ >> (static_cast<int>(value) & 63)) & 1);
    }
    return tree.next(node_, table, row) == left_;
  }

 private:
  enum class Kind : std::uint8_t { kThreshold, kFewLevels, kOther };

  static std::uint64_t left_levels(const Split& split);

  const double* column_ = nullptr;
  double cut_ = 0;
  std::uint64_t left_levels_ = 0;
  std::uint32_t node_ = 0;
  std::uint32_t left_ = 0;
  Kind kind_ = Kind::kOther;
};

// Calls prepare(plan, summand, execution) for each tree, with a Plan that may hold an earlier
// tree's, and then apply(plan, begin, end, execution) for ranges that cover the rows. A row meets
// the trees in order, whatever the threads. Trees are prepared a wave at a time, so that memory
// does not grow with their number.
template <class Plan, class Prepare, class Apply>
void apply_trees(const TreeSum& sum, std::size_t n_rows, const Execution& execution,
                 const Prepare& prepare, const Apply& apply) {
  constexpr std::size_t kWaveNodes = 1 << 15;
  constexpr std::size_t kTaskRows = 64;
  const std::size_t n_tasks = std::max<std::size_t>(divide_up(n_rows, kTaskRows), 1);
  const std::size_t n_trees = sum.summands.size();
  std::vector<Plan> plans(1);
  for (std::size_t first = 0, end = 0; first < n_trees; first = end) {
    std::size_t n_nodes = 0;
    while (end < n_trees && (n_nodes < kWaveNodes || end - first < execution.threads())) {
      n_nodes += sum.summands[end++].n_nodes();
    }
    const Span<const Summand> wave(&sum.summands[first], end - first);
    if (n_tasks == 1 && execution.for_values(n_nodes).threads() == 1) {
      // With no work to share, one plan serves every tree in turn and stays in cache.
      execution.checkpoint();
      for (const Summand& summand : wave) {
        prepare(plans[0], summand, execution);
        apply(plans[0], 0, n_rows, execution);
      }
    } else {
      const Span<Plan> planned = scratch(plans, wave.size());
      execution.parallel_for(wave.size(), [&](std::size_t i, const Execution& task) {
        prepare(planned[i], wave[i], task);
      });
      execution.parallel_for(n_tasks, [&](std::size_t i, const Execution& task) {
        for (const Plan& plan : planned) {
          apply(plan, i * kTaskRows, std::min((i + 1) * kTaskRows, n_rows), task);
        }
      });
    }
    for (std::size_t t = first; t < end; ++t) execution.advance();
  }
}

}  // namespace arboleda

#endif
