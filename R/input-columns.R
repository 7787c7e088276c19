# Columns of any type become the numbers that the core reads. Bare numbers are found in one pass
# over the columns' headers, so only the others cost any time in R.

# The codes of core_column_types(), after 0 for bare numbers.
logical_type <- 1L
label_type <- 2L
other_type <- 3L

level_kinds <- c("factor", "ordered", "character")

#' @return "numeric", one of `level_kinds`, "Date", "POSIXct", or the units of a difftime.
#' @noRd
column_kind <- function(column, name) {
  if (is.factor(column)) {
    if (is.ordered(column)) "ordered" else "factor"
  } else if (is.character(column)) {
    "character"
  } else if (inherits(column, "POSIXt")) {
    "POSIXct"
  } else if (inherits(column, "Date")) {
    "Date"
  } else if (inherits(column, "difftime")) {
    units(column)
  } else if (typeof(column) %in% c("double", "integer", "logical")) {
    "numeric"
  } else {
    type <- if (is.data.frame(column)) "data frame" else typeof(column)
    abort("{.var {printable(name)}} is a {type} column, not numbers, categories or dates.")
  }
}

describe_kind <- function(kind) {
  switch(kind,
    numeric = "numbers",
    character = "text",
    factor = ,
    ordered = "a factor",
    Date = "dates",
    POSIXct = "date-times",
    "time differences"
  )
}

#' A column as numbers on the scale that it had in training
#' @param kind The column's kind in training, not one of `level_kinds`.
#' @noRd
as_numbers <- function(column, kind, name) {
  expected <- describe_kind(kind)
  found <- describe_kind(column_kind(column, name))
  if (found != expected) {
    if (all(is.na(column))) {
      return(rep(NA_real_, length(column)))
    }
    example <- printable(as.character(column[!is.na(column)][1L]))
    abort(c(
      "{.var {printable(name)}} must hold {expected}, as it did in training.",
      "It holds {found}, such as {.val {example}}."
    ))
  }
  as.double(plain_column(column, name, if (inherits(column, "difftime")) kind))
}

#' The inverse of `as_numbers()`
#' @inheritParams as_numbers
#' @param zone The time zone of date-times, a string; `NULL` for the session's.
#' @noRd
from_numbers <- function(numbers, kind, zone = NULL) {
  switch(kind,
    numeric = numbers,
    Date = .Date(numbers),
    POSIXct = .POSIXct(numbers, zone),
    .difftime(numbers, kind)
  )
}

#' The position of each value's label among `levels`, or `NA`
#' @noRd
match_levels <- function(column, levels) {
  if (is.character(column)) {
    match(column, levels)
  } else if (inherits(column, "factor")) {
    codes <- match(levels(column), levels)[column]
    if (anyNA(levels)) replace(codes, is.na(column), which(is.na(levels))) else codes
  } else if (is.numeric(column)) {
    # The same number has several labels: "1e+05" as a double, "100000" as an integer.
    numbers <- suppressWarnings(as.numeric(levels))
    codes <- match(column, numbers, incomparables = c(NA, NaN))
    replace(codes, is.na(codes), match(as.character(column[is.na(codes)]), levels))
  } else {
    match(as.character(column), levels)
  }
}

#' Check the type and length of the variables that are not plain vectors of the right length
#' @param types The result of `core_column_types()` for them.
#' @return The positions of those that are matrices.
#' @noRd
check_variables <- function(variables, n_rows, types = core_column_types(variables, n_rows)) {
  others <- which(types == other_type)
  for (j in others) {
    column_kind(variables[[j]], names(variables)[j])
    check_length(variables[[j]], names(variables)[j], n_rows)
  }
  others[vapply(variables[others], is.matrix, NA)]
}

check_length <- function(column, name, n_rows) {
  found <- if (length(dim(column)) == 2L) nrow(column) else length(column)
  if (found != n_rows) {
    abort("{.var {printable(name)}} must have one value for each of {n_rows} row{?s}, not {found}.")
  }
}

#' Replace matrices by their columns, named as `model.matrix()` names them
#' @param matrices The positions of the matrices among `variables`.
#' @noRd
expand_matrices <- function(variables, matrices) {
  pieces <- lapply(seq_along(variables), function(j) variables[j])
  pieces[matrices] <- Map(function(values, name) {
    columns <- seq_len(ncol(values))
    suffixes <- if (ncol(values) == 1L) "" else colnames(values) %||% columns
    stats::setNames(lapply(columns, function(j) values[, j]), sprintf("%s%s", name, suffixes))
  }, variables[matrices], names(variables)[matrices])
  unlist(pieces, recursive = FALSE)
}

#' Learn how training columns are coded
#' @param columns A named list of vectors.
#' @inheritParams check_variables
#' @return A list: the `levels` of each column and whether it is `ordered`; the positions of the
#'   `logical` ones; and for those that are not plain numbers, their positions (`coded`), their
#'   `kinds`, and the declared levels that no row has (`unused`).
#' @noRd
learn_coding <- function(columns, types) {
  others <- which(types >= label_type)
  kinds <- vapply(others, function(j) column_kind(columns[[j]], names(columns)[j]), "")
  coded <- others[kinds != "numeric"]
  kinds <- kinds[kinds != "numeric"]
  levels <- vector("list", length(columns))
  levels[coded] <- Map(function(column, name) {
    if (is.character(column)) text_categories(column, name) else levels(column)
  }, columns[coded], names(columns)[coded])
  is_logical <- replace(types == logical_type, others, vapply(columns[others], is.logical, NA))
  list(
    levels = levels, ordered = seq_along(columns) %in% coded[kinds == "ordered"],
    logical = which(is_logical), coded = coded, kinds = kinds,
    unused = Map(function(j, kind) {
      if (kind == "factor") which(class_totals(columns[[j]]) == 0L)
    }, coded, kinds)
  )
}

#' The core's view of some columns
#' @param columns A list of vectors, one for each predictor.
#' @inheritParams check_variables
#' @noRd
encode_columns <- function(schema, columns, n_rows, types) {
  for (j in setdiff(which(types >= label_type), schema$coded)) {
    columns[[j]] <- as_numbers(columns[[j]], "numeric", schema$names[j])
  }
  unseen <- list()
  for (i in seq_along(schema$coded)) {
    j <- schema$coded[i]
    column <- columns[[j]]
    levels <- schema$levels[[j]]
    if (is.null(levels)) {
      columns[[j]] <- as_numbers(column, schema$kinds[i], schema$names[j])
      next
    }
    codes <- match_levels(column, levels)
    if (anyNA(codes) && isTRUE(schema$any_spelling)) {
      codes <- match_spellings(codes, column, levels)
    }
    if (length(schema$unused[[i]]) > 0L) {
      codes[codes %in% schema$unused[[i]]] <- NA
    }
    if (anyNA(codes)) {
      unseen[[schema$names[j]]] <- unmatched_labels(column, codes)
    }
    columns[[j]] <- codes
  }
  warn_unseen(unseen)
  new_predictors(schema, columns, n_rows)
}

#' @param codes The result of `match_levels()`.
#' @return The labels that matched no level and are not blank, or `NULL` if there are none.
#' @noRd
unmatched_labels <- function(column, codes) {
  labels <- as.character(unique(column[is.na(codes) & !is.na(column)]))
  labels <- labels[!is_blank(labels)]
  if (length(labels) > 0L) labels
}

warn_unseen <- function(unseen) {
  if (length(unseen) > 0L) {
    shown <- seq_len(min(length(unseen), 10L))
    warn(c(
      "Levels that training never saw are treated as missing.",
      sprintf("{.var {printable(names(unseen)[%d])}}: {.val {some(unseen[[%1$d]])}}.", shown),
      if (length(unseen) > 10L) "There are more in {length(unseen) - 10L} other column{?s}."
    ))
  }
}
