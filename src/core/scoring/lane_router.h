#ifndef ARBOLEDA_CORE_SCORING_LANE_ROUTER_H
#define ARBOLEDA_CORE_SCORING_LANE_ROUTER_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/lanes.h"
#include "core/scoring/float_block.h"
#include "core/scoring/packed_tree.h"

namespace arboleda {

// Takes a block of rows through packed trees as Router does, but a vector of rows at a time. It
// first copies the block, which is repaid only if the rows have many steps to take.
//
// A node that holds a crowd of rows is swept: its question is put to the whole column, and the
// answer kept in the lanes that are at that node. The rest of the way rows are walkers, which all
// advance one level at a time. One router serves one thread.
class LaneRouter {
 public:
  LaneRouter(const Table& table, const TreeFormat& format, std::size_t max_rows, VectorPath path);

  // Turns to the `size` rows that start at row `begin`.
  void start_block(std::size_t begin, std::size_t size);

  // The leaves that these distinct rows reach, by row of the block. They last until the next call.
  const std::uint32_t* route(const PackedTree& tree, Span<const std::uint32_t> rows);

 private:
  template <class Vectors, bool kHasNan>
  class Descent;

  struct Crowd {
    std::uint32_t node;
    std::uint32_t size;
  };

  // Enough walkers to overlap their loads, and few enough to stay in the first cache.
  static constexpr std::size_t kWalkers = 512;
  using ByWalker = std::array<Word, kWalkers + kMostLanes>;

  struct alignas(kCacheLine) Walkers {
    ByWalker rows;
    ByWalker nodes;
    std::array<Word, 2 * kWalkers> questions;  // the two words of each node
    ByWalker offsets;                          // of the cells that the nodes ask about
    ByWalker cells;
    ByWalker halted_rows;
    ByWalker halted_nodes;
  };

  std::uint32_t child(const PackedTree& tree, std::uint32_t node, std::uint32_t row) const {
    return tree.child(node, table_, begin_ + row);
  }

  const Table& table_;
  const TreeFormat& format_;
  VectorPath path_;
  FloatBlock block_;
  std::size_t begin_ = 0;
  std::size_t n_rows_ = 0;
  Buffer<std::uint32_t> places_;  // by row: its node, and in the end its leaf
  std::vector<Crowd> crowds_;
  std::unique_ptr<Walkers> walkers_;
};

}  // namespace arboleda

#endif
