#include "bridge/leaf_rows.h"

#include <optional>
#include <vector>

#include "bridge/model.h"
#include "core/sampling/copies.h"

namespace arboleda {
namespace {

std::vector<LeafRows> tables_from(SEXP forest, const Ensemble& ensemble, std::uint32_t n_rows) {
  const Span<const SEXP> stored = elements_in(element(forest, "leaf_rows"));
  require(stored.size() == ensemble.trees.size(), "leaves' rows");
  std::vector<LeafRows> tables;
  tables.reserve(stored.size());
  for (std::size_t t = 0; t < stored.size(); ++t) {
    const Span<const int> words = integers_in(stored[t]);
    tables.emplace_back(Span<const Word>(reinterpret_cast<const Word*>(words.data()), words.size()),
                        ensemble.trees[t].n_nodes(), n_rows);
  }
  return tables;
}

}  // namespace

Rcpp::NumericMatrix summarise_weights(
    const Rcpp::List& weighing, std::size_t n_columns, const Rcpp::List& job,
    const std::function<void(Span<const RankWeight>, ResultRow)>& summarise) {
  std::optional<RTable> predictors;
  if (SEXP given = element(weighing, "predictors"); !Rf_isNull(given)) {
    predictors.emplace(given, Takes::kSparseToo);
  }
  const Table table = predictors ? predictors->view() : Table();
  SEXP forest = element(weighing, "forest");
  const REnsemble ensemble(forest, table.n_levels);
  const Sampling sampling =
      sampling_from(element(weighing, "sampling"), doubles_in(element(weighing, "weights")));
  const std::vector<Random> streams = streams_from(forest);
  require(streams.size() == ensemble.view().trees.size(), "seeds");
  const std::vector<std::uint32_t> order = rows_from(element(weighing, "order"), sampling.n_rows);
  require(order.size() == sampling.n_rows, "response");
  const TabledForest tabled{ensemble.view(), tables_from(forest, ensemble.view(), sampling.n_rows),
                            sampling, streams, order};

  const std::size_t n_rows = predictors ? table.n_rows : sampling.n_rows;
  auto results = allocate<Rcpp::NumericMatrix>(n_rows, n_columns);
  results.fill(NA_REAL);
  double* const cells = results.begin();
  RJob running(job);
  const std::vector<std::uint32_t> firsts = first_alike(table);
  for_each_weighting(tabled, predictors ? &table : nullptr, firsts, running.execution(),
                     [&](std::size_t row, Span<const RankWeight> weights) {
                       if (!weights.empty()) summarise(weights, {cells + row, n_rows});
                     });
  for (double* column = cells; column != cells + n_rows * n_columns; column += n_rows) {
    for (std::size_t row = 0; row < firsts.size(); ++row) column[row] = column[firsts[row]];
  }
  return results;
}

}  // namespace arboleda
