#include "bridge/bridge.h"

#include <algorithm>

namespace arboleda {
namespace {

bool option_is(const char* name, int flag) {
  SEXP value = Rf_GetOption1(Rf_install(name));
  return TYPEOF(value) == LGLSXP && XLENGTH(value) == 1 && LOGICAL_RO(value)[0] == flag;
}

// The slots of a dgCMatrix can be assigned to, and are then not checked. Zeros that it stores are
// left out.
SparseLines<double> sparse_columns(SEXP matrix, const Table& table) {
  const auto slot = [=](const char* name) { return Rf_getAttrib(matrix, Rf_install(name)); };
  const auto check = [](bool is_sound) {
    if (!is_sound) throw std::invalid_argument("The slots of the sparse matrix do not agree.");
  };
  const Span<const int> starts = integers_in(slot("p")), rows = integers_in(slot("i"));
  check(TYPEOF(slot("x")) == REALSXP && starts.size() == table.n_columns() + 1 && starts[0] == 0);
  const Span<const double> values = doubles_in(slot("x"));
  SparseLines<double> columns;
  for (std::size_t j = 0, cell = 0; j < table.n_columns(); ++j) {
    const auto end = static_cast<std::size_t>(starts[j + 1]);
    check(!table.is_factor(j) && cell <= end && end <= std::min(rows.size(), values.size()));
    for (int last_row = -1; cell < end; last_row = rows[cell++]) {
      check(rows[cell] > last_row && static_cast<std::size_t>(rows[cell]) < table.n_rows);
      if (values[cell] != 0) columns.add(static_cast<std::uint32_t>(rows[cell]), values[cell]);
    }
    columns.end_line();
  }
  return columns;
}

}  // namespace

VectorPath allowed_path() {
  if (option_is("arboleda.baseline", TRUE)) return VectorPath::kBaseline;
  return option_is("arboleda.avx512", FALSE) ? VectorPath::kAvx2 : VectorPath::kAvx512;
}

RTable::RTable(SEXP predictors, Takes takes) {
  const Span<const int> n_levels = integers_in(element(predictors, "n_levels"));
  table_.n_rows = Rcpp::as<std::size_t>(element(predictors, "n_rows"));
  const auto* const counts = reinterpret_cast<const std::uint32_t*>(n_levels.data());
  table_.n_levels.assign(counts, counts + n_levels.size());
  table_.columns.resize(n_levels.size());
  if (is_sparse(predictors)) {
    sparse_ = std::make_unique<SparseValues>(sparse_columns(element(predictors, "values"), table_),
                                             table_.n_rows);
    table_.sparse = sparse_.get();
    if (takes == Takes::kDense) table_.require_dense();
    return;
  }
  const double** next = table_.columns.data();
  for_each_column(predictors, [&](auto column) { *next++ = doubles_of(column); });
}

const double* RTable::doubles_of(Span<const int> column) {
  std::vector<double>& doubles = converted_.emplace_back(column.size());
  std::transform(column.begin(), column.end(), doubles.begin(),
                 [](int cell) { return number_from(cell); });
  return doubles.data();
}

RJob::RJob(SEXP job)
    : threads_(Rcpp::as<std::size_t>(element(job, "threads"))),
      progress_(element(job, "progress")) {}

VectorPath RJob::vector_path() const { return std::min(allowed_path(), widest_vector_path()); }

// R leaves by a long jump on an interrupt or a time limit. Rcpp turns the jump into an exception,
// so the workers are joined and their memory is freed before R resumes it.
void RJob::report(std::size_t done) {
  Rcpp::unwindProtect([]() -> SEXP {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
  if (Rf_isNull(progress_)) return;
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

Rcpp::IntegerVector rows_to_r(const std::vector<std::uint32_t>& rows) {
  auto numbers = allocate<Rcpp::IntegerVector>(rows.size());
  std::transform(rows.begin(), rows.end(), numbers.begin(), [](auto row) { return row + 1; });
  return numbers;
}

}  // namespace arboleda
