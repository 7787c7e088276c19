# randomForest's fields that describe a fit's errors, out of bag and on a test set.

add_out_of_bag <- function(fit, result) {
  if (fit$sampling$always_in) {
    result$curve[, 1L] <- NA_real_
  }
  figures <- error_figures(fit, result, fit$y, fit$case_weights, "OOB")
  fit[names(figures)] <- name_figures(figures, fitted_names(fit))
  fit$oob.times <- result$n_trees
  fit$oob_masses <- if (length(result$masses) > 0L) result$masses
  # A number is its own score, and with pure leaves the scores are the votes. None is stored twice.
  is_stored <- identical(c(result$scores), figures$predicted) ||
    identical(result$scores, result$votes)
  fit$oob_scores <- if (!is_stored) result$scores
  fit
}

#' The names of a forest's training rows, unless synthetic ones are among them
#' @noRd
fitted_names <- function(fit) {
  if (!isTRUE(fit$rules$unsupervised)) fit$row_names
}

name_figures <- function(figures, row_names) {
  by_row <- intersect(names(figures), c("predicted", "votes"))
  replace(figures, by_row, lapply(figures[by_row], with_row_names, row_names))
}

#' A forest's raw out-of-bag scores: a matrix with a column for each class, or one for a number
#' @noRd
out_of_bag_scores <- function(fit) {
  fit$oob_scores %||% if (is.null(fit$votes)) matrix(fit$predicted) else unname(vote_shares(fit))
}

vote_shares <- function(fit) {
  if (fit$options$norm.votes) {
    return(fit$votes)
  }
  fit$votes / replace(fit$oob.times, fit$oob.times == 0L, NA)
}

test_figures <- function(fit, test, threads) {
  y <- test$y %||% take_rows(fit$y, rep(NA_integer_, test$predictors$n_rows))
  result <- evaluate(fit, judged_rows(test$predictors, y), threads, rule = first_decision(fit))
  figures <- name_figures(error_figures(fit, result, y, NULL, "Test"), test$row_names)
  if (is.null(test$y)) {
    figures <- figures[names(figures) %in% c("predicted", "votes")]
  }
  if (is.null(fit$classes)) {
    return(figures)
  }
  # A later cut-off or calibration restates them from the scores.
  restate_test(c(figures, list(scores = result$scores, y = test$y)), fit)
}

#' randomForest's confusion table: counts of rows, true classes down, then each class's error
#' @noRd
class_errors <- function(y, predicted, weights) {
  n <- nlevels(y)
  cells <- new_factor(as.integer(y) + n * (as.integer(predicted) - 1L), as.character(seq_len(n^2)))
  weighed <- matrix(class_totals(cells, weights), n)
  errors <- nan_to_na(1 - diag(weighed) / rowSums(weighed))
  counts <- matrix(class_totals(cells), n, dimnames = list(levels(y), levels(y)))
  cbind(counts, class.error = errors)
}

#' The errors by number of trees, of a fit or its `$test`: overall, then perhaps by class; or `NULL`
#' @noRd
error_matrix <- function(figures) {
  for (outcome in outcomes) {
    errors <- figures[[outcome$error_field]]
    if (!is.null(errors)) {
      return(as.matrix(errors))
    }
  }
}

overall_errors <- function(figures) error_matrix(figures)[, 1L]

#' Totals from means over the trees that left each row out
#' @param means A matrix with a row for each training row, missing where there were no such trees.
#' @param times An integer vector, the number of such trees.
#' @noRd
by_times_out <- function(means, times) {
  means[times == 0L, ] <- 0
  means * times
}

#' Votes as numbers of trees, which are whole unless the leaves count by their masses
#' @noRd
count_votes <- function(means, times, has_masses) {
  totals <- by_times_out(means, rep_len(times, nrow(means)))
  if (isTRUE(has_masses)) totals else round(totals)
}
