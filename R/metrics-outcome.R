# Paired rows are `list(truth, predicted, prob, weights)`, with no missing value and no zero weight.
# For classes, `truth` and `predicted` are factors with equal levels, and `prob` is `NULL` or has a
# column for each level. For regression they are numbers.
#
# Cross-fitted probabilities come from a calibration for each fold, which jumbles their order. So
# paired rows may have `ranks` too: a matrix like `prob`, in the order that the model itself gives.
# They may also have `groups`, integers that are equal for rows that are not independent; their
# `positions` in the data; and `stakes`: see R/metrics-cost.R.

mean_losses <- function(paired, positive) {
  vapply(row_losses(paired, positive), weighted_mean, 0, paired$weights)
}

#' Paired rows for measures that depend only on the order of the scores
#' @noRd
as_ranked <- function(paired) {
  paired$prob <- paired[["ranks"]] %||% paired$prob
  paired
}

#' One class's probability as its score against the rest, ready for the core
#' @noRd
against_rest <- function(class, paired) {
  code <- match(class, levels(paired$truth))
  is_positive <- as.integer(paired$truth) == code
  list(score = paired$prob[, code], is_positive = is_positive, weights = paired$weights)
}

#' Each class that occurs against the rest, with weights that make the classes equally common
#'
#' The mean of these areas is Hand and Till's mean over all pairs of classes, for one sort a class.
#' @noRd
balanced_contests <- function(paired) {
  totals <- class_totals(paired$truth, paired$weights)
  paired$weights <- (paired$weights %||% 1) / totals[paired$truth]
  lapply(levels(paired$truth)[totals > 0], against_rest, paired)
}

ranking_metrics <- function(paired, positive) {
  if (is.null(positive)) {
    areas <- in_core(vapply(balanced_contests(paired), core_auc, 0))
    return(c(auc = if (length(areas) > 1L) mean(areas) else NA))
  }
  scored <- against_rest(positive, paired)
  if (all(scored$is_positive) || !any(scored$is_positive)) {
    return(c(auc = NA, gini = NA, ks = NA, average_precision = NA))
  }
  curve <- roc_curve(scored)
  auc <- area_under(curve)
  c(
    auc = auc, gini = 2 * auc - 1, ks = greatest_gap(curve),
    average_precision = average_precision(curve)
  )
}

#' The limits of the `ranking_metrics()` that are no share of some rows
#' @noRd
ranking_intervals <- function(estimates, paired, positive, level) {
  auc <- auc_interval(estimates[["auc"]], paired, positive, level)
  ks <- if (!is.null(positive)) ks_interval(estimates[["ks"]], paired, positive, level)
  rbind(auc = auc, gini = 2 * auc - 1, ks = ks)
}

#' `metric_limits()` in the order of the `estimates`, and widened to hold them
#' @noRd
outcome_intervals <- function(estimates, paired, positive, level) {
  limits <- metric_limits(paired, estimates, positive, level)[names(estimates), , drop = FALSE]
  cbind(lower = pmin(limits[, 1L], estimates), upper = pmax(limits[, 2L], estimates))
}

#' Exact intervals for the metrics that are a share of some rows
#' @noRd
share_intervals <- function(estimates, paired, positive, level) {
  among <- list(accuracy = rep(TRUE, length(paired$truth)))
  if (!is.null(positive)) {
    code <- match(positive, levels(paired$truth), 0L)
    actual <- as.integer(paired$truth) == code
    called <- as.integer(paired$predicted) == code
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
    terms <- mean_terms(row_successes(metric, paired, positive)[rows], paired$weights[rows])
    share_size(metric, shares[[metric]], rows, terms, paired, positive) /
      design_effect(terms, paired[["groups"]][rows], level)
  }, 0)
  limits <- binomial_interval(shares, sizes, level)
  limits[is_f1, ] <- 2 * limits[is_f1, ] / (1 + limits[is_f1, ])
  rownames(limits) <- names(shares)
  limits
}

#' The number of unweighted rows that would tell as much about a share
#' @param rows A logical vector that marks the rows of which it is a share.
#' @param terms Their `mean_terms()`.
#' @noRd
share_size <- function(metric, share, rows, terms, paired, positive) {
  if (is.null(paired$weights)) {
    return(sum(rows))
  }
  # Heavy rows may be the ones that go wrong (Korn and Graubard, 1998).
  by_variance <- if (metric != "average_precision" && isTRUE(share > 0 && share < 1)) {
    share * (1 - share) / sum(terms^2)
  }
  # Here the failures are of the other class, whose rows may be heavy although none is among these.
  by_class <- if (metric %in% c("precision", "npv", "f1", "average_precision")) {
    is_own <- (levels(paired$truth) == positive) != (metric == "npv")
    row_weights <- class_row_weights(paired)
    sum(paired$weights[rows]) /
      (share * max(row_weights[!is_own]) + (1 - share) * max(row_weights[is_own]))
  }
  min(effective_size(rows, paired$weights), by_variance, by_class, na.rm = TRUE)
}

#' What each row adds to a share: whether it is right or, for average precision, its placement
#' @noRd
row_successes <- function(metric, paired, positive) {
  if (metric != "average_precision") {
    return(as.integer(paired$truth) == as.integer(paired$predicted))
  }
  in_core(core_placements(against_rest(positive, as_ranked(paired))))
}
