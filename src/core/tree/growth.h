#ifndef ARBOLEDA_CORE_TREE_GROWTH_H
#define ARBOLEDA_CORE_TREE_GROWTH_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numeric>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/tree/growth_rules.h"
#include "core/tree/tree.h"

namespace arboleda {

// Whether the rules let a node of this depth and size be split.
inline bool may_split(const GrowthRules& rules, std::uint32_t depth, std::uint32_t count) {
  return depth < rules.max_depth &&
         (count >= rules.min_split || (depth == 0 && rules.always_try_root));
}

// The one grower, for single trees, forests and both kinds of boosting. It decides which nodes to
// split, in what order and among which variables, and leaves how to its Nodes, which offer:
//
//   Task                         a node that waits, with its `depth` and its `count` of rows
//   root()                       the first task of a new tree
//   is_promising(task)           false if no split of it could be of use
//   split(task, drawn, ...)      its two children, or none, given the variables that were drawn
//   settle()                     completes the tree as it stands, and returns it
//
// It keeps its memory from tree to tree.
template <class Nodes>
class Growth {
 public:
  Growth(const GrowthRules& rules, std::size_t n_variables)
      : rules_(rules), variables_(n_variables) {}

  // A list of tasks stands in for recursion, so a tree of any depth needs no stack.
  Tree& grow(Nodes& nodes, Random& random, const Execution& execution) {
    constexpr std::size_t kSplitsPerCheckpoint = 64;
    const auto consider = [&](const Task& task) {
      if (may_split(rules_, task.depth, task.count) && nodes.is_promising(task)) {
        tasks_.push_back(task);
      }
    };
    std::iota(variables_.begin(), variables_.end(), 0);
    tasks_.clear();
    consider(nodes.root());

    const std::size_t max_leaves =
        rules_.max_leaves.value_or(std::numeric_limits<std::uint32_t>::max());
    for (std::size_t first = 0, n_leaves = 1; first < tasks_.size() && n_leaves < max_leaves;) {
      const Task task = rules_.max_leaves ? tasks_[first++] : tasks_.back();
      if (!rules_.max_leaves) tasks_.pop_back();
      const auto children = nodes.split(task, draw_candidates(random), random, execution);
      if (!children) continue;
      for (const Task& child : *children) consider(child);
      if (++n_leaves % kSplitsPerCheckpoint == 0) {
        nodes.settle();
        execution.checkpoint();
      }
    }
    return nodes.settle();
  }

 private:
  using Task = typename Nodes::Task;

  // The first `mtry` are searched one by one. Hyperplanes and balls draw on twice as many: made of
  // the few that suit thresholds, they miss most of a boundary that is oblique or round.
  Span<const std::uint32_t> draw_candidates(Random& random) {
    if (!rules_.mtry) return variables_;
    const std::size_t factor = rules_.split.hyperplanes || rules_.split.balls ? 2 : 1;
    const std::size_t n_drawn = std::min(factor * *rules_.mtry, variables_.size());
    random.shuffle_front(Span<std::uint32_t>(variables_), n_drawn);
    return {variables_.data(), n_drawn};
  }

  const GrowthRules& rules_;
  std::vector<std::uint32_t> variables_;
  std::vector<Task> tasks_;
};

}  // namespace arboleda

#endif
