#ifndef ARBOLEDA_CORE_TREE_ROUTER_H
#define ARBOLEDA_CORE_TREE_ROUTER_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/data/table.h"
#include "core/tree/packed_tree.h"

namespace arboleda {

// Takes a block of rows through packed trees, reading both in place. All rows advance one level at
// a time, with no branch on the way they go, so the processor overlaps their loads. One router
// serves one thread.
class Router {
 public:
  // Few enough rows that their values stay in cache from tree to tree.
  static constexpr std::size_t kBlockRows = 256;

  // A row of the block at a node, in one word so that one addition moves it.
  struct Walker {
    std::uint64_t word = 0;

    Walker() = default;
    Walker(std::uint32_t row, std::uint32_t node) : word(std::uint64_t{node} << 32 | row) {}
    std::uint32_t row() const { return static_cast<std::uint32_t>(word); }
    std::uint32_t node() const { return static_cast<std::uint32_t>(word >> 32); }
  };

  Router(const Table& table, const TreeFormat& format);

  // Turns to the block that starts at row `begin`.
  void start_block(std::size_t begin);
  const Table& block() const { return block_; }

  // Reads this block's values of a variable from elsewhere, and returns where they were.
  const double* replace_column(std::uint32_t variable, const double* values);

  // The leaf that each row reaches, by row of the block. They last until the next call.
  const std::uint32_t* route(const PackedTree& tree);
  const std::uint32_t* route(const PackedTree& tree, Span<const std::uint32_t> rows);
  // From any nodes; the walkers are used up.
  const std::uint32_t* route(const PackedTree& tree, Span<Walker> walkers);

 private:
  const Table& table_;
  const TreeFormat& format_;
  Table block_;
  std::vector<const double*> column_of_slot_;
  std::vector<Walker> walkers_;
  std::vector<Walker> spare_;
  std::vector<std::uint32_t> leaves_;
};

inline std::size_t count_blocks(std::size_t n_rows) {
  return (n_rows + Router::kBlockRows - 1) / Router::kBlockRows;
}

}  // namespace arboleda

#endif
