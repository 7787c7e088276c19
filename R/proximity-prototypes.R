#' A typical row for each class
#'
#' In each class, the row with the most rows of that class among its `nNbr` nearest by
#' [proximity()], itself included, is found. Ties go to the row that is closest to them in total.
#' The prototype has the medians of those rows, and their commonest levels. Rows that never share a
#' leaf are not neighbours.
#'
#' @param data A data frame or matrix with the rows that are compared.
#' @param nNbr The number of neighbours: by default, one less than the size of the smallest class.
#' @inheritParams outliers
#' @details Given a model, no matrix of pairs is made. But each row is compared with all that share
#'   a leaf with it, which takes quadratic time where classes are well separated. Of a large table,
#'   give a sample of some thousands of rows.
#' @return A data frame with a row for each class that has rows, named after it, and the columns of
#'   `data` that the model uses. Their types are kept, except that integers become doubles. The
#'   attribute `rows` lists the rows of `data` behind each prototype, the central one first.
#'
#'   `plot()` places each prototype between the least and the greatest value of each column or, for
#'   categories, between the first level and the last. It invisibly returns a data frame of each
#'   `variable`, `class` and `position`. Of more than eight classes, it colours the six least usual.
#' @inherit random_forest references
#' @examples
#' fit <- random_forest(cultivar ~ ., wine, ntree = 100)
#' typical <- prototypes(fit, wine)
#' typical
#' plot(typical)
#' @export
prototypes <- function(x, data, cls = NULL, ..., nNbr = NULL, oob.prox = FALSE,
                       threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_given(x)
  if (missing(data) || length(dim(data)) != 2L) {
    abort("{.arg data} must be a data frame or a matrix, with the rows that are compared.")
  }
  source <- read_proximities(x, data, if (!missing(oob.prox)) oob.prox)
  if (is.matrix(x)) {
    check_length(data, "data", source$n_rows)
  }
  classes <- classes_of_rows(x, data, source, cls)
  if (all(is.na(classes))) {
    abort("Prototypes need classes: a classification model's, or those in {.arg cls}.")
  }
  job <- new_job(threads)
  rows <- central_rows(source, classes, nNbr, job)
  if (!is.null(source$rows)) {
    rows <- lapply(rows, function(members) source$rows[members])
  }
  cells <- read_cells(read_table(data, "data"), described_columns(x, data))
  new_prototypes(cells, rows, job)
}

#' @return A list, named by class, of the central row and its neighbours of that class.
#' @noRd
central_rows <- function(source, classes, n_neighbours, job) {
  labels <- as.integer(classes)
  sizes <- tabulate(labels, nlevels(classes))
  n_neighbours <- n_neighbours %||% max(min(sizes[sizes > 0L]) - 1L, 1L)
  k <- check_count(n_neighbours, "nNbr", max = source$n_rows) - 1L
  support <- in_core(core_nearest_in_class(source, labels, k, job))
  ranked <- order(labels, -support$count, -signif(support$sum, 10L), na.last = NA)
  centres <- ranked[!duplicated(labels[ranked])]
  nearest <- cbind(centres, in_core(core_nearest_rows(source, centres, k, job))$index)
  members <- lapply(seq_along(centres), function(i) {
    unname(nearest[i, which(labels[nearest[i, ]] == labels[centres[i]])])
  })
  stats::setNames(members, levels(classes)[sizes > 0L])
}

described_columns <- function(x, data) {
  names <- read_table(data, "data")$names
  if (is.matrix(x)) {
    return(names)
  }
  needed <- source_columns(x$schema)
  if (all(needed %in% names)) needed else names
}

new_prototypes <- function(cells, rows, job) {
  n_columns <- length(cells$columns)
  typical <- vapply(rows, typical_values, numeric(n_columns), cells = cells, job = job)
  typical <- matrix(typical, n_columns)
  columns <- lapply(seq_len(n_columns), function(j) {
    column <- cells$columns[[j]]
    if (is.numeric(column) && !is.object(column)) {
      return(typical[j, ])
    }
    unname(put_values(column[rep(1L, length(rows))], TRUE, typical[j, ], cells$levels[[j]]))
  })
  limits <- vapply(cells$coded$values, function(v) {
    v <- v[is.finite(v)]
    if (length(v) > 0L) c(min(v), max(v)) else c(0, 0)
  }, numeric(2L))
  # Halves, since a range may be wider than the largest double.
  widths <- limits[2L, ] / 2 - limits[1L, ] / 2
  positions <- (typical / 2 - limits[1L, ] / 2) / widths
  positions[widths == 0, ] <- 0.5
  dimnames(positions) <- list(names(cells$columns), names(rows))
  structure(columns,
    names = names(cells$columns), row.names = names(rows), rows = rows, positions = positions,
    class = c("arboleda_prototypes", "data.frame")
  )
}

#' @export
`[.arboleda_prototypes` <- function(x, ...) {
  attributes(x)[c("class", "rows", "positions")] <- list("data.frame", NULL, NULL)
  x[...]
}

#' @rdname prototypes
#' @param n How many columns to draw: those in which the prototypes differ most.
#' @export
plot.arboleda_prototypes <- function(x, n = 20L, ...) {
  positions <- attr(x, "positions")
  n <- min(check_count(n, "n"), nrow(positions))
  lowest <- apply(positions, 1L, min)
  highest <- apply(positions, 1L, max)
  shown <- order(highest - lowest, decreasing = TRUE)[seq_len(n)]
  positions <- positions[shown, , drop = FALSE]
  series <- pick_series(colnames(positions), colSums((positions - rowMeans(positions))^2))
  heights <- open_ranking(rownames(positions), list(
    xlim = c(0, 1), xlab = "Position in the column's range", key = c(series$key, pch = 19L)
  ), ...)
  graphics::segments(lowest[shown], heights, highest[shown], col = "grey75", lwd = 2)
  graphics::matpoints(positions[, series$order, drop = FALSE], heights,
    pch = 19L, col = series$colours[series$order]
  )
  invisible(long_table(positions, c("variable", "class", "position")))
}
