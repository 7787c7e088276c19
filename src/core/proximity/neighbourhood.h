#ifndef ARBOLEDA_CORE_PROXIMITY_NEIGHBOURHOOD_H
#define ARBOLEDA_CORE_PROXIMITY_NEIGHBOURHOOD_H

// What is worked out from each row's proximities. Matrices are by column, and labels are by row.

#include <cstddef>
#include <cstdint>

#include "core/proximity/proximity.h"

namespace arboleda {

// Writes all the proximities, with a column for each query.
void write_matrix(const Proximities& proximities, Span<double> cells, const Execution& execution);

// Writes the k nearest rows of each query, counted from 1, and their proximities, in matrices of
// queries by k. Of equally near rows the earlier comes first. Where a query has fewer than k
// neighbours, the remaining cells are left as they were.
void write_nearest(const Proximities& proximities, Span<const std::uint32_t> queries, std::size_t k,
                   Span<std::int32_t> rows, Span<double> values, const Execution& execution);

// Breiman's measure: the number of rows over the sum of a row's squared proximities to the rows of
// its class, itself included. Each class's scores are then centred and scaled robustly.
void score_outliers(const Proximities& proximities, Span<const std::int32_t> labels,
                    Span<double> scores, const Execution& execution);

// How many of each row's k nearest are of its class, and the sum of their proximities.
// This visits every pair of rows that meet, which is quadratic where leaves hold much of a class.
// Unlike a sum of squares, it cannot be had from the leaves' totals: whether one row is among
// another's k nearest depends on all the trees at once, and on all the other rows.
void count_nearest_in_class(const Proximities& proximities, Span<const std::int32_t> labels,
                            std::size_t k, Span<std::int32_t> counts, Span<double> sums,
                            const Execution& execution);

}  // namespace arboleda

#endif
