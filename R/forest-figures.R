# randomForest's fields that describe a fit's errors, out of bag and on a test set.

#' @param result A list from `evaluate()`, out of bag.
#' @noRd
add_out_of_bag <- function(fit, result) {
  if (fit$sampling$always_in) {
    result$curve[, 1L] <- NA_real_
  }
  figures <- error_figures(fit, result, fit$y, fit$case_weights, "OOB")
  fit[names(figures)] <- name_figures(figures, if (!isTRUE(fit$rules$unsupervised)) fit$row_names)
  fit$oob.times <- result$n_trees
  fit$oob_masses <- if (length(result$masses) > 0L) result$masses
  # With pure leaves the scores are the votes, and are not stored twice.
  if (is.factor(fit$y)) {
    fit$oob_scores <- if (!identical(result$scores, result$votes)) result$scores
  }
  fit
}

#' @param figures A list from `error_figures()`.
#' @inheritParams with_row_names
#' @noRd
name_figures <- function(figures, row_names) {
  by_row <- intersect(names(figures), c("predicted", "votes"))
  replace(figures, by_row, lapply(figures[by_row], with_row_names, row_names))
}

#' A forest's raw out-of-bag scores: a matrix with a column for each class, or one for a number
#' @noRd
out_of_bag_scores <- function(fit) {
  if (!is.factor(fit$y)) {
    return(matrix(fit$predicted))
  }
  fit$oob_scores %||% unname(vote_shares(fit))
}

vote_shares <- function(fit) {
  if (fit$options$norm.votes) {
    return(fit$votes)
  }
  fit$votes / replace(fit$oob.times, fit$oob.times == 0L, NA)
}

#' @param test A list from `read_test_set()`.
#' @noRd
test_figures <- function(fit, test, threads) {
  y <- test$y %||% fit$y[rep(NA_integer_, test$predictors$n_rows)]
  result <- evaluate(fit, judged_rows(test$predictors, y), threads, rule = first_decision(fit))
  figures <- name_figures(error_figures(fit, result, y, NULL, "Test"), test$row_names)
  if (is.null(test$y)) {
    figures <- figures[names(figures) %in% c("predicted", "votes")]
  }
  if (!is.factor(y)) {
    return(figures)
  }
  restate_test(c(figures, list(scores = result$scores, y = test$y)), fit)
}

#' @param result A list from `evaluate()`.
#' @param y The true response of its rows.
#' @param weights `NULL`, or a weight for each row.
#' @param label The name of the overall error, a string.
#' @noRd
error_figures <- function(fit, result, y, weights, label) {
  if (!is.factor(y)) {
    mse <- result$curve[, 1L]
    return(list(predicted = result$scores[, 1L], mse = mse, rsq = 1 - mse / spread_of(y, weights)))
  }
  predicted <- classes_of(fit, result$scores)
  votes <- result$votes
  if (!fit$options$norm.votes) {
    votes <- count_votes(votes, result$n_trees, fit$rules$with_masses)
  }
  dimnames(votes) <- list(NULL, fit$classes)
  list(
    predicted = predicted,
    votes = votes,
    confusion = class_errors(y, predicted, weights),
    err.rate = `dimnames<-`(result$curve, list(NULL, c(label, fit$classes)))
  )
}

#' The mean squared distance from the mean; `NA` if there is none to explain
#' @inheritParams error_figures
#' @noRd
spread_of <- function(y, weights) {
  average <- function(x) {
    if (is.null(weights)) mean(x, na.rm = TRUE) else stats::weighted.mean(x, weights, na.rm = TRUE)
  }
  spread <- average((y - average(y))^2)
  if (isTRUE(spread > 0)) spread else NA_real_
}

#' randomForest's confusion table: counts of rows, true classes down, then each class's error
#' @inheritParams error_figures
#' @param predicted A factor like `y`.
#' @noRd
class_errors <- function(y, predicted, weights) {
  classes <- levels_of(y)
  n <- length(classes)
  cells <- unclass(y) + n * (unclass(predicted) - 1L)
  counts <- tabulate(cells, n * n)
  weighed <- if (is.null(weights)) {
    counts
  } else {
    class_totals(new_factor(cells, as.character(seq_len(n * n))), weights)
  }
  totals <- .rowSums(weighed, n, n)
  errors <- 1 - weighed[seq.int(1L, n * n, n + 1L)] / totals
  errors[totals == 0] <- NA_real_
  `attributes<-`(
    c(counts, errors), list(dim = c(n, n + 1L), dimnames = list(classes, c(classes, "class.error")))
  )
}

#' The overall error by number of trees, of a fit or of its `$test`; `NULL` if it has none
#' @param figures A list with `err.rate` or `mse`.
#' @noRd
overall_errors <- function(figures) {
  figures[["mse"]] %||% figures[["err.rate"]][, 1L]
}

#' Totals from means over the trees that left each row out
#' @param means A matrix with a row for each training row, missing where there were no such trees.
#' @param times An integer vector, the number of such trees.
#' @noRd
by_times_out <- function(means, times) {
  means[times == 0L, ] <- 0
  means * times
}

#' Votes as numbers of trees, which are whole unless the leaves count by their masses
#' @inheritParams by_times_out
#' @param has_masses `TRUE` or `NULL`.
#' @noRd
count_votes <- function(means, times, has_masses) {
  totals <- by_times_out(means, rep_len(times, nrow(means)))
  if (isTRUE(has_masses)) totals else round(totals)
}
