# Confidence intervals in closed form. Weights are sampling weights, and `level` is the confidence
# level throughout.

#' Each row's part in the error of a weighted mean of values of about 1
#' @noRd
mean_terms <- function(values, weights) {
  deviations <- values - weighted_mean(values, weights)
  # Rounding errors must not pass for many rows that each vary a little.
  deviations[abs(deviations) < 1e-12] <- 0
  deviations * if (is.null(weights)) 1 / length(values) else weights / sum(weights)
}

#' The variance of an estimate whose terms are independent; `NaN` for one term
#' @noRd
variance_of_sum <- function(terms) {
  sum(terms^2) * length(terms) / (length(terms) - 1)
}

sum_by_group <- function(terms, groups) {
  if (is.null(groups)) terms else rowsum(terms, groups, reorder = FALSE)
}

count_groups <- function(groups) {
  if (!is.null(groups)) length(unique(groups))
}

#' The factor on a variance that turns a normal interval into Student's
#' @noRd
student_effect <- function(n, level) {
  (stats::qt((1 + level) / 2, max(n - 1, 1)) / stats::qnorm((1 + level) / 2))^2
}

#' By how much groups multiply the variance of an estimate (Kish, 1965); never under 1
#' @param terms A numeric vector: each row's weighted part in the estimate's error, summing to 0.
#' @param groups `NULL`, or an integer vector of the same length.
#' @noRd
design_effect <- function(terms, groups, level) {
  if (is.null(groups)) {
    return(1)
  }
  totals <- sum_by_group(terms, groups)
  effect <- variance_of_sum(totals) / variance_of_sum(terms) *
    student_effect(length(totals), level) / student_effect(length(terms), level)
  # Rows that all agree cannot show how alike a group's rows are, so each group counts as one.
  if (is.finite(effect)) max(effect, 1) else sum(tabulate(groups)^2) / max(length(groups), 1)
}

#' Kish's effective number of rows
#' @noRd
effective_size <- function(among, weights) {
  if (is.null(weights) || !any(among)) sum(among) else sum(weights[among])^2 / sum(weights[among]^2)
}

#' The weight of the row that carries a typical unit of each class's weight; 1 for an absent class
#' @noRd
class_row_weights <- function(paired) {
  weights <- paired$weights
  squares <- class_totals(paired$truth, if (!is.null(weights)) weights^2)
  ifelse(squares > 0, squares / class_totals(paired$truth, weights), 1)
}

#' Clopper and Pearson's interval
#' @param shares,sizes Numeric vectors: observed proportions, and of how many rows.
#' @noRd
binomial_interval <- function(shares, sizes, level) {
  hits <- clamp(shares, 0, 1) * sizes
  cbind(
    lower = stats::qbeta((1 - level) / 2, hits, sizes - hits + 1),
    upper = stats::qbeta((1 + level) / 2, hits + 1, sizes - hits)
  )
}

#' Intervals for the metrics of a confusion table, by the delta method
#'
#' Two right and two wrong rows are first spread over the table, as Agresti and Caffo (2000) do, so
#' that a table with empty cells does not claim certainty. They weigh what their class's rows do.
#' Half of the most telling row is added to each side, as the counts of a rare class are coarse.
#' @noRd
table_intervals <- function(paired, positive, level) {
  counts <- unclass(count_pairs(paired))
  used <- rowSums(counts + t(counts)) > 0 | rownames(counts) %in% positive
  k <- sum(used)
  is_hit <- diag(k) == 1
  weights <- paired$weights
  effect_of <- function(values) {
    design_effect(mean_terms(values, weights), paired[["groups"]], level)
  }
  row_weights <- class_row_weights(paired)[used]
  added <- ifelse(is_hit, 2 / k, 2 / (k * (k - 1))) * row_weights *
    effect_of(as.integer(paired$truth) == as.integer(paired$predicted))
  margins <- table_margins(counts[used, used, drop = FALSE] + added)
  paired$weights <- if (!is.null(weights)) weights^2
  squares <- if (is.null(weights)) counts else unclass(count_pairs(paired))
  variances <- squares[used, used, drop = FALSE] + added * row_weights

  centre <- table_metrics(margins, positive)
  slopes <- vapply(seq_along(margins), function(at) {
    step <- 1e-6 * margins[at]
    (table_metrics(replace(margins, at, margins[at] + step), positive) - centre) / step
  }, centre)
  place <- cumsum(used)
  cells <- place[paired$truth] + k * (place[paired$predicted] - 1L)
  margin <- rep(dimnames(margins)[[2L]], each = k)
  reach <- vapply(names(centre), function(metric) {
    slope <- slopes[metric, ]
    by_cell <- rep(slope[margin == "true"], k) + rep(slope[margin == "predicted"], each = k)
    by_cell[is_hit] <- by_cell[is_hit] + slope[margin == "hits"]
    effect <- effect_of(by_cell[cells])
    stats::qnorm((1 + level) / 2) * sqrt(sum(variances * by_cell^2) * effect) +
      max(abs(by_cell) * row_weights) * effect / 2
  }, 0)
  least <- -(names(centre) %in% c("kappa", "mcc"))
  clamp(cbind(lower = centre - reach, upper = centre + reach), least, 1)
}
