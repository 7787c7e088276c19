#include "core/sampling/rose.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arboleda {
namespace {

constexpr double kLargest = std::numeric_limits<double>::max();

// The bandwidth, in standard deviations, that is best for normal data (Silverman 1986).
double normal_bandwidth(const Table& table, std::size_t n_rows) {
  const auto d = static_cast<double>(std::count(table.n_levels.begin(), table.n_levels.end(), 0U));
  return std::pow(4 / ((d + 2) * static_cast<double>(n_rows)), 1 / (d + 4));
}

// Mirrors a value at the limit that it passed, so that values do not pile up there.
double reflect(double value, double lowest, double highest) {
  if (value < lowest) return std::min(lowest + (lowest - value), highest);
  if (value > highest) return std::max(highest - (value - highest), lowest);
  return value;
}

}  // namespace

SyntheticRows rose(const Table& table, Span<const std::uint32_t> rows, std::size_t count,
                   const RoseOptions& options, Random random, const Execution& execution) {
  std::vector<std::uint32_t> seeds(rows.empty() ? 0 : count);
  for (std::uint32_t& seed : seeds) seed = random.below(static_cast<std::uint32_t>(rows.size()));

  const auto fill = [&](std::size_t j, Random noise, Span<double> made) {
    const ColumnSample column(table.columns[j], rows);
    for (std::size_t i = 0; i < made.size(); ++i) made[i] = column.values[seeds[i]];
    const Domain domain = options.domains[j];
    if (table.is_factor(j) || domain.is_flag() || column.deviation() == 0 || options.hmult == 0) {
      return;
    }

    const double bandwidth = options.hmult * normal_bandwidth(table, rows.size());
    const double spread = std::min(bandwidth * column.deviation(), kLargest);
    for (double& value : made) {
      if (std::isnan(value)) continue;
      value = std::clamp(value + spread * noise.normal(), -kLargest, kLargest);
      if (options.keep_range) value = reflect(value, column.lowest, column.highest);
      value = domain.nearest(value);
    }
  };
  return synthesise(table, rows, seeds, fill, random, execution);
}

}  // namespace arboleda
