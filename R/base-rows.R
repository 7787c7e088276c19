# Taking some rows of a vector, a matrix or a data frame.

#' @param values A vector, a matrix, a data frame or `NULL`.
#' @noRd
take_rows <- function(values, rows) {
  if (length(dim(values)) == 2L) values[rows, , drop = FALSE] else values[rows]
}

#' `take_rows()` of each column; the core takes those of the commonest kinds all at once
#' @param columns A list or a data frame.
#' @param rows An integer vector of positions.
#' @param made `NULL`, or a list from `synthesise()`, whose values end the bare double columns.
#' @noRd
rows_of_columns <- function(columns, rows, made = NULL) {
  taken <- in_core(core_take_rows(columns, rows, made$pieces, made$places))
  for (j in seq_along(taken)) {
    if (is.null(taken[[j]])) taken[j] <- list(take_rows(.subset2(columns, j), rows))
  }
  taken
}

#' What `data[rows, , drop = FALSE]` gives, without the many calls that it makes for each column
#' @param rows An integer vector, with no repeats.
#' @noRd
part_of <- function(rows, data) {
  if (!identical(oldClass(data), "data.frame")) {
    return(apart_from(data, take_rows(data, rows)))
  }
  kept <- attributes(data)
  kept$row.names <- kept$row.names[rows]
  `attributes<-`(rows_of_columns(data, rows), kept)
}
