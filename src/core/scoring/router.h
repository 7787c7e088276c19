#ifndef ARBOLEDA_CORE_SCORING_ROUTER_H
#define ARBOLEDA_CORE_SCORING_ROUTER_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/buffer.h"
#include "core/data/table.h"
#include "core/scoring/packed_tree.h"

namespace arboleda {

// Takes a block of rows through packed trees, reading both in place, with no branch on the way that
// a row goes. While many rows are at one node they are parted together. The rest of the way they
// advance one level at a time, so that the processor overlaps their loads; rows too few for that go
// through several trees at once. One router serves one thread.
//
// In a sparse table every variable reads as NaN, and so is looked up. Trees on such data are long
// chains of splits that each take a few rows from a crowd, so only those rows are visited.
class Router {
 public:
  // Few enough rows that their values stay in cache from tree to tree.
  static constexpr std::size_t kBlockRows = 1024;
  // Up to this many rows, one tree has too few loads to overlap.
  static constexpr std::size_t kFewRows = 8;
  static constexpr std::size_t kTreesAtOnce = kBlockRows / kFewRows;

  // A row of the block at a node, in one word so that it moves as one. In route_few(), `row` also
  // tells the tree.
  class Walker {
   public:
    Walker() = default;
    Walker(std::uint32_t row, std::uint32_t node) : word_(std::uint64_t{node} << 32 | row) {}
    std::uint32_t row() const { return static_cast<std::uint32_t>(word_); }
    std::uint32_t node() const { return static_cast<std::uint32_t>(word_ >> 32); }

   private:
    std::uint64_t word_;
  };

  Router(const Table& table, const TreeFormat& format);

  // Turns to the block of at most `size` rows that starts at row `begin`.
  void start_block(std::size_t begin, std::size_t size = kBlockRows);

  // Reads this block's values of a variable from elsewhere, and returns where they were.
  const double* replace_column(std::uint32_t variable, const double* values);

  // The leaf that each row reaches, by row of the block. They last until the next call.
  const std::uint32_t* route(const PackedTree& tree, Span<const std::uint32_t> rows);
  // From any nodes; the walkers are used up.
  const std::uint32_t* route(const PackedTree& tree, Span<Walker> walkers);

  // The same for all the rows of the table, block by block.
  Span<const std::uint32_t> route_table(const PackedTree& tree);

  // Takes a block of at most kFewRows through at most kTreesAtOnce trees. Tree t's leaves start at
  // place t * kFewRows.
  const std::uint32_t* route_few(Span<const PackedTree> trees);

 private:
  struct Fork;

  // The rows at a node. They lie in one half of `rows_`, and a split moves them to the other.
  struct Crowd {
    std::uint32_t node;
    std::uint32_t begin;
    std::uint32_t size;
  };

  const std::uint32_t* route_crowd(const PackedTree& tree, std::size_t size);
  std::uint32_t part(const PackedTree& tree, const Crowd& crowd, Fork fork);
  const std::uint32_t* route_sparse(const PackedTree& tree, std::size_t size);
  void part_sparse(const PackedTree& tree, const Crowd& crowd, Fork fork, std::size_t& n_crowds);
  template <class TripOf>
  const std::uint32_t* walk(Span<Walker> walkers, const TripOf& trip_of);

  const Table& table_;
  const TreeFormat& format_;
  Table block_;
  SparseLines<double> block_columns_;  // of a sparse table
  std::vector<const double*> column_of_slot_;
  Buffer<std::uint32_t> rows_;
  Buffer<std::uint32_t> places_;  // of a sparse block's rows in `rows_`
  Buffer<Crowd> crowds_;
  Buffer<Walker> walkers_;
  Buffer<Walker> spare_;
  Buffer<std::uint32_t> leaves_;
  Buffer<std::uint32_t> table_leaves_;
};

}  // namespace arboleda

#endif
