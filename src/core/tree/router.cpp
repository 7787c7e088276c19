#include "core/tree/router.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

namespace arboleda {
namespace {

// One test, for NaN, finds every step that is not a plain comparison: factors, records and slots
// that name no variable all read a column of NaN. A leaf reads a column of zeros.
const double* constant_column(bool missing) {
  static const std::vector<double> zeros(Router::kBlockRows);
  static const std::vector<double> nans(Router::kBlockRows,
                                        std::numeric_limits<double>::quiet_NaN());
  return missing ? nans.data() : zeros.data();
}

}  // namespace

Router::Router(const Table& table, const TreeFormat& format)
    : table_(table),
      format_(format),
      block_(table),
      column_of_slot_(format.slot_mask() + std::size_t{1}, constant_column(true)),
      walkers_(kBlockRows),
      spare_(kBlockRows),
      leaves_(kBlockRows) {
  if (table.n_columns() != format.n_levels.size()) throw DamagedModel();
  column_of_slot_[0] = constant_column(false);
}

void Router::start_block(std::size_t begin) {
  block_.n_rows = std::min(kBlockRows, table_.n_rows - begin);
  for (std::uint32_t j = 0; j < table_.n_columns(); ++j)
    replace_column(j, table_.columns[j] + begin);
}

const double* Router::replace_column(std::uint32_t variable, const double* values) {
  if (format_.n_levels[variable] == 0) {
    column_of_slot_[TreeFormat::kFirstVariableSlot + variable] = values;
  }
  return std::exchange(block_.columns[variable], values);
}

const std::uint32_t* Router::route(const PackedTree& tree) {
  for (std::uint32_t row = 0; row < block_.n_rows; ++row) walkers_[row] = {row, 0};
  return route(tree, Span<Walker>(walkers_.data(), block_.n_rows));
}

const std::uint32_t* Router::route(const PackedTree& tree, Span<const std::uint32_t> rows) {
  for (std::size_t i = 0; i < rows.size(); ++i) walkers_[i] = {rows[i], 0};
  return route(tree, Span<Walker>(walkers_.data(), rows.size()));
}

const std::uint32_t* Router::route(const PackedTree& tree, Span<Walker> walkers) {
  const Word* const nodes = tree.nodes();
  const std::uint32_t n_nodes = tree.n_nodes();
  const double* const* const columns = column_of_slot_.data();
  const Word slot_mask = format_.slot_mask();
  const int gap_shift = format_.gap_shift();
  std::uint32_t* const leaves = leaves_.data();

  Walker* spare = spare_.data();
  while (!walkers.empty()) {
    Walker* moving = spare;
    for (const Walker walker : walkers) {
      const std::uint32_t row = walker.row();
      const std::uint32_t node = walker.node();
      if (node >= n_nodes) throw DamagedModel();
      leaves[row] = node;
      const Word link = nodes[2 * std::size_t{node}];
      const Word is_split = link & TreeFormat::kSplitBit;
      const Word split = link & (0 - is_split);
      const double value = columns[(split >> TreeFormat::kSlotShift) & slot_mask][row];
      const double cut = bit_cast<float>(nodes[2 * std::size_t{node} + 1]);
      std::uint32_t child =
          node + (split >> gap_shift) + 2 - static_cast<Word>(!std::isgreaterequal(value, cut));
      if (__builtin_expect(static_cast<long>(std::isunordered(value, cut)), 0) != 0 &&
          is_split != 0) {
        child = tree.child(node, block_, row);
      }
      __builtin_prefetch(nodes + 2 * std::size_t{child});
      *moving = {row, child};
      moving += is_split;
    }
    const auto n_moving = static_cast<std::size_t>(moving - spare);
    walkers = {std::exchange(spare, walkers.data()), n_moving};
  }
  return leaves;
}

}  // namespace arboleda
