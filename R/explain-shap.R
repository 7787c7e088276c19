#' SHAP values: why a row got its score
#'
#' Shares out the difference between each row's score and the model's baseline among the
#' predictors, by Shapley values that are exact for trees of any depth.
#'
#' @param fit A model from [cart()], [random_forest()], [bagging()], [adaboost()] or
#'   [gradient_boost()].
#' @param newdata A data frame or matrix of the rows to explain: see [arboleda_inputs].
#' @param class The labels of the classes to explain. By default, the positive class if there are
#'   two, and otherwise all.
#' @param ... Must be empty.
#' @param scale `"response"` explains what `predict()` gives, and `"raw"` the raw score.
#' @inheritParams arboleda_inputs
#'
#' @section The score:
#' A row's values and the baseline add up to the probability or the number that `predict()` gives.
#' The exact Shapley values are those of the raw score:
#'
#' | Model | Classes | Numbers |
#' |---|---|---|
#' | [cart()], [random_forest()], [bagging()] | The probability, not calibrated | The prediction |
#' | [adaboost()] | The class's share of the weighted vote | The trees' weighted mean |
#' | [gradient_boost()] | The log-odds | The prediction or, under a log link, its logarithm |
#'
#' Where the prediction is a function of that, the baseline goes through the same function, and the
#' values are multiplied by its slope from the baseline to the row. AdaBoost's regression predicts
#' its trees' median, whose distance from their mean is shared in proportion to the values' sizes.
#' With `weights` or `classwt`, a forest's score is a ratio of two sums over trees; both are
#' explained exactly, and joined by the quotient rule.
#'
#' @section The values:
#' Let \eqn{v(S)} be the expected score of a row that follows the splits on the predictors in
#' \eqn{S}, and at any other split goes both ways, in proportion to the training weight that did.
#' That is the weight of the tree's own sample or, in boosting, of the rows before any reweighting.
#' The baseline is \eqn{v} of no predictors. Of \eqn{p} predictors, predictor \eqn{j} gets
#' \deqn{\sum_{S \not\ni j} \frac{|S|! (p - |S| - 1)!}{p!} [v(S \cup \{j\}) - v(S)].}{
#'   the sum, over the S without j, of |S|! (p - |S| - 1)! / p! (v(S and j) - v(S)).}
#' This is path-dependent TreeSHAP. A row takes time in proportion to the model's nodes times the
#' distinct predictors on a path, so explain a sample of a large data set.
#'
#' A factor, and a term of the formula such as `log(b)`, is one predictor. A missing value is a
#' value like any other: the row goes where it does in prediction, and the split's own predictor
#' gets the credit even if a surrogate chose the way. A model with hyperplane or ball splits is
#' refused, since those ask about several predictors at once.
#'
#' @return A list of class `arboleda_shap`, with [print()], [plot()][plot.arboleda_shap] and
#'   [as.matrix()] methods.
#'
#' | Field | Holds | With several classes |
#' |---|---|---|
#' | `values` | A matrix of rows by predictors | An array of rows by predictors by classes |
#' | `baseline` | One number | One for each class |
#' | `score` | Each row's score | A matrix of rows by classes |
#' | `scale`, `classes` | What the score is | |
#'
#' @references Lundberg, S. M. et al. (2020). From local explanations to global understanding with
#'   explainable AI for trees. *Nature Machine Intelligence*, 2, 56-67.
#' @seealso [partial_dependence()], [importance()]
#' @examples
#' fit <- random_forest(mpg ~ ., mtcars, ntree = 100)
#' reasons <- shap(fit, mtcars["Fiat 128", ])
#' reasons
#' reasons$baseline + sum(reasons$values)
#' predict(fit, mtcars["Fiat 128", ])
#' plot(reasons)
#'
#' plot(shap(fit, mtcars))
#' @export
shap <- function(fit, newdata, class = NULL, ..., scale = c("response", "raw"),
                 threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_model(fit)
  if (missing(newdata) || is.null(newdata)) {
    abort("A model keeps no predictors, so {.fn shap} needs {.arg newdata}, the rows to explain.")
  }
  schema <- fit$schema
  classes <- explained_classes(fit, class)
  predictors <- dense_predictors(read_predictors(schema, newdata))
  extents <- c(predictors$n_rows, length(schema$names))
  is_raw <- check_choice(scale, "scale", c("response", "raw")) == "raw"
  wanted <- match(classes, fit[["classes"]])
  found <- (if (is_raw) raw_shap else response_shap)(fit, predictors, wanted, threads)
  rows <- rownames(newdata)
  result <- list(
    values = by_class(found$values, extents, list(rows, schema$names), classes),
    baseline = stats::setNames(found$baseline, if (length(classes) > 1L) classes),
    score = by_class(found$scores, extents[1L], list(rows), classes),
    scale = shap_scale(fit, classes, is_raw), classes = classes, predictors = predictors,
    schema = schema[c("names", "levels", "logical", "coded", "kinds")]
  )
  class(result) <- "arboleda_shap"
  result
}

#' What the score is, as a phrase
#' @noRd
shap_scale <- function(fit, classes, is_raw) {
  words <- if (is_raw) model_words(fit)
  if (is.null(classes)) {
    return(words$raw_number %||% paste("Predicted", predicted_name(fit)))
  }
  scale_of_classes(words$raw_class %||% "Probability", classes)
}

#' The explanation of one class out of several
#' @noRd
shap_of_class <- function(x, class) {
  k <- chosen_class(x, class)
  if (is.null(k)) {
    return(x)
  }
  x$values <- class_slice(x$values, k)
  x$baseline <- x$baseline[[k]]
  x$score <- x$score[, k]
  name_class(x, k)
}

#' A matrix of the predictors' mean absolute values, by class, with the greatest first
#' @noRd
mean_sizes <- function(x, n) {
  sizes <- as.matrix(colMeans(abs(x$values)))
  take_rows(sizes, utils::head(order(rowSums(sizes), decreasing = TRUE), n))
}

#' Labels such as "cash = 0.12"
#' @noRd
value_labels <- function(x, row, names) {
  values <- vapply(match(names, x$schema$names), function(j) {
    value <- predictor_column(x$schema, x$predictors, j)[row]
    if (is.na(value)) "NA" else format(value, digits = 4L, scientific = 6L)
  }, "")
  paste(printable(names), "=", printable(values))
}

#' @export
as.matrix.arboleda_shap <- function(x, class = NULL, ...) {
  shap_of_class(x, class)$values
}

#' @export
print.arboleda_shap <- function(x, n = 10L, digits = 3L, ...) {
  digits <- check_digits(digits)
  n_rows <- nrow(x$values)
  say(paste("SHAP values for", count_of(n_rows, "row")), paste("Scale:", x$scale))
  if (n_rows == 0L) {
    return(invisible(x))
  }
  shown <- mean_sizes(x, check_count(n, "n"))
  if (n_rows == 1L) {
    values <- matrix(x$values, ncol(x$values))
    kept <- match(rownames(shown), colnames(x$values))
    others <- if (length(kept) < nrow(values)) colSums(take_rows(values, -kept))
    labels <- value_labels(x, 1L, rownames(shown))
    shown <- rbind(x$baseline, take_rows(values, kept), others, as.vector(x$score))
    rownames(shown) <- c("Baseline", labels, if (!is.null(others)) "Other predictors", "Score")
  } else {
    say(paste("Baseline:", toString(signif(x$baseline, digits))), "Mean absolute values:")
  }
  colnames(shown) <- if (ncol(shown) > 1L) x$classes else ""
  print(zapsmall(shown, digits + 3L), digits = digits, ...)
  invisible(x)
}
