#' Plot ROC, precision-recall, lift and calibration curves
#'
#' Draws one curve for each score of a [roc_analysis()]. The dashed line is what a useless score
#' would give or, for calibration, a perfect one. Of more than eight curves, the six with the least
#' AUC are coloured and named, unless `col` is given.
#'
#' The lift at a share of rows is the precision among those that score highest, over the prevalence.
#' The calibration plot needs probabilities. It sorts the rows into bins of equal size, never
#' parting equal scores, and shows each bin's share of positives, with an exact binomial interval,
#' against its mean score.
#'
#' @param x The result of [roc_analysis()].
#' @param type `"roc"`, `"precision_recall"` (`"pr"` will do), `"lift"` or `"calibration"`.
#' @param cutoffs Cut-offs to mark on each curve: numbers, which may be named, or any of the methods
#'   `"youden"`, `"topleft"` and `"f1"` of [best_cutoff()].
#' @param bins The number of bins of a calibration plot.
#' @param col A colour for each curve. The default suits colour-blind readers.
#' @param ... Passed to [graphics::plot.default()], such as `main` or `xlim`.
#' @return A data frame of the points drawn, invisibly: `x` and `y`, with `lower` and `upper` for
#'   calibration, after the name of the `curve` if there are several.
#' @family metrics
#' @examples
#' roc <- roc_analysis(mtcars$am, list(economy = mtcars$mpg, lightness = -mtcars$wt))
#' plot(roc, cutoffs = "youden")
#' plot(roc, "lift")
#' @export
plot.arboleda_roc <- function(x, type = c("roc", "precision_recall", "lift", "calibration"),
                              cutoffs = NULL, bins = 10L, col = NULL, ...) {
  curves <- if (is.null(x$curve$model)) list(x$curve) else split(x$curve, x$curve$model)
  type <- check_choice(type, "type", curve_types)
  invisible(plot_curves(curves, type, x, cutoffs, bins, col, ...))
}

curve_types <- c("roc", "precision_recall", "lift", "calibration")

plot_curves <- function(curves, type, about, cutoffs = NULL, bins = 10L, col = NULL, ...) {
  view <- switch(type,
    roc = roc_view(curves),
    precision_recall = precision_view(curves),
    lift = lift_view(curves),
    calibration = calibration_view(curves, check_count(bins, "bins"), about)
  )
  if (type == "calibration" && !is.null(cutoffs)) {
    abort("A calibration plot has no {.arg cutoffs} to mark.")
  }
  marks <- lapply(curves, marked_points, cutoffs)
  notes <- if (is.null(names(curves))) view$notes else sprintf(" (%s)", view$notes)
  labels <- names(curves) %||% ""
  series <- pick_series(labels, -vapply(curves, area_under, 0), notes, col)
  key <- curve_key(series$key, marks[[1L]]$label, about$positive)
  open_plot(utils::modifyList(list(xlim = c(0, 1), ylim = c(0, 1), key = key), view$frame), ...)
  do.call(reference_line, view$reference)
  Map(view$draw, view$paths[series$order], series$colours[series$order])
  mark_points(view$paths, marks, series$colours, type)
  if (is.null(names(curves))) {
    return(list2DF(view$paths[[1L]]))
  }
  drawn <- stack_by_model(view$paths)
  stats::setNames(drawn, c("curve", names(drawn)[-1L]))
}

#' The curves' legend, with the positive class and the labels of the `marks` for cut-offs
#' @noRd
curve_key <- function(key, marks, positive) {
  # A lone curve with no figure to report needs no entry.
  key <- lapply(key, `[`, nzchar(paste0(key$labels, key$notes)))
  counts <- c(length(key$labels), length(marks))
  list(
    title = if (!is.null(positive)) paste("Positive class:", positive),
    labels = c(key$labels, marks), notes = c(key$notes, character(counts[2L])),
    col = c(key$col, rep("grey30", counts[2L])), lty = rep(1:0, counts), lwd = 2,
    pch = c(rep(NA, counts[1L]), mark_symbols(counts[2L])), pt.bg = "white"
  )
}

# A view says how to draw one type of plot: its `frame` and `reference` line, a path and a note for
# each curve, and a function that draws a path.

roc_view <- function(curves) {
  list(
    frame = list(xlab = "1 - specificity", ylab = "Sensitivity"),
    reference = list(a = 0, b = 1), draw = draw_path,
    paths = lapply(curves, function(curve) list(x = 1 - curve$specificity, y = curve$sensitivity)),
    notes = sprintf("AUC %.3f", vapply(curves, area_under, 0))
  )
}

precision_view <- function(curves) {
  prevalence <- vapply(curves, function(curve) curve$precision[nrow(curve)], 0)
  areas <- vapply(curves, average_precision, 0)
  list(
    frame = list(xlab = "Sensitivity (recall)", ylab = "Precision"),
    reference = list(h = unique(prevalence)),
    # Steps, as straight lines between these points would promise a precision that no cut-off has.
    draw = function(path, colour) draw_path(path, colour, type = "S"),
    paths = lapply(curves, function(curve) {
      list(x = curve$sensitivity, y = replace(curve$precision, 1L, curve$precision[2L]))
    }),
    notes = sprintf("%s %.3f", if (length(curves) > 2L) "AP" else "average precision", areas)
  )
}

lift_view <- function(curves) {
  paths <- lapply(curves, function(curve) {
    lift <- curve$sensitivity / curve$flagged
    list(x = curve$flagged, y = replace(lift, 1L, lift[2L]))
  })
  # The lift of the first few rows is mostly chance, and would flatten the rest.
  highest <- max(vapply(paths, function(path) max(path$y[path$x >= 0.01]), 0))
  list(
    frame = list(
      xlab = "Share of rows, highest scores first", ylab = "Lift", ylim = c(0, 1.1 * highest)
    ),
    reference = list(h = 1), draw = draw_path, paths = paths
  )
}

calibration_view <- function(curves, bins, about) {
  paths <- lapply(curves, calibration_bins, bins, about$n, about$level)
  highest <- function(fields) max(unlist(lapply(paths, `[`, fields)))
  # The interval of a bin of a few rows would flatten the rest.
  limits <- c(0, min(highest(c("x", "upper")), 1.5 * highest(c("x", "y"))))
  list(
    frame = list(
      xlab = "Predicted probability", ylab = "Observed share", xlim = limits, ylim = limits
    ),
    reference = list(a = 0, b = 1), paths = paths,
    draw = function(path, colour) {
      graphics::segments(path$x, path$lower, y1 = path$upper, col = tint(colour, 0.5))
      graphics::lines(path$x, path$y, type = "o", pch = 19L, lwd = 2, col = colour)
    }
  )
}

#' Each bin's mean score `x` and share of positives `y`, with its limits
#' @noRd
calibration_bins <- function(curve, bins, n, level) {
  score <- curve$score[-1L]
  if (any(score < 0 | score > 1)) {
    abort("A calibration plot needs probabilities, but the scores run from
           {format_figure(min(score))} to {format_figure(max(score))}.")
  }
  share <- diff(curve$flagged)
  positives <- diff(curve$sensitivity) * curve$precision[nrow(curve)]
  bin <- floor((curve$flagged[-1L] - share / 2) * bins)
  totals <- unname(rowsum(cbind(share, share * score, positives), bin))
  observed <- totals[, 3L] / totals[, 1L]
  limits <- binomial_interval(observed, totals[, 1L] * n, level)
  list(x = totals[, 2L] / totals[, 1L], y = observed, lower = limits[, 1L], upper = limits[, 2L])
}

#' Draw a line, without the points that no device could tell apart
#' @param path A list of the numeric vectors `x` and `y`.
#' @noRd
draw_path <- function(path, colour, ...) {
  moves <- diff(round(path$x, 4L)) != 0 | diff(round(path$y, 4L)) != 0
  shown <- c(TRUE, moves)
  graphics::lines(path$x[shown], path$y[shown], col = colour, lwd = 2, ...)
}

#' For each cut-off, its `label`, its `value` and the `row` of `curve` that it selects
#' @noRd
marked_points <- function(curve, cutoffs) {
  if (is.character(cutoffs)) {
    methods <- vapply(cutoffs, check_choice, "", "cutoffs", c("youden", "topleft", "f1"))
    rows <- vapply(methods, function(method) best_point(curve, cutoff_rule(method)), 0L)
    return(list(label = paste("Cut-off:", methods), value = curve$cutoff[rows], row = rows))
  }
  if (!is.null(cutoffs) && (!is.numeric(cutoffs) || anyNA(cutoffs))) {
    abort_argument(cutoffs, "cutoffs", "numbers, or names of methods")
  }
  labels <- vapply(cutoffs, format, "", digits = 3L)
  named <- nzchar(names(cutoffs))
  labels[named] <- names(cutoffs)[named]
  rows <- vapply(cutoffs, function(cutoff) 1L + sum(curve$score[-1L] >= cutoff), 0L)
  list(label = sprintf("Cut-off: %s", labels), value = cutoffs, row = rows)
}

mark_symbols <- function(n) {
  rep_len(c(21L, 24L, 22L, 25L, 23L), n)
}

#' @param paths,marks,colours By curve: its path, its result of `marked_points()`, and its colour.
#' @param type The type of plot, which decides on what side the curves leave room.
#' @noRd
mark_points <- function(paths, marks, colours, type) {
  rows <- lapply(marks, `[[`, "row")
  if (length(rows[[1L]]) == 0L) {
    return()
  }
  x <- unlist(Map(function(path, at) path$x[at], paths, rows))
  y <- unlist(Map(function(path, at) path$y[at], paths, rows))
  colours <- rep(colours, lengths(rows))
  shown <- !unlist(lapply(rows, duplicated))
  values <- vapply(unlist(lapply(marks, `[[`, "value")), format, "", digits = 3L)[shown]
  size <- c(max(graphics::strwidth(values, cex = 0.8)), 1.5 * graphics::strheight("0", cex = 0.8))
  away <- if (type == "roc") -1 else 1
  heights <- away * stack_labels(x[shown], away * pmax(y[shown] + away * 0.8 * size[2L], 0), size)
  left <- x[shown] + graphics::strwidth("0")
  right <- left + graphics::strwidth(values, cex = 0.8)
  bottom <- heights - size[2L] / 2
  graphics::rect(left, bottom, right, bottom + size[2L], col = "white", border = NA)
  graphics::text(left, heights, values, adj = 0, cex = 0.8, col = colours[shown], xpd = NA)
  symbols <- mark_symbols(length(rows[[1L]]))
  graphics::points(x, y, pch = symbols, cex = 1.2, lwd = 2, col = colours, bg = "white")
}

#' The heights of labels, each raised until it is clear of the lower ones
#' @param size A label's width and height.
#' @noRd
stack_labels <- function(x, y, size) {
  placed <- logical(length(x))
  for (i in order(y)) {
    y[i] <- max(y[i], y[placed & abs(x - x[i]) < size[1L]] + size[2L])
    placed[i] <- TRUE
  }
  y
}
