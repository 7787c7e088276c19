# Intervals for means of losses. Their variance lies in a few large losses, and a sample that lacks
# these has both a low mean and a small standard error. So the upper limit allows for one more large
# loss than was seen, as Fay and Feuer (1997) do for a weighted sum of counts.

#' The limits of the mean of each row's `losses`
#' @noRd
loss_interval <- function(losses, paired, level, growth = 1, least = 0) {
  estimate <- weighted_mean(losses, paired$weights)
  # Squares of squared errors could overflow in the response's own units.
  unit <- max(estimate, least, .Machine$double.xmin)
  terms <- mean_terms(losses / unit, paired$weights)
  unit * gamma_interval(estimate / unit, terms, growth, paired, level, least / unit)
}

#' @param estimate A non-negative number.
#' @param terms A numeric vector: each row's part in the estimate's error.
#' @param growth The size of the unseen term, in multiples of the largest row's or group's.
#' @param least The least that the unseen term can be.
#' @noRd
gamma_interval <- function(estimate, terms, growth, paired, level, least = 0) {
  groups <- paired[["groups"]]
  n_rows <- effective_size(rep(TRUE, length(terms)), paired$weights)
  variance <- variance_of_sum(terms) * student_effect(n_rows, level) *
    design_effect(terms, groups, level)
  unseen <- max(growth * max(terms, sum_by_group(terms, groups)), least)
  limit <- function(p, mean, variance) {
    if (isTRUE(variance == 0)) mean else stats::qgamma(p, mean^2 / variance, mean / variance)
  }
  c(
    limit((1 - level) / 2, estimate, variance),
    limit((1 + level) / 2, estimate + unseen, variance + unseen^2)
  )
}

#' By how much an unseen square may exceed the largest seen
#'
#' It is about 1 for normal values, and rises with their kurtosis and skewness to a ceiling that is
#' higher in small samples. The constants were set by simulation: see `bench/studies/coverage.R`.
#' @noRd
tail_growth <- function(values, weights) {
  values <- values / max(abs(values))
  moment <- function(values, power) weighted_mean(values^power, weights)
  centred <- values - moment(values, 1L)
  excess_kurtosis <- moment(values, 4L) / moment(values, 2L)^2 - 3
  squared_skewness <- moment(centred, 3L)^2 / (moment(centred, 2L) + 1e-12)^3
  growth <- max(1 + excess_kurtosis + 4 * squared_skewness, 1, na.rm = TRUE)
  min(growth, 2 + 300 / effective_size(rep(TRUE, length(values)), weights))
}

#' What a row of the rarest class adds to a mean loss if the model is wrong, and as sure as usual
#'
#' A few events that were all foreseen, or none at all, do not show it.
#' @noRd
surprise_term <- function(metric, paired, positive) {
  sureness <- paired$prob[cbind(seq_along(paired$truth), max.col(paired$prob, "first"))]
  losses <- if (metric == "brier") {
    sureness^2 * if (is.null(positive)) 2 else 1
  } else {
    -2 * log(clamp(1 - sureness, .Machine$double.eps, 1))
  }
  totals <- class_totals(paired$truth, paired$weights)
  rarest <- which.min(replace(totals, totals == 0, NA))
  weighted_mean(losses, paired$weights) * class_row_weights(paired)[rarest] / sum(totals)
}

#' R-squared is 1 less a ratio, in which either mean of squares may lack a large row
#' @noRd
r_squared_interval <- function(estimate, paired, level) {
  if (is.na(estimate) || estimate == 1) {
    return(c(estimate, estimate))
  }
  weights <- paired$weights
  errors <- paired$truth - paired$predicted
  deviations <- paired$truth - weighted_mean(paired$truth, weights)
  terms_of <- function(values) mean_terms(values^2 / weighted_mean(values^2, weights), weights)
  terms <- terms_of(errors) - terms_of(deviations)
  above <- gamma_interval(1, terms, tail_growth(errors, weights), paired, level)[2L]
  below <- gamma_interval(1, -terms, tail_growth(deviations, weights), paired, level)[2L]
  1 - (1 - estimate) * c(above, 1 / below)
}
