// SMOTE and ROSE, and the rows' classes, copies and parts.

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <utility>
#include <vector>

#include "bridge/bridge.h"
#include "core/sampling/copies.h"
#include "core/sampling/dealing.h"
#include "core/sampling/rose.h"
#include "core/sampling/smote.h"

using namespace arboleda;

namespace {

using Domains = Rcpp::XPtr<std::vector<Domain>>;

// Each column is freed once it is copied, so the new rows are never held twice.
Rcpp::List synthetic_to_r(SyntheticRows made) {
  Rcpp::List columns(made.table.columns.size());
  for (R_xlen_t j = 0; j < columns.size(); ++j) {
    const std::vector<double> column = std::move(made.table.columns[j]);
    auto copy = allocate<Rcpp::NumericVector>(column.size());
    std::copy(column.begin(), column.end(), copy.begin());
    columns[j] = copy;
  }
  return Rcpp::List::create(Rcpp::Named("columns") = columns,
                            Rcpp::Named("seeds") = rows_to_r(made.seeds));
}

}  // namespace

// The `domains` of a sampler's settings, found once for all the classes.
// [[Rcpp::export(rng = false)]]
SEXP core_domains(SEXP predictors) {
  const RTable table(predictors);
  return Domains(new std::vector<Domain>(domains_of(table.view())));
}

// `count` new rows from the rows numbered `rows`: a list of their `columns` and `seeds`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_smote(SEXP predictors, const Rcpp::IntegerVector& rows, int count, SEXP settings,
                      double seed, SEXP job) {
  RJob running(job);
  const RTable table(predictors);
  const RTable space(element(settings, "space"));
  const std::vector<std::uint32_t> others =
      rows_from(element(settings, "others"), table.view().n_rows);
  SmoteOptions options;
  options.k = Rcpp::as<std::size_t>(element(settings, "k"));
  options.gap_per_column = Rcpp::as<bool>(element(settings, "gap_per_column"));
  options.domains = *Domains(element(settings, "domains"));
  options.variant = static_cast<SmoteVariant>(Rcpp::as<int>(element(settings, "variant")));
  options.others = others;
  options.space = &space.view();
  return synthetic_to_r(smote(table.view(), rows_from(rows, table.view().n_rows), count, options,
                              random_from(seed), running.execution()));
}

// The same as core_smote(), by ROSE.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_rose(SEXP predictors, const Rcpp::IntegerVector& rows, int count, SEXP settings,
                     double seed, SEXP job) {
  RJob running(job);
  const RTable table(predictors);
  RoseOptions options;
  options.hmult = Rcpp::as<double>(element(settings, "hmult"));
  options.keep_range = Rcpp::as<bool>(element(settings, "keep_range"));
  options.domains = *Domains(element(settings, "domains"));
  return synthetic_to_r(rose(table.view(), rows_from(rows, table.view().n_rows), count, options,
                             random_from(seed), running.execution()));
}

// The positions of each class's rows, named by `labels`. No class may be missing. R's split() would
// double the time of down-sampling.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_members(const Rcpp::IntegerVector& classes, const Rcpp::CharacterVector& labels) {
  std::vector<std::size_t> sizes(labels.size());
  for (const int code : classes) ++sizes.at(code - 1);
  Rcpp::List members(labels.size());
  std::vector<int*> next;
  for (R_xlen_t k = 0; k < members.size(); ++k) {
    members[k] = allocate<Rcpp::IntegerVector>(sizes[k]);
    next.push_back(INTEGER(members[k]));
  }
  int row = 0;
  for (const int code : classes) *next[code - 1]++ = ++row;
  members.names() = labels;
  return members;
}

// Some rows of columns that each hold `n_rows` doubles. The rows are checked once for all of them,
// where R's `[` would check them for each.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_take_rows(SEXP columns, const Rcpp::IntegerVector& numbers, std::size_t n_rows) {
  const std::vector<std::uint32_t> rows = rows_from(numbers, n_rows);
  Rcpp::List taken(Rf_xlength(columns));
  for (R_xlen_t j = 0; j < taken.size(); ++j) {
    const Span<const double> cells = doubles_in(VECTOR_ELT(columns, j));
    if (cells.size() != n_rows) throw std::invalid_argument("The columns differ in length.");
    auto own = allocate<Rcpp::NumericVector>(rows.size());
    std::transform(rows.begin(), rows.end(), own.begin(),
                   [cells](std::uint32_t row) { return cells[row]; });
    taken[j] = own;
  }
  return taken;
}

// For each row, the number of the first that has the same values; empty if all rows differ.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_first_alike(SEXP predictors) {
  return rows_to_r(first_alike(RTable(predictors, Takes::kSparseToo).view()));
}

// [[Rcpp::export(rng = false)]]
SEXP core_count_equal(const Rcpp::NumericVector& values, const Rcpp::NumericVector& wanted) {
  return copy_to_r(count_equal(doubles_in(values), doubles_in(wanted)));
}

// The part of the group that has each turn. `strata` and `turns` are by row.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_deal_groups(const Rcpp::IntegerVector& strata,
                                     const Rcpp::IntegerVector& turns, SEXP shares,
                                     const Rcpp::IntegerVector& candidates) {
  const GroupedRows rows{rows_from(strata, turns.size()), rows_from(turns, strata.size())};
  return rows_to_r(deal_groups(rows, doubles_in(shares), rows_from(candidates, candidates.size())));
}
