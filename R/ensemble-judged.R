# Rows with a known response, by which a model is judged.

#' @param classes Its classes, or `NULL`.
#' @param y `NULL` to find the response in `newdata`, or what the user passed for it.
#' @param name The name of that argument, a string.
#' @return A factor with the model's classes, or a numeric vector, in which missing values stay.
#' @noRd
read_truth <- function(schema, classes, newdata, y, name) {
  if (is.null(y)) {
    return(read_response(schema, newdata, classes))
  }
  values <- response_vector(y, name)
  if (length(values) != NROW(newdata)) {
    abort("{.arg {name}} has {length(values)} value{?s} for {NROW(newdata)} row{?s}.")
  }
  if (is.null(classes)) read_numbers(values, name) else match_classes(values, classes, name)
}

#' @inheritParams read_truth
#' @return A list from `judged_rows()`.
#' @noRd
read_judged <- function(schema, classes, newdata, y = NULL, name = "y") {
  predictors <- read_predictors(schema, newdata)
  truth <- read_truth(schema, classes, newdata, y, name)
  if (all(is.na(truth))) {
    abort("There is no row with a response to judge the model by.")
  }
  judged_rows(predictors, truth)
}

#' Rows as the core takes them. Those without a response are kept, with no weight.
#' @param y A result of `read_truth()`.
#' @noRd
judged_rows <- function(predictors, y) {
  known <- !is.na(y)
  y[!known] <- if (is.factor(y)) levels(y)[1L] else 0
  list(predictors = predictors, y = y, weights = if (!all(known)) as.double(known))
}

#' Refuse a model whose out-of-bag rows are no fair test of it, or that has none
#' @noRd
check_out_of_bag <- function(fit) {
  if (!inherits(fit, "arboleda_bagged")) {
    abort("Boosting has no out-of-bag rows, so it needs {.arg newdata}.")
  }
  if (!is.null(fit$resampled)) {
    abort(resampled_note)
  }
  if (fit$sampling$always_in) {
    abort(c(
      "Some rows were in every tree's sample, so the rest cannot speak for them.",
      "Give {.arg newdata}."
    ))
  }
}
