# The plots of a validation report. Each returns the rows that it drew.

#' @rdname gains_table
#' @param x The result of `gains_table()`.
#' @param type `"gains"` for the share of events that the riskiest rows hold, or `"calibration"`
#'   for each band's observed share beside the predicted one.
#' @export
plot.arboleda_gains <- function(x, type = c("gains", "calibration"), ...) {
  check_plotted_columns(
    x, c("band", "n", "events", "predicted", "observed", "lower", "upper", "captured")
  )
  draw <- switch(check_choice(type, "type", c("gains", "calibration")),
    gains = plot_captured,
    calibration = plot_band_rates
  )
  draw(x, ...)
  invisible(x)
}

#' @param columns A character vector, those that the plot of a result needs.
#' @noRd
check_plotted_columns <- function(x, columns) {
  if (nrow(x) == 0L || !all(columns %in% names(x))) {
    abort("This part of the result lacks what its plot needs. Plot the whole.")
  }
}

plot_captured <- function(x, ...) {
  open_plot(list(
    xlim = c(0, 100), ylim = c(0, 100),
    xlab = "Rows, riskiest first (%)", ylab = "Events captured (%)",
    key = list(
      labels = c("Model", "Perfect", "Chance"), col = c(class_colours(1L), "grey55", "grey55"),
      lty = c(1L, 3L, 2L), lwd = c(2, 1, 1)
    )
  ), ...)
  reference_line(a = 0, b = 1)
  prevalence <- sum(x$events) / sum(x$n)
  graphics::lines(100 * c(0, prevalence, 1), c(0, 100, 100), col = "grey55", lty = 3L)
  graphics::lines(
    100 * c(0, cumsum(x$n)) / sum(x$n), 100 * c(0, x$captured),
    type = if (nrow(x) > 25L) "l" else "o", pch = 19L, lwd = 2, col = class_colours(1L)
  )
}

plot_band_rates <- function(x, ...) {
  colours <- class_colours(2L)
  open_plot(list(
    xlim = range(x$band) + c(-0.5, 0.5), ylim = c(0, 100 * max(x$upper, x$predicted)),
    x_at = if (nrow(x) <= 25L) x$band, xlab = "Band, riskiest first", ylab = "Events (%)",
    key = list(labels = c("Observed", "Predicted"), col = colours, pch = c(19L, 4L), pt.lwd = 2)
  ), ...)
  draw_stems(x$band, 100 * x$lower, y1 = 100 * x$upper)
  graphics::lines(x$band, 100 * x$predicted, type = "o", pch = 4L, lwd = 2, col = colours[2L])
  graphics::points(x$band, 100 * x$observed, pch = 19L, col = colours[1L])
}

#' @rdname stability
#' @param x The result of `stability()`.
#' @param variable `NULL` to draw the indices, or one variable's name to draw its bands.
#' @param n The most variables or bands to draw: those with the greatest index, and the score.
#' @export
plot.arboleda_stability <- function(x, variable = NULL, n = 20L, ...) {
  check_plotted_columns(x, c("variable", "psi", "chance"))
  n <- check_count(n, "n")
  if (!is.null(variable)) {
    bands <- attr(x, "bands")
    variable <- check_choice(variable, "variable", x$variable)
    return(invisible(plot_band_shares(bands[bands$variable == variable, ], n, ...)))
  }
  shown <- x[utils::head(c(1L, order(-x$psi[-1L]) + 1L), n), ]
  colours <- c(class_colours(1L), "grey30")
  defaults <- list(
    xlim = c(0, max(shown$psi, shown$chance, 0.27)), xlab = "Population stability index",
    key = list(labels = c("Index", "Chance"), col = colours, pch = c(19L, 124L))
  )
  heights <- open_ranking(shown$variable, defaults, ...)
  reference_line(v = c(0.1, 0.25))
  draw_stems(0, heights, shown$psi)
  graphics::points(shown$chance, heights, pch = "|", col = colours[2L])
  graphics::points(shown$psi, heights, pch = 19L, col = colours[1L])
  invisible(shown)
}

#' @param bands One variable's rows of the attribute `bands`.
#' @noRd
plot_band_shares <- function(bands, n, ...) {
  shown <- bands[sort(utils::head(order(-bands$psi), n)), ]
  shares <- 100 * cbind(shown$reference, shown$newdata)
  colours <- c("grey55", class_colours(1L))
  defaults <- list(
    xlim = c(0, max(shares)), xlab = paste("Rows (%) by", printable(shown$variable[1L])),
    key = list(labels = c("Reference", "New"), col = colours, pch = c(21L, 19L))
  )
  heights <- open_ranking(shown$band, defaults, ...)
  draw_stems(shares[, 1L], heights, shares[, 2L])
  graphics::points(shares[, 1L], heights, pch = 21L, col = colours[1L], bg = "white")
  graphics::points(shares[, 2L], heights, pch = 19L, col = colours[2L])
  shown
}

#' @rdname permutation_importance
#' @param n How many rows to draw, the most important first.
#' @export
plot.arboleda_permutation <- function(x, n = 20L, ...) {
  check_plotted_columns(x, c("variable", "estimate", "lower", "upper"))
  shown <- utils::head(x, check_count(n, "n"))
  heights <- open_ranking(shown$variable, list(
    xlim = range(0, shown$lower, shown$upper),
    xlab = paste("Rise in", attr(x, "metric") %||% "loss")
  ), ...)
  reference_line(v = 0)
  draw_stems(shown$lower, heights, shown$upper)
  graphics::points(shown$estimate, heights, pch = 19L, col = class_colours(1L))
  invisible(shown)
}

#' Each model's mean cost against its cut-off, with the least marked
#' @param parts A list of paired rows with `stakes`, named if there are several.
#' @param positive A string.
#' @param col A colour for each.
#' @return A data frame of each `cutoff` and its `cost`, after the `model` if there are several.
#' @noRd
plot_costs <- function(parts, positive, col = class_colours(length(parts)), ...) {
  curves <- lapply(parts, function(paired) {
    if (is.null(paired[["stakes"]]) || is.null(paired[["prob"]])) {
      abort("A plot of costs needs probabilities, and {.arg cost} in the call to {.fn assess}.")
    }
    scored <- c(against_rest(positive, as_ranked(paired)), paired["stakes"])
    cost_curve(scored)[c("cutoff", "cost", "score")]
  })
  best <- do.call(rbind, lapply(curves, function(curve) curve[which.min(curve$cost), ]))
  highest <- max(vapply(curves, function(curve) curve$score[2L], 0))
  # Flagging every row may cost so much that the rest of the curve would look flat.
  ends <- range(curves[[1L]]$cost[c(1L, nrow(curves[[1L]]))])
  col <- rep_len(col, length(curves))
  cutoffs <- clamp(best$cutoff, 0, min(1.05 * highest, 1))
  note <- if (is.null(names(curves))) "least at %s" else " (least at %s)"
  key <- list(
    labels = names(curves) %||% "", notes = sprintf(note, format_each(cutoffs, 2L)), col = col,
    lwd = 2
  )
  open_plot(list(
    xlim = c(0, min(1.05 * highest, 1)), ylim = c(0, min(ends[2L], 2 * ends[1L])),
    xlab = "Cut-off", ylab = "Mean cost of a row", key = key
  ), ...)
  reference_line(h = ends[1L])
  for (i in seq_along(curves)) {
    # A cost holds for every cut-off from its own score down to the next.
    path <- list(x = c(1, curves[[i]]$score[-1L], 0), y = c(curves[[i]]$cost, NA))
    path$y[length(path$y)] <- path$y[length(path$y) - 1L]
    draw_path(path, col[i], type = "s")
  }
  graphics::points(cutoffs, best$cost, pch = 21L, cex = 1.2, lwd = 2, col = col, bg = "white")
  curves <- lapply(curves, `[`, c("cutoff", "cost"))
  if (is.null(names(curves))) curves[[1L]] else stack_by_model(curves)
}
