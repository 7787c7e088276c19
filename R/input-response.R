# Reading the response, and class labels wherever they arrive.

#' Check a vector of class labels
#' @param values A factor, or a character, logical or numeric vector.
#' @param name What to call it in messages, a string.
#' @return A plain factor without names. Unused levels are kept, and blank labels are missing.
#' @noRd
read_classes <- function(values, name) {
  as_classes(response_vector(values, name), name)
}

as_classes <- function(values, name) {
  if (is.logical(values)) {
    return(new_factor(as.integer(values) + 1L, c("FALSE", "TRUE")))
  }
  is_declared <- is.factor(values)
  if (is_declared) {
    declared <- check_class_count(levels(values), name)
    classes <- declared[!is_blank(declared)]
  } else if (is.character(values)) {
    classes <- sort(check_class_count(text_levels(values, name), name))
  } else {
    numbers <- check_class_count(sort(unique(values)), name)
    classes <- unique(as.character(numbers))
    return(new_factor(match(as.character(numbers), classes)[match(values, numbers)], classes))
  }
  codes <- match_levels(values, classes)
  check_spellings(classes[tabulate(codes, length(classes)) > 0L], name, is_declared)
  new_factor(codes, classes)
}

#' One plain vector or factor, taken out of a one-column matrix or data frame if need be
#' @noRd
response_vector <- function(values, name, units = NULL) {
  if (length(dim(values)) == 2L && ncol(values) == 1L) {
    values <- if (is.list(values)) values[[1L]] else values[, 1L]
  }
  if (inherits(values, "Surv")) {
    abort("{.var {printable(name)}} holds times to an event, where classes or numbers are needed.")
  }
  values <- plain_column(values, name, units)
  is_label <- is.factor(values) || is.character(values) || is.logical(values)
  if (length(dim(values)) > 1L || !(is_label || is.numeric(values))) {
    abort_argument(values, printable(name), "one vector of classes or numbers")
  }
  values
}

#' `response_vector()`, unless an outcome takes these several columns as they are
#' @noRd
response_values <- function(values, name, units = NULL) {
  is_whole <- NCOL(values) > 1L && !is.null(outcome_for(values))
  if (is_whole) values else response_vector(values, name, units)
}

#' @return The response, as the outcome that takes such values reads it.
#' @noRd
read_outcome <- function(values, name) {
  as_response(outcome_for(values), values, name)
}

#' Whether each row has its response, which may be several columns
#' @noRd
has_response <- function(y) stats::complete.cases(y)

read_numbers <- function(values, name) {
  values <- unshared(as_numbers(values, "numeric", name))
  extreme <- max(0, values, -min(0, values, na.rm = TRUE), na.rm = TRUE)
  if (extreme > max_response) {
    abort(c(
      "The response {.var {printable(name)}} must be finite and at most {max_response} in size.",
      "It has the value {values[which.max(abs(values))]}."
    ))
  }
  values
}

check_spread <- function(values, name) {
  spread <- max(values) - min(values)
  if (spread > 0 && spread < 1 / max_response) {
    abort(c(
      "The response {.var {printable(name)}} varies by only {format(spread, digits = 3L)}.",
      "Rescale it, so that it varies by at least {1 / max_response}."
    ))
  }
}

#' The response in new data, one value for each row
#' @return The response, in which missing values stay.
#' @noRd
read_response <- function(schema, newdata, classes = NULL) {
  name <- schema$response
  if (is.null(name)) {
    abort("The model was fitted without a response.")
  }
  table <- read_table(newdata, "newdata")
  transform <- schema$response_transform
  needed <- if (is.null(transform)) name else names(transform$inputs)
  # After a fit to `x` and `y`, a column of the response's name may be one of the predictors.
  if (length(needed) == 0L || !all(needed %in% table$names) || name %in% schema$names) {
    abort("{.arg newdata} must hold the response, {.var {printable(name)}}.")
  }
  columns <- table_columns(table, needed)
  values <- if (is.null(transform)) {
    columns[[1L]]
  } else {
    apply_transform(transform, columns, environment(schema$terms))
  }
  values <- response_values(values, name, schema$response_units)
  as_response(stored_outcome(schema, classes), values, name, classes)
}

match_classes <- function(values, classes, name) {
  codes <- match_levels(values, classes)
  unknown <- unmatched_labels(values, codes)
  if (length(unknown) > 0L) {
    abort(c(
      "{.var {printable(name)}} has {.val {some(unknown)}}, which the model does not know.",
      "Its classes are {.val {some(classes)}}."
    ))
  }
  new_factor(codes, classes)
}
