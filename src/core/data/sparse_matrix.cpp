#include "core/data/sparse_matrix.h"

#include <utility>

#include "core/base/bits.h"

namespace arboleda {
namespace {

// So few marks are set that hardly one zero in sixteen is searched for.
constexpr std::size_t kMarksPerCell = 16;

}  // namespace

SparseValues::SparseValues(SparseLines<double> columns, std::size_t n_rows)
    : SparseMatrix{std::move(columns), {}},
      marks_per_row_(std::size_t{1}
                     << bit_width(kMarksPerCell * by_column.n_cells() / (n_rows + 1))),
      marks_(n_rows * marks_per_row_) {
  by_row = by_column.transposed(n_rows);
  for (std::size_t row = 0; row < n_rows; ++row) {
    for (const auto& cell : by_row[row]) marks_[mark_of(row, cell.index)] = true;
  }
}

const double& SparseValues::at(std::size_t row, std::size_t column) const {
  static constexpr double kZero = 0;
  if (!marks_[mark_of(row, column)]) return kZero;
  const auto found = by_row.within(row, column, 1);
  return found.empty() ? kZero : found[0].value;
}

std::uint64_t hash_cells(Span<const SparseLines<double>::Cell> cells) {
  std::uint64_t hash = 1;
  for (const auto& cell : cells) hash = hash_value(hash_word(hash, cell.index), cell.value);
  return hash;
}

}  // namespace arboleda
