# An outcome is `list(truth, predicted, prob, weights)`, with no missing value and no zero weight.
# For classes, `truth` and `predicted` are factors with equal levels, and `prob` is `NULL` or has a
# column for each level. For regression they are numbers.
#
# Cross-fitted probabilities come from a calibration for each fold, which jumbles their order. So an
# outcome may have `ranks` too: a matrix like `prob`, in the order that the model itself gives.
# It may also have `groups`, integers that are equal for rows that are not independent.

metric_names <- c(
  "auc", "average_precision", "accuracy", "kappa", "sensitivity", "specificity", "precision", "npv",
  "f1", "balanced_accuracy", "mcc", "brier", "deviance", "rmse", "mse", "mae", "r_squared"
)

# The metrics that are better when lower.
loss_metrics <- c("brier", "deviance", "rmse", "mse", "mae")

#' Every metric that suits an outcome, as a named vector; `NA` where one is undefined
#' @param outcome An outcome.
#' @param positive A string, or `NULL` unless there are two classes.
#' @noRd
outcome_metrics <- function(outcome, positive) {
  losses <- vapply(row_losses(outcome, positive), weighted_mean, 0, outcome$weights)
  if (!is.factor(outcome$truth)) {
    variance <- weighted_mean(squared_deviations(outcome), outcome$weights)
    explained <- if (variance > 0) 1 - losses[["mse"]] / variance else NA
    return(c(rmse = sqrt(losses[["mse"]]), losses, r_squared = explained))
  }
  c(
    if (!is.null(outcome$prob)) ranking_metrics(as_ranked(outcome), positive),
    table_metrics(table_margins(count_pairs(outcome)), positive),
    losses
  )
}

#' The outcome for measures that depend only on the order of the scores
#' @inheritParams outcome_metrics
#' @noRd
as_ranked <- function(outcome) {
  outcome$prob <- outcome[["ranks"]] %||% outcome$prob
  outcome
}

#' A quicker `rowSums()`, without names
#' @param values A numeric matrix.
#' @noRd
row_sums <- function(values) .rowSums(values, nrow(values), ncol(values))

#' A named list with each row's losses
#' @inheritParams outcome_metrics
#' @noRd
row_losses <- function(outcome, positive) {
  if (!is.factor(outcome$truth)) {
    residuals <- outcome$truth - outcome$predicted
    return(list(mse = residuals^2, mae = abs(residuals)))
  }
  if (is.null(outcome$prob)) {
    return(list())
  }
  of_truth <- outcome$prob[cbind(seq_along(outcome$truth), as.integer(outcome$truth))]
  squared_error <- pmax.int(row_sums(outcome$prob^2) - of_truth^2, 0) + (1 - of_truth)^2
  list(
    brier = if (is.null(positive)) squared_error else squared_error / 2,
    deviance = -2 * log(clamp(of_truth, .Machine$double.eps, 1))
  )
}

squared_deviations <- function(outcome) {
  (outcome$truth - weighted_mean(outcome$truth, outcome$weights))^2
}

#' One class's probability as its score against the rest, ready for the core
#' @param class A string.
#' @inheritParams outcome_metrics
#' @noRd
against_rest <- function(class, outcome) {
  code <- match(class, levels_of(outcome$truth))
  is_positive <- as.integer(outcome$truth) == code
  list(score = outcome$prob[, code], is_positive = is_positive, weights = outcome$weights)
}

#' Each class that occurs against the rest, with weights that make the classes equally common
#'
#' The mean of these areas is Hand and Till's mean over all pairs of classes, for one sort a class.
#' @inheritParams outcome_metrics
#' @noRd
balanced_contests <- function(outcome) {
  totals <- class_totals(outcome$truth, outcome$weights)
  outcome$weights <- (outcome$weights %||% 1) / totals[outcome$truth]
  lapply(levels_of(outcome$truth)[totals > 0], against_rest, outcome)
}

ranking_metrics <- function(outcome, positive) {
  if (is.null(positive)) {
    areas <- in_core(vapply(balanced_contests(outcome), core_auc, 0))
    return(c(auc = if (length(areas) > 1L) mean.default(areas) else NA))
  }
  scored <- against_rest(positive, outcome)
  if (all(scored$is_positive) || !any(scored$is_positive)) {
    return(c(auc = NA, average_precision = NA))
  }
  curve <- roc_curve(scored)
  c(auc = area_under(curve), average_precision = average_precision(curve))
}

#' A matrix of the `lower` and `upper` limits of each metric
#' @param estimates The result of `outcome_metrics()`.
#' @inheritParams outcome_metrics
#' @noRd
outcome_intervals <- function(estimates, outcome, positive, level) {
  limits <- loss_intervals(estimates, outcome, positive, level)
  if (is.factor(outcome$truth)) {
    # Where a metric has two rows, the first is taken.
    limits <- rbind(
      limits,
      auc = if (!is.null(outcome$prob)) {
        auc_interval(estimates[["auc"]], as_ranked(outcome), positive, level)
      },
      share_intervals(estimates, outcome, positive, level),
      table_intervals(outcome, positive, level)
    )
  }
  limits <- limits[names(estimates), ]
  limits[] <- c(pmin.int(limits[, 1L], estimates), pmax.int(limits[, 2L], estimates))
  dimnames(limits)[[2L]] <- c("lower", "upper")
  limits
}

#' Exact intervals for the metrics that are a share of some rows
#' @inheritParams outcome_intervals
#' @noRd
share_intervals <- function(estimates, outcome, positive, level) {
  among <- list(accuracy = rep(TRUE, length(outcome$truth)))
  if (!is.null(positive)) {
    code <- match(positive, levels(outcome$truth), 0L)
    actual <- as.integer(outcome$truth) == code
    called <- as.integer(outcome$predicted) == code
    among <- c(among, list(
      sensitivity = actual, specificity = !actual, precision = called, npv = !called,
      f1 = actual | called, average_precision = actual
    ))
  }
  shares <- estimates[match(names(among), names(estimates), 0L)]
  # F1 is 2 J / (1 + J), where J is the share of hits among rows that are or are called positive.
  is_f1 <- names(shares) == "f1"
  shares[is_f1] <- shares[is_f1] / (2 - shares[is_f1])
  sizes <- vapply(names(shares), function(metric) {
    rows <- among[[metric]]
    terms <- mean_terms(row_successes(metric, outcome, positive)[rows], outcome$weights[rows])
    share_size(metric, shares[[metric]], rows, terms, outcome, positive) /
      design_effect(terms, outcome[["groups"]][rows], level)
  }, 0)
  limits <- binomial_interval(shares, sizes, level)
  limits[is_f1, ] <- 2 * limits[is_f1, ] / (1 + limits[is_f1, ])
  rownames(limits) <- names(shares)
  limits
}

#' The number of unweighted rows that would tell as much about a share
#' @param share The estimate.
#' @param rows A logical vector that marks the rows of which it is a share.
#' @param terms Their `mean_terms()`.
#' @inheritParams row_successes
#' @noRd
share_size <- function(metric, share, rows, terms, outcome, positive) {
  if (is.null(outcome$weights)) {
    return(sum(rows))
  }
  # Heavy rows may be the ones that go wrong (Korn and Graubard, 1998).
  by_variance <- if (metric != "average_precision" && isTRUE(share > 0 && share < 1)) {
    share * (1 - share) / sum(terms^2)
  }
  # Here the failures are of the other class, whose rows may be heavy although none is among these.
  by_class <- if (metric %in% c("precision", "npv", "f1", "average_precision")) {
    is_own <- (levels_of(outcome$truth) == positive) != (metric == "npv")
    row_weights <- class_row_weights(outcome)
    sum(outcome$weights[rows]) /
      (share * max(row_weights[!is_own]) + (1 - share) * max(row_weights[is_own]))
  }
  min(effective_size(rows, outcome$weights), by_variance, by_class, na.rm = TRUE)
}

#' What each row adds to a share: whether it is right or, for average precision, its placement
#' @param metric A string.
#' @inheritParams outcome_metrics
#' @noRd
row_successes <- function(metric, outcome, positive) {
  if (metric != "average_precision") {
    return(as.integer(outcome$truth) == as.integer(outcome$predicted))
  }
  in_core(core_placements(against_rest(positive, as_ranked(outcome))))
}
