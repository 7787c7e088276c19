#ifndef ARBOLEDA_CORE_SPLIT_BINNED_TABLE_H
#define ARBOLEDA_CORE_SPLIT_BINNED_TABLE_H

// Gradient boosting cuts only between bins: ranges of a variable's values, or levels of a factor,
// numbered in one byte. Bin 0 holds the missing values.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/span.h"
#include "core/data/table.h"

namespace arboleda {

using Bin = std::uint8_t;
constexpr std::size_t kMostBins = 256;

struct Bins {
  std::uint32_t variable = 0;
  bool is_factor = false;
  bool has_missing = false;
  // Bin b starts at starts[b - 1]: a cut, or a factor's level.
  std::vector<double> starts;

  std::size_t size() const { return starts.size() + 1; }
  Bin bin_of(double value) const {
    const auto is_reached = [=](double start) { return value >= start; };
    return static_cast<Bin>(std::partition_point(starts.begin(), starts.end(), is_reached) -
                            starts.begin());
  }
};

// Bins with about equal numbers of rows, for the variables that are not constant. They come in
// order of size, since a group of neighbours is searched as far as the largest. Throws if a factor
// has more levels in use than there can be bins.
std::vector<Bins> choose_bins(const Table& table, std::size_t most_bins, const Random& random,
                              const Execution& execution);

// Some rows' bins, with a column for each of `bins`. They are kept by row, for adding up
// histograms, and again by column, for sending rows down a tree. Of a sparse table, only the cells
// outside the bin of zero are kept.
class BinnedTable {
 public:
  // Columns have room for whole vectors of this many bytes.
  static constexpr std::size_t kPadding = 64;

  // The rows must be in order, and the bins must outlive this.
  BinnedTable(const Table& table, Span<const std::uint32_t> rows, Span<const Bins> bins,
              const Execution& execution);

  std::size_t n_rows() const { return n_rows_; }
  std::size_t n_columns() const { return n_columns_; }
  bool is_sparse() const { return is_sparse_; }

  const Bin* row(std::size_t row) const { return by_row_.data() + row * n_columns_; }  // if dense
  const SparseLines<Bin>& sparse_rows() const { return sparse_.by_row; }

  // The bins of the rows from `begin` on: in place or, from a sparse table, written to fill `room`.
  const Bin* column(std::size_t column, std::size_t begin, Span<Bin> room) const {
    return is_sparse_ ? expand(column, begin, room) : by_column_.data() + column * stride_ + begin;
  }

 private:
  void bin_dense(const Table& table, Span<const std::uint32_t> rows, const Execution& execution);
  void bin_sparse(const Table& table, Span<const std::uint32_t> rows);
  const Bin* expand(std::size_t column, std::size_t begin, Span<Bin> room) const;

  Span<const Bins> bins_;
  std::size_t n_rows_;
  std::size_t n_columns_;
  std::size_t stride_;
  bool is_sparse_;
  Buffer<Bin> by_row_;
  Buffer<Bin> by_column_;
  SparseMatrix<Bin> sparse_;
};

}  // namespace arboleda

#endif
