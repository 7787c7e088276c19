// Predictions of any ensemble.

#include <algorithm>
#include <cmath>
#include <optional>

#include "bridge/rules.h"
#include "core/scoring/scoring.h"

using namespace arboleda;

// A matrix with a column for each class, or one for a number.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_predict(const Rcpp::List& forest, const Rcpp::List& predictors,
                                 const Rcpp::List& job) {
  const RTable table(predictors, Takes::kSparseToo);
  const REnsemble ensemble(forest, table.view().n_levels);
  auto scores = allocate<Rcpp::NumericMatrix>(table.view().n_rows, ensemble.view().n_outputs());
  RJob running(job);
  score(ensemble.view(), {table.view(), {}, {}}, nullptr, {}, {span_of(scores), {}, {}, {}},
        running.execution());
  return scores;
}

// Scores, votes and the error curve for rows whose response is known; out of bag, given `sampling`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_evaluate(const Rcpp::List& forest, const Rcpp::List& data, SEXP sampling,
                         const Rcpp::List& decision, const Rcpp::List& job) {
  const RTrainingSet rows(data, Takes::kSparseToo);
  const REnsemble ensemble(forest, rows.table().n_levels);
  check_same_outcome(rows, ensemble);
  const auto outcome = outcome_from(forest, rows);
  RJob running(job);
  std::optional<OutOfBag> out_of_bag;
  if (!Rf_isNull(sampling)) {
    const RBags bags(forest, sampling, rows, ensemble);
    out_of_bag.emplace(bags.sampling, bags.streams, running.execution());
  }
  const std::size_t n_rows = rows.view().n_rows();
  auto scores = allocate<Rcpp::NumericMatrix>(n_rows, ensemble.view().n_outputs());
  auto votes = allocate<Rcpp::NumericMatrix>(n_rows, rows.n_classes());
  auto n_trees = allocate<Rcpp::IntegerVector>(n_rows);
  auto curve = zeros<Rcpp::NumericMatrix>(ensemble.view().trees.size(), 1 + rows.n_classes());
  auto masses = zeros<Rcpp::NumericVector>(ensemble.view().format.has_masses ? n_rows : 0);
  score(
      ensemble.view(), rows.view(), out_of_bag ? &*out_of_bag : nullptr,
      {outcome.get(), decision_from(decision, rows.n_classes())},
      {span_of(scores), span_of(votes), span_of(n_trees), span_of(curve), nullptr, span_of(masses)},
      running.execution());
  return Rcpp::List::create(Rcpp::Named("scores") = scores, Rcpp::Named("votes") = votes,
                            Rcpp::Named("n_trees") = n_trees, Rcpp::Named("curve") = curve,
                            Rcpp::Named("masses") = masses);
}

// Rows by trees: the number of the leaf, or else what it predicts, a number or a class from 1.
// [[Rcpp::export(rng = false)]]
SEXP core_by_tree(const Rcpp::List& forest, const Rcpp::List& predictors, bool leaf_numbers,
                  const Rcpp::List& job) {
  const RTable table(predictors, Takes::kSparseToo);
  const REnsemble stored(forest, table.view().n_levels);
  const Ensemble& ensemble = stored.view();
  RJob running(job);
  const auto fill = [&](auto matrix, const auto& value_of) -> SEXP {
    auto* const cells = span_of(matrix).data();
    for_each_leaf(ensemble, table.view(), running.execution(),
                  [&](std::size_t t, std::size_t first, Span<const std::uint32_t> leaves) {
                    std::transform(
                        leaves.begin(), leaves.end(), cells + t * table.view().n_rows + first,
                        [&](std::uint32_t leaf) { return value_of(ensemble.trees[t], leaf); });
                  });
    return matrix;
  };
  const std::size_t n_rows = table.view().n_rows;
  const std::size_t n_trees = ensemble.trees.size();
  if (!leaf_numbers && !ensemble.format.holds_shares()) {
    return fill(allocate<Rcpp::NumericMatrix>(n_rows, n_trees),
                [](const PackedTree& tree, std::uint32_t leaf) { return tree.mean(leaf); });
  }
  return fill(allocate<Rcpp::IntegerMatrix>(n_rows, n_trees),
              [=](const PackedTree& tree, std::uint32_t leaf) {
                return static_cast<int>(leaf_numbers ? leaf : tree.vote(leaf)) + 1;
              });
}

// The class, from 1, for each row of a matrix of probabilities; NA where they are missing.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_decide(const Rcpp::NumericMatrix& probabilities, const Rcpp::List& rule) {
  if (probabilities.ncol() == 0) throw DamagedModel();
  std::vector<double> own(static_cast<std::size_t>(probabilities.ncol()));
  const Decision decision = decision_from(rule, static_cast<std::uint32_t>(own.size()));
  const auto n_rows = static_cast<std::size_t>(probabilities.nrow());
  const double* const cells = probabilities.begin();
  auto classes = allocate<Rcpp::IntegerVector>(n_rows);
  const Span<int> decided = span_of(classes);
  for (std::size_t row = 0; row < n_rows; ++row) {
    for (std::size_t k = 0; k < own.size(); ++k) own[k] = cells[row + k * n_rows];
    decided[row] = std::isnan(own[0]) ? NA_INTEGER : static_cast<int>(decision.of(own)) + 1;
  }
  return classes;
}

// The vectors that a job would use, numbered as VectorPath is; for tests.
// [[Rcpp::export(rng = false)]]
int core_vector_path(SEXP job) { return static_cast<int>(RJob(job).vector_path()); }

// The probabilities for a matrix of votes.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_softmax(const Rcpp::NumericMatrix& votes, const Rcpp::List& description) {
  std::vector<double> own(static_cast<std::size_t>(votes.ncol()));
  const std::optional<Softmax> softmax =
      softmax_from(description, static_cast<std::uint32_t>(own.size()));
  Rcpp::NumericMatrix probabilities = Rcpp::clone(votes);
  const Span<double> cells = span_of(probabilities);
  const auto n_rows = static_cast<std::size_t>(votes.nrow());
  for (std::size_t row = 0; softmax && row < n_rows; ++row) {
    for (std::size_t k = 0; k < own.size(); ++k) own[k] = cells[row + k * n_rows];
    softmax->apply(own);
    for (std::size_t k = 0; k < own.size(); ++k) cells[row + k * n_rows] = own[k];
  }
  return probabilities;
}
