#ifndef ARBOLEDA_CORE_PROXIMITY_IMPUTATION_H
#define ARBOLEDA_CORE_PROXIMITY_IMPUTATION_H

// Values for a table's missing cells. They come from the finite values of the same column, which
// are called its donors, so an infinity never spreads.

#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/data/table.h"
#include "core/proximity/leaf_index.h"

namespace arboleda {

// Each column's median over these rows or, for a factor, the first of its commonest levels. NaN if
// it has no donors.
std::vector<double> typical_values(const Table& table, Span<const std::uint32_t> rows,
                                   const Execution& execution);

// For each column, a value for each missing cell in turn, or NaN if its row met no donor. A donor
// weighs as much as the number of leaves that it shares with the row. Numbers get the weighted
// mean, and factors the level whose donors have the greatest mean weight. Leaves are totalled
// first, so the time is linear in the rows however large the leaves are.
std::vector<std::vector<double>> values_from_leaves(const Table& table, const LeafIndex& index,
                                                    const Execution& execution);

}  // namespace arboleda

#endif
