#include "core/proximity/neighbourhood.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <vector>

#include "core/base/median.h"

namespace arboleda {
namespace {

constexpr auto kIsNearer = [](const Neighbour& a, const Neighbour& b) {
  return a.proximity != b.proximity ? a.proximity > b.proximity : a.row < b.row;
};

// In no particular order.
Span<Neighbour> nearest(Span<Neighbour> neighbours, std::size_t k) {
  if (neighbours.size() <= k) return neighbours;
  std::nth_element(neighbours.begin(), neighbours.begin() + k, neighbours.end(), kIsNearer);
  return neighbours.subspan(0, k);
}

// Subtracts the median and divides by a robust standard deviation, if there is any spread.
void standardise(Span<double> values) {
  constexpr double kPerMedianDeviation = 1.4826;
  constexpr double kPerMeanDeviation = 1.2533141373155001;  // the root of pi / 2
  std::vector<double> sizes(values.begin(), values.end());
  const double centre = median_of(sizes);
  for (std::size_t i = 0; i < values.size(); ++i) {
    // Equal sums that were added in different orders must not pass for a spread.
    values[i] = std::abs(values[i] - centre) < 1e-12 * values[i] ? 0 : values[i] - centre;
    sizes[i] = std::abs(values[i]);
  }
  const double mean =
      std::accumulate(sizes.begin(), sizes.end(), 0.0) / static_cast<double>(sizes.size());
  if (mean == 0) return;
  const double median = median_of(sizes);
  const double spread = median > 0 ? kPerMedianDeviation * median : kPerMeanDeviation * mean;
  for (double& value : values) value /= spread;
}

}  // namespace

void write_matrix(const Proximities& proximities, Span<double> cells, const Execution& execution) {
  const std::size_t n_rows = proximities.n_rows();
  proximities.for_all(execution, [&](std::size_t query, Span<Neighbour> neighbours) {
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

void score_outliers(const Proximities& proximities, Span<const std::int32_t> labels,
                    Span<double> scores, const Execution& execution) {
  const std::vector<double> squares = proximities.squares_in_class(labels, execution);
  std::map<std::int32_t, std::vector<std::size_t>> classes;
  for (std::size_t row = 0; row < labels.size(); ++row) classes[labels[row]].push_back(row);
  for (const auto& [label, rows] : classes) {
    std::vector<double> values(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      values[i] = static_cast<double>(scores.size()) / squares[rows[i]];
    }
    standardise(values);
    for (std::size_t i = 0; i < rows.size(); ++i) scores[rows[i]] = values[i];
  }
}

void count_nearest_in_class(const Proximities& proximities, Span<const std::int32_t> labels,
                            std::size_t k, Span<std::int32_t> counts, Span<double> sums,
                            const Execution& execution) {
  proximities.for_all(execution, [&](std::size_t query, Span<Neighbour> neighbours) {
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
