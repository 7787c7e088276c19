#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bridge.h"
#include "core/base/bits.h"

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

}  // namespace

// Whether any name is missing or empty. R keeps one copy of each string, so none is read.
// [[Rcpp::export(rng = false)]]
bool core_any_blank(const Rcpp::CharacterVector& names) {
  const SEXP* first = STRING_PTR_RO(names);
  return std::any_of(first, first + names.size(),
                     [](SEXP name) { return name == NA_STRING || name == R_BlankString; });
}

// The `wanted` columns if the table has each once and in that order, as it usually does, and
// otherwise NULL. Again addresses are compared, and nothing is hashed.
// [[Rcpp::export(rng = false)]]
SEXP core_columns_in_order(const Rcpp::List& columns, const Rcpp::CharacterVector& names,
                           const Rcpp::CharacterVector& wanted) {
  const SEXP* first = STRING_PTR_RO(wanted);
  const SEXP* last = first + wanted.size();
  const SEXP* next = first;
  const SEXP* name = STRING_PTR_RO(names);
  const R_xlen_t n_columns = std::min(columns.size(), names.size());
  Rcpp::List found(wanted.size());
  std::vector<SEXP> skipped;
  for (R_xlen_t j = 0; j < n_columns; ++j) {
    if (next != last && name[j] == *next) {
      SET_VECTOR_ELT(found, next++ - first, VECTOR_ELT(columns, j));
    } else {
      skipped.push_back(name[j]);
    }
  }
  std::sort(skipped.begin(), skipped.end(), std::less<>());
  const auto is_repeated = [&](SEXP label) {
    return std::binary_search(skipped.begin(), skipped.end(), label, std::less<>());
  };
  if (next != last || std::any_of(first, last, is_repeated)) return R_NilValue;
  Rf_setAttrib(found, R_NamesSymbol, wanted);
  return found;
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

// A hash of the predictors' values, however they are stored. Every step is a bijection, so tables
// that differ in one cell never collide. Rows take turns among chains that run side by side.
// [[Rcpp::export(rng = false)]]
std::string core_fingerprint(const Rcpp::List& predictors) {
  using namespace arboleda;
  std::uint64_t hash = hash_value(0, Rcpp::as<double>(predictors["n_rows"]));
  for_each_column(predictors, [&](auto column) {
    std::array<std::uint64_t, 4> chains{1, 2, 3, 4};
    std::size_t row = 0;
    while (row + chains.size() <= column.size()) {
#pragma GCC unroll 4
      for (std::uint64_t& chain : chains) chain = hash_value(chain, number_from(column[row++]));
    }
    while (row < column.size()) hash = hash_value(hash, number_from(column[row++]));
    for (const std::uint64_t chain : chains) hash = hash_word(hash, chain);
  });
  return std::to_string(hash);
}
