// The training rows in a forest's leaves, and the quantiles that they give.

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "bridge/leaf_rows.h"
#include "bridge/model.h"
#include "core/outcome/criterion.h"

using namespace arboleda;

// A list with each tree's table.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_leaf_rows(const Rcpp::List& forest, const Rcpp::List& predictors,
                          const Rcpp::List& job) {
  const RTable table(predictors, Takes::kSparseToo);
  const REnsemble ensemble(forest, table.view().n_levels);
  RJob running(job);
  auto tables = tabulate_leaves(ensemble.view(), table.view(), running.execution());
  Rcpp::List result(tables.size());
  for (int t = 0; t < result.size(); ++t) {
    const std::vector<Word> own = std::move(tables[static_cast<std::size_t>(t)]);
    auto words = allocate<Rcpp::IntegerVector>(own.size());
    std::memcpy(words.begin(), own.data(), own.size() * sizeof(Word));
    result[t] = words;
  }
  return result;
}

// For each row and each of `probs`, the first of the training rows' `responses` at which the
// cumulative weight reaches that share of the total. They are in the weighing's order, which rises.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_quantiles(const Rcpp::List& weighing, SEXP responses, SEXP probs,
                                   const Rcpp::List& job) {
  const Span<const double> values = doubles_in(responses);
  require(values.size() == integers_in(element(weighing, "order")).size(), "response");
  const Span<const double> shares = doubles_in(probs);
  std::vector<std::size_t> columns(shares.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::sort(columns.begin(), columns.end(),
            [=](std::size_t a, std::size_t b) { return shares[a] < shares[b]; });

  const auto find_quantiles = [&](Span<const RankWeight> weights, ResultRow quantiles) {
    double total = 0;
    for (const RankWeight& one : weights) total += one.weight;
    std::size_t at = 0;
    double reached = weights[0].weight;
    for (const std::size_t column : columns) {
      const double wanted = tie_floor(shares[column] * total);
      while (reached < wanted && at + 1 < weights.size()) reached += weights[++at].weight;
      quantiles[column] = values[weights[at].rank];
    }
  };
  return summarise_weights(weighing, shares.size(), job, find_quantiles);
}
