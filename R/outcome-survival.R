# A response of times to an event: see R/survival-times.R. Its raw score is the risk, a hazard
# relative to that of the training rows. Curves come from `survival_curves()`, by kind of model.

survival_outcome <- c(rate_tree_fields, list(
  name = "survival", task = "survival", predicts = "the time to an event",
  takes = function(y) inherits(y, "Surv"),
  types = c("response", "risk", "survival"),

  mtry = function(n_predictors) max(ceiling(sqrt(n_predictors)), round(n_predictors / 3)),
  nodesize = 5L, size_counts_draws = TRUE, adaboost = character(), objectives = "cox",
  importance = c(impurity = "LogRank", permutation = "IncDeviance"),
  error = "mean deviance", error_field = "deviance",
  format_error = format_loss,

  method = "exp", node_heading = "relative hazard", node_value = "relative hazard",
  tree_types = c(
    vector = "vector", response = "vector", risk = "vector", matrix = "matrix",
    survival = "survival"
  ),

  metrics = c("concordance", "brier"), default_metric = "concordance",
  leading_metrics = c("concordance", "brier"), loss_metrics = "brier"
))
class(survival_outcome) <- c("arboleda_survival", "arboleda_rates", "arboleda_numbers")

with_risks <- function(rows) c(rows, list(predicted = rows$scores[, 1L]))

# nolint start: object_name_linter, object_length_linter.

#' @export
as_response.arboleda_survival <- function(outcome, values, name, classes = NULL) {
  if (!outcome$takes(values)) {
    abort_argument(values, printable(name), "times to an event, from Surv()")
  }
  read_times(values, name)
}

#' @export
check_learnable.arboleda_survival <- function(y, weights, name) {
  if (weighted_mean(statuses(y), weights) == 0) {
    abort("{.code {printable(name)}} has no event: every row that is fitted is censored.")
  }
}

#' @export
fill_response.arboleda_survival <- function(y) {
  cells <- unclass(y)
  is_unknown <- !has_response(y)
  cells[is_unknown, ] <- rep(utils::tail(c(0, 1, 0), ncol(y)), each = sum(is_unknown))
  new_times(cells)
}

#' @export
response_bands.arboleda_survival <- function(y) factor(statuses(y))

#' @export
level_target.arboleda_survival <- function(y, codes, n_codes, weights) {
  standardised(statuses(y) - expected_events(y, weights), weights)
}

#' @export
response_note.arboleda_survival <- function(y) NULL

#' @export
prediction_columns.arboleda_survival <- function(fit, prediction, rows) {
  list(.pred = unname(prediction$predicted))
}

#' @export
forest_rules.arboleda_survival <- function(input, rules, sampling, ...) {
  check_no_entries(input)
  if (rules$chooses_leaves) {
    rules$minbucket <- max(rules[["minbucket"]], survival_leaf_size(input, sampling))
  }
  replace(rules, c("keeps_rows", "prior_events"), list(TRUE, survival_prior_events))
}

#' @export
error_figures.arboleda_survival <- function(fit, result, y, weights, label) {
  rows <- list(scores = result$scores, truth = y, weights = weights)
  list(
    predicted = result$scores[, 1L], deviance = result$curve[, 1L],
    concordance = concordance_of(with_risks(rows_at(rows, is_usable(rows))))$estimate
  )
}

# A forest's risks multiply the hazard of all the rows, and boosting's a baseline that suits them.
#' @export
final_errors.arboleda_survival <- function(fit, rows) {
  if (!has_bags(fit)) {
    return(weighted_mean(hazard_deviance(with_risks(rows)), rows$weights))
  }
  hazards <- hazard_at(baseline_hazard(fit$y, fit$case_weights), exit_times(rows$truth))
  weighted_mean(poisson_deviance(statuses(rows$truth), hazards * rows$scores[, 1L]), rows$weights)
}

#' @export
print_details.arboleda_survival <- function(fit, figures) {
  say(paste("Concordance:", format_figure(figures$concordance)))
}

#' @export
boosting_target.arboleda_survival <- function(y, input, objective, rules) {
  check_no_entries(input)
  list(
    y = statuses(y), times = exit_times(y), weights = input$weights, margins = 0, loss_unit = 1,
    loss = list(kind = objective$kind), sum = list(base = 0, loadings = diag(1), link = "log")
  )
}

#' @export
outcome_metrics.arboleda_survival <- function(paired, positive) {
  c(
    concordance = concordance_of(paired)$estimate,
    brier = if (!is.null(paired$prob)) weighted_mean(brier_losses(paired), paired$weights)
  )
}

#' @export
row_losses.arboleda_survival <- function(paired, positive) list(deviance = hazard_deviance(paired))

#' @export
metric_limits.arboleda_survival <- function(paired, estimates, positive, level) {
  has_brier <- !is.na(estimates["brier"])
  rbind(
    concordance = concordance_interval(paired, level),
    brier = if (has_brier) loss_interval(brier_losses(paired), paired, level) else NA
  )
}

#' @export
plot_outcome.arboleda_survival <- function(paired, about, type, ...) {
  check_choice(type %||% "survival", "type", "survival")
  plot_risk_bands(paired, ...)
}

# nolint end
