// SHAP values, scores on a grid and permutation importance.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "bridge/cart.h"
#include "bridge/rules.h"
#include "core/explain/dependence.h"
#include "core/explain/permutation.h"
#include "core/explain/shap.h"
#include "core/scoring/scoring.h"

using namespace arboleda;

namespace {

// `classes` are numbered from 1; NA stands for the mean, and 0 for the leaves' masses.
Rcpp::List shap_to_r(const TreeSum& sum, const Table& table, const Rcpp::IntegerVector& classes,
                     RJob& running, SEXP scores) {
  std::vector<std::optional<std::uint32_t>> outputs;
  for (const int label : classes) {
    if (label == NA_INTEGER) {
      outputs.emplace_back();
    } else {
      outputs.emplace_back(label == 0 ? kMassOutput : label - 1);
    }
  }
  auto values = zeros<Rcpp::NumericVector>(table.n_rows * table.n_columns() * outputs.size());
  const std::vector<double> baseline =
      shap(sum, table, outputs, span_of(values), running.execution());
  return Rcpp::List::create(Rcpp::Named("values") = values, Rcpp::Named("baseline") = baseline,
                            Rcpp::Named("scores") = scores);
}

}  // namespace

// A list of `values`, by row, predictor and class, of each class's `baseline`, and of the matrix
// of `scores` that these add up to.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_ensemble_shap(const Rcpp::List& forest, const Rcpp::List& predictors,
                              const Rcpp::IntegerVector& classes, const Rcpp::List& job) {
  const RTable table(predictors);
  const REnsemble ensemble(forest, table.view().n_levels);
  Ensemble summed = ensemble.view();
  if (summed.pooling == Pooling::kMedian) summed.pooling = Pooling::kMean;
  auto scores = allocate<Rcpp::NumericMatrix>(table.view().n_rows, summed.n_outputs());
  RJob running(job);
  score(summed, {table.view(), {}, {}}, nullptr, {}, {span_of(scores), {}, {}, {}},
        running.execution());
  return shap_to_r(TreeSum(summed), table.view(), classes, running, scores);
}

// The same, without scores, for one tree, from cart() or get_tree().
// [[Rcpp::export(rng = false)]]
Rcpp::List core_cart_shap(const Rcpp::List& tree, const Rcpp::List& predictors,
                          const Rcpp::IntegerVector& classes, const Rcpp::List& job) {
  const RTable table(predictors);
  const CartTree cart = cart_tree_from(tree, table.view().n_levels);
  RJob running(job);
  return shap_to_r(TreeSum(cart.tree), table.view(), classes, running, R_NilValue);
}

// Raw scores, with a row for each cell of the grid in each row of the data. `grid` holds the coded
// values of the one or two `variables`, which are numbered from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_score_on_grid(const Rcpp::List& forest, const Rcpp::List& predictors,
                                       const Rcpp::IntegerVector& variables, const Rcpp::List& grid,
                                       const Rcpp::List& job) {
  const RTable table(predictors);
  const REnsemble ensemble(forest, table.view().n_levels);
  std::vector<Axis> axes;
  std::size_t n_scores = table.view().n_rows;
  for (R_xlen_t i = 0; i < variables.size(); ++i) {
    axes.push_back({static_cast<std::uint32_t>(variables[i] - 1), doubles_in(grid[i])});
    n_scores *= axes.back().values.size();
  }
  auto scores = zeros<Rcpp::NumericMatrix>(n_scores, ensemble.view().n_outputs());
  RJob running(job);
  score_on_grid(TreeSum(ensemble.view()), table.view(), axes, span_of(scores), running.execution());
  return scores;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_permutation_importance(const Rcpp::List& forest, const Rcpp::List& data,
                                       const Rcpp::List& sampling, int n_permutations, bool by_row,
                                       const Rcpp::List& job) {
  const RTrainingSet training(data, Takes::kSparseToo);
  const REnsemble ensemble(forest, training.table().n_levels);
  const RBags bags(forest, sampling, training, ensemble);
  const std::size_t n_variables = training.table().n_columns();
  auto mean = zeros<Rcpp::NumericMatrix>(n_variables, training.n_classes() + 1);
  auto mean_square = zeros<Rcpp::NumericMatrix>(n_variables, training.n_classes() + 1);
  auto local = zeros<Rcpp::NumericMatrix>(n_variables, by_row ? training.view().n_rows() : 0);
  RJob running(job);
  permutation_importance(ensemble.view(), *outcome_from(forest, training), training.view(),
                         bags.sampling, bags.streams, static_cast<std::uint32_t>(n_permutations),
                         {span_of(mean), span_of(mean_square), span_of(local)},
                         running.execution());
  return Rcpp::List::create(Rcpp::Named("mean") = mean, Rcpp::Named("mean_square") = mean_square,
                            Rcpp::Named("by_row") = local);
}
