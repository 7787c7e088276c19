#include <optional>

#include "bridge_model.h"
#include "core/ensemble/adaboost.h"

using namespace arboleda;

// `validation` is NULL, or rows with a `decision` and a `patience`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_adaboost(const Rcpp::List& data, const Rcpp::List& rules, SEXP validation,
                         double seed, const Rcpp::List& job) {
  const RTrainingSet training(data);
  RJob running(job);
  BoostingRules boosting;
  boosting.tree = growth_rules_from(rules, training, running);
  boosting.algorithm =
      enum_element<Algorithm>(rules, "scheme", {"SAMME", "M1", "Breiman", "M2", "R2"});
  boosting.residual_loss =
      enum_element<ResidualLoss>(rules, "residual_loss", {"linear", "square", "exponential"});
  boosting.class_factors = sized_element<double>(rules, "class_factors", training.n_classes());
  boosting.balance = balance_from(rules, training.n_classes());
  read_into(boosting.n_rounds, rules, "ntree");
  read_into(boosting.learning_rate, rules, "learning_rate");
  read_into(boosting.resample, rules, "boos");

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
