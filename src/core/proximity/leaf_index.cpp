#include "core/proximity/leaf_index.h"

#include <algorithm>
#include <numeric>

#include "core/base/numbers.h"
#include "core/scoring/scoring.h"

namespace arboleda {

LeafIndex::LeafIndex(const Ensemble& ensemble, const Table& table, const OutOfBag* out_of_bag,
                     const Execution& execution, Span<double> scores)
    : n_rows_(table.n_rows),
      is_out_of_bag_(out_of_bag != nullptr),
      leaves_(n_rows_ * ensemble.trees.size()) {
  for (const PackedTree& tree : ensemble.trees) limits_.push_back(tree.n_nodes() + 1);
  const auto note = [&](std::size_t tree, std::size_t first, Span<const std::uint32_t> nodes) {
    std::transform(nodes.begin(), nodes.end(), &leaves_[tree * n_rows_ + first],
                   [](std::uint32_t node) { return node + 1; });
  };
  for_each_leaf(ensemble, table, for_pass(execution), note, scores);
  if (is_out_of_bag_) keep_out_of_bag(*out_of_bag, for_pass(execution));
}

void LeafIndex::keep_out_of_bag(const OutOfBag& out_of_bag, const Execution& execution) {
  struct Workspace {
    std::vector<std::uint32_t> rows, routed;
  };
  PerWorker<Workspace> workspaces(execution);
  execution.parallel_for(n_trees(), [&](std::size_t tree, const Execution& task) {
    Workspace& work = workspaces.of(task);
    const Span<std::uint32_t> leaves(leaves_.data() + tree * n_rows_, n_rows_);
    work.routed.assign(leaves.begin(), leaves.end());
    std::fill(leaves.begin(), leaves.end(), kNowhere);
    for (const std::uint32_t row : out_of_bag.rows(tree, 0, round_up(n_rows_, 64), work.rows)) {
      if (row < n_rows_) leaves[row] = work.routed[row];
    }
  });
}

std::vector<std::uint32_t> LeafIndex::rows_in(std::size_t tree) const {
  const Span<const std::uint32_t> leaf_of = leaves(tree);
  std::vector<std::uint32_t> rows(n_rows_);
  std::size_t n_held = 0;
  for (std::uint32_t row = 0; row < leaf_of.size(); ++row) {
    rows[n_held] = row;
    n_held += static_cast<std::size_t>(leaf_of[row] != kNowhere);
  }
  rows.resize(n_held);
  rows.shrink_to_fit();
  return rows;
}

// A counting sort.
LeafRows::LeafRows(const LeafIndex& index, std::size_t tree)
    : starts_(std::size_t{index.leaf_limit(tree)} + 1) {
  const Span<const std::uint32_t> leaves = index.leaves(tree);
  const std::vector<std::uint32_t> rows = index.rows_in(tree);
  for (const std::uint32_t row : rows) ++starts_[leaves[row]];
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  rows_.resize(rows.size());
  for (std::size_t i = rows.size(); i-- > 0;) rows_[--starts_[leaves[rows[i]]]] = rows[i];
}

}  // namespace arboleda
