#ifndef ARBOLEDA_CORE_SAMPLING_COLUMNS_H
#define ARBOLEDA_CORE_SAMPLING_COLUMNS_H

// What the samplers share: how they read a column of some rows, and how they fill new columns.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/base/numbers.h"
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

// The values that a numeric column can hold, judging by those that it does hold. A new value
// outside them would be nonsense to the user, and a tree would know the new rows by it.
class Domain {
 public:
  explicit Domain(Span<const double> column);

  // Whether the column has just two finite values.
  bool is_flag() const { return is_flag_; }

  // The nearer of a flag's values; else a whole number if all are, not negative if none is.
  double nearest(double value) const;

 private:
  bool is_flag_ = false;
  bool is_whole_ = true;
  double lowest_ = kInfinity;
  double highest_ = -kInfinity;
};

// One for each column, from all the rows: a class alone may show too few of the values.
std::vector<Domain> domains_of(const Table& table);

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

}  // namespace arboleda

#endif
