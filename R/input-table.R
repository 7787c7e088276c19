# One view of a data frame, a list or a matrix, which copies no column until it must.

#' @param data A data frame, a named list, an environment, a dense or sparse matrix, or `NULL`.
#' @return A list: `values` (the matrix or list), the column `names`, whether the data had any
#'   (`named`), and `n_rows`, which is `NULL` for a list.
#' @noRd
read_table <- function(data, name) {
  if (is.environment(data)) {
    data <- as.list(data, sorted = TRUE)
  }
  if (is.data.frame(data)) {
    # The names are copied, as data.table changes them in place.
    new_table(data, c(attr(data, "names")), length(data), .row_names_info(data, 2L))
  } else if ((is.matrix(data) && is.atomic(data)) || is_sparse(data)) {
    new_table(data, dimnames(data)[[2L]], ncol(data), nrow(data))
  } else if (is.null(data) || is.vector(data, "list")) {
    new_table(as.list(data), names(data), length(data), NULL)
  } else {
    check_not_other_matrix(data, name)
    abort_argument(data, name, "a data frame or a matrix")
  }
}

#' Refuse the lists and environments that `read_table()` takes, where rows are handed back
#' @noRd
check_rectangular <- function(data) {
  check_not_sparse(data)
  if (!is.data.frame(data) && !is.matrix(data)) {
    abort_argument(data, "data", "a data frame or a matrix")
  }
  data
}

check_filled <- function(data, name) {
  if (length(dim(data)) != 2L || nrow(data) == 0L) {
    abort_argument(data, name, "a data frame or a matrix with rows")
  }
}

#' A column without a name is called after its position, as `as.data.frame()` would call it
#' @param values A matrix or a list of columns.
#' @param names A character vector, or `NULL`.
#' @noRd
new_table <- function(values, names, n_columns, n_rows) {
  filled <- names %||% character(n_columns)
  blank <- which(is.na(filled) | !nzchar(filled))
  filled[blank] <- sprintf("V%d", blank)
  list(values = values, names = filled, named = !is.null(names), n_rows = n_rows)
}

#' @param needed_by A string, the argument to blame if one of them is absent.
#' @return A named list of those columns.
#' @noRd
table_columns <- function(table, names, needed_by = "formula") {
  positions <- column_positions(table, names, needed_by)
  columns <- if (is.list(table$values)) {
    .subset(table$values, positions)
  } else {
    check_can_expand(table$values, length(positions))
    lapply(positions, matrix_column, values = table$values)
  }
  names(columns) <- names
  columns
}

#' `table_columns()`, but those of a sparse matrix stay one
#' @noRd
table_variables <- function(table, names, needed_by = "formula") {
  if (is_sparse(table$values)) {
    positions <- column_positions(table, names, needed_by)
    table$values[, positions, drop = FALSE]
  } else {
    table_columns(table, names, needed_by)
  }
}

column_positions <- function(table, names, needed_by) {
  positions <- match(names, table$names)
  if (anyNA(positions)) {
    abort_absent(table, names[is.na(positions)], needed_by)
  }
  check_distinct_names(table$names[table$names %in% names])
  positions
}

abort_absent <- function(table, names, needed_by) {
  columns <- if (length(names) == 1L) "column" else "columns"
  found <- table$names
  # A file that was read with the wrong separator has one column, named after them all.
  is_joined <- length(found) == 1L && grepl(names[1L], found, fixed = TRUE, useBytes = TRUE)
  abort(c(
    "{.arg {needed_by}} needs the {columns} {.var {some(names)}}, which the data lack.",
    if (length(found) > 0L) "They have {.var {strtrim(some(found), 60L)}}.",
    if (is_joined) "If their file has another separator, give {.arg sep} or use {.fn read.csv2}."
  ))
}

check_distinct_names <- function(names) {
  if (anyDuplicated(names) > 0L) {
    repeated <- unique(names[duplicated(names)])
    abort("Column names must be distinct, but {.var {some(repeated)}} {?is/are} repeated.")
  }
}

#' Whether the core can read these values as they are
#' @inheritParams new_table
#' @noRd
is_number_matrix <- function(values) {
  (is.matrix(values) && !is.object(values) && (is.numeric(values) || is.logical(values))) ||
    is_sparse(values)
}

#' @return The row names, or `NULL`; automatic ones stay a compact sequence.
#' @noRd
names_of_rows <- function(data) {
  if (is_sparse(data) || is.matrix(data)) {
    rownames(data)
  } else if (inherits(data, "data.frame")) {
    attr(data, "row.names")
  }
}
