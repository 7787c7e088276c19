#ifndef ARBOLEDA_CORE_PROXIMITY_LEAF_INDEX_H
#define ARBOLEDA_CORE_PROXIMITY_LEAF_INDEX_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/parallel.h"
#include "core/data/table.h"
#include "core/sampling/bag.h"
#include "core/scoring/ensemble.h"

namespace arboleda {

// Each row's leaf in each tree.
class LeafIndex {
 public:
  // Where a row is put in a tree that does not count for it.
  static constexpr std::uint32_t kNowhere = 0;

  // Given `out_of_bag`, whose first rows are the table's, a tree holds only those that it left out.
  // `scores` is as in for_each_leaf().
  LeafIndex(const Ensemble& ensemble, const Table& table, const OutOfBag* out_of_bag,
            const Execution& execution, Span<double> scores = {});

  std::size_t n_rows() const { return n_rows_; }
  std::size_t n_trees() const { return limits_.size(); }
  bool is_out_of_bag() const { return is_out_of_bag_; }

  // The threads that repay starting for a light pass over every row of every tree.
  Execution for_pass(const Execution& execution) const {
    return execution.for_values(leaves_.size() / 8);
  }

  // A tree's leaves have numbers below this, the same in any index of that tree. Some go unused.
  std::uint32_t leaf_limit(std::size_t tree) const { return limits_[tree]; }
  // By row.
  Span<const std::uint32_t> leaves(std::size_t tree) const {
    return {leaves_.data() + tree * n_rows_, n_rows_};
  }
  // The rows that a tree holds, in increasing order.
  std::vector<std::uint32_t> rows_in(std::size_t tree) const;

 private:
  void keep_out_of_bag(const OutOfBag& out_of_bag, const Execution& execution);

  std::size_t n_rows_;
  bool is_out_of_bag_;
  Buffer<std::uint32_t> leaves_;
  std::vector<std::uint32_t> limits_;
};

// The rows of each leaf of one tree, in increasing order. Nowhere has none.
class LeafRows {
 public:
  LeafRows() = default;
  LeafRows(const LeafIndex& index, std::size_t tree);

  Span<const std::uint32_t> of(std::uint32_t leaf) const {
    return {rows_.data() + starts_[leaf], starts_[leaf + 1] - starts_[leaf]};
  }

 private:
  std::vector<std::uint32_t> starts_;  // by leaf: a place in `rows_`
  std::vector<std::uint32_t> rows_;
};

}  // namespace arboleda

#endif
