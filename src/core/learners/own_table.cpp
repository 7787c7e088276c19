#include "core/learners/own_table.h"

#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/tree/grower.h"

namespace arboleda {

OwnedTable copy_rows(const Table& table, Span<Case> cases) {
  OwnedTable copy{cases.size(), {}, table.n_levels};
  for (const double* column : table.columns) {
    std::vector<double>& values = copy.columns.emplace_back(cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) values[i] = column[cases[i].row];
  }
  for (std::uint32_t i = 0; i < cases.size(); ++i) cases[i].row = i;
  return copy;
}

void append_rows(OwnedTable& table, const OwnedTable& rows) {
  table.n_rows += rows.n_rows;
  for (std::size_t j = 0; j < table.columns.size(); ++j) {
    table.columns[j].insert(table.columns[j].end(), rows.columns[j].begin(), rows.columns[j].end());
  }
}

Tree grow_on_own_table(const OwnedTable& table, std::vector<Case> cases, const GrowthRules& rules,
                       Random& random, const Execution& execution) {
  const Table view = table.view();
  const CodedTable coded(view, execution);
  Grower grower(coded, rules);
  grower.cases() = std::move(cases);
  return std::move(grower.grow(random, execution));
}

}  // namespace arboleda
