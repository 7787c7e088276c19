#' Assemble a sampler's result
#' @param kept An integer vector, the rows of the data that stay, in any order.
#' @param copied An integer vector with, for each new row, the row of the data that it starts as.
#' @param made `NULL`, or a list from `synthesise()`, whose rows come last.
#' @noRd
new_resample <- function(input, method, kept, copied = NULL, made = NULL) {
  data <- input$data
  if (is.unsorted(kept)) {
    kept <- which(tabulate(kept, input$n_rows) > 0L)
  }
  columns <- .subset(data, seq_along(data))
  own <- c(kept, copied)
  rows <- c(own, made$seeds)
  unvaried <- setdiff(seq_along(columns), made$positions)
  bare <- unvaried[vapply(columns[unvaried], is_bare_double, NA)]
  others <- setdiff(unvaried, bare)
  columns[bare] <- in_core(core_take_rows(columns[bare], rows, input$n_rows))
  columns[others] <- rows_of_columns(columns[others], rows)
  for (i in seq_along(made$positions)) {
    j <- made$positions[i]
    columns[[j]] <- with_new_values(columns[[j]], own, made, made$widths_before[i])
  }

  is_tibble <- inherits(data, "tbl_df")
  attributes(columns) <- list(
    names = c(names(columns), character()), # A copy, as data.table renames in place.
    row.names = .set_row_names(length(rows)),
    class = c(if (is_tibble) c("tbl_df", "tbl"), "data.frame")
  )
  mark_result(columns, input, method, kept)
}

is_bare_double <- function(column) is.double(column) && is.null(attributes(column))

#' Name a result's rows, and record where they came from: see `sampler_of()`
#' @param result A data frame of the kept rows, and then the new ones.
#' @inheritParams new_resample
#' @noRd
mark_result <- function(result, input, method, kept) {
  data <- input$data
  n_new <- nrow(result) - length(kept)
  is_resampled <- !is.null(input$mark)
  was_synthetic <- if (is_resampled) recognise_rows(data)[kept] else FALSE
  positive <- positive_of_sizes(input$mark, input$sizes)
  names <- attr(data, "row.names")[kept]
  origin <- list(
    positive = positive,
    real = if (!anyNA(was_synthetic)) names[!was_synthetic],
    only_real = n_new == 0L && isFALSE(any(was_synthetic)),
    only_added = length(kept) == input$n_rows && !is_resampled
  )
  if (n_new > 0L) {
    names <- c(names, new_row_names(n_new, method, positive))
    attr(result, "row.names") <- if (is_resampled) make.unique(names) else names
  } else if (!inherits(data, "tbl_df") || is.character(names)) {
    attr(result, "row.names") <- names
  }
  with_mark(result, method, origin)
}

#' The class that a model of these rows would take for the positive one, or `NULL`
#' @param sizes An integer vector, named by class.
#' @noRd
positive_of_sizes <- function(mark, sizes) {
  if (length(sizes) == 2L) {
    marked_positive(mark, names(sizes)) %||% names(sizes)[minority(sizes)]
  }
}
