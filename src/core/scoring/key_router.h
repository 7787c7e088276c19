#ifndef ARBOLEDA_CORE_SCORING_KEY_ROUTER_H
#define ARBOLEDA_CORE_SCORING_KEY_ROUTER_H

#include <cstddef>
#include <cstdint>

#include "core/base/buffer.h"
#include "core/scoring/packed_tree.h"

namespace arboleda {

// Does a LaneRouter's job where vectors are too narrow for one. It copies the block as integer
// keys and each tree as gates, so that a number, a level and a missing value all take one short
// test: whether key * factor, wrapped to 32 signed bits, exceeds a bound.
//
// A number's key is in the order of the floats, after rounding down. Its factor is 1 or -1, and a
// missing one is the least integer, which neither factor changes. A level's key is the power of
// two that moves its bit of a subset, which is the factor, into the sign; a missing one is zero.
//
// One router serves one thread.
class KeyRouter {
 public:
  KeyRouter(const Table& table, const TreeFormat& format, std::size_t max_rows);

  // Turns to the `size` rows that start at row `begin`.
  void start_block(std::size_t begin, std::size_t size);

  // The leaves that these distinct rows reach, by row of the block. They last until the next call.
  const std::uint32_t* route(const PackedTree& tree, Span<const std::uint32_t> rows);

 private:
  // Node i is gate i + 1, so that two children differ only in their lowest bit. A leaf's gate is
  // shut: it leads to itself. So is that of a split which is a record, or is damaged.
  struct Gate {
    Word column;  // where its variable's keys start
    Word factor;
    std::int32_t bound;
    Word next;  // the gate for a row that does not exceed the bound
  };

  bool make_gates(const PackedTree& tree);
  void sweep(Word n_nodes);
  std::size_t walk(const PackedTree& tree, std::size_t n_walkers, int n_steps);

  const Table& table_;
  const TreeFormat& format_;
  std::size_t stride_;
  std::size_t begin_ = 0;
  std::size_t n_rows_ = 0;
  Buffer<Word> keys_;            // by column
  Buffer<Word> column_of_slot_;  // with marks in its lowest bits
  Buffer<Gate> gates_;
  Buffer<std::uint8_t> small_places_;  // the gate of each row in a sweep
  Buffer<Word> places_;                // by row: its node, and in the end its leaf
  Buffer<Word> walkers_;               // rows
};

}  // namespace arboleda

#endif
