#include "core/tree/tree.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/lanes.h"
#include "core/base/numbers.h"

namespace arboleda {
namespace {

// With fewer rows than this, a second thread costs more to start than it saves.
constexpr std::size_t kMaxRowsPerTask = 16384;

// The rows that have reached a node. A vector's worth of other rows can be read after them.
struct Group {
  std::uint32_t node;
  Span<const std::uint32_t> rows;
};

// Where the next rows are written that lie below their node's cut, and those that lie above it.
struct Ends {
  std::uint32_t* lower;
  std::uint32_t* upper;
};

// Writes each row at one end, or at neither if its value or the cut is NaN.
template <class Vectors>
ARBOLEDA_INLINE inline void divide_at(double cut, const double* values,
                                      Span<const std::uint32_t> rows, Ends& ends) {
  using Ints = typename Vectors::Ints;
  constexpr std::size_t kLanes = Vectors::kFloats;
  for (std::size_t first = 0; first < rows.size(); first += kLanes) {
    const std::uint32_t* const batch = rows.data() + first;
    std::array<std::uint32_t, 2 * kLanes> below, above;  // two equal words for each row
#pragma GCC unroll 2
    for (std::size_t half = 0; half < kLanes; half += Vectors::kDoubles) {
      typename Vectors::Doubles found{};
#pragma GCC unroll 8
      for (std::size_t i = 0; i < Vectors::kDoubles; ++i) found[i] = values[batch[half + i]];
      store(&below[2 * half], found < cut);
      store(&above[2 * half], found >= cut);
    }
    typename Vectors::Words numbers, is_below, is_above, unused;
    load(numbers, batch);
    load_pairs(is_below, unused, below.data());
    load_pairs(is_above, unused, above.data());
    Ints is_own;  // negative in the lanes that hold these rows
    number_lanes(is_own, -static_cast<std::int32_t>(rows.size() - first));
    ends.lower += store_marked(ends.lower, numbers, Ints(is_below) & is_own);
    ends.upper += store_marked(ends.upper, numbers, Ints(is_above) & is_own);
  }
}

// The groups of a node's two children. A row that goes to neither is left `resting` at the node.
template <class Vectors>
ARBOLEDA_INLINE inline std::array<Group, 2> divide(const Tree& tree, const Table& table,
                                                   const Group& group, Ends& ends,
                                                   Span<std::uint32_t> resting) {
  const Node& node = tree.nodes[group.node];
  const Question& question = node.split.question;
  const double* const values = table.columns[question.variable];
  const double cut = question.shape ? kNaN : question.cut;
  const std::uint32_t lower = node.child(question.reversed ? Side::kRight : Side::kLeft);
  const std::uint32_t upper = node.child(question.reversed ? Side::kLeft : Side::kRight);
  const Ends starts = ends;
  const auto n_lower = [&] { return static_cast<std::size_t>(ends.lower - starts.lower); };
  const auto n_upper = [&] { return static_cast<std::size_t>(ends.upper - starts.upper); };
  divide_at<Vectors>(cut, values, group.rows, ends);
  // That leaves the rows that lack the value, or all if the question is not a plain threshold.
  if (n_lower() + n_upper() < group.rows.size()) {
    for (const std::uint32_t row : group.rows) {
      if (!std::isunordered(values[row], cut)) continue;
      resting[row] = tree.next(group.node, table, row);
      *ends.lower = *ends.upper = row;
      ends.lower += static_cast<std::size_t>(resting[row] == lower);
      ends.upper += static_cast<std::size_t>(resting[row] == upper);
    }
  }
  return {{{lower, {starts.lower, n_lower()}}, {upper, {starts.upper, n_upper()}}}};
}

// The rows go down one level at a time, passing to and fro between two pairs of buffers.
template <class Vectors>
ARBOLEDA_INLINE inline void descend_together(const Tree& tree, const Table& table,
                                             std::size_t first, std::size_t n_rows,
                                             Span<std::uint32_t> resting) {
  const std::size_t room = n_rows + kMostLanes;
  std::vector<std::uint32_t> buffers(4 * room);
  std::uint32_t* from = buffers.data();
  std::uint32_t* to = from + 2 * room;
  std::iota(from, from + n_rows, static_cast<std::uint32_t>(first));
  std::vector<Group> level(std::min(n_rows, tree.nodes.size() / 2 + 1) + 1), below(level.size());
  level[0] = {0, {from, n_rows}};
  for (std::size_t n_groups = 1; n_groups > 0; std::swap(from, to), level.swap(below)) {
    Ends ends{to, to + room};
    for (const Group& group : Span<const Group>(level.data(), std::exchange(n_groups, 0))) {
      if (tree.nodes[group.node].is_leaf()) {
        for (const std::uint32_t row : group.rows) resting[row] = group.node;
        continue;
      }
      for (const Group& child : divide<Vectors>(tree, table, group, ends, resting)) {
        // A large tree is not in the cache, and a node lies across two of its lines.
        __builtin_prefetch(&tree.nodes[child.node].split);
        __builtin_prefetch(&tree.nodes[child.node].left);
        below[n_groups] = child;
        n_groups += static_cast<std::size_t>(!child.rows.empty());
      }
    }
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
  const std::size_t n_tasks = divide_up(table.n_rows, kMaxRowsPerTask);
  execution.parallel_for(n_tasks, [&](std::size_t task, const Execution& /*own*/) {
    const std::size_t first = task * table.n_rows / n_tasks;
    const std::size_t end = (task + 1) * table.n_rows / n_tasks;
    with_vectors(execution.vector_path(), [&](auto vectors) ARBOLEDA_INLINE {
      descend_together<decltype(vectors)>(tree, table, first, end - first, nodes);
    });
  });
  return nodes;
}

}  // namespace arboleda
