// Proximities, and what is worked out from them.

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <stdexcept>

#include "bridge/model.h"
#include "core/proximity/imputation.h"
#include "core/proximity/neighbourhood.h"

using namespace arboleda;

namespace {

// The leaves of some predictors in the `forest` of a source: out of bag if it has a `sampling`.
LeafIndex index_leaves(const Rcpp::List& source, SEXP predictors, const Execution& execution,
                       Span<double> scores = {}) {
  const Rcpp::List forest(element(source, "forest"));
  const RTable table{Rcpp::List(predictors), Takes::kSparseToo};
  const REnsemble ensemble(forest, table.view().n_levels);
  SEXP description = element(source, "sampling");
  if (Rf_isNull(description)) return {ensemble.view(), table.view(), nullptr, execution, scores};
  const Sampling sampling = sampling_from(description, doubles_in(element(source, "weights")));
  const std::vector<Random> streams = streams_from(forest);
  if (sampling.n_rows < table.view().n_rows || streams.size() != ensemble.view().trees.size()) {
    throw DamagedModel();
  }
  const OutOfBag out_of_bag(sampling, streams, execution);
  return {ensemble.view(), table.view(), &out_of_bag, execution};
}

// From the R functions leaf_source() and matrix_source(). `scores` is as in for_each_leaf().
class RProximities {
 public:
  RProximities(const Rcpp::List& source, RJob& job, Span<double> scores = {}) {
    SEXP matrix = element(source, "matrix");
    if (!Rf_isNull(matrix)) {
      view_ = proximities_in_matrix(doubles_in(matrix).data(),
                                    static_cast<std::size_t>(Rf_ncols(matrix)));
      return;
    }
    rows_ = index_leaves(source, element(source, "predictors"), job.execution(), scores);
    SEXP queries = element(source, "queries");
    if (!Rf_isNull(queries)) queries_ = index_leaves(source, queries, job.execution());
    view_ = proximities_in_leaves(queries_ ? *queries_ : *rows_, *rows_, job.execution());
  }

  const Proximities& view() const { return *view_; }

  Span<const std::int32_t> checked_labels(const Rcpp::IntegerVector& labels) const {
    if (static_cast<std::size_t>(labels.size()) != view_->n_rows() || !view_->is_square()) {
      throw std::invalid_argument("There must be a class for each row.");
    }
    return {labels.begin(), view_->n_rows()};
  }

 private:
  std::optional<LeafIndex> rows_;
  std::optional<LeafIndex> queries_;
  std::unique_ptr<Proximities> view_;
};

}  // namespace

// The `proximity` of rows by queries and, if they are wanted, the forest's `scores` for the rows.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_proximity(const Rcpp::List& source, SEXP dimnames, bool with_scores,
                          const Rcpp::List& job) {
  RJob running(job);
  const auto n_classes = required_element<std::size_t>(element(source, "forest"), "n_classes");
  auto scores = allocate<Rcpp::NumericMatrix>(
      required_element<std::size_t>(element(source, "predictors"), "n_rows"),
      with_scores ? std::max<std::size_t>(n_classes, 1) : 0);
  const RProximities proximities(source, running, span_of(scores));
  auto cells =
      allocate<Rcpp::NumericMatrix>(proximities.view().n_rows(), proximities.view().n_queries());
  write_matrix(proximities.view(), span_of(cells), running.execution());
  Rcpp::unwindProtect([&] { return Rf_setAttrib(cells, R_DimNamesSymbol, dimnames); });
  return Rcpp::List::create(Rcpp::Named("proximity") = cells, Rcpp::Named("scores") = scores);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_nearest_rows(const Rcpp::List& source, const Rcpp::IntegerVector& queries, int k,
                             const Rcpp::List& job) {
  RJob running(job);
  const RProximities proximities(source, running);
  auto rows = allocate<Rcpp::IntegerMatrix>(queries.size(), k);
  std::fill(rows.begin(), rows.end(), NA_INTEGER);
  auto values = zeros<Rcpp::NumericMatrix>(queries.size(), k);
  write_nearest(proximities.view(), rows_from(queries, proximities.view().n_queries()),
                static_cast<std::size_t>(k), span_of(rows), span_of(values), running.execution());
  return Rcpp::List::create(Rcpp::Named("index") = rows, Rcpp::Named("proximity") = values);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_outlier_scores(const Rcpp::List& source, const Rcpp::IntegerVector& labels,
                                        const Rcpp::List& job) {
  RJob running(job);
  const RProximities proximities(source, running);
  auto scores = allocate<Rcpp::NumericVector>(labels.size());
  score_outliers(proximities.view(), proximities.checked_labels(labels), span_of(scores),
                 running.execution());
  return scores;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_nearest_in_class(const Rcpp::List& source, const Rcpp::IntegerVector& labels, int k,
                                 const Rcpp::List& job) {
  RJob running(job);
  const RProximities proximities(source, running);
  auto counts = zeros<Rcpp::IntegerVector>(labels.size());
  auto sums = zeros<Rcpp::NumericVector>(labels.size());
  count_nearest_in_class(proximities.view(), proximities.checked_labels(labels),
                         static_cast<std::size_t>(k), span_of(counts), span_of(sums),
                         running.execution());
  return Rcpp::List::create(Rcpp::Named("count") = counts, Rcpp::Named("sum") = sums);
}

// [[Rcpp::export(rng = false)]]
std::vector<double> core_typical_values(const Rcpp::List& columns, const Rcpp::IntegerVector& rows,
                                        const Rcpp::List& job) {
  const RTable table(columns);
  RJob running(job);
  return typical_values(table.view(), rows_from(rows, table.view().n_rows), running.execution());
}

// The numbers of the rows that each column lacks.
// [[Rcpp::export(rng = false)]]
Rcpp::RObject core_missing_rows(const Rcpp::List& columns) {
  std::vector<std::vector<int>> missing;
  for_each_column(columns, [&](auto column) {
    std::vector<int>& rows = missing.emplace_back();
    for (std::size_t row = 0; row < column.size(); ++row) {
      if (std::isnan(number_from(column[row]))) rows.push_back(static_cast<int>(row) + 1);
    }
  });
  return copy_to_r(missing);
}

// `columns` has the missing cells that are filled in the source's `predictors`.
// [[Rcpp::export(rng = false)]]
std::vector<std::vector<double>> core_values_from_leaves(const Rcpp::List& source,
                                                         const Rcpp::List& columns,
                                                         const Rcpp::List& job) {
  const RTable table(columns);
  RJob running(job);
  const LeafIndex index = index_leaves(source, element(source, "predictors"), running.execution());
  if (index.n_rows() != table.view().n_rows) throw std::invalid_argument("The tables differ.");
  return values_from_leaves(table.view(), index, running.execution());
}
