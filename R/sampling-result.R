# A sampler's result has two attributes, and a class whose only job is to keep them:
#
# * `arboleda_sampler`, the sampler's name, by which models know to distrust their own errors;
# * `arboleda_rows`, which rows are synthetic. Nothing updates it when rows are moved, so it holds
#   their names, and one column as a witness that those names still mean the same rows.

#' Which rows did a sampler add?
#'
#' Tells the synthetic rows of [smote()] and [rose()], and the copies of [upsample()] and
#' [rebalance()], from the original rows.
#'
#' The answer stays right after rows are selected or reordered, as by `data[rows, ]`, since rows are
#' recognised by their names or values. Where they cannot be, as when a tibble with copies in it was
#' reordered, the result is an error.
#'
#' @param data A data frame that a sampler returned, or some of its rows.
#' @param ... Must be empty.
#' @return A logical vector with one element for each row.
#' @examples
#' balanced <- smote(Species ~ ., iris[c(1:50, 51:60), ])
#' table(balanced$Species, synthetic = is_synthetic(balanced))
#' is_synthetic(balanced[c(90, 1), ])
#' @export
is_synthetic <- function(data, ...) {
  check_dots_empty(...)
  check_given(data)
  if (!is.data.frame(data) || is.null(attr(data, "arboleda_rows"))) {
    abort("{.arg data} must be a sampler's result, with the attributes that the sampler gave it.")
  }
  synthetic <- recognise_rows(data)
  if (anyNA(synthetic)) {
    abort(c(
      "The rows of {.arg data} have been renamed or changed, and cannot be recognised.",
      "Call {.fn is_synthetic} on the sampler's own result, and keep its answer as a column."
    ))
  }
  synthetic
}

#' @inheritParams is_synthetic
#' @return Whether each row is synthetic, or `NA` where that cannot be told.
#' @noRd
recognise_rows <- function(data) {
  record <- attr(data, "arboleda_rows")
  if (is.null(record)) {
    return(logical(.row_names_info(data, 2L)))
  }
  witness <- .subset2(data, record$column)
  if (is.null(witness)) {
    return(rep(NA, nrow(data)))
  }
  positions <- match(attr(data, "row.names"), record$row_names)
  if (!anyNA(positions) && identical(witness, take_rows(record$witness, positions))) {
    return(record$synthetic[positions])
  }
  among_new <- witness %in% record$witness[!record$synthetic %in% FALSE]
  among_old <- witness %in% record$witness[!record$synthetic %in% TRUE]
  replace(among_new, among_new == among_old, NA)
}

#' Assemble a sampler's result
#' @inheritParams check_output_size
#' @param method The sampler's name, a string.
#' @param kept An integer vector, the rows of the data that stay, in any order.
#' @param copied An integer vector with, for each new row, the row of the data that it starts as.
#' @param made `NULL`, or a list from `synthesise()`, whose rows come last.
#' @noRd
new_resample <- function(input, method, kept, copied = NULL, made = NULL) {
  data <- input$data
  if (is.unsorted(kept)) {
    kept <- which(tabulate(kept, input$n_rows) > 0L)
  }
  added <- c(copied, made$seeds)
  columns <- rows_of_columns(data, c(kept, added), made)
  n_rows <- length(kept) + length(added)
  for (j in made$others) {
    columns[[j]] <- with_new_values(columns[[j]], .subset2(data, j), made, j)
  }

  is_tibble <- inherits(data, "tbl_df")
  keeps_all <- length(kept) == input$n_rows
  is_numbered <- is_tibble || length(kept) == 0L || (keeps_all && .row_names_info(data) < 0L)
  row_names <- if (is_numbered) seq_len(n_rows) else name_rows(attr(data, "row.names"), kept, added)
  synthetic <- rep(c(FALSE, TRUE), c(length(kept), length(added)))
  if (!is.null(attr(data, "arboleda_rows"))) {
    synthetic[seq_along(kept)] <- recognise_rows(data)[kept]
  }
  witness <- core_choose_witness(data, input$n_rows)
  attributes(columns) <- list(
    names = names(columns),
    row.names = if (is_numbered) .set_row_names(n_rows) else row_names,
    class = c("arboleda_resample", if (is_tibble) c("tbl_df", "tbl"), "data.frame"),
    arboleda_sampler = method,
    arboleda_rows = list(
      synthetic = synthetic,
      only_added = keeps_all && is.null(sampler_of(data)),
      row_names = row_names, column = names(columns)[witness], witness = columns[[witness]]
    )
  )
  columns
}

#' Kept rows keep their names; new ones get further numbers, or their source's name and a suffix
#' @param names The data's row names, integer or character.
#' @inheritParams new_resample
#' @param added An integer vector, the source of each new row.
#' @noRd
name_rows <- function(names, kept, added) {
  if (is.integer(names) && max(names) <= .Machine$integer.max - length(added)) {
    c(names[kept], max(names) + seq_along(added))
  } else {
    unique_names <- make.unique(as.character(c(names, names[added])))
    unique_names[c(kept, length(names) + seq_along(added))]
  }
}
