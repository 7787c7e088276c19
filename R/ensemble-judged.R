# Rows with a known response, by which a model is judged.

#' @param classes Its classes, or `NULL`.
#' @param y `NULL` to find the response in `newdata`, or what the user passed for it.
#' @param name The name of that argument, a string.
#' @return The response, in which missing values stay.
#' @noRd
read_truth <- function(schema, classes, newdata, y, name) {
  if (is.null(y)) {
    return(read_response(schema, newdata, classes))
  }
  values <- response_values(y, name)
  if (NROW(values) != NROW(newdata)) {
    abort("{.arg {name}} has {NROW(values)} value{?s} for {NROW(newdata)} row{?s}.")
  }
  as_response(stored_outcome(schema, classes), values, name, classes)
}

read_judged <- function(schema, classes, newdata, y = NULL, name = "y") {
  predictors <- read_predictors(schema, newdata)
  truth <- read_truth(schema, classes, newdata, y, name)
  if (!any(has_response(truth))) {
    abort("There is no row with a response to judge the model by.")
  }
  judged_rows(predictors, truth)
}

#' Rows as the core takes them. Those without a response are kept, with no weight.
#' @noRd
judged_rows <- function(predictors, y) {
  known <- has_response(y)
  list(predictors = predictors, y = fill_response(y), weights = if (!all(known)) as.double(known))
}
