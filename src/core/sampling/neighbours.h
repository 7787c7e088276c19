#ifndef ARBOLEDA_CORE_SAMPLING_NEIGHBOURS_H
#define ARBOLEDA_CORE_SAMPLING_NEIGHBOURS_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/span.h"
#include "core/data/table.h"

namespace arboleda {

struct Neighbours {
  std::size_t k = 0;
  std::vector<std::uint32_t> points;  // positions in the searched rows: k a query, nearest first

  Span<const std::uint32_t> of(std::size_t query) const { return {points.data() + query * k, k}; }
};

struct NeighbourSearch {
  std::size_t n_queries;  // the queries are the first so many of the rows
  std::size_t k;          // lowered if there are not that many other rows
};

// The exact nearest others among `rows`, by the distance that PointTree defines. Memory is linear.
// Time is n log n with a few columns, and tends to n^2 with many, as for any exact search.
Neighbours nearest_neighbours(const Table& table, Span<const std::uint32_t> rows,
                              NeighbourSearch search, const Execution& execution);

}  // namespace arboleda

#endif
