#ifndef ARBOLEDA_CORE_SAMPLING_COLUMNS_H
#define ARBOLEDA_CORE_SAMPLING_COLUMNS_H

// What the samplers share: how they read a column of some rows, and how they fill new columns.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/span.h"
#include "core/data/table.h"

namespace arboleda {

// One column of some rows. So that no infinity spreads, each is replaced by the nearest finite
// value among those rows, if they have one. The statistics are those of the cells that were finite.
struct ColumnSample {
  ColumnSample(const double* column, Span<const std::uint32_t> rows);

  // A value in standard deviations from the mean; zero if it is missing or the column is constant.
  double standardised(double value) const;

  double deviation() const { return deviation_ * unit_; }

  std::vector<double> values;
  double lowest;
  double highest;

 private:
  // The moments are kept in a unit, a power of two, in which no square overflows or vanishes.
  double unit_ = 1;
  double mean_ = 0;
  double deviation_ = 0;
};

struct SyntheticRows {
  OwnedTable table;
  std::vector<std::uint32_t> seeds;  // for each new row, the row of the input that it grew from
};

// Writes the new values of a column, given its number and a random stream of its own.
using ColumnFiller = std::function<void(std::size_t, Random, Span<double>)>;

// Rows with the columns of `table`, one for each of `seeds`, which are positions in `rows`.
SyntheticRows synthesise(const Table& table, Span<const std::uint32_t> rows,
                         Span<const std::uint32_t> seeds, const ColumnFiller& fill,
                         const Random& random, const Execution& execution);

// Whether a column is flagged in a sampler's `whole`, which may be left empty.
inline bool is_whole(const std::vector<bool>& whole, std::size_t column) {
  return !whole.empty() && whole[column];
}

}  // namespace arboleda

#endif
