# Calibration turns raw class shares into probabilities. With two classes it is one increasing map
# of the positive's share. With more, each class has a map against the rest (Zadrozny and Elkan,
# 2002), and the columns are raked to the classes' frequencies twice: before, since no map of one
# column can undo a change of prevalence; after, since scaling rows to sum to 1 shifts their means.

# See without_zeros() and calibrated_score().
zero_lift <- 0.003
score_trace <- 5e-7

#' Learn a calibration from held-out scores
#'
#' @param scores A numeric matrix of shares from 0 to 1, with a column for each level of `truth`.
#'   Rows with a missing score or class are passed over.
#' @return Plain data: `method`, `classes`, the numbers of the columns `used`, and for these the
#'   `maps` and the factors `before` and `after`. Of two classes the positive is first.
#' @noRd
fit_calibration <- function(scores, truth, weights = NULL, method = c("logistic", "isotonic"),
                            positive = NULL) {
  method <- check_choice(method, "method", c("logistic", "isotonic"))
  kept <- stats::complete.cases(scores, truth) & (weights %||% 1) > 0
  if (!any(kept)) {
    abort("Calibration needs held-out scores, but no row has one.")
  }
  paired <- lapply(list(truth = truth, prob = unname(scores), weights = weights), take_rows, kept)
  if (!is.null(weights)) {
    paired$weights <- paired$weights / mean(paired$weights)
  }
  classes <- levels(truth)
  seen <- class_totals(paired$truth) > 0L
  used <- which(seen | colSums(paired$prob) > 0)
  if (length(used) > 1L && sum(seen) == 1L) {
    abort("Calibration needs at least two classes, but every row is {.val {classes[seen]}}.")
  }
  used <- used[order(!classes[used] %in% positive)]
  calibration <- list(method = method, classes = classes, used = used)
  fit_map <- function(class, paired) {
    pooled <- pool_scores(against_rest(class, paired))
    if (method == "logistic") fit_logistic_map(pooled) else fit_isotonic_map(pooled)
  }
  if (length(used) == 2L) {
    return(c(calibration, list(maps = list(fit_map(classes[used[1L]], paired)))))
  }
  shares <- without_zeros(paired$prob[, used, drop = FALSE])
  totals <- pmax(class_totals(paired$truth, paired$weights)[used], 0.5)
  calibration$before <- rake(shares, totals, paired$weights)
  paired$prob[, used] <- shares <- rescale_columns(shares, calibration$before)
  calibration$maps <- lapply(classes[used], fit_map, paired)
  calibration$after <- rake(mapped_columns(calibration, shares), totals, paired$weights)
  calibration
}

#' Probabilities whose rows sum to 1; a row of missing scores stays missing
#' @noRd
apply_calibration <- function(calibration, scores) {
  used <- calibration$used
  prob <- scores * 0
  if (length(used) == 2L) {
    positive <- calibrated_score(calibration, scores[, used[1L]])
    prob[, used] <- c(positive, 1 - positive)
  } else {
    shares <- rescale_columns(without_zeros(scores[, used, drop = FALSE]), calibration$before)
    prob[, used] <- rescale_columns(mapped_columns(calibration, shares), calibration$after)
  }
  prob
}

#' A share of 0 only says that no tree voted for the class, and no factor could move it
#' @noRd
without_zeros <- function(shares) {
  shares + zero_lift / ncol(shares)
}

#' Multiply the columns by `factors`, and scale the rows to sum to 1
#' @noRd
rescale_columns <- function(shares, factors) {
  shares <- shares * rep(factors, each = nrow(shares))
  shares / rowSums(shares)
}

#' The factors with which `rescale_columns()` gives about these column `totals`
#' @noRd
rake <- function(shares, totals, weights) {
  factors <- rep(1, ncol(shares))
  for (pass in seq_len(10L)) {
    factors <- totals / drop(crossprod(shares, (weights %||% 1) / (shares %*% factors)))
  }
  factors
}

mapped_columns <- function(calibration, shares) {
  for (map in seq_len(ncol(shares))) {
    shares[, map] <- calibrated_score(calibration, shares[, map], map)
  }
  shares
}

#' One map of a calibration, by default the positive class's, applied to raw scores or cut-offs
#'
#' A trace of the raw score is mixed in, so that the result rises strictly even where the map is
#' flat, and is never 0 or 1. Scores that differ by more than about 1e-9 stay apart.
#' @param score A numeric vector of shares from 0 to 1. Infinite cut-offs stay as they are.
#' @noRd
calibrated_score <- function(calibration, score, map = 1L) {
  apply_map <- if (calibration$method == "logistic") apply_logistic_map else apply_isotonic_map
  mapped <- apply_map(calibration$maps[[map]], clamp(unname(score), 0, 1))
  (1 - 3 * score_trace) * mapped + score_trace * (1 + score)
}

#' Sum the rows into at most a few hundred runs of neighbouring scores
#'
#' A run holds one distinct score or a small part of either class, so the ends of the range and a
#' rare class keep their detail, while the cost of fitting no longer grows with the rows.
#' @return A list of each run's mean `score`, increasing, and its `positives` and `negatives`.
#' @noRd
pool_scores <- function(scored) {
  runs_per_class <- 250
  tally <- in_core(core_tally(scored))
  positives <- diff(c(0, tally$positives))
  negatives <- diff(c(0, tally$negatives))
  sizes <- positives + negatives
  progress <- tally$positives / max(sum(positives), 1) + tally$negatives / max(sum(negatives), 1)
  # A heavy tie must not absorb the scores before it, so a run also ends where the next tie crosses.
  step <- floor(progress * runs_per_class)
  run <- as.integer(step + c(0, step[-length(step)]))
  totals <- unname(rowsum(cbind(tally$score * sizes, positives, negatives, sizes), -run))
  totals <- totals[totals[, 4L] > 0, , drop = FALSE]
  list(score = totals[, 1L] / totals[, 4L], positives = totals[, 2L], negatives = totals[, 3L])
}
