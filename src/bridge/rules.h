#ifndef ARBOLEDA_BRIDGE_RULES_H
#define ARBOLEDA_BRIDGE_RULES_H

// The one reader of R's `rules` list. An element that is absent leaves the core's default.

#include <cstdint>
#include <memory>

#include "bridge/model.h"
#include "core/learners/adaboost.h"
#include "core/learners/forest.h"
#include "core/learners/gradient_boost.h"

namespace arboleda {

// Chooses the kind of response. A fitted model's `$forest` may stand in for its rules.
std::shared_ptr<const Outcome> outcome_from(const Rcpp::List& rules, std::uint32_t n_classes);

// The same for these rows, which it may go on reading.
std::shared_ptr<const Outcome> outcome_from(const Rcpp::List& rules, const RTrainingSet& data);

GrowthRules growth_rules_from(const Rcpp::List& rules, const RTrainingSet& data, const RJob& job);

ForestRules forest_rules_from(const Rcpp::List& rules, const Rcpp::List& sampling,
                              const RTrainingSet& data, const RJob& job);

BoostingRules boosting_rules_from(const Rcpp::List& rules, const RTrainingSet& data,
                                  const RJob& job);

// `loss` is the part of that name of what the R function boosting_target() gives.
GradientRules gradient_rules_from(const Rcpp::List& rules, const Rcpp::List& loss,
                                  const RTrainingSet& data, const RJob& job);

}  // namespace arboleda

#endif
