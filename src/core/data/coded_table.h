#ifndef ARBOLEDA_CORE_DATA_CODED_TABLE_H
#define ARBOLEDA_CORE_DATA_CODED_TABLE_H

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/radix_sort.h"
#include "core/base/span.h"
#include "core/data/table.h"

namespace arboleda {

// A value's code is its rank among the distinct values of its column, from 1, or its level number.
// Splits are searched on codes alone: they are small, and only their order matters.
using Code = std::uint32_t;
constexpr Code kMissingCode = 0;

struct Coding {
  Code largest = 0;
  bool has_missing = false;

  bool is_constant() const { return largest + static_cast<Code>(has_missing) <= 1; }
};

// Ranks columns of numbers, reusing its memory.
class Ranker {
 public:
  // Writes the code of values[i] to codes[i * stride].
  Coding rank(Span<const double> values, Code* codes, std::size_t stride);

 private:
  std::vector<Keyed> items_;
  std::vector<Keyed> buffer_;
};

// A table coded once, to be shared by every tree, fold and boosting round.
class CodedTable {
 public:
  // Throws if a factor holds anything but its level numbers.
  CodedTable(const Table& table, const Execution& execution);

  const Table& table() const { return table_; }
  const Coding& coding(std::size_t variable) const { return codings_[variable]; }

  // The code of a row is column(variable)[row * row_stride()].
  const Code* column(std::size_t variable) const { return &codes_[variable * column_stride_]; }
  std::size_t row_stride() const { return row_stride_; }

 private:
  const Table& table_;
  std::vector<Coding> codings_;
  std::unique_ptr<Code[]> codes_;  // NOLINT(modernize-avoid-c-arrays): a vector would zero it
  std::size_t row_stride_ = 1;
  std::size_t column_stride_ = 1;
};

}  // namespace arboleda

#endif
