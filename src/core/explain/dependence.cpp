#include "core/explain/dependence.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "core/base/simd.h"

namespace arboleda {
namespace {

// Places on an axis, as runs of consecutive ones.
struct Run {
  std::size_t begin;
  std::size_t end;
};
using Places = std::vector<Run>;

struct GridNode {
  Fork fork;
  std::uint32_t left = 0;
  std::uint32_t n_followed = 0;  // of its children: both at a split on an axis, none at a leaf
  std::array<std::uint32_t, 2> places{0, 1};  // that reach it, by axis, in GridTree::places
};

// Which cells reach a node depends on the splits on the axes alone, and not on the row.
struct GridTree {
  Tree tree;
  double weight = 0;
  std::vector<GridNode> nodes;
  std::vector<Places> places;
};

std::array<Places, 2> divide(const Places& places, const Tree& tree, std::uint32_t node,
                             const Table& grid) {
  const Fork fork(tree, node, grid);
  std::array<Places, 2> sides;
  for (const Run run : places) {
    for (std::size_t place = run.begin; place < run.end; ++place) {
      Places& side = sides[fork.sends_left(tree, grid, place) ? 0 : 1];
      if (side.empty() || side.back().end != place) side.push_back({place, place});
      ++side.back().end;
    }
  }
  return sides;
}

// `grid` is the table with each axis's values in place of its variable's.
GridTree lay_on_grid(Tree tree, double weight, const Table& table, const Table& grid,
                     Span<const Axis> axes) {
  std::vector<GridNode> nodes(tree.nodes.size());
  std::vector<Places> places{{{0, axes[0].values.size()}},
                             {{0, axes.size() == 2 ? axes[1].values.size() : 1}}};
  for (std::uint32_t index = 0; index < nodes.size(); ++index) {
    const Node& source = tree.nodes[index];
    GridNode& node = nodes[index];
    node.fork = Fork(tree, index, table);
    if (source.is_leaf()) continue;
    node.left = source.left;
    node.n_followed = 1;
    nodes[node.left].places = nodes[node.left + 1].places = node.places;
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      if (axes[axis].variable != source.split.question.variable) continue;
      node.n_followed = 2;
      std::uint32_t child = node.left;
      for (Places& side : divide(places[node.places[axis]], tree, index, grid)) {
        nodes[child++].places[axis] = static_cast<std::uint32_t>(places.size());
        places.push_back(std::move(side));
      }
    }
  }
  return {std::move(tree), weight, std::move(nodes), std::move(places)};
}

// Takes rows through trees a level at a time, with no branch on the way that they go.
class GridRouter {
 public:
  GridRouter(const Table& table, Span<const Axis> axes, Span<double> scores)
      : table_(table),
        scores_(scores),
        width_(axes[0].values.size()),
        n_cells_(width_ * (axes.size() == 2 ? axes[1].values.size() : 1)) {}

  void add(const GridTree& laid, std::size_t begin, std::size_t end) {
    std::size_t n_walking = 0;
    for (Walker& walker : scratch(walking_, end - begin)) {
      walker = {static_cast<std::uint32_t>(begin + n_walking++), 0};
    }
    while (n_walking > 0) {
      Walker* next = scratch(next_, 2 * n_walking).data();
      Walker* arrived = scratch(arrived_, n_walking).data();
      for (const Walker walker : Span<Walker>(walking_.data(), n_walking)) {
        const GridNode& node = laid.nodes[walker.node];
        const std::uint32_t left = node.fork.sends_left(laid.tree, table_, walker.row) ? 1 : 0;
        next[0] = {walker.row, node.left + 1 - left};
        next[1] = {walker.row, node.left + left};
        next += node.n_followed;
        *arrived = walker;
        arrived += static_cast<std::size_t>(node.n_followed == 0);
      }
      std::for_each(arrived_.data(), arrived, [&](Walker walker) { add_leaf(laid, walker); });
      n_walking = static_cast<std::size_t>(next - next_.data());
      std::swap(walking_, next_);
    }
  }

 private:
  struct Walker {
    std::uint32_t row;
    std::uint32_t node;
  };

  void add_leaf(const GridTree& laid, Walker walker) {
    const Node& leaf = laid.tree.nodes[walker.node];
    const auto [across, down] = laid.nodes[walker.node].places;
    const auto add_value = [&, across = across, down = down](std::size_t output, double value) {
      double* const cells = &scores_[n_cells_ * (walker.row + table_.n_rows * output)];
      for (const Run lines : laid.places[down]) {
        for (std::size_t line = lines.begin; line < lines.end; ++line) {
          for (const Run run : laid.places[across]) add_to(cells + line * width_, run, value);
        }
      }
    };
    if (leaf.n_classes == 0) add_value(0, laid.weight * leaf.mean);
    for (const ClassTotal& total : laid.tree.classes_of(leaf)) {
      add_value(total.label, laid.weight * total.share);
    }
  }

  static void add_to(double* cells, Run run, double value) {
    using Vectors = BaselineVectors;
    for (; run.begin + Vectors::kDoubles <= run.end; run.begin += Vectors::kDoubles) {
      Vectors::Doubles sums;
      load(sums, cells + run.begin);
      store(cells + run.begin, sums + value);
    }
    if (run.begin < run.end) cells[run.begin] += value;
  }

  const Table& table_;
  Span<double> scores_;
  std::size_t width_;
  std::size_t n_cells_;
  std::vector<Walker> walking_, next_, arrived_;
};

}  // namespace

void score_on_grid(const TreeSum& sum, const Table& table, Span<const Axis> axes,
                   Span<double> scores, const Execution& execution) {
  Table grid = table;
  for (const Axis& axis : axes) grid.columns[axis.variable] = axis.values.data();
  std::vector<GridRouter> routers(execution.threads(), GridRouter(table, axes, scores));
  apply_trees<GridTree>(
      sum, table.n_rows, execution,
      [&](GridTree& laid, const Summand& summand, const Execution& /*task*/) {
        laid = lay_on_grid(summand.unpack(), summand.weight, table, grid, axes);
      },
      [&](const GridTree& laid, std::size_t begin, std::size_t end, const Execution& task) {
        routers[task.worker()].add(laid, begin, end);
      });
}

}  // namespace arboleda
