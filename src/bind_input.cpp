#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bridge.h"
#include "core/base/bits.h"

namespace {

// R has the same codes under the names `*_type`.
enum ColumnType : std::uint8_t { kNumbers, kLogicals, kLabels, kOther };

ColumnType column_type(SEXP column, int n_rows) {
  const int type = TYPEOF(column);
  const bool is_known = type == REALSXP || type == INTSXP || type == LGLSXP || type == STRSXP;
  if (!is_known || XLENGTH(column) != n_rows || Rf_isArray(column) == TRUE) return kOther;
  if (Rf_isObject(column) == TRUE) return Rf_isFactor(column) == TRUE ? kLabels : kOther;
  if (type == STRSXP) return kLabels;
  return type == LGLSXP ? kLogicals : kNumbers;
}

}  // namespace

// The `wanted` columns if the table has each once and in that order, as it usually does, and
// otherwise NULL. R keeps one copy of each string, so addresses are compared and nothing is hashed.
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
  for (R_xlen_t j = 0; j < n_columns; ++j) types[j] = column_type(VECTOR_ELT(columns, j), n_rows);
  return types;
}

// A hash of the predictors' values, however they are stored. Every step is a bijection, so tables
// that differ in one cell never collide.
// [[Rcpp::export(rng = false)]]
std::string core_fingerprint(const Rcpp::List& predictors) {
  const arboleda::RTable source(predictors);
  const arboleda::Table& table = source.view();
  std::uint64_t hash = table.n_rows * arboleda::kOddMultiplier + table.n_columns();
  for (const double* column : table.columns) {
    for (std::size_t row = 0; row < table.n_rows; ++row) {
      hash = arboleda::hash_value(hash, column[row]);
    }
  }
  return std::to_string(hash);
}
