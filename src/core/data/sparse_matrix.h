#ifndef ARBOLEDA_CORE_DATA_SPARSE_MATRIX_H
#define ARBOLEDA_CORE_DATA_SPARSE_MATRIX_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/span.h"

namespace arboleda {

// The rows or the columns of a matrix, each as a list of those cells that do not stand for zero.
template <class Value>
class SparseLines {
 public:
  struct Cell {
    std::uint32_t index;  // its place in the line
    Value value;
  };

  // Lines are written one after another.
  void add(std::uint32_t index, Value value) { cells_.push_back({index, value}); }
  void end_line() { starts_.push_back(cells_.size()); }

  std::size_t size() const { return starts_.size() - 1; }
  std::size_t n_cells() const { return cells_.size(); }
  Span<const Cell> operator[](std::size_t line) const {
    return {cells_.data() + starts_[line], starts_[line + 1] - starts_[line]};
  }

  // Sends for the start of a line. Inlined, or GCC drops the call as having no effect.
  __attribute__((always_inline)) void prefetch(std::size_t line) const {
    const Span<const Cell> cells = (*this)[line];
    constexpr std::size_t kStep = kCacheLine / sizeof(Cell);
    for (std::size_t i = 0; i < std::min(cells.size(), 8 * kStep); i += kStep) {
      __builtin_prefetch(&cells[i]);
    }
  }

  // The cells at `count` places from `begin` on, in a line that is in order of place.
  Span<const Cell> within(std::size_t line, std::size_t begin, std::size_t count) const {
    const Span<const Cell> cells = (*this)[line];
    const Cell* const first = first_from(cells, begin);
    const std::size_t n_left = std::min(static_cast<std::size_t>(cells.end() - first), count);
    return {first, static_cast<std::size_t>(first_from({first, n_left}, begin + count) - first)};
  }

  // The `n_lines` that cross these, or `count` of these from `begin` on, each in order of place.
  SparseLines transposed(std::size_t n_lines) const { return transposed(n_lines, 0, size()); }
  SparseLines transposed(std::size_t n_lines, std::size_t begin, std::size_t count) const {
    const Span<const Cell> cells(cells_.data() + starts_[begin],
                                 starts_[begin + count] - starts_[begin]);
    SparseLines other;
    other.cells_.resize(cells.size());
    other.starts_.resize(n_lines + 1);
    for (const Cell& cell : cells) ++other.starts_[cell.index];
    std::partial_sum(other.starts_.begin(), other.starts_.end(), other.starts_.begin());
    for (auto place = static_cast<std::uint32_t>(count); place-- > 0;) {
      for (const Cell& cell : (*this)[begin + place]) {
        other.cells_[--other.starts_[cell.index]] = {place, cell.value};
      }
    }
    return other;
  }

 private:
  // A binary search without branches, which no processor could predict.
  static const Cell* first_from(Span<const Cell> cells, std::size_t index) {
    const Cell* first = cells.begin();
    for (std::size_t width = cells.size() + 1; width > 1; width -= width / 2) {
      first += width / 2 * static_cast<std::size_t>(first[width / 2 - 1].index < index);
    }
    return first;
  }

  std::vector<std::size_t> starts_{0};
  std::vector<Cell> cells_;
};

// The same cells both ways: a large set of rows is read by column, and a small one by row.
template <class Value>
struct SparseMatrix {
  SparseLines<Value> by_column;
  SparseLines<Value> by_row;
};

// The values of a sparse table.
class SparseValues : public SparseMatrix<double> {
 public:
  SparseValues(SparseLines<double> columns, std::size_t n_rows);

  const double& at(std::size_t row, std::size_t column) const;

 private:
  std::size_t mark_of(std::size_t row, std::size_t column) const {
    return row * marks_per_row_ + (column & (marks_per_row_ - 1));
  }

  // Most cells that are looked up are zero, and a bit that is not set says so without a search.
  std::size_t marks_per_row_;  // a power of two
  std::vector<bool> marks_;
};

std::uint64_t hash_cells(Span<const SparseLines<double>::Cell> cells);

}  // namespace arboleda

#endif
