// Growing forests, and the figures that come from their bags.

#include "bridge_model.h"
#include "core/ensemble/forest.h"
#include "core/ensemble/permutation.h"

using namespace arboleda;

// [[Rcpp::export(rng = false)]]
Rcpp::List core_grow_forest(const Rcpp::List& data, const Rcpp::List& rules,
                            const Rcpp::List& sampling, const Rcpp::List& streams,
                            const Rcpp::List& job) {
  const RTrainingSet training(data);
  RJob running(job);
  ForestRules forest{growth_rules_from(rules, training, running),
                     sampling_from(sampling, training.view().weights),
                     optional_element<bool>(rules, "size_counts_draws").value_or(true)};
  forest.unsupervised = optional_element<bool>(rules, "unsupervised").value_or(false);
  if (forest.sampling.n_rows != training.view().n_rows()) throw DamagedModel();
  forest.balance = balance_from(rules, training.n_classes());
  read_into(forest.with_masses, rules, "with_masses");
  require(!forest.with_masses || forest.balance == Balance::kNone, "balance");
  forest.class_masses = sized_element<double>(rules, "class_masses", training.n_classes());
  forest.tree.with_risks |= forest.sampling.set_aside_for_pruning;
  std::vector<Member> members =
      grow_forest(training.view(), forest, streams_from(streams), running.execution());
  return members_to_r(members);
}

// The total of the values in each group, of which there are so many, numbered from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_totals_by(const Rcpp::NumericVector& values,
                                   const Rcpp::IntegerVector& groups, int n_groups) {
  require(values.size() == groups.size(), "gains");
  Rcpp::NumericVector totals(n_groups);
  const double* value = values.begin();
  for (const int group : groups) {
    require(group >= 1 && group <= n_groups, "gains");
    totals[group - 1] += *value++;
  }
  return totals;
}

// How many times each tree drew each row.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerMatrix core_bags(const Rcpp::List& sampling, SEXP weights, const Rcpp::List& streams) {
  const Sampling plan = sampling_from(sampling, doubles_in(weights));
  std::vector<Random> randoms = streams_from(streams);
  auto draws = allocate<Rcpp::IntegerMatrix>(plan.n_rows, randoms.size());
  int* cell = draws.begin();
  Bag bag(plan);
  for (Random& random : randoms) {
    bag.draw(random);
    for (std::size_t row = 0; row < plan.n_rows; ++row) *cell++ = static_cast<int>(bag.draws(row));
  }
  return draws;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List core_permutation_importance(const Rcpp::List& forest, const Rcpp::List& data,
                                       const Rcpp::List& sampling, int n_permutations, bool by_row,
                                       const Rcpp::List& job) {
  const RTrainingSet training(data);
  const REnsemble ensemble(forest, training.table().n_levels);
  const RBags bags(forest, sampling, training, ensemble);
  const std::size_t n_variables = training.table().n_columns();
  auto mean = zeros<Rcpp::NumericMatrix>(n_variables, training.n_classes() + 1);
  auto mean_square = zeros<Rcpp::NumericMatrix>(n_variables, training.n_classes() + 1);
  auto local = zeros<Rcpp::NumericMatrix>(n_variables, by_row ? training.view().n_rows() : 0);
  RJob running(job);
  permutation_importance(ensemble.view(), training.view(), bags.sampling, bags.streams,
                         static_cast<std::uint32_t>(n_permutations),
                         {span_of(mean), span_of(mean_square), span_of(local)},
                         running.execution());
  return Rcpp::List::create(Rcpp::Named("mean") = mean, Rcpp::Named("mean_square") = mean_square,
                            Rcpp::Named("by_row") = local);
}
