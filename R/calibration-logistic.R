# The logistic map: plogis(intercept + slope * log((score + margin) / (1 - score + margin))).
#
# The margin keeps scores of 0 and 1 finite. A small one makes the map linear in the log-odds, which
# is what a change of prevalence calls for; a large one makes it linear in the score, as in Platt
# (1999). The likelihood chooses among these.
logistic_margins <- c(0.002, 0.02, 0.2, 2)

#' @return A named numeric vector: `intercept`, `slope`, which is never negative, and `margin`.
#' @noRd
fit_logistic_map <- function(pooled) {
  # Platt's targets stop short of 0 and 1, so separated classes still give a finite slope.
  hits <- pooled$positives * (1 - 1 / (sum(pooled$positives) + 2)) +
    pooled$negatives / (sum(pooled$negatives) + 2)
  sizes <- pooled$positives + pooled$negatives
  fits <- vapply(logistic_margins, function(margin) {
    c(fit_rising_line(soft_log_odds(pooled$score, margin), hits, sizes), margin = margin)
  }, numeric(4L))
  fits[c("intercept", "slope", "margin"), which.max(fits["likelihood", ])]
}

apply_logistic_map <- function(map, score) {
  stats::plogis(map[["intercept"]] + map[["slope"]] * soft_log_odds(score, map[["margin"]]))
}

soft_log_odds <- function(score, margin) {
  log((score + margin) / (1 - score + margin))
}

#' Logistic regression on one variable, with a slope of at least zero
#'
#' Newton's method from the flat line. Steps are halved until they help, as whole ones overshoot
#' when a class is rare.
#' @param x,hits,sizes Numeric vectors: `hits` of `sizes` rows are positive at each `x`.
#' @noRd
fit_rising_line <- function(x, hits, sizes) {
  likelihood <- function(line) {
    log_odds <- line[1L] + line[2L] * x
    sum(sizes * stats::plogis(log_odds, log.p = TRUE) - (sizes - hits) * log_odds)
  }
  line <- c(stats::qlogis(sum(hits) / sum(sizes)), 0)
  best <- likelihood(line)
  rising <- diff(range(x)) > 1e-9 && weighted_mean(x, hits) > weighted_mean(x, sizes)
  for (iteration in seq_len(if (rising) 100L else 0L)) {
    step <- newton_step(line, x, hits, sizes)
    reached <- likelihood(line + step)
    for (halving in seq_len(40L)) {
      if (isTRUE(reached >= best)) break
      step <- step / 2
      reached <- likelihood(line + step)
    }
    if (!isTRUE(reached > best + 1e-9)) break
    line <- line + step
    best <- reached
  }
  c(intercept = line[1L], slope = max(line[2L], 0), likelihood = best)
}

#' Centring `x` makes the information matrix diagonal, and the step stable for bunched scores
#' @noRd
newton_step <- function(line, x, hits, sizes) {
  log_odds <- line[1L] + line[2L] * x
  residuals <- hits - sizes * stats::plogis(log_odds)
  information <- sizes * stats::dlogis(log_odds)
  centre <- weighted_mean(x, information)
  slope <- sum(residuals * (x - centre)) / sum(information * (x - centre)^2)
  c(sum(residuals) / sum(information) - slope * centre, slope)
}
