# A model keeps what was asked of its probabilities and classes as `asked`: the decision that it had
# at `first`, the steps `built_in` by `balance`, and those `added` since. So they can be taken again
# on other rows, to cross-fit them, and on other trees.
#
# A step `sets` the "calibration" or the "decision". It has a `method` by which to learn that from
# held-out rows, or a ready `value`, or both if the value was learnt from new data. A calibration
# may have a `rate`, and a decision a `target`, a `cost` or the `stakes` of each held-out row.

steps_of <- function(fit) {
  asked <- fit[["asked"]]
  c(asked$built_in, asked$added)
}

#' The model's decision before any step, which no held-out row has shaped
#' @noRd
first_decision <- function(fit) {
  fit[["asked"]]$first %||% fit$decision
}

last_step <- function(steps, sets) {
  Find(function(step) step$sets == sets, steps, right = TRUE)
}

needs_held_out <- function(step) {
  is.null(step$value)
}

is_from_newdata <- function(step) {
  !is.null(step$value) && !is.null(step$method)
}

#' The rows from which a step learns, in words
#' @noRd
rows_of_step <- function(step, fit) {
  if (is_from_newdata(step)) "new data" else model_words(fit)$held_out
}

#' Take one more step, forgetting those that it makes idle
#' @noRd
add_step <- function(fit, step) {
  asked <- fit[["asked"]] %||% list(first = fit[["decision"]] %||% tree_decision(fit))
  kept <- list(last_step(asked$added, "calibration"))
  if (step$sets == "calibration") {
    # A decision was meant for the calibration before it, so that one stays too.
    decides <- vapply(asked$added, `[[`, "", "sets") == "decision"
    kept <- asked$added[seq_len(max(0L, which(decides)))]
  }
  asked$added <- c(kept[lengths(kept) > 0L], list(step))
  fit$asked <- asked
  redo_steps(fit)
}

#' Redo a model's calibration and cut-off after its trees have changed
#'
#' They are learnt again from the held-out scores that it has now. Those from new data cannot be,
#' and are dropped.
#' @noRd
refit_decision <- function(fit) {
  if (is.null(fit[["asked"]])) {
    return(fit)
  }
  stale <- vapply(fit$asked$added, is_from_newdata, NA)
  if (any(stale)) {
    warn(c(
      "What was chosen on {.arg newdata} does not hold for these trees, and was dropped.",
      "Call {.fn calibrate} or {.fn set_cutoff} again."
    ))
    fit$asked$added <- fit$asked$added[!stale]
  }
  redo_steps(fit)
}

redo_steps <- function(fit) {
  rows <- if (is_cross_fitted(fit)) held_out_rows(fit)
  # Dealing the folds refuses rows that are too few, before anything is learnt from them.
  folds <- if (!is.null(rows)) deal_folds(rows)
  fit <- take_steps(fit, rows)
  if (is_slim(fit)) fit else restate_figures(fit, folds)
}

#' The model after all its steps, learnt from these rows
#' @param rows A list of raw `scores`, `truth` and `weights`; `NULL` if no step needs them.
#' @noRd
take_steps <- function(fit, rows) {
  fit$decision <- first_decision(fit)
  fit <- with_calibration(fit, NULL)
  for (step in steps_of(fit)) {
    value <- step$value %||% learn_step(fit, step, rows)
    fit <- if (step$sets == "calibration") with_calibration(fit, value) else with_rule(fit, value)
  }
  fit
}

#' A step's value: a calibration, or a rule for the model's present probabilities
#' @noRd
learn_step <- function(fit, step, rows) {
  usable <- is_usable(rows)
  if (!all(usable)) {
    rows <- rows_at(rows, usable)
  }
  if (step$sets == "calibration") {
    calibration <- fit_calibration(rows$scores, rows$truth, rows$weights, step$method, fit$positive)
    if (is.null(step$rate)) {
      return(calibration)
    }
    rows$prob <- rows$scores
    return(moved_to_rate(calibration, against_rest(fit$positive, rows), step$rate))
  }
  prevalence <- proportions(class_totals(rows$truth, rows$weights))
  if (is.null(fit$positive)) {
    return(list(cutoff = replace(prevalence, prevalence == 0, 1)))
  }
  rows$prob <- probabilities_of(fit, rows$scores)
  scored <- against_rest(fit$positive, rows)
  if (step$method == "prevalence") {
    return(threshold_rule(fit, balanced_cutoff(scored, prevalence[fit$classes == fit$positive])))
  }
  curve <- if (step$method == "cost") {
    scored$stakes <- step$stakes[rows$positions] %||% c(1, step$cost)[scored$is_positive + 1L]
    cost_curve(scored)
  } else {
    roc_curve(scored)
  }
  threshold_rule(fit, curve$cutoff[best_point(curve, step)])
}

#' The cut-off on calibrated probabilities that is best for sensitivity plus specificity
#'
#' It is the prevalence. Scores that tell nothing are all calibrated to about that, and may fall on
#' one side of it; they are cut at their mean, as scores that tell very little would be.
#' @noRd
balanced_cutoff <- function(scored, prevalence) {
  is_inside <- min(scored$score) < prevalence && prevalence <= max(scored$score)
  if (is_inside) prevalence else weighted_mean(scored$score, scored$weights)
}
