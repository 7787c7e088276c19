#include "core/proximity/tree_pairs.h"

#include <algorithm>
#include <cstddef>
#include <mutex>

namespace arboleda {
namespace {

// The rows in the order of their leaves in one tree, and then of their labels.
struct Cells {
  Cells(const LeafIndex& index, std::size_t tree, Span<const std::int32_t> labels) {
    const LeafRows leaf_rows(index, tree);
    const auto by_label = [&](std::uint32_t a, std::uint32_t b) { return labels[a] < labels[b]; };
    rows.reserve(index.n_rows());
    for (std::uint32_t leaf = 0; leaf < index.leaf_limit(tree); ++leaf) {
      const Span<const std::uint32_t> own = leaf_rows.of(leaf);
      auto next = rows.insert(rows.end(), own.begin(), own.end());
      std::stable_sort(next, rows.end(), by_label);
      while (next != rows.end()) {
        next = std::upper_bound(next, rows.end(), *next, by_label);
        ends.push_back(static_cast<std::size_t>(next - rows.begin()));
      }
    }
  }

  std::vector<std::uint32_t> rows;
  std::vector<std::size_t> ends;  // by cell, the rows of one leaf and label: a place in `rows`
};

// For each place in `cells.rows`, the meetings in the cell that are also meetings in tree `first`,
// and twice those in each later tree, which stand for the pair in either order.
std::vector<std::uint64_t> meetings_in_cells(const Cells& cells, const LeafIndex& index,
                                             std::size_t first, const Execution& execution) {
  std::vector<std::uint64_t> meetings(index.n_rows());
  std::vector<std::uint32_t> leaves(index.n_rows());
  std::vector<std::uint32_t> counts;  // by leaf, and zero between cells
  for (std::size_t tree = first; tree < index.n_trees(); ++tree) {
    execution.checkpoint();
    const std::uint64_t orders = tree == first ? 1 : 2;
    const Span<const std::uint32_t> leaf_of = index.leaves(tree);
    counts.resize(index.leaf_limit(tree));
    std::size_t begin = 0;
    for (const std::size_t end : cells.ends) {
      for (std::size_t i = begin; i < end; ++i) ++counts[leaves[i] = leaf_of[cells.rows[i]]];
      for (std::size_t i = begin; i < end; ++i) meetings[i] += orders * counts[leaves[i]];
      for (std::size_t i = begin; i < end; ++i) counts[leaves[i]] = 0;
      begin = end;
    }
  }
  return meetings;
}

}  // namespace

std::vector<double> squares_by_tree_pairs(const LeafIndex& index, Span<const std::int32_t> labels,
                                          const Execution& execution) {
  // Whole numbers, so the order in which the threads add them does not matter.
  std::vector<std::uint64_t> totals(index.n_rows());
  std::mutex adding;
  execution.parallel_for(index.n_trees(), [&](std::size_t tree, const Execution& task) {
    const Cells cells(index, tree, labels);
    const std::vector<std::uint64_t> meetings = meetings_in_cells(cells, index, tree, task);
    const std::scoped_lock lock(adding);
    for (std::size_t i = 0; i < meetings.size(); ++i) totals[cells.rows[i]] += meetings[i];
  });
  const auto n_trees = static_cast<double>(index.n_trees());
  std::vector<double> squares(totals.begin(), totals.end());
  for (double& square : squares) square /= n_trees * n_trees;
  return squares;
}

double steps_by_tree_pairs(const LeafIndex& index) {
  const auto n_trees = static_cast<double>(index.n_trees());
  return static_cast<double>(index.n_rows()) * n_trees * (n_trees + 1) / 2;
}

}  // namespace arboleda
