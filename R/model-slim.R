#' Keep only what a model needs to predict
#'
#' A model keeps results for each training row: its response, weight, name and held-out prediction.
#' With many rows and few or small trees, they are nearly all of its size. A slim model has none.
#'
#' @inheritParams to_sql
#' @details A slim model gives the same [predict()], [shap()] and [importance()] as the whole one,
#'   and can be assessed on new data and exported. It keeps [prediction_intervals] for every whole
#'   percentage, and for the levels 0.975, 0.995 and 0.999.
#'
#'   Whatever needs the training rows is an error that says so. That includes out-of-bag figures,
#'   error curves, [residuals()], [grow()] and `c()`; and an ensemble's quantiles and survival
#'   curves, which are made of the training responses. So set the calibration and cut-off first.
#'
#'   It is not anonymous. It keeps every level of a factor and a survival tree's times of events,
#'   and a cut or a small leaf can tell of single rows.
#' @return The model, of the same class.
#' @seealso [to_sql()], [to_onnx()], and `vignette("deployment")`
#' @examples
#' fit <- adaboost(mag > 5 ~ ., quakes, ntree = 10)
#' small <- slim(fit)
#' c(length(serialize(fit, NULL)), length(serialize(small, NULL)))
#' identical(predict(small, quakes), predict(fit, quakes))
#' @export
slim <- function(fit, ...) {
  check_dots_empty(...)
  check_model(fit)
  if (inherits(fit, "arboleda_ensemble")) {
    fit <- slim_ensemble(fit)
  }
  fit$curves <- if (has_curves(fit)) node_curves(fit)
  for (i in seq_along(fit[["asked"]]$added)) fit$asked$added[[i]]$stakes <- NULL
  fit$is_slim <- TRUE
  fit[!names(fit) %in% slim_fields] <- NULL
  fit
}

slim_ensemble <- function(fit) {
  forest <- kept_trees(fit)
  if (isTRUE(outcome_of(fit)$has_intervals)) {
    fit$spread <- fit[["spread"]] %||% residual_spread(fit, slim_levels)
  }
  if (!is.null(fit[["noise"]])) {
    fit$noise$sizes <- double()
  }
  fit$forest <- forest[names(forest) %in% slim_forest_fields]
  fit$n_rows <- count_rows(fit)
  fit
}

slim_levels <- c(1:99 / 100, 0.975, 0.995, 0.999)

# These list what stays, so that a field that is new to models cannot let rows through.
slim_fields <- c(
  "format", "schema", "terms", "call", "classes", "positive", "negative", "resampled", "n_dropped",
  "fingerprint", "decision", "cutoff", "calibration", "asked", "is_slim",
  # A tree's.
  "frame", "splits", "csplit", "projections", "cptable", "method", "parms", "control", "functions",
  "numresp", "ordered", "risk", "has_prior", "variable.importance", "member", "curves",
  # An ensemble's.
  "type", "ntree", "forest", "n_rows", "mtry", "algorithm", "objective", "balance", "rules",
  "importance", "importanceSD", "noise", "spread"
)

slim_forest_fields <- c(
  "trees", "n_classes", "pooling", "weights", "softmax", "has_masses", "level_scores", "sum"
)

is_slim <- function(fit) isTRUE(.subset2(fit, "is_slim"))

#' The number of rows that an ensemble was fitted to
#' @noRd
count_rows <- function(fit) fit[["n_rows"]] %||% NROW(fit$y)

check_not_slim <- function(fit) {
  if (is_slim(fit)) {
    abort(c(
      "This needs what {.fn slim} removed: the model's results for its training rows.",
      "Use the model as it was before, or give {.arg newdata} if the function takes it."
    ))
  }
}
