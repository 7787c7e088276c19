#' Plot a forest, bagging or boosting
#'
#' Draws the error against the number of trees: out of bag for forests and bagging, overall and for
#' each of up to seven classes, and on the test set if there is one. For boosting it is the error on
#' the training rows and on the validation rows. The curves come before any cut-off or calibration
#' from [balance], [set_cutoff()] or [calibrate()].
#'
#' @param x A model from [random_forest()], [bagging()] or [adaboost()].
#' @param type `"error"`, or `"importance"` for the plot of [importance()].
#' @param ... Graphical parameters, such as `main` or `ylim`.
#' @return The matrix that was drawn, invisibly.
#' @examples
#' plot(random_forest(cultivar ~ ., wine, ntree = 200))
#' @export
plot.arboleda_ensemble <- function(x, type = c("error", "importance"), ...) {
  check_format(x)
  if (check_choice(type, "type", c("error", "importance")) == "importance") {
    return(plot(importance(x), ...))
  }
  draw_error_curves(fitted_curves(x), x$type, ...)
}

max_drawn_classes <- 7L

#' The error curves that a fit holds, as the named columns of a matrix
#' @param fit An ensemble.
#' @noRd
fitted_curves <- function(fit) {
  UseMethod("fitted_curves")
}

#' @export
fitted_curves.arboleda_bagged <- function(fit) {
  curves <- cbind(Test = overall_errors(fit$test))
  if (is.null(fit$resampled)) {
    by_class <- if (length(fit$classes) <= max_drawn_classes) fit$err.rate[, -1L, drop = FALSE]
    curves <- cbind(`Out of bag` = overall_errors(fit), curves, by_class)
  } else if (is.null(curves)) {
    abort(resampled_note)
  }
  # Only the last row has the model's later cut-off or calibration, and it would stand out as a jump.
  if (length(steps_of(fit)) > 0L && NROW(curves) > 1L) utils::head(curves, -1L) else curves
}

#' @param curves A matrix with a row for each number of trees. The first column stands out.
#' @param kind "classification" or "regression".
#' @param ... The user's graphical parameters.
#' @noRd
draw_error_curves <- function(curves, kind, ...) {
  curves <- curves[, colSums(is.finite(curves)) > 0L, drop = FALSE]
  if (ncol(curves) == 0L) {
    abort("There is no error to draw: no row was ever out of bag.")
  }
  is_rate <- kind == "classification"
  limits <- range(if (is_rate) 0, curves, finite = TRUE)
  open_plot(list(
    xlim = c(1, nrow(curves)), ylim = limits + c(0, 0.1 * diff(limits)),
    xlab = "Number of trees", ylab = if (is_rate) "Error rate" else "Mean squared error"
  ), ...)
  colours <- c("black", class_colours(ncol(curves) - 1L))
  widths <- c(2.5, rep(1.3, ncol(curves) - 1L))
  for (column in rev(seq_len(ncol(curves)))) {
    graphics::lines(curves[, column],
      type = if (nrow(curves) > 1L) "l" else "p", col = colours[column], lwd = widths[column]
    )
  }
  add_legend("topright", colnames(curves), col = colours, lwd = widths, ncol = min(ncol(curves), 2L))
  invisible(curves)
}
