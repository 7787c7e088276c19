#include "bridge.h"

#include <algorithm>
#include <limits>
#include <stdexcept>

namespace arboleda {

RTable::RTable(const Rcpp::List& predictors) {
  SEXP values = predictors["values"];
  table_.n_rows = Rcpp::as<std::size_t>(predictors["n_rows"]);
  table_.n_levels = Rcpp::as<std::vector<std::uint32_t>>(predictors["n_levels"]);
  const std::size_t n_columns = table_.n_levels.size();
  table_.columns.resize(n_columns);
  if (TYPEOF(values) != VECSXP) {
    const double* matrix = doubles_of(values, table_.n_rows * n_columns);
    for (std::size_t j = 0; j < n_columns; ++j) table_.columns[j] = matrix + j * table_.n_rows;
    return;
  }
  if (static_cast<std::size_t>(Rf_xlength(values)) != n_columns) {
    throw std::invalid_argument("The predictors do not match their description.");
  }
  for (std::size_t j = 0; j < n_columns; ++j) {
    table_.columns[j] = doubles_of(VECTOR_ELT(values, static_cast<R_xlen_t>(j)), table_.n_rows);
  }
}

const double* RTable::doubles_of(SEXP values, std::size_t expected_length) {
  const bool is_whole = TYPEOF(values) == INTSXP || TYPEOF(values) == LGLSXP;
  if ((!is_whole && TYPEOF(values) != REALSXP) ||
      static_cast<std::size_t>(Rf_xlength(values)) != expected_length) {
    throw std::invalid_argument("A predictor does not hold one number for each row.");
  }
  if (!is_whole) return REAL_RO(values);
  const int* whole = INTEGER_RO(values);
  std::vector<double>& doubles = converted_.emplace_back(expected_length);
  std::transform(whole, whole + expected_length, doubles.begin(), [](int value) {
    return value == NA_INTEGER ? std::numeric_limits<double>::quiet_NaN() : value;
  });
  return doubles.data();
}

RJob::RJob(const Rcpp::List& job)
    : threads_(Rcpp::as<std::size_t>(job["threads"])),
      vector_path_(Rcpp::as<bool>(job["baseline"]) ? VectorPath::kBaseline : widest_vector_path()),
      progress_(static_cast<SEXP>(job["progress"])) {}

// R leaves by a long jump on an interrupt or a time limit. Rcpp turns the jump into an exception,
// so the workers are joined and their memory is freed before R resumes it.
void RJob::report(std::size_t done) {
  Rcpp::unwindProtect([]() -> SEXP {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
  if (progress_.isNULL()) return;
  const Rcpp::Function progress(progress_);
  progress(static_cast<double>(done));
}

}  // namespace arboleda

// The name of the vector path that a job takes.
// [[Rcpp::export(rng = false)]]
std::string core_vector_path(const Rcpp::List& job) {
  return arboleda::RJob(job).vector_path() == arboleda::VectorPath::kAvx2 ? "avx2" : "baseline";
}
