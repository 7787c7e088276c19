# The way of a column through the core and back, for the samplers that make new values.

#' The columns of the data that get new values: those from which the formula's terms are computed
#' @inheritParams check_output_size
#' @return A list of their `positions` in the data, their `widths`, `schema` and `predictors`, and
#'   which of the predictors must stay `whole`.
#' @noRd
varied_columns <- function(input) {
  schema <- input$schema
  names <- needed_columns(schema$variables %||% schema$names, schema$transforms)
  names <- names[!names %in% response_columns(schema)]
  table <- read_table(input$data, "data")
  columns <- table_columns(table, names)
  coded <- input
  if (length(schema$transforms) > 0L) {
    design <- check_design(list(x = columns, labels = names), nrow(input$data))
    labelled <- list(x = lapply(columns, take_rows, input$rows), rows = input$rows)
    coded <- code_predictors(design, labelled)
  }
  is_whole <- function(x) typeof(x) == "integer" || inherits(x, c("Date", "integer64"))
  widths <- vapply(columns, NCOL, 0L, USE.NAMES = FALSE)
  list(
    positions = match(names, table$names), widths = widths, schema = coded$schema,
    predictors = logicals_as_factors(coded),
    whole = rep(vapply(columns, is_whole, NA, USE.NAMES = FALSE), widths)
  )
}

#' Predictors in which a logical is a factor of two levels, as nothing lies between its values
#' @param coded A list of `predictors` and their `schema`.
#' @noRd
logicals_as_factors <- function(coded) {
  predictors <- coded$predictors
  flags <- coded$schema$logical
  predictors$values[flags] <- lapply(predictors$values[flags], `+`, 1L)
  predictors$n_levels[flags] <- 2L
  predictors
}

#' Make the new rows of each class
#' @inheritParams check_output_size
#' @param varied A list from `varied_columns()`.
#' @param classes An integer vector, the positions of the classes that get new rows.
#' @param make A function of one such position that calls `core_smote()` or `core_rose()`.
#' @return `NULL` without classes. Otherwise a list: the rows of the data that are the `seeds`, and
#'   for each of the data's columns at `positions`, the `levels` and `values` of its predictors, the
#'   latter in one piece a class.
#' @noRd
synthesise <- function(input, varied, classes, make) {
  if (length(classes) == 0L) {
    return(NULL)
  }
  parts <- lapply(unname(classes), function(class) in_core(make(class)))
  pieces <- lapply(parts, `[[`, "columns")
  values <- .mapply(list, pieces, NULL)
  columns <- seq_along(varied$widths)
  column <- new_factor(rep(columns, varied$widths), as.character(columns))
  list(
    seeds = input$rows[unlist(lapply(parts, `[[`, "seeds"))], positions = varied$positions,
    values = split(values, column), levels = split(varied$schema$levels, column)
  )
}

#' Some rows of a column followed by new values, in the column's own type
#' @param column A vector or a matrix.
#' @param values,levels Its elements of the result of `synthesise()`.
#' @param unchanged,seeds Integer vectors of rows: those to take, and the source of each new value.
#' @noRd
with_new_values <- function(column, values, levels, unchanged, seeds) {
  if (is.double(column) && is.null(attributes(column))) {
    return(unlist(c(list(column[unchanged]), values[[1L]])))
  }
  result <- take_rows(column, c(unchanged, seeds))
  for (j in seq_along(values)) {
    numbers <- as.double(unlist(values[[j]]))
    known <- which(!is.na(numbers))
    cells <- (j - 1) * NROW(result) + length(unchanged) + known
    result[cells] <- decode(numbers[known], column, levels[[j]])
  }
  result
}

#' The core's numbers as values that can be assigned into `column`
#' @param numbers A double vector with none missing.
#' @inheritParams with_new_values
#' @param levels A character vector, or `NULL` unless the numbers are levels.
#' @noRd
decode <- function(numbers, column, levels) {
  if (!is.null(levels)) {
    return(levels[numbers])
  }
  if (is.logical(column)) {
    return(numbers == 2)
  }
  if (typeof(column) == "integer") {
    numbers <- as.integer(pmin(pmax(numbers, -.Machine$integer.max), .Machine$integer.max))
  }
  kind <- column_kind(column, "")
  switch(kind,
    numeric = numbers,
    Date = .Date(numbers),
    POSIXct = .POSIXct(numbers, attr(column, "tzone")[1L]),
    .difftime(numbers, kind)
  )
}

#' Say that some classes have too few rows
#' @param sizes A named integer vector, the sizes of those classes.
#' @param consequence A sentence.
#' @noRd
warn_small_classes <- function(sizes, consequence) {
  if (length(sizes) > 0L) {
    found <- some(sprintf("\"%s\" has %d", names(sizes), sizes))
    warn(c("Too few rows: class {found}.", "{consequence}"))
  }
}
