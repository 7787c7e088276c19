# Metrics of times to an event. In paired rows, `predicted` is the risk, and `prob` is `NULL` or
# the chance of no event by some times, which name its columns.

#' The times at which Brier's score is taken
#' @param times What the user passed; by default, the deciles of the times of the events.
#' @return A numeric vector, or `NULL` if `y` has no such score.
#' @noRd
assessed_times <- function(y, times = NULL) {
  if (!inherits(y, "Surv")) {
    return(if (!is.null(times)) abort_outcome("`times`", survival_outcome, outcome_for(y)))
  }
  y <- take_rows(y, has_response(y))
  exits <- exit_times(y)
  if (!is.null(times) && any(check_times(times) > max(exits, 0))) {
    abort("{.arg times} has {max(times)}, but no row is followed beyond {max(exits, 0)}.")
  }
  if (is.null(times) && any(statuses(y) == 1)) {
    times <- stats::quantile(exits[statuses(y) == 1], 1:9 / 10, names = FALSE, type = 1L)
  }
  # The weights for censoring need rows that were all followed from the start.
  if (!is.null(times) && is.null(entry_times(y))) unique(as.double(times))
}

#' `rows` from `align_predictions()`, with a `prob` if there are `times` and the model has curves
#' @param newdata A data frame, or `NULL` for the model's held-out rows.
#' @param times A result of `assessed_times()`.
#' @noRd
with_curves <- function(rows, fit, newdata, times) {
  curves <- if (!is.null(times)) curves_of(fit, newdata, times)
  if (!is.null(curves)) {
    is_short <- as.double(as.character(times)) == times
    labels <- ifelse(is_short, as.character(times), sprintf("%.17g", times))
    rows$prob <- `dimnames<-`(curves, list(NULL, labels))
  }
  rows
}

keeps_curves <- function(fit) has_curves(fit) || !(is_slim(fit) || is.null(fit[["forest"]]))

curves_of <- function(fit, newdata, times) {
  if (is_our_model(fit) && keeps_curves(fit)) {
    # Whatever the rows call for was said when their risks were predicted.
    predictors <- if (!is.null(newdata)) {
      suppressWarnings(read_predictors(fit$schema, newdata), "arboleda_warning")
    }
    predict_survival(fit, predictors, times, new_job()$threads)
  } else if (inherits(fit, "coxph") && is.null(attr(fit$terms, "specials")$strata)) {
    y <- fit[["y"]] %||% abort("Curves need a {.fn coxph} that was fitted with {.code y = TRUE}.")
    baseline <- baseline_hazard(y, fit[["weights"]], exp(fit$linear.predictors))
    proportional_curves(predictions_of(fit, newdata)$predicted, baseline, times)
  }
}

#' @export
predictions_of.coxph <- function(fit, newdata) { # nolint: object_name_linter.
  list(predicted = unname(stats::predict(fit, newdata, type = "risk", reference = "sample")))
}

#' Harrell's concordance, as its `estimate` and each row's part in its error, the `terms`
#' @noRd
concordance_of <- function(paired) {
  y <- paired$truth
  pairs <- in_core(core_weigh_pairs(list(
    risks = paired$predicted, entries = entry_times(y), exits = exit_times(y),
    statuses = statuses(y), weights = paired$weights
  )))
  total <- sum(pairs$all)
  estimate <- if (total > 0) clamp(sum(pairs$agreeing) / total, 0, 1) else NA_real_
  list(estimate = estimate, terms = 2 * (pairs$agreeing - estimate * pairs$all) / total)
}

#' The exact interval of a share with the same variance. Few events cannot show that it is small,
#' and none is worth more than the three trials that it is when risks are drawn at random.
#' @noRd
concordance_interval <- function(paired, level) {
  found <- concordance_of(paired)
  if (is.na(found$estimate)) {
    return(c(NA_real_, NA_real_))
  }
  n_events <- effective_size(statuses(paired$truth) == 1, paired$weights)
  spread <- found$estimate * (1 - found$estimate)
  size <- if (spread > 1e-12) min(spread / sum(found$terms^2), 3 * n_events) else n_events
  effect <- design_effect(found$terms, paired[["groups"]], level) * student_effect(n_events, level)
  binomial_interval(found$estimate, size / effect, level)[1L, ]
}

#' Each row's squared error, averaged over the times (Graf et al. 1999)
#'
#' A row that was censored before a time has no say in it. The others count for it instead, by the
#' inverse of their chance of having stayed uncensored. Events come before censoring at their time.
#' @return A numeric vector, which is missing if the rows were not followed for long enough.
#' @noRd
brier_losses <- function(paired) {
  times <- as.double(colnames(paired$prob))
  exits <- exit_times(paired$truth)
  is_event <- statuses(paired$truth) == 1
  weights <- paired$weights %||% rep(1, length(exits))
  lost_at <- sort(unique(exits[!is_event]))
  lost <- core_totals_by(weights[!is_event], match(exits[!is_event], lost_at), length(lost_at))
  later <- weight_from(lost_at, exits, weights, beyond = TRUE)
  uncensored <- c(1, cumprod(later / (later + lost)))
  until_time <- uncensored[findInterval(times, lost_at) + 1L]
  until_exit <- uncensored[findInterval(exits, lost_at, left.open = TRUE) + 1L]
  losses <- numeric(length(exits))
  for (k in seq_along(times)) {
    surviving <- paired$prob[, k]
    losses <- losses + ifelse(
      exits > times[k], (1 - surviving)^2 / until_time[k], is_event * surviving^2 / until_exit
    )
  }
  losses / if (all(until_time > 0)) length(times) else NA
}

#' Each row's squared deviance residual, if the risks are relative hazards. Their scale is free.
#' @noRd
hazard_deviance <- function(paired) {
  if (any(paired$predicted < 0)) {
    abort("A risk must be a relative hazard, but one is {min(paired$predicted)}.")
  }
  risks <- pmax(paired$predicted / max(paired$predicted), 1e-100, na.rm = TRUE)
  events <- statuses(paired$truth)
  expected <- expected_events(paired$truth, paired$weights, risks)
  2 * (expected - events - events * log(expected + !events))
}

#' Kaplan-Meier curves of the quarters by risk, with their mean predictions as points
#' @noRd
plot_risk_bands <- function(paired, ...) {
  weights <- paired$weights %||% rep(1, length(paired$predicted))
  higher <- weight_from(paired$predicted, paired$predicted, weights) / sum(weights)
  bands <- split(seq_along(weights), -ceiling(4 * higher - 1e-9))
  exits <- exit_times(paired$truth)
  colours <- grDevices::colorRampPalette(okabe_ito[c("blue", "sky", "orange", "vermilion")])(
    length(bands)
  )
  shares <- vapply(bands, function(rows) sum(weights[rows]), 0) / sum(weights)
  ends <- round(100 * cumsum(c(0, shares)))
  labels <- sprintf("%d-%d%%", ends[-length(ends)], ends[-1L])
  title <- paste0("Rows by risk", if (!is.null(paired$prob)) ": lines observed, points predicted")
  open_plot(list(
    xlim = c(0, max(exits)), ylim = c(0, 1), xlab = "Time", ylab = "Share without the event",
    key = list(title = title, labels = labels, col = colours, lwd = 2)
  ), ...)
  drawn <- lapply(seq_along(bands), function(k) {
    rows <- bands[[k]]
    times <- c(0, sort(unique(exits[rows])))
    observed <- kaplan_meier(take_rows(paired$truth, rows), weights[rows], times)
    graphics::lines(times, observed, type = "s", lwd = 2, col = colours[k])
    line <- data.frame(band = labels[k], kind = "observed", time = times, survival = observed)
    if (is.null(paired$prob)) {
      return(line)
    }
    times <- as.double(colnames(paired$prob))
    predicted <- unname(apply(take_rows(paired$prob, rows), 2L, weighted_mean, weights[rows]))
    graphics::points(times, predicted, col = colours[k])
    dots <- data.frame(band = labels[k], kind = "predicted", time = times, survival = predicted)
    rbind(line, dots)
  })
  do.call(rbind, drawn)
}
