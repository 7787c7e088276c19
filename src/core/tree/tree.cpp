#include "core/tree/tree.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

// With fewer rows than this, a second thread costs more to start than it saves.
constexpr std::size_t kMaxRowsPerTask = 16384;

// The rows that have reached a node.
struct Crowd {
  std::uint32_t node;
  Span<std::uint32_t> rows;
};

// A node's rows are parted together, with no branch on the way that each goes.
void descend(const Tree& tree, const Table& table, Span<std::uint32_t> rows,
             Span<std::uint32_t> resting) {
  std::vector<std::uint32_t> below(rows.size()), above(rows.size());
  std::vector<Crowd> crowds{{0, rows}};
  for (std::size_t i = 0; i < crowds.size(); ++i) {
    const auto [index, own] = crowds[i];
    const Node& node = tree.nodes[index];
    if (node.is_leaf()) {
      for (const std::uint32_t row : own) resting[row] = index;
      continue;
    }
    const Question& question = node.split.question;
    const double* const values = table.columns[question.variable];
    const double cut = question.shape ? kNaN : question.cut;
    const std::uint32_t lower = node.child(question.reversed ? Side::kRight : Side::kLeft);
    const std::uint32_t upper = node.child(question.reversed ? Side::kLeft : Side::kRight);
    std::size_t n_below = 0, n_above = 0;
    for (const std::uint32_t row : own) {
      below[n_below] = above[n_above] = row;
      if (std::isunordered(values[row], cut)) {
        resting[row] = tree.next(index, table, row);
        n_below += static_cast<std::size_t>(resting[row] == lower);
        n_above += static_cast<std::size_t>(resting[row] == upper);
      } else {
        const auto is_above = static_cast<std::size_t>(values[row] >= cut);
        n_below += 1 - is_above;
        n_above += is_above;
      }
    }
    std::copy_n(above.begin(), n_above, std::copy_n(below.begin(), n_below, own.begin()));
    if (n_below > 0) crowds.push_back({lower, own.subspan(0, n_below)});
    if (n_above > 0) crowds.push_back({upper, own.subspan(n_below, n_above)});
  }
}

}  // namespace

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
  const std::size_t n_tasks = divide_up(table.n_rows, kMaxRowsPerTask);
  execution.parallel_for(n_tasks, [&](std::size_t task, const Execution& /*own*/) {
    const std::size_t first = task * table.n_rows / n_tasks;
    std::vector<std::uint32_t> rows((task + 1) * table.n_rows / n_tasks - first);
    std::iota(rows.begin(), rows.end(), first);
    descend(tree, table, rows, nodes);
  });
  return nodes;
}

}  // namespace arboleda
