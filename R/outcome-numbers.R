# A response of numbers: a double vector. Its raw score is the prediction. See R/outcome.R.

numbers_outcome <- structure(class = "arboleda_numbers", list(
  name = "numbers", task = "regression", predicts = "a number",
  takes = function(y) !is.matrix(y) && is.numeric(y),
  types = c("response", "quantile"), has_intervals = TRUE,

  mtry = function(n_predictors) max(n_predictors / 3, 1),
  nodesize = 5L, size_counts_draws = TRUE, adaboost = "R2",
  objectives = c("gaussian", "huber", "quantile", "poisson", "gamma", "tweedie"),
  importance = c(impurity = "IncNodePurity", permutation = "%IncMSE"),
  error = "mean squared error", error_field = "mse",
  format_error = format_loss,

  method = "anova", describers = mean_describers, node_heading = "mean",
  numresp = function(classes) 1L,
  rpart_y = function(y, row_names) stats::setNames(y, row_names),
  tree_types = c(vector = "vector", response = "vector", matrix = "vector"),

  metrics = c("rmse", "mse", "mae", "r_squared"),
  default_metric = "rmse", leading_metrics = c("rmse", "mae", "r_squared"),
  loss_metrics = c("rmse", "mse", "mae"), mean_metrics = c("mse", "mae"),
  pooled_metrics = c("rmse", "r_squared"), metrics_in_units = c("rmse", "mse", "mae"),
  caret_metrics = c(RMSE = "rmse", Rsquared = "r_squared", MAE = "mae")
))

# nolint start: object_name_linter, object_length_linter.

#' @export
as_response.arboleda_numbers <- function(outcome, values, name, classes = NULL) {
  read_numbers(values, name)
}

#' @export
fill_response.arboleda_numbers <- function(y) replace(y, is.na(y), 0)

#' @export
response_bands.arboleda_numbers <- function(y) factor(findInterval(y, stats::quantile(y, 1:3 / 4)))

#' @export
level_target.arboleda_numbers <- function(y, codes, n_codes, weights) standardised(y, weights)

#' @export
shape_scores.arboleda_numbers <- function(fit, scores, type) scores[, 1L]

#' @export
predictions_from.arboleda_numbers <- function(fit, scores) list(predicted = scores[, 1L])

#' @export
prediction_columns.arboleda_numbers <- function(fit, prediction, rows) {
  columns <- list(.pred = unname(prediction$predicted))
  if (any(response_columns(fit$schema) %in% names(rows))) {
    columns$.resid <- read_response(fit$schema, rows) - columns$.pred
  }
  columns
}

#' @export
error_figures.arboleda_numbers <- function(fit, result, y, weights, label) {
  average <- function(x) {
    if (is.null(weights)) mean(x, na.rm = TRUE) else stats::weighted.mean(x, weights, na.rm = TRUE)
  }
  mse <- result$curve[, 1L]
  spread <- average((y - average(y))^2)
  rsq <- 1 - mse / if (isTRUE(spread > 0)) spread else NA_real_
  list(predicted = result$scores[, 1L], mse = mse, rsq = rsq)
}

#' @export
final_errors.arboleda_numbers <- function(fit, rows) {
  weighted_mean((rows$truth - rows$scores[, 1L])^2, rows$weights)
}

#' @export
print_details.arboleda_numbers <- function(fit, figures) {
  say(paste("Variance explained:", percent(utils::tail(figures$rsq, 1L))))
}

#' @export
response_note.arboleda_numbers <- function(y) {
  if (length(unique(y)) <= min(5L, length(y) / 2)) {
    "The response has few values. If they are classes, make it a factor."
  }
}

#' @export
outcome_metrics.arboleda_numbers <- function(paired, positive) {
  losses <- mean_losses(paired, positive)
  deviations <- paired$truth - weighted_mean(paired$truth, paired$weights)
  variance <- weighted_mean(deviations^2, paired$weights)
  explained <- if (variance > 0) 1 - losses[["mse"]] / variance else NA
  c(rmse = sqrt(losses[["mse"]]), losses, r_squared = explained)
}

#' @export
row_losses.arboleda_numbers <- function(paired, positive) {
  residuals <- paired$truth - paired$predicted
  list(mse = residuals^2, mae = abs(residuals))
}

#' @export
metric_limits.arboleda_numbers <- function(paired, estimates, positive, level) {
  losses <- row_losses(paired, positive)
  growth <- tail_growth(paired$truth - paired$predicted, paired$weights)
  mse <- loss_interval(losses$mse, paired, level, growth)
  rbind(
    mse = mse, rmse = sqrt(mse), mae = loss_interval(losses$mae, paired, level, sqrt(growth)),
    r_squared = r_squared_interval(estimates[["r_squared"]], paired, level)
  )
}

#' @export
plot_outcome.arboleda_numbers <- function(paired, about, type, ...) {
  check_choice(type %||% "observed", "type", "observed")
  plot_observed(paired, ...)
}

#' @export
tree_response.arboleda_numbers <- function(y, offset, ...) {
  if (is.null(offset)) y else read_numbers(y - offset, "response less its offset")
}

#' @export
tree_parms.arboleda_numbers <- function(input, parms) {
  read_parms(parms, input$y)
  list()
}

#' @export
tree_predictions.arboleda_numbers <- function(fit, nodes, type, row_names, offset, ...) {
  means <- node_predictions(fit, nodes, type, row_names)
  if (is.null(offset)) means else means + offset
}

#' @export
predictions_at.arboleda_numbers <- function(fit, nodes, offset) {
  list(predicted = tree_predictions(fit, nodes, "vector", NULL, offset))
}

#' @export
tree_residuals.arboleda_numbers <- function(fit, y, nodes, type) y - fit$frame$yval[nodes]

#' @export
node_scores.arboleda_numbers <- function(fit) cbind(fit$frame$yval)

#' @export
node_columns.arboleda_numbers <- function(fit) list(prediction = fit$frame$yval)

#' @export
node_text.arboleda_numbers <- function(fit, frame, digits) format_each(frame$yval, digits)

#' @export
node_boxes.arboleda_numbers <- function(fit, digits) {
  values <- fit$frame$yval
  spread <- max(values) - min(values)
  heights <- (values - min(values)) / if (spread > 0) spread else 1
  list(
    label = format_amounts(values, digits),
    fill = tint(okabe_ito[["blue"]], 0.08 + 0.8 * heights),
    caption = paste(
      if (isTRUE(fit[["is_step"]])) "step in the score for" else "mean",
      printable(fit$schema$response)
    )
  )
}

# nolint end
