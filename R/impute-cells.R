# Columns of any type as numbers for the core, and numbers back into those columns.

#' @param names A character vector, the columns to read.
#' @return A list of those `columns`, their `positions`, `levels` and `schema`, and `predictors` as
#'   a model reads them. `coded` is the same, but with ordered factors as categories.
#' @noRd
read_cells <- function(table, names) {
  columns <- table_columns(table, names, "data")
  matrices <- check_variables(columns, table$n_rows)
  if (length(matrices) > 0L) {
    abort("{.var {printable(names[matrices[1L]])}} is a matrix. Make its columns plain ones first.")
  }
  plain <- plain_variables(columns, core_column_types(columns, table$n_rows))
  read <- code_predictors(list(), list(x = plain, rows = seq_len(table$n_rows)))
  levels <- read$schema$levels
  coded <- replace(read$predictors, "n_levels", list(lengths(levels)))
  positions <- match(names, table$names)
  c(read, list(columns = columns, positions = positions, levels = levels, coded = coded))
}

#' The core's numbers as a data frame that a forest takes
#' @param columns A list with a numeric vector for each column of `cells`.
#' @noRd
cells_frame <- function(columns, cells) {
  for (j in which(cells$predictors$n_levels > 0L)) {
    columns[[j]] <- new_factor(as.integer(columns[[j]]), cells$levels[[j]])
  }
  list2DF(stats::setNames(columns, names(cells$columns)))
}

#' Each column's median or commonest level; `NaN` if it has no finite value
#' @param cells A list from `read_cells()`.
#' @noRd
typical_values <- function(rows, cells, job) {
  nan_to_na(in_core(core_typical_values(cells$coded, rows, job)))
}

#' Write the core's numbers into a column, which keeps its type
#' @param column A vector or a matrix.
#' @param rows An index to its cells.
#' @param levels `NULL`, or the labels that `values` number.
#' @noRd
put_values <- function(column, rows, values, levels) {
  column[rows] <- if (!is.null(levels)) {
    levels[values]
  } else if (is.double(column) && !is.object(column)) {
    values
  } else if (is.logical(column)) {
    values > 0.5
  } else if (inherits(column, "POSIXlt")) {
    as.POSIXlt(.POSIXct(values, attr(column, "tzone")[1L]))
  } else if (is.object(column) && !inherits(column, "integer64")) {
    `mostattributes<-`(as_stored(values, column), attributes(unname(column[0L])))
  } else {
    as_stored(values, column)
  }
  column
}

#' Numbers as a column stores them: counts and dates stay whole
#' @inheritParams put_values
#' @noRd
as_stored <- function(values, column) {
  if (is.integer(column)) {
    as.integer(clamp(round(values), -max_integer, max_integer))
  } else if (inherits(column, c("Date", "integer64"))) {
    round(values)
  } else {
    values
  }
}
