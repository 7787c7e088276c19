#include "core/sampling/copies.h"

#include <cstddef>

#include "core/base/bits.h"

namespace arboleda {

CopyCounts count_copies(const Table& table, Span<const int> classes, std::uint32_t n_classes) {
  std::vector<std::uint64_t> hashes(table.n_rows);
  for (std::size_t row = 0; row < table.n_rows; ++row) hashes[row] = hash_value(0, classes[row]);
  for (const double* column : table.columns) {
    for (std::size_t row = 0; row < table.n_rows; ++row) {
      hashes[row] = hash_value(hashes[row], column[row]);
    }
  }

  // Open addressing. A slot holds a hash whose lowest bit says whether it has been met only once.
  const int n_bits = bit_width(table.n_rows) + 1;
  std::vector<std::uint64_t> slots(std::size_t{1} << n_bits);
  CopyCounts counts{std::vector<int>(n_classes), std::vector<int>(n_classes)};
  for (std::size_t row = 0; row < table.n_rows; ++row) {
    const std::uint64_t key = hashes[row] | 3;
    std::size_t at = key >> (64 - n_bits);
    while (slots[at] != 0 && (slots[at] | 1) != key) at = (at + 1) & (slots.size() - 1);
    counts.distinct[classes[row] - 1] += static_cast<int>(slots[at] == 0);
    counts.repeated[classes[row] - 1] += static_cast<int>(slots[at] == key);
    slots[at] = slots[at] == 0 ? key : key - 1;
  }
  return counts;
}

}  // namespace arboleda
