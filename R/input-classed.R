# Columns with a class of another package's are what their own methods say, never their bits.

# A column can arrive from a file without the package that holds its methods.
method_packages <- c(integer64 = "bit64", haven_labelled = "haven", units = "units")

# A double holds, and prints, every whole number below this.
max_exact_label <- 1e15

#' Whether a column is a vector or matrix of a class that `column_kind()` does not know
#' @noRd
is_classed <- function(column) {
  is.object(column) && typeof(column) %in% c("double", "integer", "logical", "character") &&
    !inherits(column, c("factor", "Date", "POSIXct", "difftime"))
}

#' A column as bare numbers, logicals or text, in which missing codes are `NA`
#' @param column Any object. It is returned as it is, unless it `is_classed()` or is a difftime.
#' @param units `NULL`, or the `units_of()` the column in training, to which it is converted.
#' @noRd
plain_column <- function(column, name, units = NULL) {
  if (!is_classed(column) && !inherits(column, "difftime")) {
    return(column)
  }
  for (package in method_packages[inherits(column, names(method_packages), which = TRUE) > 0L]) {
    if (!requireNamespace(package, quietly = TRUE)) {
      abort("Reading {.var {printable(name)}} needs the package {.pkg {package}}. Install it.")
    }
  }
  column <- in_units(column, units, name)
  read <- switch(typeof(column), character = as.character, logical = as.logical, as.double)
  # bit64 warns of rounding beyond 2^53, which matters only to labels.
  values <- explain_failure(as.vector(suppressWarnings(read(column))), printable(name))
  values[as.vector(is.na(column))] <- NA
  `attributes<-`(values, list(dim = dim(column), dimnames = dimnames(column)))
}

#' `plain_column()` for values that are only told apart, such as groups
#' @inheritParams plain_column
#' @noRd
plain_labels <- function(column, name) {
  values <- plain_column(column, name)
  is_long <- inherits(column, "integer64") && any(abs(values) >= max_exact_label, na.rm = TRUE)
  if (is_long) as.character(column) else values
}

#' Make the classed ones among some predictors plain
#' @param types The result of `core_column_types()` for them.
#' @param units `NULL`, or a list of the training units, by name.
#' @noRd
plain_variables <- function(variables, types, units = NULL) {
  for (j in which(types == other_type)) {
    if (is_classed(variables[[j]])) {
      name <- names(variables)[j]
      variables[[j]] <- plain_column(variables[[j]], name, units[[name]])
    }
  }
  variables
}

units_of <- function(column) {
  if (inherits(column, c("units", "difftime"))) attr(column, "units")
}

#' A column in the given units, if both it and they have any
#' @inheritParams plain_column
#' @noRd
in_units <- function(column, units, name) {
  if (is.null(units) || is.null(units_of(column))) {
    return(column)
  }
  try_quietly(`units<-`(column, units)) %||% abort(
    "{.var {printable(name)}} is in {as.character(units_of(column))}, which cannot be converted to
     {as.character(units)}, its units in training."
  )
}

#' A column as a term or a condition sees it
#'
#' Functions such as `ifelse()` and `scale()` read a column's storage, so that must hold its values.
#' Where it can, the column keeps its class, which `haven::as_factor()` and sums of units need.
#' @inheritParams plain_column
#' @noRd
computable <- function(column, name) {
  if (!is_classed(column) || isS4(column)) {
    return(column)
  }
  values <- plain_column(column, name)
  stored <- unclass(column)
  if (inherits(column, "integer64") || length(stored) != length(values) ||
        any(stored != values, na.rm = TRUE)) {
    return(values)
  }
  `oldClass<-`(replace(stored, is.na(values), NA), oldClass(column))
}

computable_columns <- function(columns) {
  Map(computable, columns, names(columns))
}
