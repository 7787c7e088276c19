#ifndef ARBOLEDA_CORE_DATA_TABLE_H
#define ARBOLEDA_CORE_DATA_TABLE_H

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "core/data/sparse_matrix.h"

namespace arboleda {

// A view of predictor columns. Every value is a double and NaN is missing. An unordered factor
// holds its level numbers, from 1 as in R; an ordered one is simply a numeric column.
//
// A sparse table is all numbers. Its `columns` are null, unless its holder replaces some.
struct Table {
  std::size_t n_rows = 0;
  std::vector<const double*> columns;
  std::vector<std::uint32_t> n_levels;  // zero for a numeric column
  const SparseValues* sparse = nullptr;
  std::size_t first_row = 0;  // in `sparse`

  std::size_t n_columns() const { return columns.size(); }
  bool is_factor(std::size_t column) const { return n_levels[column] > 0; }
  const double& at(std::size_t row, std::size_t column) const {
    return columns[column] != nullptr ? columns[column][row] : sparse->at(first_row + row, column);
  }

  // A view of `size` rows, from `begin` on.
  Table rows(std::size_t begin, std::size_t size) const;

  // For work that reads whole columns in place: throws if the table is sparse.
  void require_dense() const;
};

// The level in a cell of a factor, from 1, or zero if it is missing.
inline std::uint32_t level_in(double cell, std::uint32_t n_levels) {
  if (std::isnan(cell)) return 0;
  if (cell < 1 || cell > n_levels) {
    throw std::invalid_argument("A factor holds a number that is none of its levels.");
  }
  return static_cast<std::uint32_t>(cell);
}

// Columns that own their values, for rows that the core makes or rearranges.
struct OwnedTable {
  std::size_t n_rows = 0;
  std::vector<std::vector<double>> columns;
  std::vector<std::uint32_t> n_levels;

  Table view() const {
    Table table{n_rows, {}, n_levels};
    for (const std::vector<double>& column : columns) table.columns.push_back(column.data());
    return table;
  }
};

}  // namespace arboleda

#endif
