#include "core/data/coded_table.h"

#include <algorithm>
#include <cmath>

namespace arboleda {
namespace {

// Stored by row, a few cache lines serve all of a row's candidates, and a subtree's rows stay in
// cache. That pays once the columns are too long to stay there themselves.
constexpr std::size_t kRowMajorRows = 8192;

std::size_t bytes_for_codes(const Table& table) {
  std::size_t largest = table.n_rows;
  for (const std::size_t n_levels : table.n_levels) largest = std::max(largest, n_levels);
  return static_cast<std::size_t>(std::max((bit_width(largest) + 7) / 8, 2));
}

Coding copy_levels(Span<const double> values, Code n_levels, Code* codes) {
  Coding coding{n_levels, false};
  for (std::size_t i = 0; i < values.size(); ++i) {
    codes[i] = level_in(values[i], n_levels);
    coding.has_missing |= codes[i] == kMissingCode;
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

  Coding coding{0, n_present < values.size()};
  std::uint64_t previous = 0;  // the key of no number
  std::uint32_t run = 0, longest_run = 0;
  for (const Keyed& item : items) {
    const auto is_new = static_cast<std::uint32_t>(item.key != previous);
    previous = item.key;
    coding.largest += is_new;
    codes[item.index * stride] = coding.largest;
    run = (run & (is_new - 1)) + 1;
    if (run > longest_run) {
      longest_run = run;
      coding.commonest = coding.largest;
    }
  }
  return coding;
}

CodedTable::CodedTable(const Table& table, const Execution& execution)
    : table_(table),
      codings_(table.n_columns()),
      code_bytes_(bytes_for_codes(table)),
      row_stride_(code_bytes_ * (table.n_rows >= kRowMajorRows ? table.n_columns() : 1)),
      column_stride_(code_bytes_ * (table.n_rows >= kRowMajorRows ? 1 : table.n_rows)),
      bytes_(code_bytes_ * table.n_rows * table.n_columns() + sizeof(Code)) {
  std::fill(bytes_.end() - sizeof(Code), bytes_.end(), 0);
  std::vector<Ranker> rankers(execution.threads());
  std::vector<Buffer<Code>> buffers(execution.threads());
  const Execution sized = execution.for_values(table.n_rows * table.n_columns());
  sized.parallel_for(table.n_columns(), [&](std::size_t j, const Execution& task) {
    const Span<const double> values(table.columns[j], table.n_rows);
    const Span<Code> codes = scratch(buffers[task.worker()], table.n_rows);
    codings_[j] = table.is_factor(j) ? copy_levels(values, table.n_levels[j], codes.data())
                                     : rankers[task.worker()].rank(values, codes.data(), 1);
    store(codes, j);
  });
}

void CodedTable::store(Span<const Code> codes, std::size_t variable) {
  const std::size_t stride = row_stride_;
  const std::size_t n_bytes = code_bytes_;
  std::uint8_t* at = &bytes_[variable * column_stride_];
  for (const Code code : codes) {
    at[0] = static_cast<std::uint8_t>(code);
    at[1] = static_cast<std::uint8_t>(code >> 8);
    if (n_bytes > 2) at[2] = static_cast<std::uint8_t>(code >> 16);
    if (n_bytes > 3) at[3] = static_cast<std::uint8_t>(code >> 24);
    at += stride;
  }
}

}  // namespace arboleda
