#include "core/data/coded_table.h"

#include <cmath>
#include <stdexcept>

namespace arboleda {
namespace {

// Stored by row, a few cache lines serve all of a row's candidates, and a subtree's rows stay in
// cache. That pays once the columns are too long to stay there themselves.
constexpr std::size_t kRowMajorRows = 8192;

Coding copy_levels(Span<const double> values, Code n_levels, Code* codes, std::size_t stride) {
  Coding coding{n_levels, false};
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool missing = std::isnan(values[i]);
    if (!missing && (values[i] < 1 || values[i] > n_levels)) {
      throw std::invalid_argument("A factor holds a number that is none of its levels.");
    }
    coding.has_missing |= missing;
    codes[i * stride] = missing ? kMissingCode : static_cast<Code>(values[i]);
  }
  return coding;
}

}  // namespace

Coding Ranker::rank(Span<const double> values, Code* codes, std::size_t stride) {
  Span<Keyed> items = scratch(items_, values.size());
  std::size_t n_present = 0;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) {
      codes[i * stride] = kMissingCode;
    } else {
      items[n_present++] = {sort_key(values[i]), i};
    }
  }
  items = items.subspan(0, n_present);
  radix_sort(items, buffer_);

  Code code = 0;
  std::uint64_t previous = 0;  // the key of no number
  for (const Keyed& item : items) {
    code += static_cast<Code>(item.key != previous);
    previous = item.key;
    codes[item.index * stride] = code;
  }
  return {code, n_present < values.size()};
}

CodedTable::CodedTable(const Table& table, const Execution& execution)
    : table_(table),
      codings_(table.n_columns()),
      codes_(new Code[table.n_rows * table.n_columns()]) {
  if (table.n_rows >= kRowMajorRows) {
    row_stride_ = table.n_columns();
  } else {
    column_stride_ = table.n_rows;
  }
  std::vector<Ranker> rankers(execution.threads());
  execution.parallel_for(table.n_columns(), [&](std::size_t j, const Execution& task) {
    const Span<const double> values(table.columns[j], table.n_rows);
    Code* codes = &codes_[j * column_stride_];
    codings_[j] = table.is_factor(j) ? copy_levels(values, table.n_levels[j], codes, row_stride_)
                                     : rankers[task.worker()].rank(values, codes, row_stride_);
  });
}

}  // namespace arboleda
