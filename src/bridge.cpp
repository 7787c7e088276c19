#include "bridge.h"

#include <algorithm>

namespace arboleda {

RTable::RTable(const Rcpp::List& predictors) {
  const Rcpp::IntegerVector n_levels = predictors["n_levels"];
  table_.n_rows = Rcpp::as<std::size_t>(predictors["n_rows"]);
  table_.n_levels.assign(n_levels.begin(), n_levels.end());
  table_.columns.reserve(table_.n_levels.size());
  for_each_column(predictors, [&](auto column) { table_.columns.push_back(doubles_of(column)); });
}

const double* RTable::doubles_of(Span<const int> column) {
  std::vector<double>& doubles = converted_.emplace_back(column.size());
  std::transform(column.begin(), column.end(), doubles.begin(),
                 [](int cell) { return number_from(cell); });
  return doubles.data();
}

RJob::RJob(const Rcpp::List& job)
    : threads_(Rcpp::as<std::size_t>(job["threads"])),
      vector_path_(std::min(static_cast<VectorPath>(Rcpp::as<int>(job["widest_path"])),
                            widest_vector_path())),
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

std::vector<std::uint32_t> rows_from(const Rcpp::IntegerVector& numbers, std::size_t n_rows) {
  std::vector<std::uint32_t> rows(numbers.begin(), numbers.end());
  for (std::uint32_t& row : rows) {
    if (--row >= n_rows) throw std::invalid_argument("A row number is out of range.");
  }
  return rows;
}

}  // namespace arboleda
