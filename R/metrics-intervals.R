# Confidence intervals in closed form. Weights are sampling weights, and `level` is the confidence
# level throughout.

#' The standard error of a weighted mean; `NA` for one value
#' @inheritParams weighted_mean
#' @noRd
mean_error <- function(values, weights) {
  n <- length(values)
  if (n < 2L) {
    return(NA_real_)
  }
  shares <- if (is.null(weights)) 1 / n else weights / sum(weights)
  sqrt(sum((shares * (values - weighted_mean(values, weights)))^2) * n / (n - 1))
}

#' By how much groups multiply the variance of an estimate (Kish, 1965); never under 1
#' @param terms A numeric vector: each row's weighted part in the estimate's error, summing to 0.
#' @param groups `NULL`, or an integer vector of the same length.
#' @noRd
design_effect <- function(terms, groups) {
  if (is.null(groups)) {
    return(1)
  }
  variance <- function(parts) sum(parts^2) * length(parts) / (length(parts) - 1)
  effect <- variance(rowsum(terms, groups, reorder = FALSE)) / variance(terms)
  # Rows that all agree cannot show how alike a group's rows are, so each group counts as one.
  if (is.finite(effect)) max(effect, 1) else sum(tabulate(groups)^2) / max(length(groups), 1)
}

#' The `design_effect()` of a weighted mean
#' @inheritParams weighted_mean
#' @inheritParams design_effect
#' @noRd
mean_effect <- function(values, weights, groups) {
  design_effect((weights %||% 1) * (values - weighted_mean(values, weights)), groups)
}

#' The standard error of a sum of the classes' mean placements
#' @param placements A numeric vector.
#' @param members A list with the positions of each class's rows.
#' @inheritParams mean_effect
#' @noRd
delong_error <- function(placements, members, weights, groups = NULL) {
  variances <- vapply(members, function(rows) mean_error(placements[rows], weights[rows])^2, 0)
  terms <- placements
  # A group may have rows of several classes, whose terms then add up (Obuchowski, 1997).
  for (rows in if (!is.null(groups)) members) {
    shares <- proportions(weights[rows] %||% rep(1, length(rows)))
    terms[rows] <- shares * (placements[rows] - sum(shares * placements[rows]))
  }
  sqrt(sum(variances) * design_effect(terms, groups))
}

#' @param estimates,errors Numeric vectors.
#' @param level A number.
#' @return A matrix with the columns `lower` and `upper`.
#' @noRd
normal_interval <- function(estimates, errors, level) {
  reach <- stats::qnorm((1 + level) / 2) * errors
  cbind(lower = estimates - reach, upper = estimates + reach)
}

#' Kish's effective number of rows
#' @param among A logical vector that marks the rows.
#' @inheritParams weighted_mean
#' @noRd
effective_size <- function(among, weights) {
  if (is.null(weights) || !any(among)) sum(among) else sum(weights[among])^2 / sum(weights[among]^2)
}

#' Clopper and Pearson's interval
#' @param shares,sizes Numeric vectors: observed proportions, and of how many rows.
#' @inheritParams normal_interval
#' @noRd
binomial_interval <- function(shares, sizes, level) {
  hits <- clamp(shares, 0, 1) * sizes
  cbind(
    lower = stats::qbeta((1 - level) / 2, hits, sizes - hits + 1),
    upper = stats::qbeta((1 + level) / 2, hits + 1, sizes - hits)
  )
}

#' Student's interval on the log scale, which follows the skew of a mean of losses
#' @param estimate A non-negative number.
#' @param influence A numeric vector: each row's influence on the estimate's logarithm.
#' @inheritParams outcome_intervals
#' @noRd
log_interval <- function(estimate, influence, outcome, level) {
  weights <- outcome$weights
  groups <- outcome[["groups"]]
  n_units <- effective_size(rep(TRUE, length(influence)), weights)
  degrees <- max(min(n_units, if (!is.null(groups)) length(unique(groups))) - 1, 1)
  error <- mean_error(influence, weights) * sqrt(mean_effect(influence, weights, groups))
  if (isTRUE(estimate == 0)) {
    error <- 0
  }
  estimate * exp(c(-1, 1) * stats::qt((1 + level) / 2, degrees) * error)
}

#' Intervals for the metrics of a confusion table, by the delta method
#'
#' Two right and two wrong rows are first spread over the table, as Agresti and Caffo (2000) do, so
#' that a table with empty cells does not claim certainty.
#' @inheritParams new_confusion
#' @inheritParams normal_interval
#' @noRd
table_intervals <- function(outcome, positive, level) {
  counts <- unclass(count_pairs(outcome))
  used <- rowSums(counts + t(counts)) > 0 | rownames(counts) %in% positive
  k <- sum(used)
  is_hit <- diag(k) == 1
  added <- ifelse(is_hit, 2 / k, 2 / (k * (k - 1)))
  margins <- table_margins(counts[used, used, drop = FALSE] + added)
  weights <- outcome$weights
  outcome$weights <- if (!is.null(weights)) weights^2
  squares <- if (is.null(weights)) counts else unclass(count_pairs(outcome))
  variances <- squares[used, used, drop = FALSE] + added

  centre <- table_metrics(margins, positive)
  slopes <- vapply(seq_along(margins), function(at) {
    step <- 1e-6 * margins[at]
    (table_metrics(replace(margins, at, margins[at] + step), positive) - centre) / step
  }, centre)
  place <- cumsum(used)
  cells <- place[outcome$truth] + k * (place[outcome$predicted] - 1L)
  margin <- rep(dimnames(margins)[[2L]], each = k)
  errors <- vapply(names(centre), function(metric) {
    slope <- slopes[metric, ]
    by_cell <- rep(slope[margin == "true"], k) + rep(slope[margin == "predicted"], each = k)
    by_cell[is_hit] <- by_cell[is_hit] + slope[margin == "hits"]
    sqrt(sum(variances * by_cell^2) * mean_effect(by_cell[cells], weights, outcome[["groups"]]))
  }, 0)
  least <- -(names(centre) %in% c("kappa", "mcc"))
  clamp(normal_interval(centre, errors, level), least, 1)
}
