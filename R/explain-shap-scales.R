# SHAP values on the raw scale, and from there on the scale of predict(). An explanation is a list
# of `values`, a matrix with a column for each output and a row for each row and predictor; each
# output's `baseline`; and `scores`, a matrix of rows by outputs.

#' @param classes An integer vector, the classes to explain; empty for a number.
#' @noRd
raw_shap <- function(fit, predictors, classes, threads) {
  has_masses <- isTRUE(fit[["forest"]]$has_masses)
  outputs <- c(if (length(classes) > 0L) classes else NA_integer_, if (has_masses) 0L)
  n_cells <- as.double(predictors$n_rows) * length(predictors$n_levels)
  check_fits_in_memory(8 * n_cells * length(outputs), "The SHAP values")
  found <- tree_shap(fit, predictors, outputs, threads)
  dim(found$values) <- c(n_cells, length(outputs))
  if (length(classes) > 0L) {
    found$scores <- found$scores[, classes, drop = FALSE]
  }
  if (has_masses) divided_by_last(found) else found
}

#' The explanation of each other output over the last
#'
#' With b = n0 / d0, the ratio n / d lies ((n - n0) - b (d - d0)) / d from b.
#' @param found An explanation, whose `scores` are the ratios already.
#' @noRd
divided_by_last <- function(found) {
  last <- length(found$baseline)
  masses <- found$values[, last]
  totals <- found$baseline[last] + rowSums(matrix(masses, nrow(found$scores)))
  found$baseline <- found$baseline[-last] / found$baseline[last]
  found$values <- (found$values[, -last, drop = FALSE] - outer(masses, found$baseline)) / totals
  found
}

#' The explanation of probabilities that are a function of the classes' raw shares
#' @noRd
probability_shap <- function(fit, predictors, classes, threads) {
  present <- function(scores) present_scores(fit, scores, "prob", NULL)[, classes, drop = FALSE]
  if (length(fit$classes) > 2L) {
    return(mapped(raw_shap(fit, predictors, seq_along(fit$classes), threads), present))
  }
  # One class's score gives the other's.
  mapped(raw_shap(fit, predictors, 1L, threads), function(scores) {
    present(cbind(scores, 1 - scores)[, seq_along(fit$classes), drop = FALSE])
  })
}

#' The explanation of a function of the outputs
#'
#' The outputs move one by one from their baselines to the row's scores, and each one's values are
#' multiplied by the function's slope along its move. Both orders of moving count alike.
#' @param map A function from a matrix of outputs to a matrix of results.
#' @noRd
mapped <- function(found, map) {
  n_rows <- nrow(found$scores)
  outputs <- seq_along(found$baseline)
  orders <- unique(list(outputs, rev(outputs)))
  baseline <- map(rbind(found$baseline))
  scores <- map(found$scores)
  values <- matrix(0, nrow(found$values), ncol(scores))
  for (order in orders) {
    at <- matrix(rep(found$baseline, each = n_rows), n_rows, length(outputs))
    for (output in order) {
      before <- map(at)
      # Values that cancel take the slope at the spot, towards the middle of the range.
      step <- found$scores[, output] - at[, output]
      step[abs(step) < 1e-7] <- if (found$baseline[output] < 0.5) 1e-7 else -1e-7
      at[, output] <- at[, output] + step
      slopes <- (map(at) - before) / (step * length(orders))
      values <- values + found$values[, output] * slopes[rep_len(seq_len(n_rows), nrow(values)), ]
      at[, output] <- found$scores[, output]
    }
  }
  with_scores(list(values = values, baseline = as.vector(baseline)), unname(scores))
}

#' An explanation of other scores, whose distance is shared in proportion to the values' sizes
#' @param scores A matrix of rows by outputs.
#' @noRd
with_scores <- function(found, scores) {
  for (output in seq_along(found$baseline)[nrow(scores) > 0L]) {
    values <- matrix(found$values[, output], nrow(scores))
    sizes <- abs(values) + (rowSums(values != 0) == 0L)
    gaps <- scores[, output] - found$baseline[output] - rowSums(values)
    found$values[, output] <- values + gaps * sizes / rowSums(sizes)
  }
  found$scores <- scores
  found
}
