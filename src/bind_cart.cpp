// Single trees: fitting, routing rows, choosing a subtree, and taking a tree out of an ensemble.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "bridge/cart.h"
#include "bridge/rules.h"
#include "core/learners/cart.h"
#include "core/tree/pruning.h"

using namespace arboleda;

namespace {

Rcpp::NumericMatrix cp_table(const std::vector<Subtree>& subtrees) {
  Rcpp::NumericMatrix table(static_cast<int>(subtrees.size()), 5);
  for (std::size_t row = 0; row < subtrees.size(); ++row) {
    table(row, 0) = subtrees[row].cp;
    table(row, 1) = subtrees[row].n_splits;
    table(row, 2) = subtrees[row].risk;
    table(row, 3) = subtrees[row].validated_risk;
    table(row, 4) = subtrees[row].standard_error;
  }
  return table;
}

// Turns each cut on the scores of a factor's levels into the subset that it stands for. `scores`
// has, by variable, NULL or a score for each level and then one for missing values.
void restore_subsets(Tree& tree, Span<const SEXP> scores, Span<const SEXP> levels) {
  for (Node& node : tree.nodes) {
    Question& question = node.split.question;
    if (node.is_leaf() || question.shape || question.variable >= scores.size()) continue;
    const Span<const double> own = doubles_in(scores[question.variable]);
    if (own.empty()) continue;
    require(own.size() == strings_in(levels[question.variable]).size() + 1, "levels");
    Subset subset;
    for (std::uint32_t level = 1; level < own.size(); ++level) {
      (own[level - 1] < question.cut ? subset.left : subset.right).push_back(level);
    }
    node.split.missing = own[own.size() - 1] < question.cut ? Side::kLeft : Side::kRight;
    question.shape = std::make_shared<const Shape>(std::move(subset));
  }
}

}  // namespace

// `folds` holds each row's fold, from 0, or is empty.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_fit_cart(const Rcpp::List& data, const Rcpp::List& rules,
                         const Rcpp::IntegerVector& folds, const Rcpp::List& job) {
  const RTrainingSet training(data);
  RJob running(job);
  const GrowthRules growth = growth_rules_from(rules, training, running);
  const std::vector<std::uint32_t> fold_of_row(folds.begin(), folds.end());
  if (!fold_of_row.empty() && fold_of_row.size() != training.view().n_rows()) throw DamagedModel();
  const Random streams = random_from(optional_element<double>(rules, "seed").value_or(0));
  const Cart cart = fit_cart(training.view(), growth, fold_of_row, streams, running.execution());
  const Rcpp::List tree =
      tree_to_r(cart.tree, cart.complexities, *growth.outcome, element(data, "schema"));
  return Rcpp::List::create(Rcpp::Named("tree") = tree,
                            Rcpp::Named("cptable") = cp_table(cart.subtrees));
}

// The row of `frame`, from 1, at which each row of the data comes to rest.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector core_cart_nodes(SEXP tree, SEXP predictors, SEXP job) {
  const RTable rows(predictors);
  const Table& table = rows.view();
  const CartTree cart = cart_routes_from(tree, table.n_levels);
  RJob running(job);
  const std::vector<std::uint32_t> nodes = resting_nodes(cart.tree, table, running.execution());
  auto result = allocate<Rcpp::IntegerVector>(nodes.size());
  std::transform(nodes.begin(), nodes.end(), result.begin(),
                 [&](std::uint32_t node) { return static_cast<int>(cart.row_of_node[node]) + 1; });
  return result;
}

// The cp of the smallest subtree with the least error on these data. `complexity` is the frame's.
// [[Rcpp::export(rng = false)]]
double core_best_cp(const Rcpp::List& tree, const Rcpp::NumericVector& complexity,
                    const Rcpp::List& data, const Rcpp::List& rules) {
  const RTrainingSet validation(data);
  const CartTree cart = cart_tree_from(tree, validation.table().n_levels);
  if (static_cast<std::size_t>(complexity.size()) != cart.row_of_node.size()) throw DamagedModel();
  std::vector<double> complexities;
  for (const std::uint32_t row : cart.row_of_node) complexities.push_back(complexity[row]);
  const auto outcome = outcome_from(rules, validation);
  return error_path(cart.tree, complexities, *outcome, validation.table(),
                    cases_of(validation.view()))
      .best_alpha(complexities);
}

// Tree `k` of an ensemble, from 1, and the `votes` of its leaves by node, which are NA elsewhere.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_member_tree(const Rcpp::List& forest, int k, const Rcpp::List& predictors,
                            const Rcpp::List& schema, const Rcpp::List& rules) {
  const RTable table(predictors);
  const REnsemble ensemble(forest, table.view().n_levels);
  const PackedTree& packed = ensemble.view().trees.at(static_cast<std::size_t>(k) - 1);
  Tree tree = packed.unpack();
  restore_subsets(tree, elements_in(element(forest, "level_scores")),
                  elements_in(element(schema, "levels")));
  const auto outcome = outcome_from(rules, ensemble.view().format.n_classes);
  Rcpp::IntegerVector votes(static_cast<R_xlen_t>(tree.nodes.size()), NA_INTEGER);
  for (std::uint32_t node = 0; ensemble.view().format.holds_shares() && node < tree.nodes.size();
       ++node) {
    if (tree.nodes[node].is_leaf()) votes[node] = static_cast<int>(packed.vote(node)) + 1;
  }
  return Rcpp::List::create(Rcpp::Named("tree") = tree_to_r(tree, {}, *outcome, schema),
                            Rcpp::Named("votes") = votes);
}
