#ifndef ARBOLEDA_CORE_DATA_CODED_TABLE_H
#define ARBOLEDA_CORE_DATA_CODED_TABLE_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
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
  Code commonest = 1;      // of a column of numbers
  bool is_sparse = false;  // whether over nine rows in ten have it

  bool is_constant() const { return largest + static_cast<Code>(has_missing) <= 1; }
};

// Ranks columns of numbers, reusing its memory.
class Ranker {
 public:
  // Writes the code of values[i] to codes[i].
  Coding rank(Span<const double> values, Code* codes);

 private:
  std::optional<Coding> rank_by_counting(Span<const double> values, Code* codes);
  Coding rank_by_sorting(Span<const double> values, Code* codes);

  std::vector<Code> counts_;
  Buffer<Keyed> items_;
  Buffer<Keyed> buffer_;
};

// The codes of one variable. They take one to four bytes each, the lowest first.
struct CodeColumn {
  CodeColumn(const std::uint8_t* first_code, std::size_t bytes_apart, std::size_t code_bytes)
      : first(first_code), stride(bytes_apart), mask(~Code{0} >> (32 - 8 * code_bytes)) {}

  const std::uint8_t* first;
  std::size_t stride;  // in bytes
  Code mask;

  // A code, with whatever follows it in the bits beyond the mask. Compilers make this one load.
  static Code unmasked(const std::uint8_t* at) {
    return Code{at[0]} | Code{at[1]} << 8 | Code{at[2]} << 16 | Code{at[3]} << 24;
  }
  Code operator[](std::size_t row) const { return unmasked(first + row * stride) & mask; }
};

// The codes of a sparse table. A column's cells are in order of code.
struct SparseCodes : SparseMatrix<Code> {
  std::vector<Code> zeros;  // by variable: the code that zero has, or else that of the next value
};

// A table coded once, to be shared by every tree, fold and boosting round.
class CodedTable {
 public:
  // Throws if a factor holds anything but its level numbers.
  CodedTable(const Table& table, const Execution& execution);

  const Table& table() const { return table_; }
  const Coding& coding(std::size_t variable) const { return codings_[variable]; }

  // Of a sparse table, which has no column().
  const SparseCodes& sparse() const { return sparse_; }

  // All columns have the same stride and mask.
  CodeColumn column(std::size_t variable) const {
    return {bytes_.data() + variable * column_stride_, row_stride_, code_bytes_};
  }

  // Whether a row's codes lie together, far from those of most other rows.
  bool is_by_row() const { return row_stride_ > code_bytes_; }

  // For the owner of a table who copies a value from one row to another.
  void copy_code(std::size_t variable, std::size_t from, std::size_t to) {
    std::uint8_t* const codes = &bytes_[variable * column_stride_];
    std::copy_n(codes + from * row_stride_, code_bytes_, codes + to * row_stride_);
  }

 private:
  void code_dense(const Execution& execution);
  void code_sparse(const Execution& execution);

  const Table& table_;
  std::vector<Coding> codings_;
  std::size_t code_bytes_ = 1;
  std::size_t row_stride_ = 0;
  std::size_t column_stride_ = 0;
  Buffer<std::uint8_t> bytes_;
  SparseCodes sparse_;
};

}  // namespace arboleda

#endif
