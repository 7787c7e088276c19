#include "core/tree/tree.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

constexpr std::size_t kRowsPerBlock = 256;
// With fewer rows than this, a second thread costs more to start than it saves.
constexpr std::size_t kMaxRowsPerTask = 64 * kRowsPerBlock;

// A node, small enough that a whole tree stays in cache.
struct Step {
  const double* values;  // null unless it asks for a plain threshold
  double cut;
  std::array<std::uint32_t, 2> children;  // for values below the cut, and for the others
};

// The rows advance one level at a time, with no branch on the way they go, so that the processor
// overlaps their loads.
void descend_together(const Tree& tree, Span<const Step> steps, const Table& table,
                      Span<std::uint32_t> rows, std::uint32_t* nodes) {
  while (!rows.empty()) {
    std::size_t n_moving = 0;
    for (const std::uint32_t row : rows) {
      const std::uint32_t node = nodes[row];
      const Step& step = steps[node];
      const double value = step.values == nullptr ? kNaN : step.values[row];
      std::uint32_t after = step.children[static_cast<std::size_t>(value >= step.cut)];
      if (__builtin_expect(static_cast<long>(std::isnan(value)), 0) != 0) {
        after = tree.next(node, table, row);
        if (after == node) continue;
      }
      nodes[row] = after;
      rows[n_moving] = row;
      n_moving += static_cast<std::size_t>(steps[after].children[0] != 0);
    }
    rows = rows.subspan(0, n_moving);
  }
}

}  // namespace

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

std::vector<std::uint32_t> resting_nodes(const Tree& tree, const Table& table,
                                         const Execution& execution) {
  std::vector<Step> steps(tree.nodes.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    const Question& question = node.split.question;
    steps[index] = {question.shape ? nullptr : table.columns[question.variable],
                    question.cut,
                    {node.left, node.left + 1}};
    if (question.reversed) steps[index].children = {node.left + 1, node.left};
  }
  std::vector<std::uint32_t> nodes(table.n_rows);
  const std::size_t n_tasks = divide_up(table.n_rows, kMaxRowsPerTask);
  execution.parallel_for(n_tasks, [&](std::size_t task, const Execution& /*own*/) {
    const std::size_t end = (task + 1) * table.n_rows / n_tasks;
    std::array<std::uint32_t, kRowsPerBlock> block;
    for (std::size_t begin = task * table.n_rows / n_tasks; begin < end; begin += kRowsPerBlock) {
      const Span<std::uint32_t> rows(block.data(), std::min(kRowsPerBlock, end - begin));
      std::iota(rows.begin(), rows.end(), static_cast<std::uint32_t>(begin));
      descend_together(tree, steps, table, rows, nodes.data());
    }
  });
  return nodes;
}

}  // namespace arboleda
