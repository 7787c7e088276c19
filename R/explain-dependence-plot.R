#' Plot a partial dependence
#'
#' One variable gives a curve for each class, over up to 200 individual curves if they were kept,
#' with the data's deciles marked on the axis. Two variables give a curve for each level if one is a
#' factor of up to eight levels, and otherwise a map, darker where the prediction is higher.
#'
#' @param x An object from [partial_dependence()].
#' @param class The one class to draw. With two variables it is by default the first.
#' @param centre Whether to shift every curve to start at zero, which shows how their shapes differ.
#' @param ... Graphical parameters, such as `main` or `ylim`.
#' @return `x`, invisibly.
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
  if (ncol(x$grid) == 1L) {
    estimates <- matrix(shown$estimate, nrow(x$grid), dimnames = list(NULL, shown$classes))
    draw_dependence(shown, x$grid, estimates, shown$individual, centre, NULL, ...)
  } else {
    draw_two_variables(shown, centre, ...)
  }
  invisible(x)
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

draw_grid_axis <- function(values, side, deciles) {
  if (is_discrete(values)) {
    graphics::axis(side, axis_positions(values), printable(paste(values)))
  } else {
    graphics::Axis(values[is.finite(values)], side = side)
    limits <- graphics::par("usr")[2L * side - 1:0]
    graphics::rug(deciles[which(deciles >= limits[1L] & deciles <= limits[2L])], 0.02, side, 1)
  }
}

#' @param axis A list of one named vector, the grid.
#' @param estimates A matrix with a named column for each curve.
#' @param individual `NULL`, or an array of rows by points, and perhaps by curves.
#' @param title `NULL`, or the legend's title.
#' @noRd
draw_dependence <- function(x, axis, estimates, individual, centre, title, ...) {
  values <- axis[[1L]]
  at <- axis_positions(values)
  points <- order(at)
  colours <- class_colours(ncol(estimates))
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
  has_legend <- ncol(estimates) > 1L
  open_plot(list(
    las = as.integer(max(nchar(format(pretty(curves)))) < 5L),
    xlim = range(at, finite = TRUE) + c(-0.3, 0.3) * is_discrete(values), xaxt = "n",
    ylim = range(curves) + c(0, 0.2 * has_legend * diff(range(curves))),
    xlab = printable(names(axis)), ylab = paste0(x$scale, if (centre) ", less the first")
  ), ...)
  draw_grid_axis(values, 1L, x$deciles[[names(axis)]])
  is_mean <- seq_len(ncol(curves)) > ncol(faint)
  dotted <- is_discrete(values) || length(at) == 1L
  graphics::matlines(at[points], curves,
    type = ifelse(is_mean & dotted, "o", "l"), pch = 19L, lty = ifelse(is_mean & dotted, 3L, 1L),
    lwd = ifelse(is_mean, 2.5, 0.7), col = tint(colours, ifelse(is_mean, 1, 0.25))
  )
  if (has_legend) {
    add_legend("top", printable(colnames(estimates)),
      col = colours, lwd = 2.5, ncol = min(ncol(estimates), 4L), title = title
    )
  }
}

draw_two_variables <- function(x, centre, ...) {
  axes <- lapply(x$grid, unique)
  estimates <- matrix(x$estimate[!duplicated(x$grid)], length(axes[[1L]]))
  few <- which(vapply(axes, is_discrete, NA) & lengths(axes) <= 8L | lengths(axes) == 1L)
  if (length(few) == 0L) {
    return(draw_map(x, axes, estimates, ...))
  }
  by <- max(few)
  if (by == 1L) {
    estimates <- t(estimates)
  }
  colnames(estimates) <- paste(axes[[by]])
  draw_dependence(x, axes[-by], estimates, NULL, centre, printable(names(axes)[by]), ...)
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
  old <- graphics::par(mar = c(5.1, 4.6, 3.1, 7.1))
  on.exit(graphics::par(old))
  defaults <- list(
    x = at[[1L]], y = at[[2L]], z = estimates, breaks = breaks, col = colours, axes = FALSE,
    xlab = printable(names(axes)[1L]), ylab = printable(names(axes)[2L])
  )
  do.call(graphics::image, utils::modifyList(defaults, list(...)))
  graphics::box()
  note_above(x$scale)
  for (side in 1:2) {
    draw_grid_axis(axes[[side]], side, x$deciles[[side]])
  }
  limits <- format(breaks, trim = TRUE)
  corners <- graphics::par("usr")
  graphics::legend(corners[2L], corners[4L], rev(paste(limits[-length(limits)], "to", limits[-1L])),
    fill = rev(colours), border = NA, bty = "n", cex = 0.85, xpd = NA
  )
}
