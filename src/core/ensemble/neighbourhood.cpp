#include "core/ensemble/neighbourhood.h"

#include <algorithm>
#include <numeric>
#include <vector>

namespace arboleda {
namespace {

void for_all(const Proximities& proximities, const Execution& execution,
             const Proximities::Visitor& visit) {
  std::vector<std::uint32_t> queries(proximities.n_queries());
  std::iota(queries.begin(), queries.end(), 0);
  proximities.for_each(queries, execution, visit);
}

constexpr auto kIsNearer = [](const Neighbour& a, const Neighbour& b) {
  return a.proximity != b.proximity ? a.proximity > b.proximity : a.row < b.row;
};

// In no particular order.
Span<Neighbour> nearest(Span<Neighbour> neighbours, std::size_t k) {
  if (neighbours.size() <= k) return neighbours;
  std::nth_element(neighbours.begin(), neighbours.begin() + k, neighbours.end(), kIsNearer);
  return neighbours.subspan(0, k);
}

}  // namespace

void write_matrix(const Proximities& proximities, Span<double> cells, const Execution& execution) {
  const std::size_t n_rows = proximities.n_rows();
  for_all(proximities, execution, [&](std::size_t query, Span<Neighbour> neighbours) {
    const Span<double> column = cells.subspan(query * n_rows, n_rows);
    std::fill(column.begin(), column.end(), 0.0);
    for (const Neighbour& neighbour : neighbours) column[neighbour.row] = neighbour.proximity;
    if (proximities.is_square()) column[query] = 1;
  });
}

void write_nearest(const Proximities& proximities, Span<const std::uint32_t> queries, std::size_t k,
                   Span<std::int32_t> rows, Span<double> values, const Execution& execution) {
  proximities.for_each(queries, execution, [&](std::size_t place, Span<Neighbour> neighbours) {
    const Span<Neighbour> kept = nearest(neighbours, k);
    std::sort(kept.begin(), kept.end(), kIsNearer);
    for (std::size_t rank = 0; rank < kept.size(); ++rank) {
      rows[place + rank * queries.size()] = static_cast<std::int32_t>(kept[rank].row) + 1;
      values[place + rank * queries.size()] = kept[rank].proximity;
    }
  });
}

void sum_squares_in_class(const Proximities& proximities, Span<const std::int32_t> labels,
                          Span<double> sums, const Execution& execution) {
  for_all(proximities, execution, [&](std::size_t query, Span<Neighbour> neighbours) {
    double sum = 1;
    for (const Neighbour& neighbour : neighbours) {
      const auto in_class = static_cast<double>(labels[neighbour.row] == labels[query]);
      sum += in_class * neighbour.proximity * neighbour.proximity;
    }
    sums[query] = sum;
  });
}

void count_nearest_in_class(const Proximities& proximities, Span<const std::int32_t> labels,
                            std::size_t k, Span<std::int32_t> counts, Span<double> sums,
                            const Execution& execution) {
  for_all(proximities, execution, [&](std::size_t query, Span<Neighbour> neighbours) {
    std::int32_t count = 0;
    double sum = 0;
    for (const Neighbour& neighbour : nearest(neighbours, k)) {
      if (labels[neighbour.row] != labels[query]) continue;
      ++count;
      sum += neighbour.proximity;
    }
    counts[query] = count;
    sums[query] = sum;
  });
}

}  // namespace arboleda
