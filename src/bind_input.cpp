#include <cmath>
#include <cstdint>
#include <string>

#include "bridge.h"
#include "core/base/bits.h"

// For each column, 1 if it is `n_rows` bare numbers, 2 if as many bare logicals, and otherwise 0.
// Only the columns' headers are read.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_column_types(const Rcpp::List& columns, int n_rows) {
  const R_xlen_t n_columns = columns.size();
  Rcpp::IntegerVector types(n_columns);
  for (R_xlen_t j = 0; j < n_columns; ++j) {
    SEXP column = VECTOR_ELT(columns, j);
    const int type = TYPEOF(column);
    const bool is_bare = (type == REALSXP || type == INTSXP || type == LGLSXP) &&
                         XLENGTH(column) == n_rows && Rf_isObject(column) == FALSE &&
                         Rf_isArray(column) == FALSE;
    if (is_bare) types[j] = type == LGLSXP ? 2 : 1;
  }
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
