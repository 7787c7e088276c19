# An outcome is a kind of response. It holds no data, and a model keeps only its `name`. Its methods
# are for the generics below, and its fields are:
#
#   task, predicts     words for messages
#   takes              whether a response, as given or as read, is of this kind
#   types              those of an ensemble's predict(); `has_intervals` if it can give those too
#   mtry, nodesize     a forest's defaults; `size_counts_draws` says what a node's size counts
#   adaboost           the algorithms that suit it, the default first
#   objectives         the same for gradient boosting: see R/boost-objectives.R
#   importance         the names of the two measures
#   error              the name of an ensemble's error, which `format_error` writes, and whose
#                      curve is in the model's `error_field`
#   method             rpart's name for it, with rpart's `describers`, `numresp` and `rpart_y`
#   tree_types         what each type of a tree's predict() gives, the default first
#   node_heading       what a printed node predicts; a rule names it too, as its `node_value`, if it
#                      is no value of the response
#   metrics            all of them. The `default_metric` chooses a setting; `leading_metrics` are
#                      printed for several models; `loss_metrics` are better when lower; any fold
#                      can give `mean_metrics`; `pooled_metrics` are never averaged over folds;
#                      `metrics_in_units` are in the response's; `caret_metrics` have caret's names.

outcomes <- list(
  classes = classes_outcome,
  counts = counts_outcome,
  survival = survival_outcome,
  numbers = numbers_outcome
)

#' The outcome that takes a response, or `NULL` if none does
#' @noRd
outcome_for <- function(y) Find(function(outcome) outcome$takes(y), outcomes)

outcome_of <- function(fit) stored_outcome(.subset2(fit, "schema"), .subset2(fit, "classes"))

#' The outcome that a schema names. Format 1 names none, and had only classes and numbers.
#' @noRd
stored_outcome <- function(schema, classes) {
  name <- schema[["outcome"]]
  if (is.null(name)) {
    has_numbers <- is.null(classes) && identical(schema$response_class, "numeric")
    return(if (has_numbers) numbers_outcome else classes_outcome)
  }
  outcome <- if (is.character(name) && length(name) == 1L) outcomes[[name]]
  outcome %||% abort("The model is damaged, in its kind of response.")
}

#' What to call the number that a model predicts
#' @noRd
predicted_name <- function(fit) outcome_of(fit)$node_value %||% printable(fit$schema$response)

#' The values that one field has in any outcome
#' @noRd
of_outcomes <- function(field) unique(unlist(lapply(outcomes, `[[`, field)))

prediction_types <- of_outcomes("types")

#' Refuse a type of prediction that belongs to other outcomes
#' @noRd
check_type_suits <- function(type, outcome) {
  if (any(type == prediction_types) && !any(type == outcome$types)) {
    owner <- Find(function(other) type %in% other$types, outcomes)
    abort_outcome(sprintf("`type = \"%s\"`", type), owner, outcome)
  }
}

abort_outcome <- function(what, needed, found) {
  abort("{what} is for {needed$task}, but this model predicts {found$predicts}.")
}

# The response ----

# Checked `values` as `y`, which crosses the bridge as it is. Missing values stay. `classes` are a
# model's, when it reads new data.
as_response <- function(outcome, values, name, classes = NULL) UseMethod("as_response")

# Refuse a training response from which nothing could be learnt.
check_learnable <- function(y, weights, name) UseMethod("check_learnable", outcome_for(y))

#' @export
check_learnable.default <- function(y, weights, name) NULL

# `y` with any valid value where it is missing, for rows that get no weight.
fill_response <- function(y) UseMethod("fill_response", outcome_for(y))

# A factor of a few bands of the response, among which case weights may differ.
response_bands <- function(y) UseMethod("response_bands", outcome_for(y))

# One standardised number for each row, by which the levels in `codes` are ordered.
level_target <- function(y, codes, n_codes, weights) UseMethod("level_target", outcome_for(y))

# `NULL`, or a doubt about the response for print() to raise.
response_note <- function(y) UseMethod("response_note", outcome_for(y))

# Predictions, from `scores` that have been through the model's link ----

# What predict() gives for one of the outcome's `types`.
shape_scores <- function(fit, scores, type) UseMethod("shape_scores", outcome_of(fit))

# The list that `predictions_of()` gives.
predictions_from <- function(fit, scores) UseMethod("predictions_from", outcome_of(fit))

# The named list of columns that augment() adds to `rows`.
prediction_columns <- function(fit, prediction, rows) {
  UseMethod("prediction_columns", outcome_of(fit))
}

# A forest and its errors ----

# The `rules` that a forest's arguments gave, with whatever this response adds to them. The
# forest's `sampling` and `threads` follow, for a pilot forest.
forest_rules <- function(input, rules, ...) UseMethod("forest_rules", outcome_for(input$y))

#' @export
forest_rules.default <- function(input, rules, ...) rules

# The model's fields, from a `result` of `evaluate()`. `label` names the overall error.
error_figures <- function(fit, result, y, weights, label) {
  UseMethod("error_figures", outcome_of(fit))
}

# The last row of the error curve, from `rows` of raw `scores`, `truth` and `weights`.
final_errors <- function(fit, rows) UseMethod("final_errors", outcome_of(fit))

# Print what those fields tell beside the overall error.
print_details <- function(fit, figures) UseMethod("print_details", outcome_of(fit))

# Metrics of paired rows: see R/metrics-outcome.R ----

# Every metric that suits them, as a named vector; `NA` where one is undefined.
outcome_metrics <- function(paired, positive) {
  UseMethod("outcome_metrics", outcome_for(paired$truth))
}

# A named list of each row's losses. tune_mtry() goes by the first.
row_losses <- function(paired, positive) UseMethod("row_losses", outcome_for(paired$truth))

# A matrix of lower and upper limits, with a named row for each of the `estimates`.
metric_limits <- function(paired, estimates, positive, level) {
  UseMethod("metric_limits", outcome_for(paired$truth))
}

# Draw the `type` of plot, by default the first that suits. `about` has `positive`, `n`, `level`.
plot_outcome <- function(paired, about, type, ...) {
  UseMethod("plot_outcome", outcome_for(paired$truth))
}

# A single tree ----

# What the tree is grown on, and judged by: `y` with any `offset` taken in. The training rows'
# `weights` follow and, if `y` is of new data, their response, as `training`.
tree_response <- function(y, offset, ...) UseMethod("tree_response", outcome_for(y))

# The user's `parms`, as the core's `rules` and as an rpart object has them `stored`. `input$y` is
# from `tree_response()`.
tree_parms <- function(input, parms) UseMethod("tree_parms", outcome_for(input$y))

# What predict() gives for rows that rest in `nodes`. `type` is one of the outcome's `tree_types`,
# and the rows' `offset` is read only if it is used. The user's `times` follow.
tree_predictions <- function(fit, nodes, type, row_names, offset, ...) {
  UseMethod("tree_predictions", outcome_of(fit))
}

# The same as the list that `predictions_of()` gives.
predictions_at <- function(fit, nodes, offset) UseMethod("predictions_at", outcome_of(fit))

# A matrix of the nodes' raw scores.
node_scores <- function(fit) UseMethod("node_scores", outcome_of(fit))

# A named list of vectors by node, for rules().
node_columns <- function(fit) UseMethod("node_columns", outcome_of(fit))

# What print() says that each row of `frame` predicts.
node_text <- function(fit, frame, digits) UseMethod("node_text", outcome_of(fit))

# Each node's `label` and `fill` in a plot, and a `caption` that explains them.
node_boxes <- function(fit, digits) UseMethod("node_boxes", outcome_of(fit))

# The residuals of training rows with the response `y`, which rest in `nodes`.
tree_residuals <- function(fit, y, nodes, type) UseMethod("tree_residuals", outcome_of(fit))
