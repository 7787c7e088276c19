#' The positive class's curve, or else each class's against the rest
#' @noRd
outcome_curves <- function(paired, positive, type) {
  if (type != "calibration") {
    paired <- as_ranked(paired)
  }
  present <- levels(paired$truth)[class_totals(paired$truth) > 0L]
  if (length(present) < 2L) {
    abort("A curve needs two classes, but every row is {.val {present}}.")
  }
  classes <- positive %||% stats::setNames(nm = present)
  lapply(classes, function(class) roc_curve(against_rest(class, paired)))
}

plot_observed <- function(paired, col = class_colours(1L), pch = 20L, ...) {
  limits <- range(paired$truth, paired$predicted, finite = TRUE)
  open_plot(list(xlim = limits, ylim = limits, xlab = "Predicted", ylab = "Observed"), ...)
  size <- clamp(15 / sqrt(length(paired$truth)), 0.15, 1)
  graphics::points(paired$predicted, paired$truth, col = col, pch = pch, cex = size)
  reference_line(a = 0, b = 1)
  data.frame(predicted = unname(paired$predicted), observed = unname(paired$truth))
}
