#include <cmath>
#include <cstdint>
#include <string>

#include "bridge.h"
#include "core/base/bits.h"

namespace {

// R has the same codes under the names `*_type`.
enum ColumnType : std::uint8_t { kOther, kNumbers, kLogicals, kLabels };

ColumnType column_type(SEXP column, int n_rows) {
  if (Rf_isVectorAtomic(column) == FALSE || XLENGTH(column) != n_rows ||
      Rf_isArray(column) == TRUE) {
    return kOther;
  }
  if (Rf_isObject(column) == TRUE) return Rf_isFactor(column) == TRUE ? kLabels : kOther;
  switch (TYPEOF(column)) {
    case REALSXP:
    case INTSXP:
      return kNumbers;
    case LGLSXP:
      return kLogicals;
    case STRSXP:
      return kLabels;
    default:
      return kOther;
  }
}

}  // namespace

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
  constexpr std::uint64_t kOddMultiplier = 0x9e3779b97f4a7c15;
  constexpr std::uint64_t kMissing = ~std::uint64_t{0};
  const arboleda::RTable source(predictors);
  const arboleda::Table& table = source.view();
  std::uint64_t hash = table.n_rows * kOddMultiplier + table.n_columns();
  for (const double* column : table.columns) {
    for (std::size_t row = 0; row < table.n_rows; ++row) {
      const double value = column[row] + 0.0;  // turns -0 into 0
      hash ^= std::isnan(value) ? kMissing : arboleda::bit_cast<std::uint64_t>(value);
      hash = (hash ^ (hash >> 32)) * kOddMultiplier;
    }
  }
  return std::to_string(hash);
}
