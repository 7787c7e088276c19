# The rows on which a model is judged, be it ours or another package's.

check_assessable <- function(fit, name = "fit") {
  if (inherits(fit, "arboleda_unsupervised")) {
    abort_unsupervised()
  }
  if (!is.object(fit) || is.data.frame(fit) || is.factor(fit)) {
    abort_argument(fit, name, "a fitted model")
  }
}

#' `read_table()` of a data frame or a matrix that has rows
#' @noRd
read_filled_table <- function(data, name) {
  check_filled(data, name)
  read_table(data, name)
}

#' @param newdata What the user passed, or `NULL`.
#' @param frame The frame of a function with the arguments `weights` and `groups`.
#' @return `NULL` for the model's held-out rows, or a list of `data`, `weights` and `groups`.
#' @noRd
read_test_rows <- function(newdata, frame, caller) {
  if (is.null(newdata)) {
    if (!is.null(substitute(weights, frame) %||% substitute(groups, frame))) {
      abort("{.arg weights} and {.arg groups} need {.arg newdata}; held-out rows have their own.")
    }
    return(NULL)
  }
  names <- c(weights = "weights", groups = "groups")
  by_row <- lapply(names, read_row_argument, frame, caller, read_table(newdata, "newdata"))
  list(data = newdata, weights = by_row$weights$value, groups = by_row$groups$value)
}

#' Paired rows: those with a response, a prediction and some weight, and their `positions`
#' @param rows The result of `predicted_rows()`.
#' @param kept The positions of the rows to consider.
#' @noRd
scorable_rows <- function(rows, kept = which(has_response(rows$truth))) {
  rows$positions <- seq_len(NROW(rows$truth))
  if (length(kept) < NROW(rows$truth)) {
    rows <- rows_of_columns(rows, kept)
  }
  paired <- usable_rows(rows[names(rows) != "weights"], rows$weights)
  paired$weights <- read_weights(paired$weights, NROW(paired$truth))
  paired
}

#' What the printed heading of a result says
#' @param n_rows The number of rows before `scorable_rows()`.
#' @param test The result of `read_test_rows()`.
#' @noRd
about_rows <- function(paired, n_rows, positive, level, test) {
  n <- NROW(paired$truth)
  list(
    positive = positive, n = n, level = level, n_dropped = n_rows - n, out_of_bag = is.null(test),
    n_groups = length(unique(paired[["groups"]]))
  )
}

#' The names of the columns from which a model computes its predictors
#' @param table The result of `read_table()`, for some rows that it can predict.
#' @noRd
columns_read_by <- function(fit, table) {
  if (is_our_model(fit)) {
    return(source_columns(fit$schema))
  }
  if (inherits(fit, "ranger")) {
    return(fit$forest$independent.variable.names)
  }
  terms <- try_quietly(stats::terms(fit)) %||%
    abort("{.arg fit} must be a model that was fitted with a formula, which names its predictors.")
  # A variable that `- id` took out is still among the variables, but is in no term.
  is_used <- rowSums(as.matrix(attr(terms, "factors"))) > 0
  intersect(unlist(lapply(as.list(attr(terms, "variables"))[-1L][is_used], all.vars)), table$names)
}

#' New data in which the levels that a linear model never saw are missing, as it would refuse them
#' @noRd
without_new_levels <- function(fit, newdata) {
  for (name in intersect(names(fit$xlevels), names(newdata))) {
    is_new <- is.na(match_levels(newdata[[name]], fit$xlevels[[name]]))
    if (any(is_new)) newdata[[name]][is_new] <- NA
  }
  newdata
}

#' The training classes of a binomial model, as a factor; `NULL` for a model of numbers or shares
#' @noRd
binomial_classes <- function(fit) {
  if (!stats::family(fit)$family %in% c("binomial", "quasibinomial")) {
    return(NULL)
  }
  response <- unname(stats::model.frame(fit)[[1L]])
  if (is.matrix(response)) {
    abort("A response of successes and failures cannot be assessed. Give each trial its own row.")
  }
  if (!is.numeric(response) || is_indicator(response)) read_labels(response, "response")
}
