#ifndef ARBOLEDA_CORE_SCORING_LEAF_ROWS_H
#define ARBOLEDA_CORE_SCORING_LEAF_ROWS_H

// The table that gives a tree's leaves a distribution: which training rows are in each. It is part
// of the saved-model format, and lies beside the packed tree as one vector of 32-bit words:
//
//   for each node and one more, the place of its first row | the rows, node by node
//
// All are numbers of as many bits as the number of rows takes, the low bits first. Every row is
// there once, whether or not the tree drew it, so the size is linear in the rows.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/data/table.h"
#include "core/scoring/ensemble.h"

namespace arboleda {

// The words of each tree's table, for these training rows.
std::vector<std::vector<Word>> tabulate_leaves(const Ensemble& ensemble, const Table& table,
                                               const Execution& execution);

// A view of one table. Damaged words raise DamagedModel as they are read.
class LeafRows {
 public:
  LeafRows(Span<const Word> words, std::uint32_t n_nodes, std::uint32_t n_rows);

  struct Places {
    std::uint32_t begin;
    std::uint32_t end;
  };

  // A split has none.
  Places places_of(std::uint32_t node) const {
    const Places places{number(node), number(std::size_t{node} + 1)};
    if (places.begin > places.end || places.end > n_rows_) throw DamagedModel();
    return places;
  }

  std::uint32_t row_at(std::uint32_t place) const {
    const std::uint32_t row = number(first_row_ + place);
    if (row >= n_rows_) throw DamagedModel();
    return row;
  }

  void prefetch(std::uint32_t place) const { __builtin_prefetch(word_of(first_row_ + place)); }

 private:
  const Word* word_of(std::size_t index) const { return words_ + index * bits_ / 32; }
  std::uint32_t number(std::size_t index) const {
    const Word* const pair = word_of(index);
    const std::uint64_t both = std::uint64_t{pair[1]} << 32 | pair[0];
    return static_cast<std::uint32_t>(both >> (index * bits_ % 32)) & mask_;
  }

  const Word* words_;
  std::size_t first_row_;
  std::uint32_t n_rows_;
  std::uint32_t bits_;
  std::uint32_t mask_;
};

}  // namespace arboleda

#endif
