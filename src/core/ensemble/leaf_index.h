#ifndef ARBOLEDA_CORE_ENSEMBLE_LEAF_INDEX_H
#define ARBOLEDA_CORE_ENSEMBLE_LEAF_INDEX_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/data/table.h"
#include "core/ensemble/bag.h"
#include "core/ensemble/ensemble.h"

namespace arboleda {

// Each row's leaf in each tree, and each leaf's rows, in memory of rows times trees.
class LeafIndex {
 public:
  // Where a row is put in a tree that does not count for it. This leaf lists no rows.
  static constexpr std::uint32_t kNowhere = 0;

  // Given `out_of_bag`, whose first rows are the table's, a tree holds only those that it left out.
  LeafIndex(const Ensemble& ensemble, const Table& table, const OutOfBag* out_of_bag,
            const Execution& execution);

  std::size_t n_rows() const { return n_rows_; }
  std::size_t n_trees() const { return starts_.size(); }
  bool is_out_of_bag() const { return is_out_of_bag_; }

  // A tree's leaves have numbers below this, the same in any index of that tree. Some go unused.
  std::uint32_t leaf_limit(std::size_t tree) const {
    return static_cast<std::uint32_t>(starts_[tree].size() - 1);
  }
  std::uint32_t leaf(std::size_t tree, std::size_t row) const {
    return leaves_[tree * n_rows_ + row];
  }
  Span<const std::uint32_t> rows_in(std::size_t tree) const { return rows_[tree]; }
  // In increasing order.
  Span<const std::uint32_t> rows_in(std::size_t tree, std::uint32_t leaf) const {
    const std::vector<std::uint32_t>& starts = starts_[tree];
    return {rows_[tree].data() + starts[leaf], starts[leaf + 1] - starts[leaf]};
  }

 private:
  void group_rows(std::size_t tree, std::uint32_t limit, Span<const std::uint32_t> rows);

  std::size_t n_rows_;
  bool is_out_of_bag_;
  std::vector<std::uint32_t> leaves_;
  std::vector<std::vector<std::uint32_t>> starts_;  // by tree, then leaf: a place in `rows_`
  std::vector<std::vector<std::uint32_t>> rows_;    // by tree, grouped by leaf
};

}  // namespace arboleda

#endif
