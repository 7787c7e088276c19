#include "core/scoring/router.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

// Fewer rows do not repay the mispredicted end of a loop.
constexpr std::uint32_t kLeastCrowd = 32;

// Looking a row up in a sparse table takes about as long as passing over so many cells.
constexpr std::size_t kCellsPerLookUp = 8;

// One test, for NaN, finds every step that is not a plain comparison: factors, records and slots
// that name no variable all read a column of NaN. A leaf reads a column of zeros.
const double* constant_column(bool missing) {
  static const std::vector<double> zeros(Router::kBlockRows);
  static const std::vector<double> nans(Router::kBlockRows, kNaN);
  return missing ? nans.data() : zeros.data();
}

// A row and the tree that it is walking.
struct Trip {
  const PackedTree* tree;
  const Word* nodes;
  std::uint32_t n_nodes;
  std::size_t row;
};

}  // namespace

// A node as a plain comparison.
struct Router::Fork {
  Word is_split;
  Word slot;  // zero for a leaf
  std::uint32_t left;
  double cut;

  // Without a branch. It takes the format's numbers, which a loop keeps in registers.
  static Fork at(const Word* nodes, std::uint32_t node, Word slot_mask, int gap_shift) {
    const std::size_t first = 2 * std::size_t{node};
    const Word is_split = nodes[first] & TreeFormat::kSplitBit;
    const Word link = nodes[first] & (0 - is_split);
    return {is_split, (link >> TreeFormat::kSlotShift) & slot_mask, node + 1 + (link >> gap_shift),
            bit_cast<float>(nodes[first + 1])};
  }
};

Router::Router(const Table& table, const TreeFormat& format)
    : table_(table),
      format_(format),
      block_(table),
      column_of_slot_(format.slot_mask() + std::size_t{1}, constant_column(true)),
      rows_(2 * kBlockRows),
      crowds_(kBlockRows),
      walkers_(kBlockRows),
      spare_(kBlockRows),
      leaves_(kBlockRows) {
  if (table.n_columns() != format.n_levels.size()) throw DamagedModel();
  column_of_slot_[0] = constant_column(false);
}

void Router::start_block(std::size_t begin, std::size_t size) {
  block_.n_rows = std::min(size, table_.n_rows - begin);
  block_.first_row = table_.first_row + begin;
  if (table_.sparse != nullptr) {
    block_columns_ =
        table_.sparse->by_row.transposed(table_.n_columns(), block_.first_row, block_.n_rows);
    return;
  }
  for (std::uint32_t j = 0; j < table_.n_columns(); ++j) {
    replace_column(j, table_.columns[j] + begin);
  }
}

const double* Router::replace_column(std::uint32_t variable, const double* values) {
  if (format_.n_levels[variable] == 0) {
    column_of_slot_[TreeFormat::kFirstVariableSlot + variable] =
        values != nullptr ? values : constant_column(true);
  }
  return std::exchange(block_.columns[variable], values);
}

Span<const std::uint32_t> Router::route_table(const PackedTree& tree) {
  table_leaves_.resize(table_.n_rows);
  for (std::size_t begin = 0; begin < table_.n_rows; begin += kBlockRows) {
    start_block(begin);
    std::iota(rows_.data(), rows_.data() + block_.n_rows, 0);
    std::copy_n(route_crowd(tree, block_.n_rows), block_.n_rows, &table_leaves_[begin]);
  }
  return table_leaves_;
}

const std::uint32_t* Router::route(const PackedTree& tree, Span<const std::uint32_t> rows) {
  std::copy(rows.begin(), rows.end(), rows_.begin());
  return route_crowd(tree, rows.size());
}

const std::uint32_t* Router::route_crowd(const PackedTree& tree, std::size_t size) {
  if (table_.sparse != nullptr) return route_sparse(tree, size);
  std::size_t n_walkers = 0;
  std::size_t n_crowds = 0;
  crowds_[n_crowds++] = {0, 0, static_cast<std::uint32_t>(size)};
  while (n_crowds > 0) {
    const Crowd crowd = crowds_[--n_crowds];
    if (crowd.node >= tree.n_nodes()) throw DamagedModel();
    const Fork fork = Fork::at(tree.nodes(), crowd.node, format_.slot_mask(), format_.gap_shift());
    if (crowd.size < kLeastCrowd || fork.slot < TreeFormat::kFirstVariableSlot) {
      for (std::size_t i = 0; i < crowd.size; ++i) {
        walkers_[n_walkers++] = {rows_[crowd.begin + i], crowd.node};
      }
      continue;
    }
    const std::uint32_t left = fork.left;
    const std::uint32_t n_left = part(tree, crowd, fork);
    const std::uint32_t begin = crowd.begin ^ kBlockRows;
    if (n_left < crowd.size) crowds_[n_crowds++] = {left + 1, begin + n_left, crowd.size - n_left};
    if (n_left > 0) crowds_[n_crowds++] = {left, begin, n_left};
  }
  return route(tree, Span<Walker>(walkers_.data(), n_walkers));
}

// Each row is written to both ends of the free places, and keeps one of them.
inline std::uint32_t Router::part(const PackedTree& tree, const Crowd& crowd, Fork fork) {
  const double* const values = column_of_slot_[fork.slot];
  const std::uint32_t* const from = &rows_[crowd.begin];
  std::uint32_t* const to = &rows_[crowd.begin ^ kBlockRows];
  std::size_t n_left = 0;
  for (std::size_t i = crowd.size; i-- > 0;) {
    const std::uint32_t row = from[i];
    to[n_left] = row;
    to[n_left + i] = row;
    const double value = values[row];
    if (__builtin_expect(static_cast<long>(std::isnan(value)), 0) != 0) {
      n_left += static_cast<std::size_t>(tree.child(crowd.node, block_, row) == fork.left);
    } else {
      n_left += static_cast<std::size_t>(!(value >= fork.cut));
    }
  }
  return static_cast<std::uint32_t>(n_left);
}

const std::uint32_t* Router::route_sparse(const PackedTree& tree, std::size_t size) {
  places_.assign(kBlockRows, kBlockRows);
  for (std::uint32_t i = 0; i < size; ++i) places_[rows_[i]] = i;
  std::size_t n_crowds = 0;
  crowds_[n_crowds++] = {0, 0, static_cast<std::uint32_t>(size)};
  while (n_crowds > 0) {
    const Crowd crowd = crowds_[--n_crowds];
    const Fork fork = Fork::at(tree.nodes(), crowd.node, format_.slot_mask(), format_.gap_shift());
    if (fork.is_split != 0) {
      part_sparse(tree, crowd, fork, n_crowds);
      continue;
    }
    for (std::size_t i = 0; i < crowd.size; ++i) leaves_[rows_[crowd.begin + i]] = crowd.node;
  }
  return leaves_.data();
}

// The rows that do not go the way of zero are moved to the end of the crowd's places.
inline void Router::part_sparse(const PackedTree& tree, const Crowd& crowd, Fork fork,
                                std::size_t& n_crowds) {
  const std::uint32_t left = tree.left_child(crowd.node);
  const auto zero_goes_right = static_cast<std::uint32_t>(0 >= fork.cut);
  const std::uint32_t usual = left + zero_goes_right;
  std::uint32_t end = crowd.begin + crowd.size;
  const auto ask = [&](std::uint32_t place) {
    if (tree.child(crowd.node, block_, rows_[place]) == usual) return;
    --end;
    std::swap(places_[rows_[place]], places_[rows_[end]]);
    std::swap(rows_[place], rows_[end]);
  };
  const bool is_plain = fork.slot >= TreeFormat::kFirstVariableSlot;
  Span<const SparseLines<double>::Cell> cells;
  if (is_plain) cells = block_columns_[fork.slot - TreeFormat::kFirstVariableSlot];
  if (is_plain && cells.size() <= kCellsPerLookUp * crowd.size) {
    for (const auto& cell : cells) {
      const std::uint32_t place = places_[cell.index];
      if (place >= crowd.begin && place < end) ask(place);
    }
  } else {
    for (std::uint32_t place = end; place-- > crowd.begin;) ask(place);
  }
  const std::uint32_t n_usual = end - crowd.begin;
  if (n_usual > 0) crowds_[n_crowds++] = {usual, crowd.begin, n_usual};
  if (n_usual < crowd.size) {
    crowds_[n_crowds++] = {left + 1 - zero_goes_right, end, crowd.size - n_usual};
  }
}

const std::uint32_t* Router::route(const PackedTree& tree, Span<Walker> walkers) {
  const Word* const nodes = tree.nodes();
  const std::uint32_t n_nodes = tree.n_nodes();
  return walk(walkers, [=, &tree](std::uint32_t row) { return Trip{&tree, nodes, n_nodes, row}; });
}

// Each tree has kFewRows places in turn, as if the block held its rows once for each.
const std::uint32_t* Router::route_few(Span<const PackedTree> trees) {
  std::size_t n_walkers = 0;
  for (std::size_t t = 0; t < trees.size(); ++t) {
    for (std::size_t row = 0; row < block_.n_rows; ++row) {
      walkers_[n_walkers++] = {static_cast<std::uint32_t>(t * kFewRows + row), 0};
    }
  }
  return walk({walkers_.data(), n_walkers}, [=](std::uint32_t place) {
    const PackedTree& tree = trees[place / kFewRows];
    return Trip{&tree, tree.nodes(), tree.n_nodes(), place % kFewRows};
  });
}

// trip_of(place) names the tree and the row of the walker that has this place among the leaves.
template <class TripOf>
const std::uint32_t* Router::walk(Span<Walker> walkers, const TripOf& trip_of) {
  const double* const* const columns = column_of_slot_.data();
  const Word slot_mask = format_.slot_mask();
  const int gap_shift = format_.gap_shift();
  std::uint32_t* const leaves = leaves_.data();

  Walker* spare = spare_.data();
  while (!walkers.empty()) {
    Walker* moving = spare;
    for (const Walker walker : walkers) {
      const auto [tree, nodes, n_nodes, row] = trip_of(walker.row());
      const std::uint32_t node = walker.node();
      if (node >= n_nodes) throw DamagedModel();
      leaves[walker.row()] = node;
      const auto [is_split, slot, left, cut] = Fork::at(nodes, node, slot_mask, gap_shift);
      const double value = columns[slot][row];
      const auto goes_left = static_cast<Word>(!std::isgreaterequal(value, cut));
      std::uint32_t child = left + 1 - goes_left;
      if (__builtin_expect(static_cast<long>(std::isunordered(value, cut)), 0) != 0 &&
          is_split != 0) {
        child = tree->child(node, block_, row);
      }
      __builtin_prefetch(nodes + 2 * std::size_t{child});
      *moving = {walker.row(), child};
      moving += is_split;
    }
    const auto n_moving = static_cast<std::size_t>(moving - spare);
    walkers = {std::exchange(spare, walkers.data()), n_moving};
  }
  return leaves;
}

}  // namespace arboleda
