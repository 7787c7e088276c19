#ifndef ARBOLEDA_CORE_SCORING_FLOAT_BLOCK_H
#define ARBOLEDA_CORE_SCORING_FLOAT_BLOCK_H

#include <cstddef>
#include <cstdint>

#include "core/base/buffer.h"
#include "core/base/lanes.h"
#include "core/data/table.h"

namespace arboleda {

// A copy of some rows of a table, by column, in cells of 32 bits that answer a packed tree's
// inline splits exactly as the rows do.
//
// A number is rounded down to a float, which leaves it on the same side of every cut that is a
// float. A missing value is kMissingCell, a NaN. A level of a factor is that NaN with kLevelBit set
// and, below that bit, the level less one.
class FloatBlock {
 public:
  static constexpr std::uint32_t kMissingCell = 0x7fc00000;
  static constexpr int kLevelBit = 5;

  FloatBlock(const Table& table, std::size_t max_rows);

  // Copies the rows from `begin` on. A column's last vector is filled up with zeros.
  void fill(std::size_t begin, std::size_t n_rows, VectorPath path);

  // The cell of a row and variable is cells()[row + variable * stride()].
  const std::uint32_t* cells() const { return cells_.data(); }
  std::uint32_t stride() const { return stride_; }
  bool has_nan() const { return has_nan_; }

 private:
  const Table& table_;
  std::uint32_t stride_;
  Buffer<std::uint32_t> cells_;
  bool has_nan_ = false;
};

}  // namespace arboleda

#endif
