// SMOTE and ROSE, and what it takes to join their rows to the user's.

#include <algorithm>
#include <utility>
#include <vector>

#include "bridge.h"
#include "core/sampling/copies.h"
#include "core/sampling/neighbours.h"
#include "core/sampling/rose.h"
#include "core/sampling/smote.h"

using namespace arboleda;

namespace {

Rcpp::IntegerVector rows_to_r(const std::vector<std::uint32_t>& rows) {
  auto numbers = allocate<Rcpp::IntegerVector>(rows.size());
  std::transform(rows.begin(), rows.end(), numbers.begin(), [](auto row) { return row + 1; });
  return numbers;
}

// Each column is freed once it is copied, so the new rows are never held twice.
Rcpp::List synthetic_to_r(SyntheticRows made) {
  Rcpp::List columns(made.table.columns.size());
  for (R_xlen_t j = 0; j < columns.size(); ++j) {
    const std::vector<double> column = std::move(made.table.columns[j]);
    columns[j] = copy_to_r(column);
  }
  return Rcpp::List::create(Rcpp::Named("columns") = columns,
                            Rcpp::Named("seeds") = rows_to_r(made.seeds));
}

}  // namespace

// `count` new rows from the rows numbered `rows`: a list of their `columns` and `seeds`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_smote(const Rcpp::List& predictors, const Rcpp::IntegerVector& rows, int count,
                      const Rcpp::List& settings, double seed, const Rcpp::List& job) {
  RJob running(job);
  const RTable table(predictors);
  const RTable space(Rcpp::as<Rcpp::List>(settings["space"]));
  const std::vector<std::uint32_t> others = rows_from(settings["others"], table.view().n_rows);
  SmoteOptions options;
  options.k = Rcpp::as<std::size_t>(settings["k"]);
  options.gap_per_column = Rcpp::as<bool>(settings["gap_per_column"]);
  options.whole = Rcpp::as<std::vector<bool>>(settings["whole"]);
  options.variant = static_cast<SmoteVariant>(Rcpp::as<int>(settings["variant"]));
  options.others = others;
  options.space = &space.view();
  options.vector_path = running.vector_path();
  return synthetic_to_r(smote(table.view(), rows_from(rows, table.view().n_rows), count, options,
                              random_from(seed), running.execution()));
}

// The same as core_smote(), by ROSE.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_rose(const Rcpp::List& predictors, const Rcpp::IntegerVector& rows, int count,
                     const Rcpp::List& settings, double seed, const Rcpp::List& job) {
  RJob running(job);
  const RTable table(predictors);
  RoseOptions options;
  options.hmult = Rcpp::as<double>(settings["hmult"]);
  options.keep_range = Rcpp::as<bool>(settings["keep_range"]);
  options.whole = Rcpp::as<std::vector<bool>>(settings["whole"]);
  return synthetic_to_r(rose(table.view(), rows_from(rows, table.view().n_rows), count, options,
                             random_from(seed), running.execution()));
}

// The positions of each class's rows, named by `labels`. No class may be missing.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_members(const Rcpp::IntegerVector& classes, const Rcpp::CharacterVector& labels) {
  std::vector<std::vector<int>> members(labels.size());
  int row = 0;
  for (const int code : classes) members.at(code - 1).push_back(++row);
  Rcpp::List named(copy_to_r(members));
  named.names() = labels;
  return named;
}

// Whether each column is a double vector without attributes.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector core_is_bare_double(const Rcpp::List& columns) {
  Rcpp::LogicalVector is_bare(columns.size());
  for (R_xlen_t j = 0; j < columns.size(); ++j) {
    const Rcpp::RObject column = columns[j];
    is_bare[j] = static_cast<int>(TYPEOF(column) == REALSXP && column.attributeNames().empty());
  }
  return is_bare;
}

// For each column, its `rows` and then the element of every piece that `places` numbers for it.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_join(const Rcpp::List& columns, const Rcpp::IntegerVector& rows,
                     const Rcpp::List& pieces, const Rcpp::IntegerVector& places) {
  Rcpp::List joined(columns.size());
  for (R_xlen_t j = 0; j < columns.size(); ++j) {
    R_xlen_t length = rows.size();
    for (SEXP piece : pieces) length += XLENGTH(VECTOR_ELT(piece, places[j] - 1));
    const double* old = REAL_RO(columns[j]);
    auto column = allocate<Rcpp::NumericVector>(length);
    double* next = std::transform(rows.begin(), rows.end(), column.begin(),
                                  [old](int row) { return old[row - 1]; });
    for (SEXP piece : pieces) {
      SEXP values = VECTOR_ELT(piece, places[j] - 1);
      next = std::copy_n(REAL_RO(values), XLENGTH(values), next);
    }
    joined[j] = column;
  }
  return joined;
}

// For each class, the number of its `distinct` rows and of those that are `repeated`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_count_copies(const Rcpp::List& predictors, const Rcpp::IntegerVector& classes,
                             int n_classes) {
  const RTable table(predictors);
  const CopyCounts counts =
      count_copies(table.view(), {classes.begin(), table.view().n_rows}, n_classes);
  return Rcpp::List::create(Rcpp::Named("distinct") = counts.distinct,
                            Rcpp::Named("repeated") = counts.repeated);
}

// The positions in `rows` of the k nearest neighbours of each of the first `n_queries`, for tests.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_neighbours(const Rcpp::List& predictors, const Rcpp::IntegerVector& rows,
                                    std::size_t n_queries, std::size_t k, const Rcpp::List& job) {
  RJob running(job);
  const RTable table(predictors);
  const Neighbours found =
      nearest_neighbours(table.view(), rows_from(rows, table.view().n_rows),
                         {n_queries, k, running.vector_path()}, running.execution());
  return rows_to_r(found.points);
}
