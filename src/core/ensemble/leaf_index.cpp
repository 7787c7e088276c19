#include "core/ensemble/leaf_index.h"

#include <algorithm>
#include <numeric>

#include "core/base/numbers.h"
#include "core/ensemble/scoring.h"

namespace arboleda {

LeafIndex::LeafIndex(const Ensemble& ensemble, const Table& table, const OutOfBag* out_of_bag,
                     const Execution& execution)
    : n_rows_(table.n_rows),
      is_out_of_bag_(out_of_bag != nullptr),
      leaves_(n_rows_ * ensemble.trees.size()),
      starts_(ensemble.trees.size()),
      rows_(ensemble.trees.size()) {
  for_each_leaf(ensemble, table, execution,
                [&](std::size_t tree, std::size_t first, Span<const std::uint32_t> nodes) {
                  std::transform(nodes.begin(), nodes.end(), &leaves_[tree * n_rows_ + first],
                                 [](std::uint32_t node) { return node + 1; });
                });
  std::vector<std::uint32_t> all_rows(n_rows_);
  std::iota(all_rows.begin(), all_rows.end(), 0);
  std::vector<std::vector<std::uint32_t>> buffers(execution.threads());
  execution.parallel_for(n_trees(), [&](std::size_t tree, const Execution& task) {
    Span<const std::uint32_t> rows = all_rows;
    if (is_out_of_bag_) {
      rows = out_of_bag->rows(tree, 0, round_up(n_rows_, 64), buffers[task.worker()]);
      const std::uint32_t* end = std::lower_bound(rows.begin(), rows.end(), n_rows_);
      rows = rows.subspan(0, static_cast<std::size_t>(end - rows.begin()));
    }
    group_rows(tree, ensemble.trees[tree].n_nodes() + 1, rows);
  });
}

// A counting sort of the rows that count; the others are then put nowhere.
void LeafIndex::group_rows(std::size_t tree, std::uint32_t limit, Span<const std::uint32_t> rows) {
  std::uint32_t* const leaves = leaves_.data() + tree * n_rows_;
  std::vector<std::uint32_t>& starts = starts_[tree];
  starts.assign(std::size_t{limit} + 1, 0);
  for (const std::uint32_t row : rows) ++starts[leaves[row]];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  rows_[tree].resize(rows.size());
  for (std::size_t i = rows.size(); i-- > 0;) rows_[tree][--starts[leaves[rows[i]]]] = rows[i];
  if (rows.size() == n_rows_) return;
  std::vector<std::uint32_t> kept(n_rows_, kNowhere);
  for (const std::uint32_t row : rows) kept[row] = leaves[row];
  std::copy(kept.begin(), kept.end(), leaves);
}

}  // namespace arboleda
