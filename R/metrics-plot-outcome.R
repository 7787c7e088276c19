#' Plot predictions against true values, in any of the ways that suit them
#' @param outcome An outcome.
#' @param about A list with `positive`, `n` and `level`.
#' @param type A string, or `NULL` for the first type that suits.
#' @param ... The user's arguments for that type of plot.
#' @noRd
plot_outcome <- function(outcome, about, type, ...) {
  types <- if (is.factor(outcome$truth)) {
    c(if (!is.null(outcome$prob)) curve_types, "confusion")
  } else {
    "observed"
  }
  type <- check_choice(type %||% types, "type", types)
  switch(type,
    observed = plot_observed(outcome, ...),
    confusion = plot(new_confusion(outcome, about$positive), ...),
    plot_curves(outcome_curves(outcome, about$positive, type), type, about, ...)
  )
}

#' The positive class's curve, or else each class's against the rest
#' @inheritParams outcome_metrics
#' @param type One of `curve_types`.
#' @noRd
outcome_curves <- function(outcome, positive, type) {
  if (type != "calibration") {
    outcome <- as_ranked(outcome)
  }
  present <- levels(outcome$truth)[class_totals(outcome$truth) > 0L]
  if (length(present) < 2L) {
    abort("A curve needs two classes, but every row is {.val {present}}.")
  }
  classes <- positive %||% stats::setNames(nm = present)
  lapply(classes, function(class) roc_curve(against_rest(class, outcome)))
}

#' @inheritParams plot_outcome
#' @param col,pch The points' colour and symbol.
#' @noRd
plot_observed <- function(outcome, col = class_colours(1L), pch = 20L, ...) {
  limits <- range(outcome$truth, outcome$predicted, finite = TRUE)
  open_plot(list(xlim = limits, ylim = limits, xlab = "Predicted", ylab = "Observed"), ...)
  size <- clamp(15 / sqrt(length(outcome$truth)), 0.15, 1)
  graphics::points(outcome$predicted, outcome$truth, col = col, pch = pch, cex = size)
  reference_line(a = 0, b = 1)
}
