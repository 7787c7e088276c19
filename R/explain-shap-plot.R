#' Plot SHAP values
#'
#' For one row, draws its reasons: bars that lead from the baseline to its score, the greatest at
#' the top. For many rows, draws a point for each row and predictor, coloured by the rank of the
#' predictor's value, or grey if that is missing or has no order. For many rows and several classes,
#' draws the mean absolute values, stacked by class.
#'
#' @param x An object from [shap()].
#' @param row The number or name of the one row to draw.
#' @param class The one class to draw. For one row, it is by default the class that scores highest.
#' @param n The most predictors to show.
#' @param ... Graphical parameters, such as `main` or `xlim`.
#' @return `x`, invisibly.
#' @examples
#' fit <- random_forest(cultivar ~ ., wine, ntree = 50)
#' explained <- shap(fit, wine)
#' plot(explained)
#' plot(explained, class = levels(wine$cultivar)[1])
#' plot(explained, row = 60)
#' @export
plot.arboleda_shap <- function(x, row = NULL, class = NULL, n = 10L, ...) {
  n <- check_count(n, "n")
  if (nrow(x$values) == 0L) {
    abort("There is nothing to draw: no row was explained.")
  }
  old <- graphics::par("mar")
  on.exit(graphics::par(mar = old))
  if (!is.null(row) || nrow(x$values) == 1L) {
    row <- explained_row(x, row %||% 1L)
    likeliest <- if (is.matrix(x$score)) x$classes[which.max(x$score[row, ])]
    draw_reasons(shap_of_class(x, class %||% likeliest), row, n, ...)
  } else if (is.null(class) && length(x$classes) > 1L) {
    draw_sizes(x, n, ...)
  } else {
    draw_swarms(shap_of_class(x, class), n, ...)
  }
  invisible(x)
}

explained_row <- function(x, row) {
  found <- if (is.character(row) && length(row) == 1L) match(row, rownames(x$values)) else NA
  if (is.na(found)) check_count(row, "row", max = nrow(x$values)) else found
}

draw_reasons <- function(x, row, n, ...) {
  values <- x$values[row, ]
  kept <- utils::head(order(abs(values), decreasing = TRUE), n)
  labels <- value_labels(x, row, colnames(x$values)[kept])
  steps <- values[kept]
  if (length(values) > n) {
    labels <- c(labels, count_of(length(values) - n, "other"))
    steps <- c(steps, sum(values[-kept]))
  }
  ends <- x$baseline + rev(cumsum(rev(steps)))
  starts <- ends - steps
  limits <- range(starts, ends)
  defaults <- list(xlim = limits + c(-0.05, 0.2) * diff(limits), xlab = x$scale)
  heights <- open_ranking(labels, defaults, ...)
  reference_line(v = c(x$baseline, ends[1L]))
  graphics::segments(starts, heights, starts, pmax(heights - 1, 1), col = "grey55")
  colours <- ifelse(steps > 0, okabe_ito[["vermilion"]], okabe_ito[["blue"]])
  graphics::rect(starts, heights - 0.32, ends, heights + 0.32, col = colours, border = colours)
  graphics::text(pmax(starts, ends), heights, sprintf("%+.3g", steps), pos = 4L, cex = 0.8)
  marks <- c(Baseline = x$baseline, Score = ends[[1L]])
  note_above(paste(names(marks), format(marks, digits = 3L, trim = TRUE), collapse = ", "))
}

# More points than this only darken the picture.
max_swarm_rows <- 2000L

draw_swarms <- function(x, n, ...) {
  names <- rownames(mean_sizes(x, n))
  variables <- match(names, x$schema$names)
  rows <- spread_rows(nrow(x$values), max_swarm_rows)
  values <- x$values[rows, variables, drop = FALSE]
  defaults <- list(xlim = range(0, values), xlab = paste("SHAP value:", x$scale))
  heights <- open_ranking(printable(names), defaults, ...)
  reference_line(v = 0)
  ramp <- grDevices::colorRampPalette(okabe_ito[c("blue", "purple", "vermilion")])(32L)
  for (i in seq_along(variables)) {
    column <- predictor_column(x$schema, x$predictors, variables[i])[rows]
    ranks <- rank(as.double(column), na.last = "keep")
    colours <- ramp[ceiling(length(ramp) * (ranks - 0.5) / sum(!is.na(ranks)))]
    colours[is.na(ranks) | x$predictors$n_levels[variables[i]] > 0L] <- okabe_ito[["grey"]]
    offsets <- swarm_offsets(values[, i], diff(range(0, values)) / 80)
    graphics::points(values[, i], heights[i] + 0.38 * offsets, col = colours, pch = 16L, cex = 0.6)
  }
  legend_above(c("Low", "High"), col = ramp[c(1L, length(ramp))], pch = 16L)
}

#' Heights from -1 to 1 that pile up the values of each bin on both sides of a line
#' @noRd
swarm_offsets <- function(values, width) {
  bins <- if (width > 0) round(values / width) else values
  places <- stats::ave(bins, bins, FUN = seq_along)
  offsets <- places %/% 2L * (-1)^places
  offsets / max(offsets, 3)
}

draw_sizes <- function(x, n, ...) {
  sizes <- mean_sizes(x, n)
  ends <- t(apply(sizes, 1L, cumsum))
  defaults <- list(xlim = c(0, max(ends)), xlab = paste("Mean absolute SHAP value:", x$scale))
  heights <- open_ranking(printable(rownames(sizes)), defaults, ...)
  colours <- class_colours(ncol(sizes))
  graphics::rect(ends - sizes, heights - 0.32, ends, heights + 0.32,
    col = colours[col(sizes)], border = NA
  )
  add_legend("bottomright", printable(x$classes),
    fill = colours, border = NA, ncol = ceiling(ncol(sizes) / 10)
  )
}
