# A model's scores for training rows that its trees did not see, and the honest figures from them.

n_inner_folds <- 5L

#' `held_out_scores()`, with the rows' `truth`, `weights` and `positions`
#' @noRd
held_out_rows <- function(fit) {
  held <- held_out_scores(fit)
  list(
    scores = held$scores, truth = fit$y, weights = fit$case_weights, groups = held$groups,
    positions = seq_len(NROW(fit$y))
  )
}

#' A model's honest predictions of its own training rows, as paired rows that may be incomplete
#' @noRd
held_out <- function(fit) {
  rows <- held_out_rows(fit)
  paired <- if (is_cross_fitted(fit)) cross_fit(fit, rows) else predictions_from(fit, rows$scores)
  if (!is.null(fit$positive)) {
    paired$ranks <- probabilities_of(fit, rows$scores)
  }
  if (!has_bags(fit)) {
    # Rows outside a validation share were never meant to be judged, and call for no warning.
    rows$truth <- take_rows(rows$truth, replace(rows$positions, is.na(rows$scores[, 1L]), NA))
  }
  c(rows[c("truth", "weights", "groups")], paired)
}

is_cross_fitted <- function(fit) {
  any(vapply(steps_of(fit), needs_held_out, NA))
}

describe_cross_fitting <- function(fit) {
  if (is_cross_fitted(fit)) {
    "Cross-fitted: each row is judged by a cut-off or calibration from other rows."
  }
}

#' Each fold's classes and probabilities, by steps that were learnt from the other folds
#' @noRd
cross_fit <- function(fit, rows, folds = deal_folds(rows)) {
  codes <- integer(length(folds))
  prob <- `colnames<-`(rows$scores, fit$classes)
  for (held in split(seq_along(folds), folds)) {
    part <- predictions_from(take_steps(fit, rows_at(rows, -held)), take_rows(rows$scores, held))
    codes[held] <- part$predicted
    prob[held, ] <- part$prob
  }
  list(predicted = new_factor(codes, fit$classes), prob = prob)
}

rows_at <- function(rows, which) {
  rows_of_columns(rows[names(rows) %in% c("scores", "truth", "weights", "positions")], which)
}

#' Whether each row has a class, some weight and, if there are scores, a score
#' @noRd
is_usable <- function(rows) {
  has_response(rows$truth) & (rows$weights %||% 1) > 0 & !is.na(rows$scores[, 1L] %||% 0)
}

#' Each row's fold, without a random number
#'
#' Rows, or whole groups, are lined up from the rarest class to the commonest and dealt in turn.
#' @noRd
deal_folds <- function(rows) {
  usable <- is_usable(rows)
  class <- as.integer(rows$truth)
  sizes <- tabulate(class[usable], nlevels(rows$truth))
  units <- rows$groups %||% seq_along(class)
  turns <- match(units, unique(units[order(!usable, sizes[class], class)]))
  folds <- (turns - 1L) %% n_inner_folds + 1L
  for (fold in seq_len(n_inner_folds)) {
    if (sum(tabulate(class[usable & folds != fold]) > 0L) < 2L) {
      abort(c(
        "There are too few held-out rows to choose a cut-off or a calibration, and to judge it.",
        "Two classes must each have them in at least two {if (is.null(rows$groups)) 'rows' else
         'groups'}, which takes more data or more trees."
      ))
    }
  }
  folds
}

#' The held-out rows' classes, by a decision that they did not shape
#' @param folds A result of `deal_folds()`, or `NULL` if the held-out rows chose nothing.
#' @noRd
honest_classes <- function(fit, scores, folds) {
  if (is.null(folds)) {
    return(classes_of(fit, scores))
  }
  cross_fit(fit, held_out_rows(fit), folds)$predicted
}

restate_test <- function(test, fit) {
  test$predicted[] <- classes_of(fit, test$scores)
  if (is.null(test$y)) test else restate_errors(test, test$y, test$predicted, NULL)
}

#' Replace the confusion table and the last row of the error curve, which speak of the whole model
#' @param figures A list, perhaps with `err.rate`. An overall error that it withholds stays `NA`.
#' @noRd
restate_errors <- function(figures, y, predicted, weights) {
  figures$confusion <- class_errors(y, predicted, weights)
  last <- NROW(figures[["err.rate"]])
  if (last > 0L) {
    wrong <- as.integer(y) != as.integer(predicted)
    overall <- stats::weighted.mean(wrong, weights %||% rep(1, length(y)), na.rm = TRUE)
    withheld <- is.na(figures$err.rate[last, 1L])
    by_class <- figures$confusion[, nlevels(y) + 1L]
    figures$err.rate[last, ] <- c(if (withheld) NA else overall, by_class)
  }
  figures
}
