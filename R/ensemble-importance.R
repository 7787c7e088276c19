#' The importance of each predictor
#'
#' @section Measures:
#' **Impurity** (`MeanDecreaseGini`, `IncNodePurity`) is the fall in impurity, in units of weight,
#' over all splits on the predictor, divided by the number of trees. AdaBoost weights each tree as
#' it votes, [gradient_boost()] counts the fall in its loss, and both scale the total to 100. A
#' single tree also credits surrogates. It is free, but flatters predictors with many distinct
#' values.
#'
#' **Permutation** (`MeanDecreaseAccuracy`, `%IncMSE`, `IncDeviance`, and a column for each class)
#' needs a forest or bagging with `importance = TRUE`. For each tree, the predictor is permuted
#' among the out-of-bag rows, and the rise \eqn{d} in their error rate, mean squared error or
#' deviance is noted. `$importance` holds the mean of \eqn{d} over the \eqn{T} trees, never a
#' percentage, and `$importanceSD` its standard error, \eqn{\sqrt{(\overline{d^2} - \bar d^2) / T}}.
#'
#' **By row** needs `localImp = TRUE`: it is the mean rise in each row's own error, over the trees
#' that left it out.
#'
#' **On held-out rows** needs `newdata`, and is the fairest: see [permutation_importance].
#'
#' @param x A model. Those of rpart, randomForest and ranger work too. For `plot()`, a result.
#' @param type `"permutation"` (or 1), `"impurity"` (or 2), or `"local"` for the importance by row.
#'   By default, all the overall measures that the model has.
#' @param class One class, for its own permutation importance.
#' @param scale Whether permutation importance is divided by its standard error.
#' @param n How many predictors to draw, the most important first.
#' @param ... For `plot()`, graphical parameters such as `main`. With `newdata`, the other
#'   arguments of [permutation_importance]. Otherwise it must be empty.
#' @param newdata `NULL`, or rows that the model was not fitted to, among which to shuffle.
#' @return A matrix with a row for each predictor, which `plot()` draws. With `newdata`, the data
#'   frame of [permutation_importance].
#'   `plot()` invisibly returns a data frame of each `variable`, `measure` and `importance` drawn.
#' @inherit random_forest references
#' @examples
#' fit <- random_forest(cultivar ~ ., wine, importance = TRUE)
#' importance(fit, "permutation")
#' plot(importance(fit))
#' @export
importance <- function(x, ...) {
  UseMethod("importance")
}

# Each peer's generic gets the other peers' models too, as any may be the one attached last. A
# peer's own generic is called from outside this package, where it would find these methods again.

#' @rawNamespace S3method(ranger::importance, randomForest)
#' @export
importance.randomForest <- function(x, ..., newdata = NULL) {
  if (!is.null(newdata)) {
    return(importance.default(x, newdata, ...))
  }
  do.call(randomForest::importance, list(x, ...), envir = baseenv())
}

#' @rawNamespace S3method(randomForest::importance, ranger)
#' @export
importance.ranger <- function(x, ..., newdata = NULL) {
  if (!is.null(newdata)) {
    return(importance.default(x, newdata, ...))
  }
  do.call(ranger::importance, list(x, ...), envir = baseenv())
}

#' @rawNamespace S3method(randomForest::importance, rpart)
#' @rawNamespace S3method(ranger::importance, rpart)
#' @export
importance.rpart <- function(x, ...) {
  importance.arboleda_cart(x, ...)
}

#' @rawNamespace S3method(randomForest::importance, arboleda_cart)
#' @rawNamespace S3method(ranger::importance, arboleda_cart)
#' @export
importance.arboleda_cart <- function(x, newdata = NULL, ...) {
  if (!is.null(newdata)) {
    return(importance.default(x, newdata, ...))
  }
  check_no_shuffling(...)
  check_dots_empty(...)
  if (is_member(x)) {
    abort("A tree from an ensemble keeps no gains. Ask for the ensemble's importance.")
  }
  credited <- x[["variable.importance"]]
  names <- x[["schema"]]$names %||% names(credited)
  values <- replace(numeric(length(names)), match(names(credited), names), credited)
  new_importance(matrix(values, dimnames = list(names, "Improvement")))
}

#' @rawNamespace S3method(randomForest::importance, arboleda_unsupervised)
#' @rawNamespace S3method(ranger::importance, arboleda_unsupervised)
#' @export
importance.arboleda_unsupervised <- function(x, ...) {
  importance.arboleda_ensemble(x, ...)
}

#' @rdname importance
#' @rawNamespace S3method(randomForest::importance, arboleda_ensemble)
#' @rawNamespace S3method(ranger::importance, arboleda_ensemble)
#' @export
importance.arboleda_ensemble <- function(x, type = NULL, class = NULL, scale = TRUE, ...,
                                         newdata = NULL) {
  if (!is.null(newdata)) {
    if (any(!is.null(class), !missing(scale), !identical(type %||% "permutation", "permutation"))) {
      abort("{.arg type}, {.arg class} and {.arg scale} are for measures without {.arg newdata}.")
    }
    return(importance.default(x, newdata, ...))
  }
  if (is.data.frame(type)) {
    abort("Give held-out rows by name, as {.arg newdata}.")
  }
  check_no_shuffling(...)
  check_dots_empty(...)
  check_format(x)
  if (!is.null(type)) {
    types <- c("permutation", "impurity", "local")
    type <- check_choice(if (is_number_in(type, 1, 2)) types[type] else type, "type", types)
    if (type == "local") {
      check_not_slim(x)
      return(x[["localImportance"]] %||% abort("Fit the model with {.code localImp = TRUE} first."))
    }
  }
  values <- x[["importance"]]
  n_permuted <- ncol(values) - 1L
  if (check_flag(scale, "scale") && n_permuted > 0L) {
    errors <- as.matrix(x$importanceSD)
    values[, seq_len(n_permuted)] <- values[, seq_len(n_permuted)] / replace(errors, errors == 0, 1)
  }
  if (!is.null(type) || !is.null(class)) {
    values <- values[, importance_column(x, type, class), drop = FALSE]
  }
  new_importance(values)
}

importance_column <- function(x, type, class) {
  last <- ncol(x[["importance"]])
  if (is.null(class) && !identical(type, "permutation")) {
    return(last)
  }
  if (identical(type, "impurity")) {
    abort("Only permutation importance is measured for each {.arg class}.")
  }
  if (last == 1L) {
    abort("Permutation importance needs a forest or bagging fitted with {.code importance = TRUE}.")
  }
  if (is.null(class)) {
    return(last - 1L)
  }
  check_has_classes(if (!is.null(x$classes)) factor(x$classes), "class")
  match(check_choice(as.character(class)[1L], "class", c(x$classes, "")), x$classes)
}

#' @param ... The dots of a method that got no `newdata`.
#' @noRd
check_no_shuffling <- function(...) {
  misplaced <- intersect(...names(), names(formals(importance.default)))
  if (length(misplaced) > 0L) {
    abort("{.arg {misplaced[1L]}} needs {.arg newdata}, the rows to shuffle.")
  }
}

new_importance <- function(values) {
  structure(values, class = c("arboleda_importance", "matrix", "array"))
}

#' @export
print.arboleda_importance <- function(x, digits = 4L, ...) {
  digits <- check_digits(digits)
  print(unclass(x), digits = digits, ...)
  invisible(x)
}

#' @rdname importance
#' @export
plot.arboleda_importance <- function(x, n = 20L, ...) {
  n <- min(check_count(n, "n"), nrow(x))
  panels <- utils::tail(seq_len(ncol(x)), 2L)
  shown <- order(x[, panels[1L]], decreasing = TRUE)[seq_len(n)]
  drawn <- lapply(seq_along(panels), function(i) {
    values <- unname(x[shown, panels[i]])
    measure <- colnames(x)[panels[i]]
    defaults <- list(xlim = range(0, values), xlab = measure, panel = c(i, length(panels)))
    heights <- open_ranking(rownames(x)[shown], defaults, ...)
    draw_stems(0, heights, values)
    graphics::points(values, heights, pch = 19L, col = class_colours(1L))
    data.frame(variable = rownames(x)[shown], measure, importance = values)
  })
  invisible(do.call(rbind, drawn))
}

impurity_importance <- function(grown, input, tree_weights) {
  names <- input$schema$names
  totals <- core_totals_by(grown$gain * tree_weights[grown$tree], grown$variable, length(names))
  measure <- outcome_for(input$y)$importance[["impurity"]]
  matrix(totals, dimnames = list(names, measure))
}
