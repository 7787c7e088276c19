# A response of counts: a double matrix of each row's `exposure` and `events`. Its raw score is the
# rate, the events to expect in one unit of exposure. See R/outcome.R.

counts_outcome <- c(rate_tree_fields, list(
  name = "counts", task = "Poisson regression", predicts = "a rate",
  takes = function(y) is.matrix(y) && is.numeric(y) && ncol(y) == 2L && !inherits(y, "Surv"),
  types = "response",

  # Trees with large leaves have few splits, and cannot spend many on noise.
  mtry = function(n_predictors) ceiling(n_predictors / 2),
  nodesize = 5L, size_counts_draws = TRUE, adaboost = character(),
  objectives = "poisson",
  importance = c(impurity = "IncNodePurity", permutation = "IncDeviance"),
  error = "mean Poisson deviance", error_field = "deviance",
  format_error = format_loss,

  method = "poisson", node_heading = "rate", node_value = "rate",
  tree_types = c(vector = "vector", response = "vector", matrix = "matrix"),

  metrics = "deviance", default_metric = "deviance", loss_metrics = "deviance",
  mean_metrics = "deviance", caret_metrics = c(Deviance = "deviance")
))
class(counts_outcome) <- c("arboleda_counts", "arboleda_rates", "arboleda_numbers")

new_counts <- function(exposure, events) {
  cbind(exposure = as.double(exposure), events = as.double(events))
}

#' Counts whose exposures are multiplied by some `factors`, as an offset's are
#' @param y Counts, or events alone.
#' @noRd
scaled_counts <- function(y, factors) {
  y <- as_response(counts_outcome, y, "response")
  as_response(counts_outcome, new_counts(y[, 1L] * factors, y[, 2L]), "exposure * exp(offset)")
}

overall_rate <- function(y, weights) {
  weighted_mean(y[, 2L], weights) / weighted_mean(y[, 1L], weights)
}

#' Each row's Poisson deviance. As in the core, an event that was ruled out costs much, not `Inf`.
#' @noRd
poisson_deviance <- function(events, expected) {
  ratios <- events / pmax(expected, events * .Machine$double.eps, .Machine$double.xmin)
  2 * pmax(events * log(ratios + (ratios == 0)) - events + expected, 0)
}

#' Refuse the first row of some counts that is `wrong`
#' @param rule A phrase that completes "must be".
#' @noRd
check_count_column <- function(values, wrong, what, rule, name) {
  first <- which(wrong)[1L]
  if (!is.na(first)) {
    abort(c(
      "The {what} in {.code {printable(name)}} must be {rule}, but row
       {names(values)[first] %||% first} has {values[[first]]}.",
      "Counts are written {.code cbind(exposure, events)}. Leave out rows without exposure."
    ))
  }
}

#' Observed against predicted rates, in bands of equal exposure from the lowest prediction up
#' @noRd
plot_rates <- function(paired, level, col = class_colours(1L), pch = 19L, ...) {
  weights <- paired$weights %||% 1
  exposure <- weights * paired$truth[, 1L]
  events <- weights * paired$truth[, 2L]
  rising <- order(paired$predicted)
  below <- c(0, cumsum(exposure[rising]))[match(paired$predicted, paired$predicted[rising])]
  bands <- floor(10 * below / sum(exposure))
  totals <- rowsum(cbind(exposure, exposure * paired$predicted, events, weights * events), bands)
  predicted <- totals[, 2L] / totals[, 1L]
  # A weighted total varies as this multiple of a Poisson count.
  unit <- ifelse(totals[, 3L] > 0, totals[, 4L] / totals[, 3L], mean(weights))
  lower <- unit * stats::qgamma((1 - level) / 2, totals[, 3L] / unit) / totals[, 1L]
  upper <- unit * stats::qgamma((1 + level) / 2, totals[, 3L] / unit + 1) / totals[, 1L]
  limits <- range(predicted, lower, upper)
  open_plot(
    list(xlim = limits, ylim = limits, xlab = "Predicted rate", ylab = "Observed rate"), ...
  )
  reference_line(a = 0, b = 1)
  graphics::segments(predicted, lower, y1 = upper, col = tint(col, 0.5))
  observed <- totals[, 3L] / totals[, 1L]
  graphics::points(predicted, observed, col = col, pch = pch)
  data.frame(predicted, observed, lower, upper, row.names = NULL)
}

# nolint start: object_name_linter, object_length_linter.

# Events alone have one unit of exposure each, and a time to an event is its own exposure.
#' @export
as_response.arboleda_counts <- function(outcome, values, name, classes = NULL) {
  if (survival_outcome$takes(values)) {
    times <- read_times(values, name)
    values <- cbind(exit_times(times) - (entry_times(times) %||% 0), statuses(times))
  } else if (!outcome$takes(values)) {
    values <- cbind(rep(1, NROW(values)), read_numbers(response_vector(values, name), name))
  }
  exposure <- values[, 1L]
  events <- values[, 2L]
  check_count_column(exposure, exposure <= 0, "exposure", "above 0", name)
  check_count_column(events, events < 0, "events", "0 or more", name)
  is_extreme <- exposure > max_response | exposure < 1 / max_response
  check_count_column(exposure, is_extreme, "exposure", "from 1e-50 to 1e50", name)
  check_count_column(events, events > max_response, "events", "at most 1e50", name)
  new_counts(exposure, events)
}

#' @export
check_learnable.arboleda_counts <- function(y, weights, name) {
  if (overall_rate(y, weights) == 0) {
    abort("{.code {printable(name)}} has no event in any row that is fitted, so it has no rate.")
  }
}

#' @export
fill_response.arboleda_counts <- function(y) replace(y, is.na(y), 1)

#' @export
response_bands.arboleda_counts <- function(y) factor(y[, 2L] > 0)

#' @export
level_target.arboleda_counts <- function(y, codes, n_codes, weights) {
  standardised(y[, 2L] - overall_rate(y, weights) * y[, 1L], weights)
}

#' @export
response_note.arboleda_counts <- function(y) NULL

#' @export
prediction_columns.arboleda_counts <- function(fit, prediction, rows) {
  columns <- list(.pred = unname(prediction$predicted))
  if (all(response_columns(fit$schema) %in% names(rows))) {
    y <- align_predictions(prediction, read_response(fit$schema, rows))$truth
    columns$.resid <- unname(y[, 2L] - y[, 1L] * columns$.pred)
  }
  columns
}

# A tenth of an event keeps rates above 0. A whole one would leave the expected total short.
#' @export
forest_rules.arboleda_counts <- function(input, rules, sampling, threads, ...) {
  rules$prior_events <- 0.1
  if (rules$chooses_leaves) {
    rules$minbucket <- tried_leaf_size(input, rules, sampling, threads)
    rules$tried_leaves <- TRUE
  }
  rules
}

#' @export
error_figures.arboleda_counts <- function(fit, result, y, weights, label) {
  rows <- list(scores = result$scores, truth = y, weights = weights)
  rows <- rows_at(rows, is_usable(rows))
  total <- function(values) sum(values * (rows$weights %||% 1))
  exposure <- rows$truth[, 1L]
  events <- rows$truth[, 2L]
  common <- overall_rate(rows$truth, rows$weights)
  null_deviance <- weighted_mean(poisson_deviance(events, common * exposure), rows$weights)
  list(
    predicted = result$scores[, 1L], deviance = result$curve[, 1L],
    null.deviance = if (length(events) > 0L) null_deviance else NA_real_,
    events = c(observed = total(events), expected = total(exposure * rows$scores[, 1L]))
  )
}

#' @export
final_errors.arboleda_counts <- function(fit, rows) {
  expected <- rows$truth[, 1L] * rows$scores[, 1L]
  weighted_mean(poisson_deviance(rows$truth[, 2L], expected), rows$weights)
}

#' @export
print_details.arboleda_counts <- function(fit, figures) {
  explained <- 1 - utils::tail(figures$deviance, 1L) / figures$null.deviance
  events <- format_each(figures$events, 5L)
  say(
    sprintf(
      "Deviance explained: %s (one rate for all has %s)",
      percent(explained), counts_outcome$format_error(figures$null.deviance)
    ),
    sprintf("Events: %s observed, %s expected", events[1L], events[2L])
  )
}

#' @export
outcome_metrics.arboleda_counts <- function(paired, positive) mean_losses(paired, positive)

#' @export
row_losses.arboleda_counts <- function(paired, positive) {
  if (any(paired$predicted < 0)) {
    abort("A model of counts must predict rates, but one is {min(paired$predicted)}.")
  }
  list(deviance = poisson_deviance(paired$truth[, 2L], paired$truth[, 1L] * paired$predicted))
}

# Rows with few events, or none, do not show what one more would cost.
#' @export
metric_limits.arboleda_counts <- function(paired, estimates, positive, level) {
  expected <- paired$truth[, 1L] * paired$predicted
  surprise <- weighted_mean(poisson_deviance(ceiling(expected + 0.5), expected), paired$weights) /
    effective_size(rep(TRUE, length(expected)), paired$weights)
  losses <- row_losses(paired, positive)$deviance
  rbind(deviance = loss_interval(losses, paired, level, least = surprise))
}

#' @export
plot_outcome.arboleda_counts <- function(paired, about, type, ...) {
  check_choice(type %||% "calibration", "type", "calibration")
  plot_rates(paired, about$level, ...)
}

#' @export
tree_response.arboleda_counts <- function(y, offset, ...) {
  if (is.null(offset)) y else scaled_counts(y, exp(offset))
}

#' @export
tree_parms.arboleda_counts <- function(input, parms) {
  parms <- read_rate_parms(parms)
  shrink <- parms[["shrink"]]
  list(stored = parms, rules = list(
    prior_events = if (shrink > 0) 1 / shrink^2 else 0, towards_root = TRUE,
    by_square_roots = parms[["method"]] == 2
  ))
}

#' @export
predictions_at.arboleda_counts <- function(fit, nodes, offset) {
  list(predicted = node_predictions(fit, nodes, "vector", NULL), exposure = exp(offset %||% 0))
}

# nolint end
