# Moving a calibration to another share of positives. The log-odds of its probabilities are shifted,
# as Bayes' rule asks when only the prevalence changes. The result is a map of the same kind.

# Calibrated probabilities keep about this far from 0 and 1.
least_rate <- 1e-5

#' A calibration of two classes whose mean probability for some rows is `rate`
#' @param scored The result of `against_rest()`, with the rows' raw scores.
#' @noRd
moved_to_rate <- function(calibration, scored, rate) {
  mean_after <- function(shift, score, weights) {
    weighted_mean(calibrated_score(shifted(calibration, shift), score), weights)
  }
  # The search is over pooled scores. What pooling misses is measured on the rows, and made good.
  pooled <- pool_scores(scored)
  excess <- function(shift, aim) {
    mean_after(shift, pooled$score, pooled$positives + pooled$negatives) - aim
  }
  aim <- rate
  for (pass in seq_len(3L)) {
    if (pass > 1L) aim <- aim * rate / mean_after(shift, scored$score, scored$weights)
    shift <- stats::uniroot(excess, c(-200, 200), aim = aim, tol = 1e-12)$root
  }
  shifted(calibration, shift)
}

shifted <- function(calibration, shift) {
  map <- calibration$maps[[1L]]
  if (calibration$method == "logistic") {
    map[["intercept"]] <- map[["intercept"]] + shift
  } else {
    map$prob <- stats::plogis(stats::qlogis(map$prob) + shift)
  }
  calibration$maps[[1L]] <- map
  calibration
}
