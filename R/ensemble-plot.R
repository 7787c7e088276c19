#' Plot a forest, bagging or boosting
#'
#' Draws the error against the number of trees: out of bag for forests and bagging, overall and for
#' each of up to seven classes, and on the test set if there is one. For AdaBoost it is the error,
#' and for gradient boosting the loss, on the training rows and on any held-out rows, and a dashed
#' line marks an early stop. The curves come before any cut-off or calibration from [balance],
#' [set_cutoff()] or [calibrate()].
#'
#' @param x A model from [random_forest()], [bagging()], [adaboost()] or [gradient_boost()].
#' @param type `"error"`, or `"importance"` for the plot of [importance()].
#' @param ... Graphical parameters, such as `main` or `ylim`.
#' @return The matrix of errors that was drawn, with a row for each number of trees, or the data
#'   frame of importances, invisibly.
#' @examples
#' plot(random_forest(cultivar ~ ., wine, ntree = 200))
#' @export
plot.arboleda_ensemble <- function(x, type = c("error", "importance"), ...) {
  check_format(x)
  if (check_choice(type, "type", c("error", "importance")) == "importance") {
    return(plot(importance(x), ...))
  }
  loss <- model_words(x)$error
  classes <- if (is.null(loss)) x$classes
  stop <- if (identical(x[["stopped"]], "validation")) x$ntree
  draw_error_curves(fitted_curves(x), classes, loss %||% outcome_of(x)$error, ..., stop = stop)
}

max_drawn_classes <- 7L

#' @param curves A matrix with a row for each number of trees: one or two overall errors, and
#'   perhaps the classes' own after them.
#' @param error The outcome's name for its error.
#' @param ntree Each row's number of trees.
#' @param stop `NULL`, or the number of trees to mark.
#' @noRd
draw_error_curves <- function(curves, classes, error, ..., ntree = seq_len(nrow(curves)),
                              stop = NULL) {
  is_drawn <- colSums(is.finite(curves)) > 0L
  if (!any(is_drawn)) {
    abort("There is no error to draw: no row was ever out of bag.")
  }
  # A class has the colour that it has in a tree's leaves.
  n_classes <- if (all(classes %in% colnames(curves))) length(classes) else 0L
  n_overall <- ncol(curves) - n_classes
  colours <- c(c("black", "grey60")[seq_len(n_overall)], class_colours(n_classes))[is_drawn]
  widths <- rep(c(2.5, 1.3), c(n_overall, n_classes))[is_drawn]
  curves <- curves[, is_drawn, drop = FALSE]

  limits <- range(if (!is.null(classes)) 0, curves, finite = TRUE)
  open_plot(list(
    xlim = range(ntree), ylim = limits, x_whole = TRUE, xlab = "Number of trees",
    ylab = capitalise(error), key = list(labels = colnames(curves), col = colours, lwd = widths)
  ), ...)
  reference_line(v = stop)
  for (column in rev(seq_len(ncol(curves)))) {
    graphics::lines(ntree, curves[, column],
      type = if (nrow(curves) > 1L) "l" else "p", col = colours[column], lwd = widths[column]
    )
  }
  # Joined forests know their last error, but not those that would lead a line to it.
  last <- nrow(curves)
  lone <- which(is.na(curves[max(last - 1L, 1L), ]))
  graphics::points(rep(ntree[last], length(lone)), curves[last, lone],
    pch = 19L, col = colours[lone]
  )
  invisible(curves)
}
