#' Partial dependence and individual curves
#'
#' How a model's prediction moves with one or two variables. Each row's individual curve is its
#' prediction with those variables set to each point of a grid, and the others left as they are.
#' The partial dependence is the mean of those curves:
#' \deqn{\bar f(z) = \sum_i w_i f(z, x_{i,-z}) / \sum_i w_i.}{sum(w_i f(z, x_i)) / sum(w_i).}
#'
#' @inheritParams shap
#' @param data A data frame or matrix of the rows to average over, often the training data.
#' @param variables The names of one or two variables. Each is a predictor, or a column from which
#'   the formula computes terms, which are then computed again at each point.
#' @param grid The values to try: a vector for one variable, or a list of vectors named after some
#'   of `variables`. By default, every level of a factor, and for other types `n_points` equally
#'   spaced values over the finite range in `data`, or as many as it has distinct values if fewer.
#' @param n_points By default 51 for one variable, and 26 each for two.
#' @param individual Whether to keep each row's curve.
#' @param scale For classes, `"prob"` is the probability as `predict()` gives it, with any
#'   calibration. `"log"` is randomForest's centred scale, \eqn{\log p_k} less its mean over the
#'   classes, with a probability of zero taken as the machine's epsilon.
#' @param weights A weight for each row of `data`; by default they are equal.
#'
#' @details A row goes through each tree of an ensemble once for the whole grid. Single trees,
#'   AdaBoost's regression, hyperplane and ball splits, and variables inside terms cost one
#'   prediction for each point.
#'
#'   Where a variable is strongly tied to others, the grid makes rows unlike any real one, and the
#'   curve shows what the model does there rather than what the data say.
#'
#' @return A list of class `arboleda_dependence`, with [print()], [plot()][plot.arboleda_dependence]
#'   and [as.data.frame()] methods. With several classes, `estimate` and `individual` have a last
#'   dimension for them.
#'
#' | Field | Holds |
#' |---|---|
#' | `grid` | A data frame of the points, in which the first variable changes fastest |
#' | `estimate` | The partial dependence at each point |
#' | `individual` | If asked for, a matrix of rows by points |
#' | `scale`, `classes` | What is predicted |
#'
#' @references Friedman, J. H. (2001). Greedy function approximation: a gradient boosting machine.
#'   *Annals of Statistics*, 29, 1189-1232.
#' @seealso [shap()], [importance()]
#' @examples
#' fit <- random_forest(mpg ~ ., mtcars, ntree = 100)
#' plot(partial_dependence(fit, mtcars, "wt", individual = TRUE))
#' plot(partial_dependence(fit, mtcars, c("wt", "hp")))
#'
#' fit <- random_forest(cultivar ~ ., wine, ntree = 100)
#' partial_dependence(fit, wine, "alcohol", grid = c(12, 13, 14))
#' @export
partial_dependence <- function(fit, data, variables, class = NULL, ..., grid = NULL,
                               n_points = NULL, individual = FALSE, scale = c("prob", "log"),
                               weights = NULL, threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_model(fit)
  if (missing(data) || is.null(data) || missing(variables)) {
    abort("{.fn partial_dependence} needs {.arg data} to average over, and {.arg variables}.")
  }
  classes <- explained_classes(fit, class)
  scale <- check_choice(scale, "scale", c("prob", "log"))
  if (scale == "log") {
    check_predicts_classes(fit, "`scale = \"log\"`")
  }
  predictors <- dense_predictors(read_predictors(fit$schema, data))
  weights <- averaging_weights(weights, predictors$n_rows)
  axes <- grid_axes(fit$schema, data, predictors, variables, grid, n_points)
  n_cells <- prod(lengths(axes$values))
  n_outputs <- max(length(classes), 1L)
  n_kept <- if (check_flag(individual, "individual")) predictors$n_rows else 0L
  check_fits_in_memory(8 * n_cells * n_outputs * n_kept, "The individual curves")

  estimate <- 0
  curves <- array(0, c(n_kept, n_cells, n_outputs))
  for (rows in row_batches(predictors$n_rows, n_cells * max(length(fit[["classes"]]), 1L))) {
    scores <- grid_scores(fit, data, predictors, rows, axes, threads)
    scores <- on_scale(fit, scores, scale, classes)
    dim(scores) <- c(n_cells, length(rows), n_outputs)
    estimate <- estimate + apply(scores, 3L, `%*%`, weights[rows])
    if (individual) {
      curves[rows, , ] <- aperm(scores, c(2L, 1L, 3L))
    }
  }
  structure(list(
    grid = expand.grid(axes$values, KEEP.OUT.ATTRS = FALSE),
    estimate = by_class(estimate, n_cells, list(NULL), classes),
    individual = if (individual) {
      by_class(curves, c(n_kept, n_cells), list(rownames(data), NULL), classes)
    },
    scale = dependence_scale(fit, scale, classes), classes = classes, deciles = axes$deciles
  ), class = "arboleda_dependence")
}

averaging_weights <- function(weights, n_rows) {
  if (n_rows == 0L) {
    abort("{.arg data} has no rows to average over.")
  }
  weights <- weights %||% rep(1, n_rows)
  valid <- is.numeric(weights) && length(weights) == n_rows && all(is.finite(weights))
  if (!valid || any(weights < 0) || all(weights == 0)) {
    expected <- sprintf("%d numbers, none missing or negative and not all zero", n_rows)
    abort_argument(weights, "weights", expected)
  }
  proportions(as.double(weights) / max(weights))
}

# Rows are scored in batches of about this many numbers, so memory does not grow with the data.
batch_scores <- 2^22

row_batches <- function(n_rows, row_size) {
  check_fits_in_memory(8 * row_size, "One row's scores on this grid")
  size <- ceiling(batch_scores / row_size)
  lapply(seq(1, n_rows, by = size), function(first) first:min(first + size - 1, n_rows))
}

on_scale <- function(fit, scores, scale, classes) {
  scores <- present_scores(fit, scores, "prob", NULL)
  if (scale == "log") {
    scores <- log(replace(scores, scores == 0, .Machine$double.eps))
    scores <- scores - rowMeans(scores)
  }
  if (is.null(classes)) scores else scores[, match(classes, fit$classes)]
}

dependence_scale <- function(fit, scale, classes) {
  if (is.null(classes)) {
    return(paste("Predicted", predicted_name(fit)))
  }
  scale_of_classes(if (scale == "log") "Centred log probability" else "Probability", classes)
}

#' @export
as.data.frame.arboleda_dependence <- function(x, ...) {
  n_classes <- max(length(x$classes), 1L)
  columns <- c(
    lapply(x$grid, rep, n_classes),
    if (n_classes > 1L) list(class = rep(factor(x$classes, x$classes), each = nrow(x$grid))),
    list(estimate = as.vector(x$estimate))
  )
  list2DF(stats::setNames(columns, make.unique(names(columns))))
}

#' @export
print.arboleda_dependence <- function(x, n = 12L, digits = 4L, ...) {
  digits <- check_digits(digits)
  say(
    paste("Partial dependence on", paste(printable(names(x$grid)), collapse = " and ")),
    paste("Scale:", x$scale)
  )
  rows <- spread_rows(nrow(x$grid), check_count(n, "n"))
  estimates <- if (is.matrix(x$estimate)) x$estimate else cbind(estimate = x$estimate)
  print(take_rows(cbind(x$grid, estimates), rows), digits = digits, row.names = FALSE, ...)
  if (length(rows) < nrow(x$grid)) {
    say(sprintf("These are %d of %d points; as.data.frame() gives all.", n, nrow(x$grid)))
  }
  invisible(x)
}
