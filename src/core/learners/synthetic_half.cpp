#include "core/learners/synthetic_half.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace arboleda {
namespace {

OwnedTable copy_of(const Table& table) {
  OwnedTable copy{table.n_rows, {}, table.n_levels};
  for (const double* column : table.columns) {
    copy.columns.emplace_back(column, column + copy.n_rows);
  }
  return copy;
}

}  // namespace

SyntheticHalf::SyntheticHalf(const Table& table)
    : values_(copy_of(table)), table_(values_.view()), coded_(table_, Execution()) {}

void SyntheticHalf::redraw(Span<const Case> cases, Random& random) {
  const auto n_real = static_cast<std::uint32_t>(table_.n_rows / 2);
  const Case* const first = std::partition_point(cases.begin(), cases.end(),
                                                 [&](const Case& one) { return one.row < n_real; });
  for (std::size_t variable = 0; variable < table_.n_columns(); ++variable) {
    double* const values = values_.columns[variable].data();
    for (const Case* one = first; one != cases.end(); ++one) {
      const std::uint32_t donor = random.below(n_real);
      values[one->row] = values[donor];
      coded_.copy_code(variable, donor, one->row);
    }
  }
}

}  // namespace arboleda
