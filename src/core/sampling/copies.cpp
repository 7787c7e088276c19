#include "core/sampling/copies.h"

#include <algorithm>
#include <cstddef>
#include <numeric>

#include "core/base/bits.h"
#include "core/base/span.h"

namespace arboleda {
namespace {

// A row that may have a copy, and the hash of the columns read so far.
struct Suspect {
  std::uint64_t hash;
  std::uint32_t row;
  std::uint32_t first;  // of the rows with this hash
};

// Reads further columns, and keeps the rows that still share their hash with another.
void narrow(std::vector<Suspect>& suspects, Span<const double* const> columns) {
  for (const double* column : columns) {
    for (Suspect& suspect : suspects) suspect.hash = hash_value(suspect.hash, column[suspect.row]);
  }
  // Open addressing. A slot holds the place, from 1, of the first suspect with its hash.
  const int n_bits = bit_width(suspects.size()) + 2;
  std::vector<std::uint32_t> slots(std::size_t{1} << n_bits);
  std::vector<std::uint8_t> is_shared(suspects.size());
  for (std::uint32_t i = 0; i < suspects.size(); ++i) {
    const std::uint64_t hash = suspects[i].hash;
    std::size_t at = hash >> (64 - n_bits);
    while (slots[at] != 0 && suspects[slots[at] - 1].hash != hash) {
      at = (at + 1) & (slots.size() - 1);
    }
    if (slots[at] == 0) {
      slots[at] = i + 1;
    } else {
      is_shared[i] = is_shared[slots[at] - 1] = 1;
    }
    suspects[i].first = suspects[slots[at] - 1].row;
  }
  std::size_t n_kept = 0;
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    suspects[n_kept] = suspects[i];
    n_kept += is_shared[i];
  }
  suspects.resize(n_kept);
}

void narrow_by_columns(std::vector<Suspect>& suspects, const Table& table) {
  // A few columns tell most rows of most data apart, so they are read in ever larger batches.
  for (std::size_t start = 0; start < table.n_columns() && !suspects.empty();) {
    const std::size_t end = std::min(4 * start + 4, table.n_columns());
    narrow(suspects, {table.columns.data() + start, end - start});
    start = end;
  }
}

}  // namespace

std::vector<std::uint32_t> first_alike(const Table& table) {
  std::vector<Suspect> suspects(table.n_rows);
  for (std::uint32_t row = 0; row < table.n_rows; ++row) suspects[row] = {1, row, row};
  if (table.sparse != nullptr) {
    for (Suspect& suspect : suspects) suspect.hash = hash_cells(table.sparse->by_row[suspect.row]);
    narrow(suspects, {});
  } else {
    narrow_by_columns(suspects, table);
  }
  std::vector<std::uint32_t> firsts(suspects.empty() ? 0 : table.n_rows);
  std::iota(firsts.begin(), firsts.end(), 0);
  for (const Suspect& copy : suspects) firsts[copy.row] = copy.first;
  return firsts;
}

std::vector<double> count_equal(Span<const double> values, Span<const double> wanted) {
  struct Slot {
    std::uint64_t hash = 0;
    std::uint32_t count = 0;
    bool is_taken = false;

    // One test, where two would each be hard to predict.
    bool is_of_other(std::uint64_t own) const {
      return (hash ^ own) * static_cast<std::uint64_t>(is_taken) != 0;
    }
  };
  // Open addressing. Values that nobody wants are counted in the free slots.
  const int n_bits = bit_width(wanted.size()) + 3;
  std::vector<Slot> slots(std::size_t{1} << n_bits);
  const auto slot_of = [&](std::uint64_t hash) -> Slot& {
    std::size_t at = hash >> (64 - n_bits);
    while (slots[at].is_of_other(hash)) at = (at + 1) & (slots.size() - 1);
    return slots[at];
  };
  for (const double value : wanted) slot_of(hash_value(1, value)) = {hash_value(1, value), 0, true};
  for (const double value : values) ++slot_of(hash_value(1, value)).count;
  std::vector<double> counts;
  for (const double value : wanted) counts.push_back(slot_of(hash_value(1, value)).count);
  return counts;
}

}  // namespace arboleda
