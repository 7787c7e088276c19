#' Plot SHAP values
#'
#' For one row, draws its reasons: bars that lead from the baseline to its score, the greatest at
#' the top. For many rows, draws a point for each row and predictor, coloured by the rank of the
#' predictor's value, or grey if that is missing or has no order. For many rows and several classes,
#' draws the mean absolute values, stacked by class; of more than eight classes, the six with the
#' greatest values are coloured.
#'
#' @param x An object from [shap()].
#' @param row The number or name of the one row to draw.
#' @param class The one class to draw. For one row, it is by default the class that scores highest.
#' @param n The most predictors to show.
#' @param ... Graphical parameters, such as `main` or `xlim`.
#' @return A data frame of what was drawn, invisibly, with each `variable` and its `shap` value. For
#'   one row it has the bars' `label`, `start` and `end` too; for many, the `row` and the `rank`
#'   that colours it, from 0 to 1; and for mean absolute values, the `class`.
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
  drawn <- if (!is.null(row) || nrow(x$values) == 1L) {
    row <- explained_row(x, row %||% 1L)
    likeliest <- if (is.matrix(x$score)) x$classes[which.max(x$score[row, ])]
    draw_reasons(shap_of_class(x, class %||% likeliest), row, n, ...)
  } else if (is.null(class) && length(x$classes) > 1L) {
    draw_sizes(x, n, ...)
  } else {
    draw_swarms(shap_of_class(x, class), n, ...)
  }
  invisible(drawn)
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
  marks <- paste(c("Baseline", "Score"), format_amounts(c(x$baseline, ends[[1L]]), 3L))
  heights <- open_ranking(labels, list(
    xlim = limits + c(-0.05, 0.3) * diff(limits), xlab = x$scale,
    key = list(title = toString(marks))
  ), ...)
  reference_line(v = c(x$baseline, ends[1L]))
  graphics::segments(starts, heights, starts, pmax(heights - 1, 1), col = "grey55")
  colours <- ifelse(steps > 0, okabe_ito[["vermilion"]], okabe_ito[["blue"]])
  graphics::rect(starts, heights - 0.32, ends, heights + 0.32, col = colours, border = colours)
  amounts <- paste0(ifelse(steps < 0, "", "+"), format_amounts(steps, 3L))
  graphics::text(pmax(starts, ends), heights, amounts, pos = 4L, offset = 0.3, cex = 0.8, xpd = NA)
  data.frame(
    variable = colnames(x$values)[kept][seq_along(steps)], shap = steps, label = labels,
    start = starts, end = ends, row.names = NULL
  )
}

# More points than this only darken the picture.
max_swarm_rows <- 2000L

draw_swarms <- function(x, n, ...) {
  names <- rownames(mean_sizes(x, n))
  variables <- match(names, x$schema$names)
  rows <- spread_rows(nrow(x$values), max_swarm_rows)
  values <- x$values[rows, variables, drop = FALSE]
  ramp <- grDevices::colorRampPalette(okabe_ito[c("blue", "purple", "vermilion")])(32L)
  heights <- open_ranking(names, list(
    xlim = range(0, values), xlab = paste("SHAP value:", x$scale),
    key = list(labels = c("Low", "High"), col = ramp[c(1L, length(ramp))], pch = 16L)
  ), ...)
  reference_line(v = 0)
  drawn <- lapply(seq_along(variables), function(i) {
    column <- predictor_column(x$schema, x$predictors, variables[i])[rows]
    ranks <- (rank(as.double(column), na.last = "keep") - 0.5) / sum(!is.na(column))
    ranks[x$predictors$n_levels[variables[i]] > 0L] <- NA
    colours <- replace(ramp[ceiling(length(ramp) * ranks)], is.na(ranks), okabe_ito[["grey"]])
    offsets <- swarm_offsets(values[, i], diff(range(0, values)) / 80)
    graphics::points(values[, i], heights[i] + 0.38 * offsets, col = colours, pch = 16L, cex = 0.6)
    data.frame(variable = names[i], shap = unname(values[, i]), row = rows, rank = ranks)
  })
  do.call(rbind, drawn)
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
  series <- pick_series(x$classes, colSums(sizes))
  # The grey classes come last, where they join in one bar.
  stacked <- order(match(series$colours, series$key$col))
  ends <- t(apply(sizes[, stacked, drop = FALSE], 1L, cumsum))
  heights <- open_ranking(rownames(sizes), list(
    xlim = c(0, max(ends)), xlab = paste("Mean absolute SHAP value:", x$scale),
    key = c(series$key, pch = 15L, pt.cex = 1.4)
  ), ...)
  graphics::rect(ends - sizes[, stacked], heights - 0.32, ends, heights + 0.32,
    col = series$colours[stacked][col(sizes)], border = NA
  )
  long_table(sizes, c("variable", "class", "shap"))
}
