#ifndef ARBOLEDA_BRIDGE_BRIDGE_H
#define ARBOLEDA_BRIDGE_BRIDGE_H

// What every binding needs to carry data and control between R and the core.

#include <Rcpp/Lightest>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "bridge/list.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/simd.h"
#include "core/base/span.h"
#include "core/data/table.h"

namespace arboleda {

// R's predictors are `list(values, n_rows, n_levels)`, where `values` is a matrix, a list of
// columns or a dgCMatrix.
inline bool is_sparse(SEXP predictors) { return TYPEOF(element(predictors, "values")) == S4SXP; }

// Calls visit(column) for each column of dense predictors, as a span of doubles or of ints.
template <class Visit>
void for_each_column(SEXP predictors, const Visit& visit) {
  SEXP values = element(predictors, "values");
  const auto n_rows = Rcpp::as<std::size_t>(element(predictors, "n_rows"));
  const auto n_columns = integers_in(element(predictors, "n_levels")).size();
  const auto visit_columns = [&](SEXP block, std::size_t width) {
    const int type = TYPEOF(block);
    if ((type != REALSXP && type != INTSXP && type != LGLSXP) ||
        static_cast<std::size_t>(XLENGTH(block)) != n_rows * width) {
      throw std::invalid_argument("A predictor does not hold one number for each row.");
    }
    const auto cut_up = [&](auto* cells) {
      using Column = Span<std::remove_pointer_t<decltype(cells)>>;
      for (std::size_t j = 0; j < width; ++j) visit(Column(cells + j * n_rows, n_rows));
    };
    type == REALSXP ? cut_up(REAL_RO(block)) : cut_up(INTEGER_RO(block));
  };
  if (TYPEOF(values) != VECSXP) return visit_columns(values, n_columns);
  const Span<const SEXP> columns = elements_in(values);
  if (columns.size() != n_columns) {
    throw std::invalid_argument("The predictors do not match their description.");
  }
  for (SEXP column : columns) visit_columns(column, 1);
}

// A cell of a column, as the core holds it.
inline double number_from(double cell) { return cell; }
inline double number_from(int cell) {
  return cell == NA_INTEGER ? std::numeric_limits<double>::quiet_NaN() : cell;
}

// The tables that a binding's work can read.
enum class Takes : std::uint8_t { kDense, kSparseToo };

// The core's view of R's predictors. Doubles are read in place; integers, logicals and sparse
// matrices are converted.
class RTable {
 public:
  explicit RTable(SEXP predictors, Takes takes = Takes::kDense);
  RTable(RTable&&) = default;  // A copy's view would point into the original.
  const Table& view() const { return table_; }

 private:
  static const double* doubles_of(Span<const double> column) { return column.data(); }
  const double* doubles_of(Span<const int> column);

  Table table_;
  std::vector<std::vector<double>> converted_;
  std::unique_ptr<SparseValues> sparse_;
};

// The widest vectors that R's options allow.
VectorPath allowed_path();

// Runs a job as the R function new_job() describes it: it lets R answer interrupts, and passes
// the count of finished units to the job's `progress` function, if it has one.
class RJob final : public Monitor {
 public:
  explicit RJob(SEXP job);
  Execution execution() { return {threads_, this, vector_path()}; }
  // The widest that the processor has and R's options allow. Only R's thread may ask.
  VectorPath vector_path() const;

 private:
  void report(std::size_t done) override;

  std::size_t threads_;
  SEXP progress_;  // protected by the job, which outlives this
};

// R reports a failed allocation by a long jump, which would skip the destructors of whatever the
// core holds. These three turn it into an exception, so results that grow with the data use them.

// An R vector, not initialised.
template <class Vector>
Vector allocate(std::size_t length) {
  return Vector(Rcpp::unwindProtect(
      [=] { return Rf_allocVector(Vector::r_type::value, static_cast<R_xlen_t>(length)); }));
}

// An R matrix, not initialised.
template <class Matrix>
Matrix allocate(std::size_t n_rows, std::size_t n_columns) {
  if (std::max(n_rows, n_columns) > std::numeric_limits<int>::max()) {
    throw std::length_error("The result has more rows or columns than an R matrix can hold.");
  }
  return Matrix(Rcpp::unwindProtect([=] {
    return Rf_allocMatrix(Matrix::r_type::value, static_cast<int>(n_rows),
                          static_cast<int>(n_columns));
  }));
}

template <class T>
Rcpp::RObject copy_to_r(const std::vector<T>& values) {
  return Rcpp::unwindProtect([&] { return Rcpp::wrap(values); });
}

template <class Array, class... Extents>
Array zeros(Extents... extents) {
  auto array = allocate<Array>(extents...);
  std::fill(array.begin(), array.end(), 0);
  return array;
}

// R's row numbers, counted from 0. Throws if one is not among `n_rows`.
std::vector<std::uint32_t> rows_from(const Rcpp::IntegerVector& numbers, std::size_t n_rows);

// The reverse.
Rcpp::IntegerVector rows_to_r(const std::vector<std::uint32_t>& rows);

// The stream of a seed from the R function draw_seed().
inline Random random_from(double seed) { return Random(static_cast<std::uint64_t>(seed)); }

}  // namespace arboleda

#endif
