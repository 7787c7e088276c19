# How assess() and cross_validate() talk to a fitted model, ours or another package's.

#' A model's predictions for some rows
#' @return A list of `predicted`, a factor or numbers, and `prob`, which is `NULL` or a matrix with
#'   classes for column names. Rates may come with a factor on each row's `exposure`.
#' @noRd
predictions_of <- function(fit, newdata) {
  UseMethod("predictions_of")
}

#' @export
predictions_of.arboleda_ensemble <- function(fit, newdata) {
  forest <- trees_of(fit)
  scores <- raw_scores(forest, read_predictors(fit$schema, newdata), new_job())
  predictions_from(fit, apply_link(fit, plus_offset(scores, fit, newdata), forest))
}

#' @export
predictions_of.arboleda_cart <- function(fit, newdata) {
  check_format(fit)
  nodes <- resting_nodes(fit, dense_predictors(read_predictors(fit$schema, newdata)))
  predictions_at(fit, nodes, read_offset(fit$schema, newdata))
}

#' @export
predictions_of.lm <- function(fit, newdata) {
  fitted <- stats::predict(fit, without_new_levels(fit, newdata), type = "response")
  fitted <- `attributes<-`(fitted, NULL)
  classes <- levels(binomial_classes(fit))
  if (is.null(classes)) {
    return(list(predicted = fitted))
  }
  if (length(classes) > 2L) {
    abort("A binomial model needs two classes, but its response has {length(classes)}.")
  }
  prob <- if (length(classes) == 2L) cbind(1 - fitted, fitted) else cbind(fitted / fitted)
  most_probable(`colnames<-`(prob, classes))
}

#' @export
predictions_of.rpart <- function(fit, newdata) {
  fitted <- stats::predict(fit, newdata)
  if (fit$method != "class") {
    return(list(predicted = fitted))
  }
  list(predicted = stats::predict(fit, newdata, type = "class"), prob = fitted)
}

#' @export
predictions_of.ranger <- function(fit, newdata) {
  fitted <- stats::predict(fit, newdata)$predictions
  if (is.matrix(fitted)) most_probable(fitted) else list(predicted = fitted)
}

#' @export
predictions_of.default <- function(fit, newdata) {
  fitted <- stats::predict(fit, newdata)
  if (is.list(fitted) && !is.null(fitted[["posterior"]])) {
    return(list(predicted = fitted$class, prob = fitted$posterior))
  }
  if (NCOL(fitted) > 1L) {
    return(most_probable(as.matrix(fitted)))
  }
  fitted <- response_vector(fitted, "predict()")
  if (is.numeric(fitted)) {
    return(list(predicted = fitted))
  }
  # Many models have no probabilities, and say so by failing or by giving the classes again.
  prob <- try_quietly(as.matrix(stats::predict(fit, newdata, type = "prob")))
  list(predicted = fitted, prob = if (is.numeric(prob) && !is.null(colnames(prob))) prob)
}

most_probable <- function(prob) {
  if (!is.numeric(prob) || is.null(colnames(prob))) {
    abort("{.fn predict} gave several columns, but not probabilities named by class.")
  }
  list(predicted = new_factor(max.col(prob, "first"), colnames(prob)), prob = prob)
}

#' Put a model's predictions in the terms of the true values, matching classes by label
#' @param truth A factor with all the classes as levels, or numbers. Numbers that are 0 or 1 are
#'   taken for classes if the model predicts classes.
#' @return A list of `truth`, `predicted` and `prob`, in which values may be missing.
#' @noRd
align_predictions <- function(prediction, truth) {
  predicted <- prediction$predicted
  if (NROW(predicted) != NROW(truth)) {
    abort("{.fn predict} gave {NROW(predicted)} value{?s} for {NROW(truth)} row{?s}.")
  }
  if (is.numeric(predicted)) {
    if (is.factor(truth)) {
      abort("The response has classes, but the model predicts numbers.")
    }
    if (!is.null(prediction[["exposure"]])) {
      truth <- scaled_counts(truth, prediction$exposure)
    }
    return(list(truth = truth, predicted = as.double(predicted), prob = NULL))
  }
  if (is.numeric(truth) && !is_indicator(truth)) {
    abort("The model predicts classes, but the response is numeric. Make it a factor.")
  }
  classes <- if (is.factor(truth)) levels(truth) else c("0", "1")
  list(
    truth = with_levels(truth, classes),
    predicted = match_classes(predicted, classes, "predict()"),
    prob = if (!is.null(prediction$prob)) align_probabilities(prediction$prob, classes)
  )
}

#' Whether each row has a prediction, with its probabilities if the model gives any
#' @noRd
is_predicted <- function(rows) {
  stats::complete.cases(rows$predicted, rows[["prob"]])
}

align_probabilities <- function(prob, classes) {
  if (any(abs(rowSums(prob) - 1) > 1e-3, prob < 0, na.rm = TRUE)) {
    abort("The model's class probabilities must not be negative, and must sum to 1 in each row.")
  }
  aligned <- matrix(0, nrow(prob), length(classes), dimnames = list(NULL, classes))
  aligned[, match_classes(colnames(prob), classes, "predict()")] <- prob
  aligned
}
