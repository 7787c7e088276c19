#ifndef ARBOLEDA_CORE_EXPLAIN_TREE_SUM_H
#define ARBOLEDA_CORE_EXPLAIN_TREE_SUM_H

// What explanations have in common: a score that is a sum over trees, each of which is unpacked and
// prepared once, then applied to every row.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "core/base/numbers.h"
#include "core/base/parallel.h"
#include "core/ensemble/ensemble.h"
#include "core/tree/tree.h"

namespace arboleda {

// A score that adds up the means, or the class shares, of the nodes at which a row comes to rest.
struct TreeSum {
  // An ensemble that takes its trees' median is stood in for by their mean.
  explicit TreeSum(const Ensemble& ensemble);
  explicit TreeSum(const Tree& tree);

  std::vector<double> weights;  // they add up to 1
  std::vector<std::size_t> n_nodes;
  std::function<Tree(std::size_t)> tree_at;
};

// A split, reduced to what it takes to send nearly every row on without looking at the tree.
class Fork {
 public:
  Fork() = default;
  Fork(const Tree& tree, std::uint32_t node, const Table& table);

  bool sends_left(const Tree& tree, const Table& table, std::size_t row) const {
    const double value = column_[row];
    if (!std::isnan(value)) {
      if (kind_ == Kind::kThreshold) return value < cut_;
      if (kind_ == Kind::kFewLevels) return ((left_levels_ >> (static_cast<int>(value) & 63)) & 1);
    }
    return tree.next(node_, table, row) == tree.nodes[node_].left;
  }

 private:
  enum class Kind : std::uint8_t { kThreshold, kFewLevels, kOther };

  const double* column_ = nullptr;
  double cut_ = 0;
  std::uint64_t left_levels_ = 0;
  std::uint32_t node_ = 0;
  Kind kind_ = Kind::kOther;
};

// Calls apply(plan, begin, end, execution) for the plan that prepare(tree, weight) makes of each
// tree, and for ranges that cover the rows. A row meets the trees in order, whatever the threads.
// Trees are prepared a wave at a time, so that memory does not grow with their number.
template <class Prepare, class Apply>
void apply_trees(const TreeSum& sum, std::size_t n_rows, const Execution& execution,
                 const Prepare& prepare, const Apply& apply) {
  constexpr std::size_t kWaveNodes = 1 << 15;
  constexpr std::size_t kTaskRows = 64;
  using Plan = decltype(prepare(Tree(), 0.0));
  std::vector<std::optional<Plan>> plans;
  for (std::size_t first = 0, end = 0; first < sum.weights.size(); first = end) {
    for (std::size_t n_nodes = 0;
         end < sum.weights.size() && (n_nodes < kWaveNodes || end - first < execution.threads());) {
      n_nodes += sum.n_nodes[end++];
    }
    plans.resize(end - first);
    execution.parallel_for(plans.size(), [&](std::size_t i, const Execution& /*task*/) {
      plans[i].emplace(prepare(sum.tree_at(first + i), sum.weights[first + i]));
    });
    const std::size_t n_tasks = std::max<std::size_t>(divide_up(n_rows, kTaskRows), 1);
    execution.parallel_for(n_tasks, [&](std::size_t i, const Execution& task) {
      for (const std::optional<Plan>& plan : plans) {
        apply(*plan, i * kTaskRows, std::min((i + 1) * kTaskRows, n_rows), task);
      }
    });
    for (std::size_t t = first; t < end; ++t) execution.advance();
  }
}

}  // namespace arboleda

#endif
