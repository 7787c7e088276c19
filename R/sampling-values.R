# The way of a column through the core and back, for the samplers that make new values.

#' The columns of the data that get new values: those from which the formula's terms are computed
#' @inheritParams check_output_size
#' @return A list of their `positions` in the data, their `widths`, `schema` and `predictors`, and
#'   which of the predictors must stay `whole`.
#' @noRd
varied_columns <- function(input) {
  schema <- input$schema
  names <- source_columns(schema)
  names <- names[!names %in% response_columns(schema)]
  table <- read_table(input$data, "data")
  columns <- table_columns(table, names)
  coded <- input
  if (length(schema$transforms) > 0L) {
    design <- check_design(list(x = columns, labels = names), input$n_rows)
    labelled <- list(x = lapply(columns, take_rows, input$rows), rows = input$rows)
    coded <- code_predictors(design, labelled)
  }
  widths <- as.integer(lengths(columns, FALSE) / input$n_rows)
  others <- !core_is_bare_double(columns)
  is_whole <- function(x) typeof(x) == "integer" || inherits(x, c("Date", "integer64"))
  whole <- replace(others, others, vapply(columns[others], is_whole, NA))
  list(
    positions = match(names, table$names), widths = widths, schema = coded$schema,
    predictors = logicals_as_factors(coded), whole = rep(whole, widths)
  )
}

#' Predictors in which a logical is a factor of two levels, as nothing lies between its values
#' @param coded A list of `predictors` and their `schema`.
#' @noRd
logicals_as_factors <- function(coded) {
  predictors <- coded$predictors
  flags <- coded$schema$logical
  for (j in flags) {
    predictors$values[[j]] <- predictors$values[[j]] + 1L
    predictors$n_levels[j] <- 2L
  }
  predictors
}

#' Make the new rows of each class
#' @inheritParams check_output_size
#' @param varied A list from `varied_columns()`.
#' @param classes An integer vector, the positions of the classes that get new rows.
#' @param make A function of one such position that calls `core_smote()` or `core_rose()`.
#' @return `NULL` without classes. Otherwise `varied`, with the rows of the data that are the
#'   `seeds` and, for each class, a piece: a list of its new values of each predictor.
#' @noRd
synthesise <- function(input, varied, classes, make) {
  if (length(classes) == 0L) {
    return(NULL)
  }
  parts <- in_core(lapply(unname(classes), make))
  varied$seeds <- input$rows[unlist(lapply(parts, `[[`, "seeds"))]
  varied$pieces <- lapply(parts, `[[`, "columns")
  varied
}

#' The varied columns, each with some of its rows and then the new values, in its own type
#' @param columns A list of those columns: vectors or matrices.
#' @param made A list from `synthesise()`.
#' @param unchanged An integer vector, the rows to take.
#' @noRd
with_new_values <- function(columns, made, unchanged) {
  last <- cumsum(made$widths)
  is_bare <- core_is_bare_double(columns)
  columns[is_bare] <- core_join(columns[is_bare], unchanged, made$pieces, last[is_bare])
  for (i in which(!is_bare)) {
    column <- columns[[i]]
    result <- take_rows(column, c(unchanged, made$seeds))
    for (j in seq_len(made$widths[i])) {
      predictor <- last[i] - made$widths[i] + j
      numbers <- as.double(unlist(lapply(made$pieces, `[[`, predictor)))
      known <- which(!is.na(numbers))
      cells <- (j - 1) * NROW(result) + length(unchanged) + known
      result[cells] <- decode(numbers[known], column, made$schema$levels[[predictor]])
    }
    columns[[i]] <- result
  }
  columns
}

#' The core's numbers as values that can be assigned into `column`
#' @param numbers A double vector with none missing.
#' @param column A vector or a matrix.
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
  from_numbers(numbers, column_kind(column, ""), attr(column, "tzone")[1L])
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
