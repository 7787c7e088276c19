#include "bridge/rules.h"

#include <algorithm>

#include "core/outcome/classes.h"
#include "core/outcome/counts.h"
#include "core/outcome/log_rank.h"
#include "core/outcome/numbers.h"

namespace arboleda {
namespace {

ClassRules class_rules_from(const Rcpp::List& rules, std::uint32_t n_classes) {
  ClassRules classes;
  classes.n_classes = n_classes;
  classes.impurity = enum_element<Impurity>(
      rules, "impurity", {"gini", "entropy", "twoing", "misclassification", "cost_gini"});
  classes.mass_factors = sized_element<double>(rules, "mass_factors", n_classes);
  classes.loss = sized_element<double>(rules, "loss", std::size_t{n_classes} * n_classes);
  require(classes.impurity != Impurity::kCostGini || !classes.loss.empty(), "loss");
  classes.prior_factors = sized_element<double>(rules, "prior_factors", n_classes);
  classes.class_masses = sized_element<double>(rules, "class_masses", n_classes);
  read_into(classes.brier, rules, "brier");
  return classes;
}

CountRules count_rules_from(const Rcpp::List& rules, const RTrainingSet& data) {
  CountRules counts;
  counts.by_log_rank = data.has_times();
  read_into(counts.prior_events, rules, "prior_events");
  read_into(counts.towards_root, rules, "towards_root");
  read_into(counts.by_square_roots, rules, "by_square_roots");
  return counts;
}

SplitRules split_rules_from(const Rcpp::List& rules, const RTrainingSet& data) {
  SplitRules split;
  split.kernel =
      enum_element<Kernel>(rules, "kernel", {"fastest", "network", "histogram", "counts"});
  split.costs = sized_element<double>(rules, "costs", data.table().n_columns());
  split.directions = sized_element<int>(rules, "directions", data.table().n_columns());
  read_into(split.least_side.count, rules, "minbucket");
  require(split.least_side.count >= 1, "minbucket");
  read_into(split.must_gain, rules, "must_gain");
  read_into(split.max_exhaustive_levels, rules, "max_exhaustive_levels");
  require(split.max_exhaustive_levels <= 32, "max_exhaustive_levels");
  read_into(split.random_cuts, rules, "random_cuts");
  read_into(split.hyperplanes, rules, "hyperplanes");
  read_into(split.balls, rules, "balls");
  split.stands_alone = sized_element<bool>(rules, "stands_alone", data.table().n_columns());
  return split;
}

Balance balance_from(const Rcpp::List& rules, bool has_classes) {
  const auto balance =
      enum_element<Balance>(rules, "balance", {"none", "down", "up", "smote", "rose"});
  require(balance == Balance::kNone || has_classes, "balance");
  return balance;
}

}  // namespace

std::shared_ptr<const Outcome> outcome_from(const Rcpp::List& rules, std::uint32_t n_classes) {
  if (n_classes > 0) return make_classes(class_rules_from(rules, n_classes));
  return std::make_shared<const Numbers>();
}

std::shared_ptr<const Outcome> outcome_from(const Rcpp::List& rules, const RTrainingSet& data) {
  if (data.exposures().empty()) return outcome_from(rules, data.n_classes());
  return make_counts(data.exposures(), data.view().response, count_rules_from(rules, data));
}

GrowthRules growth_rules_from(const Rcpp::List& rules, const RTrainingSet& data, const RJob& job) {
  GrowthRules growth;
  growth.outcome = outcome_from(rules, data);
  growth.split = split_rules_from(rules, data);
  growth.split.vector_path = job.vector_path();
  growth.mtry = optional_element<std::uint32_t>(rules, "mtry");
  require(growth.mtry.value_or(0) <= data.table().n_columns(), "mtry");
  growth.max_leaves = optional_element<std::uint32_t>(rules, "maxnodes");
  growth.cp = optional_element<double>(rules, "cp");
  growth.with_risks = growth.cp.has_value();
  read_into(growth.min_split, rules, "minsplit");
  read_into(growth.always_try_root, rules, "always_try_root");
  read_into(growth.max_depth, rules, "maxdepth");

  const auto use_surrogates = optional_element<std::uint32_t>(rules, "usesurrogate");
  growth.split.short_cuts = !use_surrogates;
  if (use_surrogates) {
    growth.split.missing_values = MissingValues::kLeaveOut;
    growth.fallback = static_cast<Fallback>(std::min(*use_surrogates, 2U));
    read_into(growth.max_competitors, rules, "maxcompete");
    read_into(growth.surrogates.max_surrogates, rules, "maxsurrogate");
    read_into(growth.surrogates.judge_where_present, rules, "surrogatestyle");
  }
  return growth;
}

ForestRules forest_rules_from(const Rcpp::List& rules, const Rcpp::List& sampling,
                              const RTrainingSet& data, const RJob& job) {
  ForestRules forest{growth_rules_from(rules, data, job),
                     sampling_from(sampling, data.view().weights)};
  if (forest.sampling.n_rows != data.view().n_rows()) throw DamagedModel();
  forest.tree.with_risks |= forest.sampling.set_aside_for_pruning;
  if (data.has_times()) forest.row_order = rows_by_time(data.exposures());
  forest.balance = balance_from(rules, data.view().has_classes());
  read_into(forest.size_counts_draws, rules, "size_counts_draws");
  read_into(forest.unsupervised, rules, "unsupervised");
  read_into(forest.with_masses, rules, "with_masses");
  require(!forest.with_masses || forest.balance == Balance::kNone, "balance");
  return forest;
}

BoostingRules boosting_rules_from(const Rcpp::List& rules, const RTrainingSet& data,
                                  const RJob& job) {
  BoostingRules boosting;
  boosting.tree = growth_rules_from(rules, data, job);
  boosting.algorithm =
      enum_element<Algorithm>(rules, "scheme", {"SAMME", "M1", "Breiman", "M2", "R2"});
  require((boosting.algorithm != Algorithm::kR2) == data.view().has_classes(), "scheme");
  boosting.residual_loss =
      enum_element<ResidualLoss>(rules, "residual_loss", {"linear", "square", "exponential"});
  boosting.class_factors = sized_element<double>(rules, "class_factors", data.n_classes());
  boosting.balance = balance_from(rules, data.view().has_classes());
  read_into(boosting.n_rounds, rules, "ntree");
  read_into(boosting.learning_rate, rules, "learning_rate");
  read_into(boosting.resample, rules, "boos");
  return boosting;
}

GradientRules gradient_rules_from(const Rcpp::List& rules, const Rcpp::List& loss,
                                  const RTrainingSet& data, const RJob& job) {
  using Kind = Loss::Kind;
  GradientRules boosting;
  boosting.tree = growth_rules_from(rules, data, job);
  const std::uint32_t most_leaves = 1U << std::min(boosting.tree.max_depth, 31U);
  require(boosting.tree.max_leaves.value_or(most_leaves) <= kMostGradientLeaves, "maxnodes");
  read_into(boosting.newton.penalty, rules, "lambda");
  read_into(boosting.newton.window, rules, "window");
  read_into(boosting.learning_rate, rules, "learning_rate");
  read_into(boosting.most_bins, rules, "bins");
  require(boosting.most_bins < kMostBins, "bins");
  read_into(boosting.n_rounds, rules, "ntree");
  boosting.patience = optional_element<std::size_t>(rules, "patience");

  const Kind kind = enum_element<Kind>(
      loss, "kind", {"squared", "huber", "quantile", "tweedie", "logistic", "softmax", "cox"});
  boosting.loss.kind = kind;
  read_into(boosting.loss.parameter, loss, "parameter");
  read_into(boosting.loss.n_outputs, loss, "n_outputs");
  read_into(boosting.unit, loss, "unit");
  read_into(boosting.chances, rules, "chances");
  require(boosting.chances.size() == 1, "sampsize");
  read_into(boosting.chances, loss, "chances");
  boosting.balance = balance_from(rules, kind == Kind::kLogistic || kind == Kind::kSoftmax);
  return boosting;
}

}  // namespace arboleda
