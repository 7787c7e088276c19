#' Predictions and residuals of a tree
#'
#' A row that lacks a split's variable, or has a level that the node never saw, is placed as
#' `usesurrogate` says: see [cart_control()]. If it stops at an inner node, it takes that node's
#' value.
#'
#' @param object A tree from [cart()] or [get_tree()].
#' @param newdata A data frame or a matrix; by default, the training rows.
#' @param type For `predict()`:
#'   * `"prob"`, the default for classes: a matrix with a column for each class;
#'   * `"class"`: a factor;
#'   * `"vector"`, the default otherwise: the mean, the rate, or the number of the class;
#'   * `"response"`: the class, the mean or the rate;
#'   * `"risk"`: in a survival tree, the relative hazard, which is also its rate;
#'   * `"survival"`: a matrix of the chance of no event by each of `times`, from the Kaplan-Meier
#'     curve of the node's training rows;
#'   * `"matrix"`: the node's row of `frame$yval2`, or its mean;
#'   * `"leaf"`: the node's number, as `print()` and [rules()] show it.
#'
#'   For `residuals()` of a classification tree, with \eqn{p} the probability of the true class:
#'   `"usual"` is the loss, `"pearson"` is \eqn{(1 - p) / p} and `"deviance"` is \eqn{-2 \log p}. In
#'   regression all are the response less the prediction. For counts and times, `"usual"` is the
#'   events less those expected, and the others are as in a Poisson [glm()].
#' @param na.action A function that is applied to the predictors in `newdata`, as in rpart. By
#'   default every row gets a prediction; [na.omit()] drops those that lack a predictor.
#' @param ... Must be empty.
#' @param times For `type = "survival"`, a numeric vector in the units of the response.
#' @inheritParams arboleda_inputs
#' @return One value, or one row, for each row of the data, with its name.
#' @examples
#' fit <- cart(cultivar ~ ., wine)
#' predict(fit, wine[c(1, 60, 178), ])
#' table(wine$cultivar, predict(fit, type = "class"))
#' mean(residuals(fit))
#' @export
predict.arboleda_cart <- function(object, newdata = NULL, type = NULL, na.action = stats::na.pass,
                                  ..., times = NULL, threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_format(object)
  object <- unclass(object) # Each `$` would otherwise look for a method.
  type <- check_cart_type(type, object)
  check_times_suit(times, type)
  action <- if (!missing(na.action)) read_na_action(na.action, parent.frame())
  if (is.null(newdata)) {
    nodes <- training_nodes(object)
    result <- tree_predictions(object, nodes, type, names(nodes), object[["offset"]], times)
    return(stats::napredict(object$na.action, result))
  }
  predictors <- dense_predictors(read_predictors(object$schema, newdata))
  row_names <- if (inherits(newdata, "data.frame")) {
    attr(newdata, "row.names")
  } else {
    rownames(newdata) %||% seq_len(predictors$n_rows)
  }
  kept <- seq_len(predictors$n_rows)
  if (!is.null(action)) {
    frame <- treat_missing(object$schema, predictors, action)
    predictors <- new_predictors(object$schema, unname(lapply(frame, unclass)), nrow(frame))
    kept <- attr(frame, "row.names")
    row_names <- row_names[kept]
  }
  nodes <- resting_nodes(object, predictors, threads)
  tree_predictions(object, nodes, type, row_names, read_offset(object$schema, newdata)[kept], times)
}

#' Pass new data through the user's `na.action`
#' @param action A function of a data frame, which may drop rows or fill in values.
#' @return A data frame of the predictors, whose row names are positions in the new data.
#' @noRd
treat_missing <- function(schema, predictors, action) {
  columns <- lapply(seq_along(schema$names), function(j) predictor_column(schema, predictors, j))
  frame <- list2DF(stats::setNames(columns, schema$names))
  kept <- explain_failure(action(frame), "na.action")
  is_alike <- is.data.frame(kept) && is.integer(attr(kept, "row.names")) &&
    identical(lapply(kept, levels), lapply(frame, levels))
  if (!is_alike) {
    abort("{.arg na.action} must return a data frame with the columns and levels it was given.")
  }
  kept
}

cart_types <- c("vector", "prob", "class", "matrix", "response", "risk", "survival", "leaf")

check_cart_type <- function(type, object) {
  outcome <- outcome_of(object)
  if (is.null(type)) {
    return(outcome$tree_types[[1L]])
  }
  type <- check_choice(type, "type", cart_types)
  check_type_suits(type, outcome)
  if (type == "leaf") type else outcome$tree_types[[type]]
}

training_nodes <- function(fit) {
  check_not_slim(fit)
  fit$where %||% abort("A tree from an ensemble keeps no training rows.")
}

node_predictions <- function(fit, nodes, type, row_names) {
  if (type == "leaf") {
    return(stats::setNames(attr(fit$frame, "row.names")[nodes], row_names))
  }
  if (type == "matrix" || type == "prob") {
    by_node <- if (type == "prob") {
      probabilities_of(fit, node_probabilities(fit))
    } else {
      unname(fit$frame$yval2 %||% cbind(fit$frame$yval))
    }
    result <- by_node[nodes, , drop = FALSE]
    dimnames(result) <- list(row_names, dimnames(by_node)[[2L]])
    return(result)
  }
  values <- as.double(node_values(fit))[nodes]
  if (type == "class") {
    return(new_factor(as.integer(values), fit$classes, row_names))
  }
  names(values) <- row_names
  values
}

#' What each node of a classification tree predicts: a matrix `prob` and a factor `class`
#' @noRd
node_outcomes <- function(fit) {
  list(
    prob = probabilities_of(fit, node_probabilities(fit)),
    class = new_factor(as.integer(node_values(fit)), fit$classes)
  )
}

#' The mean, or the number of the class, that each node predicts
#' @noRd
node_values <- function(fit) {
  if (is.null(fit[["asked"]]) || is.null(fit$classes) || length(steps_of(fit)) == 0L) {
    .subset2(fit$frame, "yval")
  } else {
    as.integer(classes_of(fit, node_probabilities(fit)))
  }
}

#' The rule that gives a tree's nodes the classes that they were grown with
#' @noRd
tree_decision <- function(fit) {
  rule <- decision_rule(fit$classes, fit$positive, loss = fit$parms$loss)
  if (is.null(fit$positive)) {
    return(rule)
  }
  # A tie in a tree goes to the first level, as in rpart, so the cut-off may have to clear it.
  scores <- node_probabilities(fit)[, fit$positive]
  is_positive <- fit$classes[fit$frame$yval] == fit$positive
  gap <- c(max(scores[!is_positive], 0), min(scores[is_positive], 1))
  cutoff <- cutoff_of(rule, fit)
  threshold_rule(fit, if (gap[1L] < cutoff && cutoff <= gap[2L]) cutoff else mean(gap))
}

#' @rdname predict.arboleda_cart
#' @importFrom stats residuals
#' @export
residuals.arboleda_cart <- function(object, type = c("usual", "pearson", "deviance"), ...) {
  check_dots_empty(...)
  check_format(object)
  type <- check_choice(type, "type", c("usual", "pearson", "deviance"))
  nodes <- training_nodes(object)
  y <- object$y %||%
    tree_response(stats::model.frame(object)[[1L]], object[["offset"]], object[["weights"]])
  residuals <- tree_residuals(object, y, nodes, type)
  stats::naresid(object$na.action, stats::setNames(residuals, names(nodes)))
}
