#' Plot a partial dependence
#'
#' One variable gives a curve for each class, over up to 200 individual curves if they were kept,
#' with the data's deciles marked on the axis. Two variables give a curve for each level if one is a
#' factor of up to eight levels, and otherwise a map, darker where the prediction is higher. Of more
#' than eight classes, the six whose curves move most are coloured.
#'
#' @param x An object from [partial_dependence()].
#' @param class The one class to draw. With two variables it is by default the first.
#' @param centre Whether to shift every curve to start at zero, which shows how their shapes differ.
#' @param ... Graphical parameters, such as `main` or `ylim`.
#' @return The mean curves or the map as a data frame, invisibly, in the form that
#'   `as.data.frame(x)` has.
#' @examples
#' fit <- random_forest(cultivar ~ ., wine, ntree = 100)
#' curves <- partial_dependence(fit, wine, "proline", individual = TRUE)
#' plot(curves)
#' plot(curves, class = levels(wine$cultivar)[1], centre = TRUE)
#' @export
plot.arboleda_dependence <- function(x, class = NULL, centre = FALSE, ...) {
  check_flag(centre, "centre")
  shown <- x
  if (!is.null(class) || ncol(x$grid) == 2L) {
    shown <- dependence_of_class(x, class %||% x$classes[1L])
  }
  drawn <- as.data.frame(shown)
  if (ncol(x$grid) == 1L) {
    estimates <- matrix(shown$estimate, nrow(x$grid), dimnames = list(NULL, shown$classes))
    curves <- draw_dependence(shown, x$grid, estimates, shown$individual, centre, NULL, ...)
    drawn[[ncol(drawn)]] <- as.vector(curves)
  } else {
    drawn[[ncol(drawn)]] <- as.vector(draw_two_variables(shown, centre, ...))[grid_cells(x$grid)]
  }
  invisible(drawn)
}

#' For each row of a grid of two variables, its cell in the matrix of their distinct values
#' @noRd
grid_cells <- function(grid) {
  places <- lapply(grid, function(values) match(values, unique(values)))
  places[[1L]] + max(places[[1L]]) * (places[[2L]] - 1L)
}

max_individual_curves <- 200L

dependence_of_class <- function(x, class) {
  k <- chosen_class(x, class)
  if (is.null(k)) {
    return(x)
  }
  x$estimate <- x$estimate[, k]
  x$individual <- class_slice(x$individual, k)
  name_class(x, k)
}

#' Where an axis's values lie: numbers at themselves, and levels side by side
#' @noRd
axis_positions <- function(values) {
  if (is_discrete(values)) match(values, unique(values)) else as.double(values)
}

#' The settings of `open_plot()` for an axis of the grid
#' @param axis A list of one named vector.
#' @param letter `"x"` or `"y"`.
#' @noRd
grid_axis <- function(axis, letter, limits) {
  values <- axis[[1L]]
  settings <- list(
    lim = limits, lab = printable(names(axis)), `_levels` = if (is_discrete(values)) unique(values),
    axt = if (is_time(values)) "n"
  )
  stats::setNames(settings, paste0(letter, names(settings)))
}

is_time <- function(values) {
  inherits(values, c("Date", "POSIXt"))
}

#' Mark the data's deciles on an axis, and label it if it holds times
#' @noRd
finish_grid_axis <- function(values, side, deciles) {
  if (is_time(values)) {
    graphics::Axis(values[is.finite(values)], side = side, tcl = -0.3, mgp = c(3, 0.6, 0))
  }
  if (!is_discrete(values)) {
    limits <- graphics::par("usr")[2L * side - 1:0]
    graphics::rug(deciles[which(deciles >= limits[1L] & deciles <= limits[2L])], 0.02, side, 1)
  }
}

#' @param axis A list of one named vector, the grid.
#' @param estimates A matrix with a named column for each curve.
#' @param individual `NULL`, or an array of rows by points, and perhaps by curves.
#' @param title `NULL`, or the legend's title.
#' @return `estimates`, as they were drawn.
#' @noRd
draw_dependence <- function(x, axis, estimates, individual, centre, title, ...) {
  values <- axis[[1L]]
  at <- axis_positions(values)
  points <- order(at)
  moves <- apply(estimates, 2L, function(curve) diff(range(curve)))
  series <- pick_series(colnames(estimates) %||% "", moves)
  faint <- matrix(0, length(at), 0L)
  if (!is.null(individual)) {
    rows <- spread_rows(nrow(individual), ceiling(max_individual_curves / ncol(estimates)))
    individual <- array(individual, c(dim(individual)[1:2], ncol(estimates)))
    faint <- matrix(aperm(individual[rows, , , drop = FALSE], c(2L, 3L, 1L)), length(at))
  }
  curves <- take_rows(cbind(faint, estimates), points)
  if (centre) {
    curves <- sweep(curves, 2L, curves[1L, ])
  }
  limits <- range(at, finite = TRUE) + c(-0.3, 0.3) * is_discrete(values)
  open_plot(c(grid_axis(axis, "x", limits), list(
    ylim = range(curves), ylab = paste0(x$scale, if (centre) ", less the first"),
    key = if (ncol(estimates) > 1L) c(series$key, title = title, lwd = 2.5)
  )), ...)
  finish_grid_axis(values, 1L, x$deciles[[names(axis)]])
  is_mean <- seq_len(ncol(curves)) > ncol(faint)
  dotted <- is_discrete(values) || length(at) == 1L
  colours <- tint(series$colours, ifelse(is_mean, 1, 0.25))
  for (i in c(seq_len(ncol(faint)), ncol(faint) + series$order)) {
    graphics::lines(at[points], curves[, i],
      type = if (is_mean[i] && dotted) "o" else "l", pch = 19L, cex = 0.8, col = colours[i],
      lty = if (is_mean[i] && dotted) 3L else 1L, lwd = if (is_mean[i] && !dotted) 2.5 else 0.7
    )
  }
  curves[order(points), is_mean, drop = FALSE]
}

#' @return The matrix that was drawn, with a row for each value of the first variable.
#' @noRd
draw_two_variables <- function(x, centre, ...) {
  axes <- lapply(x$grid, unique)
  estimates <- matrix(x$estimate[!duplicated(x$grid)], length(axes[[1L]]))
  few <- which(vapply(axes, is_discrete, NA) & lengths(axes) <= 8L | lengths(axes) == 1L)
  if (length(few) == 0L) {
    # The levels of a long factor have more room along the bottom.
    if (is_discrete(axes[[2L]]) && !is_discrete(axes[[1L]]) && length(axes[[2L]]) > 20L) {
      draw_map(x, rev(axes), t(estimates), ...)
    } else {
      draw_map(x, axes, estimates, ...)
    }
    return(estimates)
  }
  by <- max(few)
  turn <- if (by == 1L) t else identity
  estimates <- turn(estimates)
  colnames(estimates) <- paste(axes[[by]])
  turn(draw_dependence(x, axes[-by], estimates, NULL, centre, printable(names(axes)[by]), ...))
}

draw_map <- function(x, axes, estimates, ...) {
  at <- lapply(axes, axis_positions)
  drawn <- lapply(at, function(positions) intersect(order(positions), which(is.finite(positions))))
  at <- Map(`[`, at, drawn)
  # The outer cells reach half a step beyond the grid.
  if (any(is.infinite(2 * unlist(at)))) {
    abort("The grid's values are too large to draw. Give a narrower {.arg grid}.")
  }
  estimates <- estimates[drawn[[1L]], drawn[[2L]], drop = FALSE]
  breaks <- pretty(estimates, 7L, min.n = 2L)
  colours <- tint(class_colours(1L), seq(0.08, 1, length.out = length(breaks) - 1L))
  edges <- lapply(at, cell_edges)
  limits <- axis_numbers(breaks)
  key <- list(
    title = x$scale, labels = paste(limits[-length(limits)], "to", limits[-1L]), col = colours,
    pch = 15L, pt.cex = 1.6
  )
  open_plot(c(
    grid_axis(axes[1L], "x", range(edges[[1L]])), grid_axis(axes[2L], "y", range(edges[[2L]])),
    list(xaxs = "i", yaxs = "i", key = key)
  ), ...)
  graphics::image(edges[[1L]], edges[[2L]], estimates, breaks = breaks, col = colours, add = TRUE)
  graphics::box()
  for (side in 1:2) {
    finish_grid_axis(axes[[side]], side, x$deciles[[names(axes)[side]]])
  }
}

#' The edges of the cells around sorted values, halfway between them
#' @noRd
cell_edges <- function(at) {
  halves <- if (length(at) > 1L) diff(at) / 2 else 0.5
  c(at[1L] - halves[1L], at + c(halves, halves[length(halves)])[seq_along(at)])
}
