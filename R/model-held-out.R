# A model's scores for training rows that its trees did not see, and the honest figures from them.

n_inner_folds <- 5L

#' @return A list of raw `scores` (missing for a row never out of bag), `truth`, `weights` and
#'   `groups`.
#' @noRd
held_out_rows <- function(fit) {
  if (inherits(fit, "arboleda_bagged")) {
    check_out_of_bag(fit)
    held <- list(scores = out_of_bag_scores(fit), groups = fit$sampling$groups)
  } else {
    held <- fit[["held_out"]] %||% held_out.default(fit)
  }
  list(scores = held$scores, truth = fit$y, weights = fit$case_weights, groups = held$groups)
}

#' @export
held_out.arboleda_ensemble <- function(fit) { # nolint: object_name_linter.
  rows <- held_out_rows(fit)
  known <- rows[c("truth", "weights", "groups")]
  if (is.null(fit$classes)) {
    return(c(known, list(predicted = rows$scores[, 1L])))
  }
  outcome <- if (is_cross_fitted(fit)) cross_fit(fit, rows) else predictions_from(fit, rows$scores)
  colnames(outcome$prob) <- fit$classes
  if (!is.null(fit$positive)) {
    outcome$ranks <- probabilities_of(fit, rows$scores)
  }
  c(known, outcome)
}

predictions_from <- function(fit, scores) {
  list(predicted = classes_of(fit, scores), prob = probabilities_of(fit, scores))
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
#' @param rows A list from `held_out_rows()`.
#' @param folds A result of `deal_folds()`.
#' @noRd
cross_fit <- function(fit, rows, folds = deal_folds(rows)) {
  codes <- integer(length(folds))
  prob <- rows$scores
  for (held in split(seq_along(folds), folds)) {
    part <- predictions_from(take_steps(fit, rows_at(rows, -held)), prob[held, , drop = FALSE])
    codes[held] <- part$predicted
    prob[held, ] <- part$prob
  }
  list(predicted = new_factor(codes, fit$classes), prob = prob)
}

#' @inheritParams cross_fit
#' @param which Positions, or a logical vector.
#' @noRd
rows_at <- function(rows, which) {
  lapply(rows[c("scores", "truth", "weights")], take_rows, which)
}

#' Whether each row has a class, some weight and, if there are scores, a score
#' @inheritParams cross_fit
#' @noRd
is_usable <- function(rows) {
  !is.na(rows$truth) & (rows$weights %||% 1) > 0 & !is.na(rows$scores[, 1L] %||% 0)
}

#' Each row's fold, without a random number
#'
#' Rows, or whole groups, are lined up from the rarest class to the commonest and dealt in turn.
#' @inheritParams cross_fit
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

#' Bring a model's stored classes and errors into line with its decision
#' @param folds A result of `deal_folds()`, or `NULL` if the held-out rows chose nothing.
#' @noRd
restate_figures <- function(fit, folds) {
  honest <- function(scores) {
    if (is.null(folds)) {
      return(classes_of(fit, scores))
    }
    cross_fit(fit, held_out_rows(fit), folds)$predicted
  }
  if (inherits(fit, "arboleda_bagged")) {
    scores <- out_of_bag_scores(fit)
    fit$predicted[] <- classes_of(fit, scores)
    fit <- restate_errors(fit, fit$y, honest(scores), fit$case_weights)
    if (!is.null(fit[["test"]])) {
      fit$test <- restate_test(fit$test, fit)
    }
  } else if (!is.null(fit[["held_out"]])) {
    predicted <- honest(fit$held_out$scores)
    fit$held_out <- restate_errors(fit$held_out, fit$y, predicted, fit$case_weights)
  }
  fit
}

#' @param test A forest's `$test`, with its raw `scores` and perhaps its `y`.
#' @noRd
restate_test <- function(test, fit) {
  test$predicted[] <- classes_of(fit, test$scores)
  if (is.null(test$y)) test else restate_errors(test, test$y, test$predicted, NULL)
}

#' Replace the confusion table and the last row of the error curve, which speak of the whole model
#' @param figures A list, perhaps with `err.rate`. An overall error that it withholds stays `NA`.
#' @inheritParams class_errors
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
