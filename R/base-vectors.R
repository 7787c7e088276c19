# Small tools for vectors, matrices and data frames.

`%||%` <- function(value, default) if (is.null(value)) default else value

new_factor <- function(codes, levels, names = NULL) {
  `attributes<-`(codes, list(levels = levels, class = "factor", names = names))
}

#' @param values A vector, a matrix, a data frame or `NULL`.
#' @noRd
take_rows <- function(values, rows) {
  if (length(dim(values)) == 2L) values[rows, , drop = FALSE] else values[rows]
}

rows_of_columns <- function(columns, rows) lapply(columns, take_rows, rows)

#' A copy that shares no memory with the original, which data.table might change in place
#' @noRd
unshared <- function(value) {
  # Only data.table's own copy has the spare room that `:=` expects.
  is_live <- inherits(value, "data.table") && isNamespaceLoaded("data.table")
  if (is_live) data.table::copy(value) else core_duplicate(value)
}

#' @param data What the user passed as data.
#' @param value Something that was read from them, and may hold their very columns.
#' @return `value`, which is copied if `data` is a data.table.
#' @noRd
apart_from <- function(data, value) {
  if (inherits(data, "data.table")) unshared(value) else value
}

#' A data frame of columns that may be matrices, which `list2DF()` refuses
#' @param columns A named list with at least one element.
#' @noRd
as_data_frame <- function(columns) {
  rows <- .set_row_names(NROW(columns[[1L]]))
  `attributes<-`(columns, list(names = names(columns), class = "data.frame", row.names = rows))
}

clamp <- function(values, low, high) {
  values[] <- pmin.int(pmax.int(values, low), high)
  values
}

#' Mark what is undefined as missing, whether it comes from the core or from 0 / 0
#' @param values A vector or array of numbers.
#' @noRd
nan_to_na <- function(values) {
  if (anyNA(values)) replace(values, is.na(values), NA) else values
}

weighted_mean <- function(values, weights) {
  if (is.null(weights)) mean(values) else sum(values * weights) / sum(weights)
}

#' The count, or total weight, of each level
#' @param y A factor.
#' @param weights `NULL`, or a numeric vector with a weight for each element of `y`.
#' @noRd
class_totals <- function(y, weights = NULL) {
  if (is.null(weights)) {
    return(tabulate(y, length(levels(y))))
  }
  vapply(split(weights, y), sum, 0, USE.NAMES = FALSE)
}

#' Lists with the same fields as one, in which each field holds those of all, end to end
#' @param parts A list of lists or data frames.
#' @noRd
bind_fields <- function(parts) {
  do.call(Map, c(list(c), unname(parts)))
}

#' One data frame of several, whose names go in a first column, `model`
#' @param tables A named list of data frames, or of lists of columns.
#' @noRd
stack_by_model <- function(tables) {
  sizes <- vapply(tables, function(table) length(table[[1L]]), 0L)
  model <- new_factor(rep(seq_along(tables), sizes), names(tables))
  as_data_frame(c(list(model = model), bind_fields(tables)))
}

#' A name that is not yet taken: `name` itself, or that with a suffix
#' @noRd
unused_name <- function(name, taken) {
  make.unique(c(taken, name))[length(taken) + 1L]
}

names_or_blanks <- function(values) {
  names(values) %||% character(length(values))
}
