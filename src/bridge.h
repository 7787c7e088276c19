#ifndef ARBOLEDA_BRIDGE_H
#define ARBOLEDA_BRIDGE_H

// What every binding needs to carry data and control between R and the core.

#include <Rcpp/Lightest>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/simd.h"
#include "core/data/table.h"

namespace arboleda {

// The core's view of R's `list(values, n_rows, n_levels)`, where `values` is a matrix or a list
// of columns. Doubles are read in place; integers and logicals are converted.
class RTable {
 public:
  explicit RTable(const Rcpp::List& predictors);
  RTable(RTable&&) = default;  // A copy's view would point into the original.
  const Table& view() const { return table_; }

 private:
  const double* doubles_of(SEXP values, std::size_t expected_length);

  Table table_;
  std::vector<std::vector<double>> converted_;
};

// Runs a job as the R function new_job() describes it: it lets R answer interrupts, and passes
// the count of finished units to the job's `progress` function, if it has one.
class RJob final : public Monitor {
 public:
  explicit RJob(const Rcpp::List& job);
  Execution execution() { return {threads_, this}; }
  VectorPath vector_path() const { return vector_path_; }

 private:
  void report(std::size_t done) override;

  std::size_t threads_;
  VectorPath vector_path_;
  Rcpp::RObject progress_;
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

// The stream of a seed from the R function draw_seed().
inline Random random_from(double seed) { return Random(static_cast<std::uint64_t>(seed)); }

}  // namespace arboleda

#endif
