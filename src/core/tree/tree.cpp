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

// Where a row is: twice the number of its node, plus one while it has further to go.
using Place = std::uint32_t;

Place place_at(const Tree& tree, std::uint32_t node) {
  return 2 * node + static_cast<Place>(!tree.nodes[node].is_leaf());
}

// A node, small enough that a whole tree stays in cache.
struct Step {
  const double* values;
  double cut;                     // NaN unless it asks for a plain threshold
  std::array<Place, 2> children;  // for values below the cut, and for the others
};

std::vector<Step> steps_of(const Tree& tree, const Table& table) {
  std::vector<Step> steps(tree.nodes.size());
  for (std::size_t index = 0; index < steps.size(); ++index) {
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) continue;
    const Question& question = node.split.question;
    const auto reversed = static_cast<std::uint32_t>(question.reversed);
    steps[index] = {
        table.columns[question.variable],
        question.shape ? kNaN : question.cut,
        {place_at(tree, node.left + reversed), place_at(tree, node.left + 1 - reversed)}};
  }
  return steps;
}

// The rows advance one level at a time, with no branch on the way they go, so that the processor
// overlaps their loads.
void descend_together(const Tree& tree, Span<const Step> steps, const Table& table,
                      Span<std::uint32_t> rows, Place* places) {
  while (!rows.empty()) {
    std::uint32_t* moving = rows.data();
    for (const std::uint32_t row : rows) {
      const std::uint32_t node = places[row] / 2;
      const Step& step = steps[node];
      const double value = step.values[row];
      Place after = step.children[static_cast<std::size_t>(std::isgreaterequal(value, step.cut))];
      if (__builtin_expect(static_cast<long>(std::isunordered(value, step.cut)), 0) != 0) {
        const std::uint32_t next = tree.next(node, table, row);
        after = next == node ? 2 * node : place_at(tree, next);
      }
      places[row] = after;
      *moving = row;
      moving += after % 2;
    }
    rows = rows.subspan(0, static_cast<std::size_t>(moving - rows.data()));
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
  std::vector<std::uint32_t> nodes(table.n_rows);
  if (tree.nodes[0].is_leaf()) return nodes;
  const std::vector<Step> steps = steps_of(tree, table);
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
  for (Place& place : nodes) place /= 2;
  return nodes;
}

}  // namespace arboleda
