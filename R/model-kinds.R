# What differs between kinds of model. The methods of trees and those that all ensembles share are
# here; each kind of ensemble has the rest in its own R/*-methods.R.

# A list of the words in which shared code speaks of the model: its `title`; its `held_out` rows;
# its raw scores, `raw_class` and any `raw_number`; where to find `balance`; and perhaps a note on
# its `candidates`, its own names for `minsplit` and its `error`, and what `ntree` `counts`.
model_words <- function(fit) UseMethod("model_words")

# Whether each tree left some rows out.
has_bags <- function(fit) UseMethod("has_bags")

# A list of linked `scores` for the training rows, from trees that did not see them, and of the
# rows' `groups`. An error if the model has none that are a fair test.
held_out_scores <- function(fit) {
  check_not_slim(fit)
  UseMethod("held_out_scores")
}

# The model with its stored classes and errors in line with its decision: see `honest_classes()`.
restate_figures <- function(fit, folds) UseMethod("restate_figures")

# Refuse a model that grow() and c() cannot add trees to. `name` is the argument's.
check_extensible <- function(fit, name) UseMethod("check_extensible")

# Raw scores: a matrix with a column for each class, or one for a number.
model_scores <- function(fit, predictors, threads) UseMethod("model_scores")

# The raw `scores` of the trees in `forest`, as uncalibrated probabilities or as predictions.
apply_link <- function(fit, scores, forest) UseMethod("apply_link")

# A matrix of the classes' votes, as shares or as totals.
predict_votes <- function(fit, forest, predictors, job, as_shares) UseMethod("predict_votes")

# The core's explanation of some raw `outputs`: see R/explain-shap-scales.R.
tree_shap <- function(fit, predictors, outputs, threads) UseMethod("tree_shap")

# The explanation of what predict() gives.
response_shap <- function(fit, predictors, classes, threads) UseMethod("response_shap")

# A matrix of each row's chance of no event by each of `times`. Without `predictors`, the rows are
# the training rows, which an ensemble holds out.
survival_curves <- function(fit, predictors, times, threads) UseMethod("survival_curves")

# The error curves that an ensemble holds, as the named columns of a matrix.
fitted_curves <- function(fit) {
  check_not_slim(fit)
  UseMethod("fitted_curves")
}

# A matrix of the error of the first 1, 2, ... trees, overall and by class; `newdata` may be `NULL`.
error_curves <- function(fit, newdata, y, threads) UseMethod("error_curves")

# Print how well an ensemble does.
print_errors <- function(fit) UseMethod("print_errors")

#' @export
has_bags.default <- function(fit) FALSE

#' @export
held_out_scores.default <- function(fit) {
  abort(c(
    "This model has no held-out scores, so it needs {.arg newdata}.",
    "Give rows that it was not fitted to, or use {.fn cross_validate}."
  ))
}

#' @export
check_extensible.default <- function(fit, name) {
  abort_argument(fit, name, "a model from random_forest() or bagging()")
}

#' @export
apply_link.default <- function(fit, scores, forest) scores

#' @export
response_shap.default <- function(fit, predictors, classes, threads) {
  explain <- if (is.null(fit[["calibration"]])) raw_shap else probability_shap
  explain(fit, predictors, classes, threads)
}

#' @export
model_words.arboleda_cart <- function(fit) {
  list(title = "CART", raw_class = "Raw probability", balance = "an ensemble with `balance`")
}

#' @export
restate_figures.arboleda_cart <- function(fit, folds) fit

#' @export
model_scores.arboleda_cart <- function(fit, predictors, threads) {
  take_rows(node_scores(fit), resting_nodes(fit, predictors, threads))
}

#' @export
tree_shap.arboleda_cart <- function(fit, predictors, outputs, threads) {
  found <- in_core(core_cart_shap(fit, predictors, outputs, new_job(threads)))
  found$scores <- model_scores(fit, predictors, threads)
  found
}

# An ensemble without bags may keep the scores of an inner cross-validation in `held_out`.

#' @export
held_out_scores.arboleda_ensemble <- function(fit) fit[["held_out"]] %||% NextMethod()

#' @export
restate_figures.arboleda_ensemble <- function(fit, folds) {
  if (!is.null(fit[["held_out"]])) {
    predicted <- honest_classes(fit, fit$held_out$scores, folds)
    fit$held_out <- restate_errors(fit$held_out, fit$y, predicted, fit$case_weights)
  }
  fit
}

#' @export
model_scores.arboleda_ensemble <- function(fit, predictors, threads) {
  raw_scores(trees_of(fit), predictors, new_job(threads))
}

#' @export
tree_shap.arboleda_ensemble <- function(fit, predictors, outputs, threads) {
  forest <- kept_trees(fit)
  job <- new_job(threads, progress_bar("Explaining trees", length(forest$trees)))
  check_fits_in_memory(8 * predictors$n_rows * forest$n_classes, "The matrix of probabilities")
  in_core(core_ensemble_shap(forest, seen_by(predictors, forest), outputs, job))
}
