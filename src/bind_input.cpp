// Columns as the core reads them: finding them, telling their types, and hashing their values.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "bridge/bridge.h"
#include "core/base/bits.h"

using namespace arboleda;

namespace {

// R has the same codes under the names `*_type`.
enum ColumnType : std::uint8_t { kNumbers, kLogicals, kLabels, kOther };

bool has_dim(SEXP column) { return Rf_getAttrib(column, R_DimSymbol) != R_NilValue; }

ColumnType column_type(SEXP column, int n_rows) {
  const int type = TYPEOF(column);
  const bool is_known = type == REALSXP || type == INTSXP || type == LGLSXP || type == STRSXP;
  if (!is_known || XLENGTH(column) != n_rows || has_dim(column)) return kOther;
  if (Rf_isObject(column) == TRUE) return Rf_isFactor(column) == TRUE ? kLabels : kOther;
  if (type == STRSXP) return kLabels;
  return type == LGLSXP ? kLogicals : kNumbers;
}

// In a data frame, a matrix with one cell for each row has one column, and is read as that.
bool holds_bare_numbers(SEXP column, int n_rows) {
  const int type = TYPEOF(column);
  return (type == REALSXP || type == INTSXP || type == LGLSXP) && XLENGTH(column) == n_rows &&
         Rf_isObject(column) == FALSE;
}

bool is_blank(SEXP name) { return name == NA_STRING || name == R_BlankString; }

bool are_same(Span<const SEXP> strings, Span<const SEXP> others) {
  return std::equal(strings.begin(), strings.end(), others.begin(), others.end());
}

// The `wanted` columns if the table has each once and in that order, as it usually does, and
// otherwise NULL. Addresses are compared, and nothing is hashed.
SEXP columns_in_order(Span<const SEXP> columns, Span<const SEXP> names, SEXP wanted) {
  const Span<const SEXP> labels = strings_in(wanted);
  const Rcpp::Shield<SEXP> found(Rf_allocVector(VECSXP, XLENGTH(wanted)));
  std::size_t n_found = 0;
  std::vector<SEXP> skipped;
  for (std::size_t j = 0; j < std::min(columns.size(), names.size()); ++j) {
    if (n_found < labels.size() && names[j] == labels[n_found]) {
      SET_VECTOR_ELT(found, static_cast<R_xlen_t>(n_found++), columns[j]);
    } else {
      skipped.push_back(names[j]);
    }
  }
  std::sort(skipped.begin(), skipped.end(), std::less<>());
  const auto is_repeated = [&](SEXP label) {
    return std::binary_search(skipped.begin(), skipped.end(), label, std::less<>());
  };
  if (n_found < labels.size() || std::any_of(labels.begin(), labels.end(), is_repeated)) {
    return R_NilValue;
  }
  Rf_setAttrib(found, R_NamesSymbol, wanted);
  return found;
}

// The bare codes of a factor that has just these levels, and no row at the `unused` ones; or NULL.
SEXP unchanged_codes(SEXP column, Span<const SEXP> levels, Span<const int> unused) {
  const Span<const int> codes = integers_in(column);
  if (Rf_isFactor(column) == FALSE || std::count(levels.begin(), levels.end(), NA_STRING) > 0 ||
      !are_same(strings_in(Rf_getAttrib(column, R_LevelsSymbol)), levels)) {
    return R_NilValue;
  }
  const auto is_known = [&](int code) {
    return code == NA_INTEGER || (code >= 1 && static_cast<std::size_t>(code) <= levels.size() &&
                                  !std::binary_search(unused.begin(), unused.end(), code));
  };
  if (!std::all_of(codes.begin(), codes.end(), is_known)) return R_NilValue;
  auto bare = allocate<Rcpp::IntegerVector>(codes.size());
  std::copy(codes.begin(), codes.end(), bare.begin());
  return bare;
}

// The columns of a data frame as the core reads them, if each is bare numbers or a factor just as
// in training, and otherwise NULL. A data frame that holds nothing else stands for itself.
SEXP ready_columns(SEXP schema, SEXP frame, int n_rows) {
  SEXP wanted = element(schema, "names");
  const Span<const SEXP> names = strings_in(Rf_getAttrib(frame, R_NamesSymbol));
  const Span<const int> coded = integers_in(element(schema, "coded"));
  const bool is_whole = coded.empty() && are_same(names, strings_in(wanted));
  if (!is_whole && std::any_of(names.begin(), names.end(), is_blank)) return R_NilValue;
  const Rcpp::Shield<SEXP> found(is_whole ? frame
                                          : columns_in_order(elements_in(frame), names, wanted));
  const Span<const SEXP> columns = elements_in(found);
  const Span<const SEXP> levels = elements_in(element(schema, "levels"));
  const Span<const SEXP> unused = elements_in(element(schema, "unused"));
  if (columns.size() != levels.size() || unused.size() != coded.size()) return R_NilValue;
  for (std::size_t i = 0; i < coded.size(); ++i) {
    const std::size_t j = static_cast<std::size_t>(coded[i]) - 1;
    if (j >= columns.size() || column_type(columns[j], n_rows) != kLabels) return R_NilValue;
    SET_VECTOR_ELT(found, static_cast<R_xlen_t>(j),
                   unchanged_codes(columns[j], strings_in(levels[j]), integers_in(unused[i])));
  }
  for (SEXP column : columns) {
    if (!holds_bare_numbers(column, n_rows)) return R_NilValue;
  }
  return found;
}

// Predictors, as bridge.h describes them, for the columns of a model's schema.
SEXP new_predictors(SEXP schema, SEXP values, int n_rows) {
  const Span<const SEXP> levels = elements_in(element(schema, "levels"));
  const Span<const int> ordered = integers_in(element(schema, "ordered"));
  require(ordered.size() == levels.size(), "description of the data");
  const Rcpp::Shield<SEXP> count(Rf_ScalarInteger(n_rows));
  const Rcpp::Shield<SEXP> n_levels(Rf_allocVector(INTSXP, static_cast<R_xlen_t>(levels.size())));
  std::transform(levels.begin(), levels.end(), ordered.begin(), INTEGER(n_levels),
                 [none = R_NilValue](SEXP own, int is_ordered) {
                   return own == none || is_ordered != 0 ? 0 : Rf_length(own);
                 });
  return Rcpp::List::create(Rcpp::Named("values") = values, Rcpp::Named("n_rows") = count,
                            Rcpp::Named("n_levels") = n_levels);
}

// Every step is a bijection, so columns that differ in one cell never collide. Rows take turns
// among chains that run side by side.
template <class Cell>
std::uint64_t hash_column(std::uint64_t hash, Span<Cell> column) {
  std::array<std::uint64_t, 4> chains{1, 2, 3, 4};
  std::size_t row = 0;
  while (row + chains.size() <= column.size()) {
#pragma GCC unroll 4
    for (std::uint64_t& chain : chains) chain = hash_value(chain, number_from(column[row++]));
  }
  while (row < column.size()) hash = hash_value(hash, number_from(column[row++]));
  for (const std::uint64_t chain : chains) hash = hash_word(hash, chain);
  return hash;
}

// A sparse table gets the hash of its dense form, unless that has too many zeros to read.
std::uint64_t hash_sparse(std::uint64_t hash, const Table& table) {
  constexpr std::size_t kMostExpandedCells = std::size_t{1} << 28;
  const bool is_expanded = table.n_rows * table.n_columns() <= kMostExpandedCells;
  std::vector<double> column;
  for (std::size_t j = 0; j < table.n_columns(); ++j) {
    const auto cells = table.sparse->by_column[j];
    if (is_expanded) {
      column.assign(table.n_rows, 0);
      for (const auto [row, value] : cells) column[row] = value;
    }
    hash = is_expanded ? hash_column<double>(hash, column) : hash_word(hash, hash_cells(cells));
  }
  return hash;
}

}  // namespace

// A copy of an object, with all its elements and attributes.
// [[Rcpp::export(rng = false)]]
SEXP core_duplicate(SEXP value) {
  return Rcpp::unwindProtect([value] { return Rf_duplicate(value); });
}

// See new_predictors().
// [[Rcpp::export(rng = false)]]
SEXP core_new_predictors(SEXP schema, SEXP values, int n_rows) {
  return new_predictors(schema, values, n_rows);
}

// The predictors in new data, if these are a data frame with nothing to convert or report, and
// otherwise NULL. A data.table's columns are copied, as it may change them in place.
// [[Rcpp::export(rng = false)]]
SEXP core_ready_predictors(SEXP schema, SEXP data) {
  if (TYPEOF(data) != VECSXP || Rf_inherits(data, "data.frame") == FALSE ||
      Rf_xlength(element(schema, "transforms")) > 0 || element(schema, "variables") != R_NilValue) {
    return R_NilValue;
  }
  const int n_rows = Rf_length(Rf_getAttrib(data, R_RowNamesSymbol));
  const Rcpp::Shield<SEXP> columns(ready_columns(schema, data, n_rows));
  if (Rf_isNull(columns)) return R_NilValue;
  const bool is_mutable = Rf_inherits(data, "data.table") == TRUE;
  const Rcpp::Shield<SEXP> values(is_mutable ? core_duplicate(columns) : SEXP{columns});
  return new_predictors(schema, values, n_rows);
}

// The type of each column that is a plain vector of `n_rows` values. No value is read.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_column_types(const Rcpp::List& columns, int n_rows) {
  const R_xlen_t n_columns = columns.size();
  Rcpp::IntegerVector types(n_columns);
  int* const type = types.begin();
  for (R_xlen_t j = 0; j < n_columns; ++j) type[j] = column_type(VECTOR_ELT(columns, j), n_rows);
  return types;
}

// A hash of the predictors' values, however they are stored.
// [[Rcpp::export(rng = false)]]
std::string core_fingerprint(const Rcpp::List& predictors) {
  std::uint64_t hash = hash_value(0, Rcpp::as<double>(predictors["n_rows"]));
  if (is_sparse(predictors)) {
    return std::to_string(hash_sparse(hash, RTable(predictors, Takes::kSparseToo).view()));
  }
  for_each_column(predictors, [&](auto column) { hash = hash_column(hash, column); });
  return std::to_string(hash);
}
