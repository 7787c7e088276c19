# A forest's importance by permutation, which is measured as it is fitted.

#' @param fit A forest whose last column of `importance` is the impurity's.
#' @noRd
add_permutation_importance <- function(fit, input, threads) {
  job <- new_job(threads, progress_bar("Permuting predictors", fit$ntree))
  options <- fit$options
  rises <- in_core(core_permutation_importance(
    fit$forest, input, fit$sampling, options$nPerm, options$localImp, job
  ))
  with_rises(fit, rises)
}

#' @param rises A list of the `mean` and `mean_square` of the trees' rises in error, and `by_row`.
#' @noRd
with_rises <- function(fit, rises) {
  names <- fit$schema$names
  measures <- c(fit$classes, outcome_of(fit)$importance[["permutation"]])
  dimnames(rises$mean) <- list(names, measures)
  errors <- sqrt(pmax(-rises$mean^2 + rises$mean_square, 0) / fit$ntree)
  fit$importance <- cbind(rises$mean, fit$importance[, ncol(fit$importance), drop = FALSE])
  fit$importanceSD <- if (ncol(errors) > 1L) errors else stats::setNames(errors[, 1L], names)
  if (fit$options$localImp) {
    rises$by_row[is.na(rises$by_row)] <- NA_real_
    fit$localImportance <- `dimnames<-`(rises$by_row, list(names, fitted_names(fit)))
  }
  fit
}

pool_permutation_importance <- function(fit, fits) {
  mean_in <- function(part) part$importance[, -ncol(part$importance), drop = FALSE]
  rises <- list(
    mean = mean_over_trees(fits, mean_in),
    mean_square = mean_over_trees(fits, function(part) {
      mean_in(part)^2 + part$ntree * part$importanceSD^2
    })
  )
  if (fit$options$localImp) {
    totals <- sum_over(fits, function(part) by_times_out(t(part$localImportance), part$oob.times))
    rises$by_row <- t(totals / fit$oob.times)
  }
  with_rises(fit, rises)
}
