# Survival curves: those of a sample, and those that a model predicts. `y` is always times to an
# event with no missing value, and `weights` is `NULL` or a number for each row.

#' What `predict(type = "survival")` gives
#' @param predictors Coded rows, or `NULL` for the training rows.
#' @param times What the user passed.
#' @param ntree `NULL`, or how many of an ensemble's trees to use.
#' @noRd
predict_survival <- function(fit, predictors, times, threads, ntree = NULL) {
  check_kept_rows(fit)
  if (!is.null(ntree)) {
    fit$forest <- kept_trees(fit, ntree)
  }
  n_rows <- predictors$n_rows %||% NROW(fit[["y"]])
  by_times(times, n_rows, function(times) survival_curves(fit, predictors, times, threads))
}

#' @param find A function of the checked `times`, which gives a matrix with a column for each.
#' @noRd
by_times <- function(times, n_rows, find) {
  times <- check_times(times)
  check_fits_in_memory(8 * n_rows * length(times), "The matrix of rows by times")
  `colnames<-`(find(times), format_each(times, 15L))
}

#' The area under each row's curve, until the last training event
#' @noRd
restricted_mean_time <- function(fit, newdata) {
  y <- fit[["times"]] %||% fit$y
  events <- unique(exit_times(y)[statuses(y) == 1])
  ends <- unique(stats::quantile(events, 1:100 / 100, names = FALSE, type = 1L))
  curves <- stats::predict(fit, newdata, type = "survival", times = ends)
  ends[1L] + as.vector(curves %*% c(diff(ends), 0))
}

#' The total of `weights` over the rows whose `values` are at least each of `from`, or `beyond` it
#' @noRd
weight_from <- function(from, values, weights, beyond = FALSE) {
  rising <- order(values)
  totals <- c(rev(cumsum(rev(weights[rising]))), 0)
  totals[findInterval(from, values[rising], left.open = !beyond) + 1L]
}

#' Each `time` of an event, with the weight of its `events` and of the rows then `at_risk`
#' @param risks Relative hazards by row, which multiply the weights of those at risk.
#' @noRd
risk_table <- function(y, weights, risks = 1) {
  weights <- rep_len(weights %||% 1, nrow(y))
  exits <- exit_times(y)
  is_event <- statuses(y) * weights > 0
  time <- sort(unique(exits[is_event]))
  at_risk <- weight_from(time, exits, weights * risks)
  if (!is.null(entry_times(y))) {
    at_risk <- at_risk - weight_from(time, entry_times(y), weights * risks)
  }
  events <- core_totals_by(weights[is_event], match(exits[is_event], time), length(time))
  list(time = time, events = events, at_risk = at_risk)
}

#' Kaplan and Meier's chance of no event by each of `times`
#' @noRd
kaplan_meier <- function(y, weights, times) {
  table <- risk_table(y, weights)
  survival <- cumprod(pmax(1 - table$events / table$at_risk, 0))
  curve_at(list(time = table$time, survival = survival), times)
}

curve_at <- function(curve, times) c(1, curve$survival)[findInterval(times, curve$time) + 1L]

#' Breslow's cumulative `hazard` of a row whose risk is 1, at each `time` of an event
#'
#' With equal risks it is Nelson and Aalen's.
#' @inheritParams risk_table
#' @noRd
baseline_hazard <- function(y, weights, risks = 1) {
  table <- risk_table(y, weights, risks)
  list(time = table$time, hazard = cumsum(table$events / table$at_risk))
}

hazard_at <- function(baseline, times) {
  c(0, baseline$hazard)[findInterval(times, baseline$time) + 1L]
}

#' A matrix of the chance of no event, for each of the relative hazards `risks` by each of `times`
#' @noRd
proportional_curves <- function(risks, baseline, times) {
  exp(-outer(as.vector(risks), hazard_at(baseline, times)))
}

#' The events that each row was to expect while it was followed, if hazards are proportional
#' @inheritParams risk_table
#' @noRd
expected_events <- function(y, weights, risks = 1) {
  baseline <- baseline_hazard(y, weights, risks)
  risks * (hazard_at(baseline, exit_times(y)) - hazard_at(baseline, entry_times(y) %||% -1))
}
