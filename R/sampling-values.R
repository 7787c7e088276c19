# The way of a column through the core and back, for the samplers that make new values.

#' The columns of the data that get new values: those from which the formula's terms are computed
#' @return A list of their `positions` in the data, their `schema` and `predictors`, the predictors'
#'   `domains`, and the number of predictors that come before each column (`widths_before`).
#' @noRd
varied_columns <- function(input) {
  schema <- input$schema
  names <- setdiff(source_columns(schema), response_columns(schema))
  columns <- table_columns(read_table(input$data, "data"), names)
  coded <- input
  if (length(schema$transforms) > 0L) {
    design <- check_design(list(x = columns, labels = names), input$n_rows)
    labelled <- list(x = lapply(columns, take_rows, input$rows), rows = input$rows)
    coded <- code_predictors(design, labelled)
  }
  widths <- as.integer(lengths(columns, FALSE) / input$n_rows)
  predictors <- logicals_as_factors(coded)
  list(
    positions = match(names, names(input$data)), widths_before = cumsum(widths) - widths,
    schema = coded$schema, predictors = predictors, domains = in_core(core_domains(predictors))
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
  parts <- lapply(unname(classes), function(class) in_core(make(class)))
  seeds <- unlist(lapply(parts, `[[`, "seeds"))
  c(varied, list(seeds = input$rows[seeds], pieces = lapply(parts, `[[`, "columns")))
}

#' A varied column's `own` rows and then its new values, in its own type
#' @param column A vector or a matrix.
#' @param made A list from `synthesise()`.
#' @param n_before The number of predictors that come before the column's.
#' @noRd
with_new_values <- function(column, own, made, n_before) {
  if (is_bare_double(column)) {
    return(unlist(c(list(column[own]), lapply(made$pieces, `[[`, n_before + 1L))))
  }
  result <- take_rows(column, c(own, made$seeds))
  for (j in seq_len(NCOL(column))) {
    predictor <- n_before + j
    numbers <- as.double(unlist(lapply(made$pieces, `[[`, predictor)))
    known <- which(!is.na(numbers))
    cells <- j * as.double(NROW(result)) - length(numbers) + known
    seeds <- result[cells]
    values <- numbers[known] - is.logical(column) # See logicals_as_factors().
    result <- put_values(result, cells, values, made$schema$levels[[predictor]])
    # A new value may happen to be one of the column's codes for a missing answer.
    is_code <- is.na(result[cells])
    if (any(is_code)) result[cells[is_code]] <- seeds[is_code]
  }
  result
}

#' Say that some classes have too few rows
#' @param sizes A named integer vector, the sizes of those classes.
#' @noRd
warn_small_classes <- function(sizes, consequence) {
  if (length(sizes) > 0L) {
    found <- some(sprintf("\"%s\" has %d", names(sizes), sizes))
    warn(c("Too few rows: class {found}.", "{consequence}"))
  }
}
