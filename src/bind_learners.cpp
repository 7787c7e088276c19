// Growing forests and boosted trees.

#include <optional>

#include "bridge/rules.h"

using namespace arboleda;

// [[Rcpp::export(rng = false)]]
Rcpp::List core_grow_forest(const Rcpp::List& data, const Rcpp::List& rules,
                            const Rcpp::List& sampling, const Rcpp::List& streams,
                            const Rcpp::List& job) {
  const RTrainingSet training(data, Takes::kSparseToo);
  RJob running(job);
  const ForestRules forest = forest_rules_from(rules, sampling, training, running);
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

// `validation` is NULL, or rows with a `decision` and a `patience`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_adaboost(const Rcpp::List& data, const Rcpp::List& rules, SEXP validation,
                         double seed, const Rcpp::List& job) {
  const RTrainingSet training(data);
  RJob running(job);
  const BoostingRules boosting = boosting_rules_from(rules, training, running);
  std::optional<RTrainingSet> judges;
  std::optional<EarlyStopping> stopping;
  if (!Rf_isNull(validation)) {
    judges.emplace(validation);
    stopping.emplace(EarlyStopping{
        judges->view(), decision_from(element(validation, "decision"), training.n_classes()),
        softmax_from(element(rules, "softmax"), training.n_classes()),
        Rcpp::as<std::size_t>(element(validation, "patience"))});
  }
  Boosted boosted = adaboost(training.view(), boosting, stopping ? &*stopping : nullptr,
                             random_from(seed), running.execution());
  return Rcpp::List::create(Rcpp::Named("grown") = members_to_r(boosted.members),
                            Rcpp::Named("weights") = boosted.weights,
                            Rcpp::Named("errors") = boosted.errors,
                            Rcpp::Named("validation_errors") = boosted.validation_errors,
                            Rcpp::Named("validation_losses") = boosted.validation_losses,
                            Rcpp::Named("ending") = static_cast<int>(boosted.ending) + 1);
}

// `training` and `held_out` are rows with their starting `margins`, and perhaps `times`. The result
// has a list for each fold's model.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_gradient_boost(const Rcpp::List& training, const Rcpp::List& held_out, SEXP folds,
                               const Rcpp::List& rules, const Rcpp::List& loss, double seed,
                               const Rcpp::List& job) {
  const RTrainingSet fitted(training, Takes::kSparseToo), judged(held_out, Takes::kSparseToo);
  const auto set_of = [](const TrainingSet& rows, SEXP list) {
    return BoostingSet{rows.table, rows.response, rows.weights, doubles_in(element(list, "times")),
                       doubles_in(element(list, "margins"))};
  };
  require(integers_in(folds).size() == fitted.view().n_rows(), "folds");
  RJob running(job);
  Rcpp::List models;
  for (GradientBoosted& model :
       gradient_boost(set_of(fitted.view(), training), set_of(judged.view(), held_out),
                      integers_in(folds), gradient_rules_from(rules, loss, fitted, running),
                      random_from(seed), running.execution())) {
    models.push_back(Rcpp::List::create(Rcpp::Named("grown") = members_to_r(model.members),
                                        Rcpp::Named("training_losses") = model.training_losses,
                                        Rcpp::Named("held_out_losses") = model.held_out_losses,
                                        Rcpp::Named("training_weight") = model.training_weight,
                                        Rcpp::Named("held_out_weight") = model.held_out_weight));
  }
  return models;
}
