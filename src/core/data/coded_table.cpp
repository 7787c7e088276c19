#include "core/data/coded_table.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

// Stored by row, a few cache lines serve all of a row's candidates, and a subtree's rows stay in
// cache. That pays once the columns are too long to stay there themselves.
constexpr std::size_t kRowMajorBytes = std::size_t{1} << 17;

// Rows are laid out this many at a time, so that they stay in cache from column to column.
constexpr std::size_t kBlockRows = 512;

bool is_sparse(std::size_t n_commonest, std::size_t n_rows) {
  return n_rows - n_commonest < n_rows / 10;
}

std::size_t bytes_for(const Coding& coding) { return divide_up(bit_width(coding.largest | 1), 8); }

// Writes the lowest `n_bytes` of code_of(i), for each i below `count`, `stride` bytes apart.
template <class CodeOf>
void write_codes(std::uint8_t* at, std::size_t stride, std::size_t n_bytes, std::size_t count,
                 const CodeOf& code_of) {
  for (std::size_t i = 0; i < count; ++i, at += stride) {
    const Code code = code_of(i);
    at[0] = static_cast<std::uint8_t>(code);
    if (n_bytes > 1) at[1] = static_cast<std::uint8_t>(code >> 8);
    if (n_bytes > 2) at[2] = static_cast<std::uint8_t>(code >> 16);
    if (n_bytes > 3) at[3] = static_cast<std::uint8_t>(code >> 24);
  }
}

// Room for these bytes, and for CodeColumn to read past the last code.
Buffer<std::uint8_t> room_for(std::size_t n_bytes) {
  Buffer<std::uint8_t> bytes(n_bytes + sizeof(Code));
  std::fill(bytes.end() - sizeof(Code), bytes.end(), 0);
  return bytes;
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

Coding Ranker::rank(Span<const double> values, Code* codes) {
  const std::optional<Coding> counted = rank_by_counting(values, codes);
  return counted ? *counted : rank_by_sorting(values, codes);
}

// For whole numbers that span no more than their count, as indicators, counts and scores do.
std::optional<Coding> Ranker::rank_by_counting(Span<const double> values, Code* codes) {
  constexpr double kLargest = 1 << 30;
  constexpr std::int32_t kNone = std::numeric_limits<std::int32_t>::min();
  std::int32_t lowest = std::numeric_limits<std::int32_t>::max(), highest = kNone;
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::int32_t whole = kNone;
    if (!std::isnan(values[i])) {
      if (std::abs(values[i]) >= kLargest) return std::nullopt;
      whole = static_cast<std::int32_t>(values[i]);
      if (whole != values[i]) return std::nullopt;
      lowest = std::min(lowest, whole);
      highest = std::max(highest, whole);
    }
    codes[i] = static_cast<Code>(whole);
  }
  if (highest == kNone) return std::nullopt;
  const auto span = static_cast<std::size_t>(highest - lowest);
  if (span >= values.size()) return std::nullopt;

  counts_.assign(span + 2, 0);
  Code* const counts = counts_.data();
  for (Code& code : Span<Code>(codes, values.size())) {
    code = code == static_cast<Code>(kNone) ? kMissingCode : code - static_cast<Code>(lowest) + 1;
    ++counts[code];
  }
  Coding coding{0, std::exchange(counts[kMissingCode], 0) > 0};
  Code greatest_count = 0;
  for (Code& count : counts_) {
    coding.largest += static_cast<Code>(count > 0);
    if (count > greatest_count) {
      greatest_count = count;
      coding.commonest = coding.largest;
    }
    count = coding.largest;
  }
  for (Code& code : Span<Code>(codes, values.size())) code = counts[code];
  coding.is_sparse = is_sparse(greatest_count, values.size());
  return coding;
}

Coding Ranker::rank_by_sorting(Span<const double> values, Code* codes) {
  Span<Keyed> items = scratch(items_, values.size());
  std::size_t n_present = 0;
  for (std::uint32_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) {
      codes[i] = kMissingCode;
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
    codes[item.index] = coding.largest;
    run = (run & (is_new - 1)) + 1;
    if (run > longest_run) {
      longest_run = run;
      coding.commonest = coding.largest;
    }
  }
  coding.is_sparse = is_sparse(longest_run, values.size());
  return coding;
}

CodedTable::CodedTable(const Table& table, const Execution& execution)
    : table_(table), codings_(table.n_columns()) {
  table.sparse != nullptr ? code_sparse(execution) : code_dense(execution);
}

// A column is ranked with one zero that stands for them all, and gets the coding of its dense form.
void CodedTable::code_sparse(const Execution& execution) {
  Ranker ranker;
  std::vector<double> values;
  std::vector<Code> codes;
  std::vector<std::size_t> counts;
  Buffer<Keyed> sorted, spare;
  for (std::size_t j = 0; j < table_.n_columns(); ++j) {
    execution.checkpoint();
    const auto cells = table_.sparse->by_column[j];
    const std::size_t n_zeros = table_.n_rows - cells.size();
    values.assign(cells.size() + std::min<std::size_t>(n_zeros, 1), 0);
    std::transform(cells.begin(), cells.end(), values.begin(),
                   [](auto cell) { return cell.value; });
    Coding& coding = codings_[j] = ranker.rank(values, scratch(codes, values.size()).data());

    Code zero = 1;
    sorted.clear();
    counts.assign(coding.largest + std::size_t{2}, 0);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      if (values[i] < 0) zero = std::max(zero, codes[i] + 1);
      sorted.push_back({codes[i], cells[i].index});
      ++counts[codes[i]];
    }
    counts[zero] += n_zeros;
    const auto greatest = std::max_element(counts.begin() + 1, counts.end());
    coding.commonest = static_cast<Code>(greatest - counts.begin());
    coding.is_sparse = is_sparse(*greatest, table_.n_rows);

    radix_sort(sorted, spare);
    for (const Keyed& cell : sorted) sparse_.by_column.add(cell.index, static_cast<Code>(cell.key));
    sparse_.by_column.end_line();
    sparse_.zeros.push_back(zero);
  }
  sparse_.by_row = sparse_.by_column.transposed(table_.n_rows);
}

// How wide the codes must be is known only once every column is ranked, so each is first kept
// apart.
void CodedTable::code_dense(const Execution& execution) {
  const Table& table = table_;
  const std::size_t n_rows = table.n_rows, n_columns = table.n_columns();
  const Execution sized = execution.for_values(n_rows * n_columns);
  std::vector<Buffer<std::uint8_t>> columns(n_columns);
  {
    std::vector<Ranker> rankers(execution.threads());
    std::vector<Buffer<Code>> buffers(execution.threads());
    sized.parallel_for(n_columns, [&](std::size_t j, const Execution& task) {
      const Span<const double> values(table.columns[j], n_rows);
      Code* const codes = scratch(buffers[task.worker()], n_rows).data();
      codings_[j] = table.is_factor(j) ? copy_levels(values, table.n_levels[j], codes)
                                       : rankers[task.worker()].rank(values, codes);
      const std::size_t width = bytes_for(codings_[j]);
      columns[j] = room_for(width * n_rows);
      write_codes(columns[j].data(), width, width, n_rows, [=](std::size_t i) { return codes[i]; });
    });
  }
  for (const Coding& coding : codings_) code_bytes_ = std::max(code_bytes_, bytes_for(coding));
  const bool by_row = code_bytes_ * n_rows >= kRowMajorBytes;
  row_stride_ = code_bytes_ * (by_row ? n_columns : 1);
  column_stride_ = code_bytes_ * (by_row ? 1 : n_rows);
  bytes_ = room_for(code_bytes_ * n_rows * n_columns);
  sized.parallel_for(divide_up(n_rows, kBlockRows), [&](std::size_t block, const Execution&) {
    const std::size_t begin = block * kBlockRows;
    for (std::size_t j = 0; j < n_columns; ++j) {
      const std::size_t width = bytes_for(codings_[j]);
      const CodeColumn codes(&columns[j][begin * width], width, width);
      write_codes(&bytes_[j * column_stride_ + begin * row_stride_], row_stride_, code_bytes_,
                  std::min(kBlockRows, n_rows - begin), [=](std::size_t i) { return codes[i]; });
    }
  });
}

}  // namespace arboleda
