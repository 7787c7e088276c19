#ifndef ARBOLEDA_CORE_SAMPLING_COPIES_H
#define ARBOLEDA_CORE_SAMPLING_COPIES_H

#include <cstdint>
#include <vector>

#include "core/base/span.h"
#include "core/data/table.h"

namespace arboleda {

// For each row, the first that has the same values; empty if all rows differ. Rows are compared by
// a 64-bit hash, in time that is at most linear in the cells: a row that a few columns set apart is
// read no further.
std::vector<std::uint32_t> first_alike(const Table& table);

// For each of the `wanted`, the number of `values` that equal it. Missing values are equal.
std::vector<double> count_equal(Span<const double> values, Span<const double> wanted);

}  // namespace arboleda

#endif
