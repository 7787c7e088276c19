#ifndef ARBOLEDA_CORE_TREE_GROWER_H
#define ARBOLEDA_CORE_TREE_GROWER_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/split/splitter.h"
#include "core/tree/alternative_search.h"
#include "core/tree/growth.h"
#include "core/tree/tree.h"

namespace arboleda {

// Grows trees of exact splits: it is the Nodes that Growth drives for CART, forests and AdaBoost.
// It keeps its memory from tree to tree, and shares large nodes among the execution's threads.
class Grower {
 public:
  Grower(const CodedTable& coded, const GrowthRules& rules);

  // Where the caller puts the cases of the next tree. Growing uses them up.
  std::vector<Case>& cases() { return buffers_[0]; }

  // The tree lasts until the next call.
  Tree& grow(Random& random, const Execution& execution);

  // The cases that reached a leaf of that tree.
  Cases cases_in(std::uint32_t leaf) const { return cases_by_node_[leaf]; }

 private:
  friend class Growth<Grower>;

  // A node that waits to be split. Its cases are a range of the buffer for its depth's parity:
  // a split moves them to the same range of the other.
  struct Task {
    std::uint32_t node;
    std::uint32_t depth;
    std::uint32_t count;
    std::size_t begin;
    std::size_t size;
    Totals totals;
    bool is_pure;
    double budget;  // its subtree survives pruning only if risk + alpha * splits is under this
  };

  // A split whose cut is yet to be found, along with others.
  struct OpenCut {
    std::uint32_t node;
    Threshold threshold;
  };

  using Children = std::array<Cases, 2>;  // by side

  Task root();
  bool is_promising(const Task& task) const;
  std::optional<std::array<Task, 2>> split(const Task& task, Span<const std::uint32_t> drawn,
                                           Random& random, const Execution& execution);
  Tree& settle();

  Task add_node(const Sample& sample, std::uint32_t depth);
  Sample sample_of(const Task& task) const;
  Children partition_by_threshold(const Task& parent, const Finding& finding);
  template <class SideOf>
  Children partition(const Task& parent, const SideOf& side_of);
  template <class CodeOf>
  Children partition_together(const Task& parent, Threshold& threshold, const CodeOf& code_of);
  std::array<Task, 2> add_children(const Task& parent, const Children& children);

  const CodedTable& coded_;
  const GrowthRules& rules_;
  Crew crew_;
  Splitter splitter_;
  std::optional<AlternativeSearch> alternative_search_;
  std::unique_ptr<Totaller> totaller_;
  Tree tree_;
  double alpha_ = 0;
  std::array<std::vector<Case>, 2> buffers_;
  std::vector<Cases> cases_by_node_;
  Growth<Grower> growth_;
  std::vector<OpenCut> open_cuts_;
  std::vector<Side> sides_;
};

}  // namespace arboleda

#endif
