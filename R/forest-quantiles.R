#' Quantile regression forests
#'
#' A forest fitted with `quantreg = TRUE` estimates the whole distribution of a number, given the
#' predictors. `predict(fit, newdata, type = "quantile", probs = )` gives its quantiles, as a matrix
#' with a column for each probability.
#'
#' @section Method:
#' Each tree shares one unit of weight equally among all the training rows in the new row's leaf,
#' whether or not it drew them. A training row's total over the trees is multiplied by its case
#' weight. The quantile for `p` is the least response at which the cumulative weight reaches the
#' share `p`. So it is always one of the training responses, and quantiles never cross.
#'
#' Without `newdata`, each training row is judged by the trees that left it out, and neither it nor
#' the rest of its group gets any weight. It is `NA` if there are no such trees.
#'
#' The trees and their means are those of the same forest without `quantreg`. Beside each tree lies
#' a table of the rows in its leaves, which takes two or three bytes for each row and each node.
#' [grow()], [c()] and `cluster =` keep those tables. [importance()], [shap()],
#' [partial_dependence()], [assess()] and [cross_validate()] speak of the mean, as a quantile is no
#' sum over the trees. Prediction takes longer the more rows the leaves hold.
#'
#' @section Quantiles or an interval:
#' A leaf's rows differ in their means as well as by noise, so the range between two quantiles tends
#' to hold more new responses than it should. For a range with a given coverage, see
#' [prediction_intervals]. Far in the tails, a larger `nodesize` gives steadier quantiles.
#'
#' @references Meinshausen, N. (2006). Quantile regression forests. *Journal of Machine Learning
#'   Research*, 7, 983-999.
#' @examples
#' set.seed(1)
#' fit <- random_forest(mpg ~ ., mtcars, quantreg = TRUE)
#' predict(fit, mtcars[1:3, ], type = "quantile", probs = c(0.1, 0.5, 0.9))
#' head(predict(fit, type = "quantile", probs = 0.25))
#' @name quantile_forest
#' @aliases quantreg
NULL

#' The rule `keeps_rows`: `TRUE`, or `NULL` as in a forest of format 1
#' @noRd
quantile_rule <- function(quantreg, outcome) {
  if (!check_flag(quantreg, "quantreg")) {
    return(NULL)
  }
  if (!"quantile" %in% outcome$types) {
    abort_outcome("`quantreg = TRUE`", numbers_outcome, outcome)
  }
  TRUE
}

#' What `predict(type = "quantile")` gives
#' @inheritParams new_weighing
#' @param probs What the user passed.
#' @noRd
predict_quantiles <- function(fit, predictors, probs, job, forest = kept_trees(fit)) {
  check_not_slim(fit)
  if (is.null(forest[["leaf_rows"]])) {
    abort("Quantiles need a model from {.code random_forest(quantreg = TRUE)}.")
  }
  check_kept_rows(fit)
  if (!is.numeric(probs) || length(probs) == 0L || !isTRUE(all(probs >= 0 & probs <= 1))) {
    abort_argument(probs, "probs", "one or more numbers from 0 to 1")
  }
  n_rows <- predictors$n_rows %||% length(fit$y)
  check_fits_in_memory(8 * n_rows * length(probs), "The matrix of rows by probabilities")
  rising <- order(fit$y)
  weighing <- new_weighing(fit, predictors, rising, forest)
  quantiles <- in_core(core_quantiles(weighing, fit$y[rising], as.double(probs), job))
  `colnames<-`(quantiles, paste0(format_each(100 * probs, 7L), "%"))
}
