#include "core/sampling/columns.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arboleda {
namespace {

// A task holds at least this many cells, so that a small job starts no thread.
constexpr std::size_t kCellsPerTask = 1 << 15;

}  // namespace

ColumnSample::ColumnSample(const double* column, Span<const std::uint32_t> rows)
    : values(rows.size()) {
  double low = kInfinity, high = -kInfinity;  // unlike the members, these can stay in registers
  std::size_t count = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const double value = column[rows[i]];
    values[i] = value;
    if (!std::isfinite(value)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
    ++count;
  }
  lowest = low;
  highest = high;
  const auto n_finite = static_cast<double>(count);
  if (lowest < highest) {
    const double size = std::max({-lowest, highest, std::numeric_limits<double>::min()});
    unit_ = std::ldexp(1.0, std::ilogb(size));
    const double per_unit = 1 / unit_;
    const auto sum_of = [&](const auto& term) {
      double sum = 0;
      for (const double value : values) sum += std::isfinite(value) ? term(value * per_unit) : 0;
      return sum;
    };
    const double origin = lowest * per_unit;
    mean_ = origin + sum_of([&](double x) { return x - origin; }) / n_finite;
    const double squares = sum_of([&](double x) { return (x - mean_) * (x - mean_); });
    deviation_ = std::sqrt(squares / (n_finite - 1));
  }
  if (count > 0 && count < rows.size()) {
    for (double& value : values) {
      if (std::isinf(value)) value = std::clamp(value, lowest, highest);
    }
  }
}

double ColumnSample::standardised(double value) const {
  return deviation_ > 0 && !std::isnan(value) ? (value / unit_ - mean_) / deviation_ : 0;
}

Domain::Domain(Span<const double> column) {
  std::size_t n_values = 0;  // exact up to three, as a third is neither of the ends so far
  for (const double value : column) {
    if (!std::isfinite(value) || value == lowest_ || value == highest_) continue;
    ++n_values;
    lowest_ = std::min(lowest_, value);
    highest_ = std::max(highest_, value);
    is_whole_ = is_whole_ && value == std::floor(value);
    if (!is_whole_ && n_values > 2) break;
  }
  is_flag_ = n_values == 2;
}

double Domain::nearest(double value) const {
  if (!std::isfinite(value)) return value;
  if (is_flag_) return value < lowest_ / 2 + highest_ / 2 ? lowest_ : highest_;
  if (!is_whole_) return value;
  return lowest_ >= 0 && value <= 0 ? 0 : std::round(value);
}

std::vector<Domain> domains_of(const Table& table) {
  std::vector<Domain> domains;
  domains.reserve(table.n_columns());
  for (const double* column : table.columns) {
    domains.emplace_back(Span<const double>(column, table.n_rows));
  }
  return domains;
}

SyntheticRows synthesise(const Table& table, Span<const std::uint32_t> rows,
                         Span<const std::uint32_t> seeds, const ColumnFiller& fill,
                         const Random& random, const Execution& execution) {
  const std::size_t n_columns = table.n_columns();
  SyntheticRows made{{seeds.size(), std::vector<std::vector<double>>(n_columns), table.n_levels},
                     {}};
  if (seeds.empty()) return made;
  made.seeds.assign(seeds.begin(), seeds.end());
  for (std::uint32_t& seed : made.seeds) seed = rows[seed];

  const std::size_t width = 1 + kCellsPerTask / (rows.size() + seeds.size());
  execution.parallel_for(divide_up(n_columns, width), [&](std::size_t task, const Execution&) {
    for (std::size_t j = task * width; j < std::min((task + 1) * width, n_columns); ++j) {
      made.table.columns[j].resize(seeds.size());
      fill(j, random.stream(j), made.table.columns[j]);
    }
  });
  return made;
}

}  // namespace arboleda
