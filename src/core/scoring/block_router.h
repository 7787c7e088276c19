#ifndef ARBOLEDA_CORE_SCORING_BLOCK_ROUTER_H
#define ARBOLEDA_CORE_SCORING_BLOCK_ROUTER_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "core/base/parallel.h"
#include "core/sampling/bag.h"
#include "core/scoring/ensemble.h"
#include "core/scoring/key_router.h"
#include "core/scoring/lane_router.h"
#include "core/scoring/router.h"

namespace arboleda {

// How the rows of a table are taken through an ensemble. They are cut into stripes, each of which
// is one task, and those into blocks. Both sizes are multiples of 64, as OutOfBag asks.
struct BlockPlan {
  // Shares the rows evenly among as many threads as they can keep busy. `row_bytes` is the memory
  // that the caller keeps for each row of a block. If it sums over rows, the stripes depend on
  // neither the threads nor the vector path, so that its sums do not either.
  BlockPlan(const Ensemble& ensemble, const Table& table, std::size_t row_bytes,
            const Execution& execution, bool sums_rows);

  std::size_t n_stripes;
  std::size_t stripe_size;
  std::size_t block_size;
  std::optional<VectorPath> copying;  // the path of a router that copies blocks, if that is repaid
};

// Takes one block of rows after another through all the trees. One router serves one thread.
class BlockRouter {
 public:
  BlockRouter(const Ensemble& ensemble, const Table& table, const BlockPlan& plan);

  void start_block(std::size_t begin, std::size_t size);
  std::size_t begin() const { return begin_; }
  std::size_t size() const { return all_rows_.size(); }

  // Calls visit(t, rows, leaves) for each tree in turn, with all the block's rows or, given
  // `out_of_bag`, those that the tree left out. They count from begin(), and reach leaves[row].
  template <class Visit>
  void route_each(const OutOfBag* out_of_bag, const Execution& execution, const Visit& visit) {
    for (std::size_t t = 0; t < trees_.size(); ++t) {
      if ((t + 1) % kTreesPerCheckpoint == 0) execution.checkpoint();
      const Span<const std::uint32_t> rows =
          out_of_bag == nullptr ? all_rows_ : out_of_bag->rows(t, begin_, size(), some_rows_);
      visit(t, rows, route(t, rows));
    }
  }

 private:
  // A block may meet a million trees, so it is not too short a job to be cancelled.
  static constexpr std::size_t kTreesPerCheckpoint = 1024;

  using AnyRouter = std::variant<Router, LaneRouter, KeyRouter>;

  static AnyRouter make_router(const Table& table, const TreeFormat& format, const BlockPlan& plan);
  const std::uint32_t* route(std::size_t t, Span<const std::uint32_t> rows);

  Span<const PackedTree> trees_;
  AnyRouter router_;
  std::size_t begin_ = 0;
  std::vector<std::uint32_t> all_rows_;
  std::vector<std::uint32_t> some_rows_;
  const std::uint32_t* few_leaves_ = nullptr;
};

}  // namespace arboleda

#endif
