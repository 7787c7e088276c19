# Offsets: terms that enter a prediction as they are. All of a formula's are one transform, their
# sum, which a schema keeps as `offset`.

is_offset <- function(term) {
  is.call(term) && term_label(term[[1L]]) %in% c("offset", "stats::offset")
}

#' @param is_taken,is_added Logicals: whether the model takes offsets, and the term's sign.
#' @noRd
check_offset_term <- function(term, is_taken, is_added) {
  if (!is_taken) {
    abort(c(
      "{.arg formula} has {.code {term_label(term)}}, but this function takes no offset.",
      "For counts with exposure, write {.code cbind(exposure, events)} on its left."
    ))
  }
  if (!is_added || length(term) != 2L) {
    abort("{.code {term_label(term)}} must be added, and have one argument, with any sign inside.")
  }
  term
}

#' @param design A checked design: see `read_design()`.
#' @param terms A list of calls to `offset()`.
#' @return The design with each row's `offset`, and the `offset_transform`. A row that lacks its
#'   offset loses its response, and so is dropped.
#' @noRd
with_offset <- function(design, terms, table) {
  if (length(terms) == 0L) {
    return(design)
  }
  term <- as.call(list(terms[[1L]][[1L]], sum_of(lapply(terms, `[[`, 2L))))
  learnt <- learn_transform(term, table, design$env)
  design$offset <- offset_numbers(learnt$value, term, design$n_rows)
  check_row_wise(learnt, design$env)
  design$offset_transform <- learnt$transform
  lacking <- is.na(design$offset) & !is.nan(design$offset)
  if (any(lacking)) {
    design$y <- take_rows(design$y, replace(seq_along(lacking), lacking, NA))
  }
  design
}

offset_numbers <- function(values, term, n_rows) {
  name <- term_label(term)
  values <- plain_column(values, name)
  if (NCOL(values) != 1L || !(is.numeric(values) || all(is.na(values)))) {
    abort_argument(values, name, "a vector of numbers")
  }
  check_length(values, name, n_rows)
  as.double(values)
}

#' @param offset A double vector by row of the data.
#' @param rows The positions of the rows in use.
#' @return Those rows' offsets, each finite or `NA`.
#' @noRd
check_offset <- function(offset, transform, rows = seq_along(offset)) {
  offset <- offset[rows]
  wrong <- which(is.infinite(offset) | is.nan(offset))[1L]
  if (!is.na(wrong)) {
    abort(c(
      "{.code {term_label(transform$written)}} must be finite, but is {offset[wrong]} in row
       {rows[wrong]}.",
      "If it is the logarithm of an exposure, leave out the rows that have none."
    ))
  }
  offset
}

#' The offset in new data
#' @return `NULL` if the model has none, or else a number for each row: `NA` where it is missing.
#' @noRd
read_offset <- function(schema, newdata) {
  transform <- schema[["offset"]]
  if (is.null(transform)) {
    return(NULL)
  }
  table <- read_table(newdata, "newdata")
  columns <- table_columns(table, names(transform$inputs), "newdata")
  values <- apply_transform(transform, columns, environment(schema$terms))
  check_offset(offset_numbers(values, transform$written, table$n_rows %||% NROW(values)), transform)
}
