#' @importFrom generics tidy
#' @export
generics::tidy

#' @importFrom generics glance
#' @export
generics::glance

#' @importFrom generics augment
#' @export
generics::augment

#' @importFrom generics var_imp
#' @export
generics::var_imp

#' Models as data frames
#'
#' Methods for the generics that broom and tidymodels use, so that models flow into ggplot2 and into
#' tables. For other results, see [tidy.arboleda_cv()].
#'
#' @param x,object A model from [cart()], [random_forest()], [bagging()], [adaboost()] or
#'   [gradient_boost()].
#' @param newdata Rows to predict. A dbplyr or sparklyr table is scored where it lies, and stays
#'   there: see [to_sql()] and [arboleda_spark].
#' @param data Instead of `newdata`, the training data. Forests and bagging then give each row's
#'   out-of-bag prediction, which is `NA` for a row that was not used. Other models predict the rows
#'   that shaped them, which flatters them.
#' @param type,class,scale Which importance: see [importance()]. By default it is by permutation, if
#'   the model has that, and is not divided by its standard error.
#' @param ... Must be empty.
#' @return A data frame.
#'
#' * `tidy()` of a tree has a row for each leaf, as in [rules()]. Of an ensemble it has a row for
#'   each predictor, `term`, and a column for each measure in `$importance`.
#' * `var_imp()` has each `term` and its `value`, the most important first, and the `std.error` of a
#'   permutation importance that is not scaled.
#' * `glance()` has one row: the `model`, its `type`, `nobs`, `n_predictors`, `ntree`, the mean
#'   number of `leaves`, the `positive` class, any `cutoff` for it, and the `error`: an error rate,
#'   a mean squared error or a deviance. That is from held-out rows: out of bag, those of
#'   [gradient_boost()], or AdaBoost's cross-validation under [balance]. It is `NA` where the model
#'   has none that are a fair test.
#' * `augment()` has the rows given, and the columns that tidymodels would add: `.pred_class` and a
#'   `.pred_` for each class, or `.pred` and, if the rows have the response, `.resid`.
#' @examples
#' fit <- random_forest(cultivar ~ ., wine, ntree = 50, importance = TRUE)
#' glance(fit)
#' head(var_imp(fit))
#' augment(fit, wine[c(1, 60, 178), ])[-(1:13)]
#' tidy(cart(cultivar ~ ., wine))
#' @export
tidy.arboleda_ensemble <- function(x, ...) {
  check_dots_empty(...)
  tidy(importance(x, scale = FALSE))
}

#' @rdname tidy.arboleda_ensemble
#' @export
tidy.arboleda_cart <- function(x, ...) {
  check_dots_empty(...)
  plain_table(rules(x))
}

#' @rdname tidy.arboleda_ensemble
#' @export
var_imp.arboleda_ensemble <- function(object, type = NULL, class = NULL, scale = FALSE, ...) {
  check_dots_empty(...)
  type <- type %||% if (is.null(class %||% object[["importanceSD"]])) "impurity" else "permutation"
  values <- importance(object, type, class, scale)
  if (!inherits(values, "arboleda_importance")) {
    abort("Importance by row is a matrix. Get it from {.fn importance}.")
  }
  errors <- as.matrix(object[["importanceSD"]] %||% matrix(0, 0L, 0L))
  column <- match(colnames(values), colnames(object$importance))
  ranked_terms(values, if (!scale && column <= ncol(errors)) errors[, column])
}

#' @export
var_imp.arboleda_unsupervised <- var_imp.arboleda_ensemble

#' @export
tidy.arboleda_unsupervised <- tidy.arboleda_ensemble

#' @rdname tidy.arboleda_ensemble
#' @export
var_imp.arboleda_cart <- function(object, ...) {
  ranked_terms(importance(object, ...))
}

ranked_terms <- function(values, errors = NULL) {
  columns <- list(term = rownames(values), value = as.vector(values), std.error = unname(errors))
  plain_table(lapply(columns, `[`, order(-columns$value)))
}

#' @rdname tidy.arboleda_ensemble
#' @export
glance.arboleda_ensemble <- function(x, ...) {
  check_dots_empty(...)
  check_format(x)
  errors <- if (is.null(x$resampled)) overall_errors(x[["held_out"]] %||% x)
  leaves <- if (!is.null(x[["forest"]])) mean(count_leaves(x))
  model_row(x, count_rows(x), x$ntree, leaves, errors[length(errors)])
}

#' @rdname tidy.arboleda_ensemble
#' @export
glance.arboleda_cart <- function(x, ...) {
  check_dots_empty(...)
  model_row(x, x$frame$n[1L], 1L, sum(node_table(x)$is_leaf), NULL)
}

#' The same columns for every kind of model, so that their rows can be bound together
#' @param leaves,error Numbers, or `NULL` where they are not known.
#' @noRd
model_row <- function(fit, n_rows, ntree, leaves, error) {
  data.frame(
    model = model_words(fit)$title, type = outcome_of(fit)$task,
    nobs = n_rows, n_predictors = length(fit$schema$names), ntree = ntree,
    leaves = as.double(leaves %||% NA), positive = fit$positive %||% NA_character_,
    cutoff = as.double((if (!is.null(fit$positive)) fit[["cutoff"]]) %||% NA),
    error = as.double(error %||% NA)
  )
}

#' @rdname tidy.arboleda_ensemble
#' @export
augment.arboleda_ensemble <- function(x, newdata = NULL, data = NULL, ...) {
  check_dots_empty(...)
  check_format(x)
  if (is.null(newdata) == is.null(data)) {
    abort("A model keeps no rows. Give either {.arg newdata} or the training {.arg data}.")
  }
  if (inherits(data, "tbl_lazy")) {
    abort("A table in a database has no out-of-bag predictions, so give it as {.arg newdata}.")
  }
  if (is_spark_table(newdata)) {
    return(augment_on_spark(x, newdata))
  }
  if (inherits(newdata, "tbl_sql")) {
    return(augment_in_database(x, newdata))
  }
  rows <- newdata %||% data
  prediction <- if (is.null(newdata) && has_bags(x)) {
    out_of_bag_predictions(x, data)
  } else {
    predictions_of(x, rows)
  }
  rows <- if (is.data.frame(rows)) rows else as.data.frame(check_not_sparse(rows))
  added <- prediction_columns(x, prediction, rows)
  unshared(replace(rows, names(added), added))
}

#' @rdname tidy.arboleda_ensemble
#' @export
augment.arboleda_cart <- augment.arboleda_ensemble

out_of_bag_predictions <- function(fit, data) {
  positions <- match(seq_len(NROW(data)), read_training_again(fit, data)$rows)
  check_out_of_bag(fit)
  lapply(predictions_from(fit, out_of_bag_scores(fit)), take_rows, positions)
}
