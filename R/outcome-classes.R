# A response of classes: a factor. Its raw scores have a column for each class. See R/outcome.R.

classes_outcome <- structure(class = "arboleda_classes", list(
  name = "classes", task = "classification", predicts = "a class",
  takes = function(y) !is.matrix(y) && (is.factor(y) || is.character(y) || is.logical(y)),
  types = c("response", "class", "prob", "vote"),

  mtry = sqrt, nodesize = 1L, size_counts_draws = FALSE, adaboost = c("SAMME", "M1", "M2"),
  objectives = "logistic",
  importance = c(impurity = "MeanDecreaseGini", permutation = "MeanDecreaseAccuracy"),
  error = "error rate", error_field = "err.rate", format_error = percent,

  method = "class", describers = class_describers, node_heading = "class (probabilities)",
  numresp = function(classes) length(classes) + 2L,
  rpart_y = function(y, row_names) as.integer(y),
  tree_types = c(
    prob = "prob", class = "class", response = "class", vector = "vector", matrix = "matrix"
  ),

  metrics = c(
    "auc", "gini", "ks", "average_precision", "accuracy", "kappa", "sensitivity", "specificity",
    "precision", "npv", "f1", "balanced_accuracy", "mcc", "brier", "deviance"
  ),
  default_metric = "accuracy", leading_metrics = c("auc", "sensitivity", "specificity", "kappa"),
  loss_metrics = c("brier", "deviance"), mean_metrics = c("accuracy", "brier", "deviance"),
  caret_metrics = c(Accuracy = "accuracy", Kappa = "kappa")
))

max_printed_classes <- 30L

# nolint start: object_name_linter, object_length_linter.

#' @export
as_response.arboleda_classes <- function(outcome, values, name, classes = NULL) {
  if (is.null(classes)) as_classes(values, name) else match_classes(values, classes, name)
}

#' @export
fill_response.arboleda_classes <- function(y) replace(y, is.na(y), levels(y)[1L])

#' @export
response_bands.arboleda_classes <- function(y) y

#' @export
level_target.arboleda_classes <- function(y, codes, n_codes, weights) {
  if (nlevels(y) <= 2L) {
    return(standardised(as.double(y), weights))
  }
  class_scores_by_row(y, codes, n_codes, weights)
}

#' @export
shape_scores.arboleda_classes <- function(fit, scores, type) {
  if (type != "prob") {
    return(classes_of(fit, scores))
  }
  `dimnames<-`(probabilities_of(fit, scores), list(NULL, fit$classes))
}

#' @export
predictions_from.arboleda_classes <- function(fit, scores) {
  list(predicted = classes_of(fit, scores), prob = shape_scores(fit, scores, "prob"))
}

#' @export
prediction_columns.arboleda_classes <- function(fit, prediction, rows) {
  columns <- c(list(unname(prediction$predicted)), matrix_columns(prediction$prob))
  stats::setNames(columns, make.unique(paste0(".pred_", c("class", fit$classes))))
}

#' @export
error_figures.arboleda_classes <- function(fit, result, y, weights, label) {
  predicted <- classes_of(fit, result$scores)
  votes <- result$votes
  if (!fit$options$norm.votes) {
    votes <- count_votes(votes, result$n_trees, fit$rules$with_masses)
  }
  list(
    predicted = predicted,
    votes = `dimnames<-`(votes, list(NULL, fit$classes)),
    confusion = class_errors(y, predicted, weights),
    err.rate = `dimnames<-`(result$curve, list(NULL, c(label, fit$classes)))
  )
}

#' @export
final_errors.arboleda_classes <- function(fit, rows) {
  predicted <- decide(rows$scores, first_decision(fit), fit)
  c(
    weighted_mean(as.integer(rows$truth) != as.integer(predicted), rows$weights),
    class_errors(rows$truth, predicted, rows$weights)[, length(fit$classes) + 1L]
  )
}

#' @export
print_details.arboleda_classes <- function(fit, figures) {
  table <- figures$confusion
  if (nrow(table) > max_printed_classes) {
    return(say("The confusion table is in $confusion."))
  }
  names(dimnames(table)) <- c("true", "predicted")
  print(round(table, 3L))
}

#' @export
response_note.arboleda_classes <- function(y) NULL

#' @export
outcome_metrics.arboleda_classes <- function(paired, positive) {
  c(
    if (!is.null(paired$prob)) ranking_metrics(as_ranked(paired), positive),
    table_metrics(table_margins(count_pairs(paired)), positive),
    mean_losses(paired, positive)
  )
}

#' @export
row_losses.arboleda_classes <- function(paired, positive) {
  if (is.null(paired$prob)) {
    return(list())
  }
  of_truth <- paired$prob[cbind(seq_along(paired$truth), as.integer(paired$truth))]
  squared_error <- pmax(rowSums(paired$prob^2) - of_truth^2, 0) + (1 - of_truth)^2
  list(
    brier = if (is.null(positive)) squared_error else squared_error / 2,
    deviance = -2 * log(clamp(of_truth, .Machine$double.eps, 1))
  )
}

#' @export
metric_limits.arboleda_classes <- function(paired, estimates, positive, level) {
  losses <- row_losses(paired, positive)
  # Where a metric has two rows, the first is taken.
  rbind(
    t(vapply(names(losses), function(metric) {
      least <- surprise_term(metric, paired, positive)
      loss_interval(losses[[metric]], paired, level, least = least)
    }, double(2L))),
    if (!is.null(paired$prob)) ranking_intervals(estimates, as_ranked(paired), positive, level),
    share_intervals(estimates, paired, positive, level),
    table_intervals(paired, positive, level)
  )
}

#' @export
plot_outcome.arboleda_classes <- function(paired, about, type, ...) {
  types <- c(if (!is.null(paired$prob)) c(curve_types, "cost"), "confusion")
  type <- check_choice(type %||% types, "type", types)
  if (type == "cost") {
    return(plot_costs(list(paired), about$positive, ...))
  }
  if (type == "confusion") {
    return(plot(new_confusion(paired, about$positive), ...))
  }
  plot_curves(outcome_curves(paired, about$positive, type), type, about, ...)
}

#' @export
tree_response.arboleda_classes <- function(y, offset, ...) {
  if (is.null(offset)) y else abort("{.arg formula} has an offset, but classes take no offset.")
}

#' @export
tree_parms.arboleda_classes <- function(input, parms) {
  parms <- read_parms(parms, input$y)
  totals <- parms$prior %||% class_totals(input$y, input$weights)
  list(rules = criterion_rules(parms, input), stored = list(
    prior = totals / sum(totals),
    loss = parms$loss %||% (1 - diag(length(totals))),
    split = as.double(match(parms$impurity, impurities))
  ))
}

#' @export
tree_predictions.arboleda_classes <- function(fit, nodes, type, row_names, offset, ...) {
  node_predictions(fit, nodes, type, row_names)
}

#' @export
predictions_at.arboleda_classes <- function(fit, nodes, offset) {
  lapply(c(predicted = "class", prob = "prob"), node_predictions, fit = fit, nodes = nodes, NULL)
}

#' @export
tree_residuals.arboleda_classes <- function(fit, y, nodes, type) {
  outcomes <- node_outcomes(fit)
  p <- outcomes$prob[cbind(nodes, y)]
  switch(type,
    usual = fit$parms$loss[cbind(y, outcomes$class[nodes])],
    pearson = (1 - p) / p,
    deviance = -2 * log(p)
  )
}

#' @export
node_scores.arboleda_classes <- function(fit) node_probabilities(fit)

#' @export
node_columns.arboleda_classes <- function(fit) {
  outcomes <- node_outcomes(fit)
  chosen <- cbind(seq_along(outcomes$class), outcomes$class)
  list(prediction = outcomes$class, probability = outcomes$prob[chosen])
}

#' @export
node_text.arboleda_classes <- function(fit, frame, digits) {
  class_describers$print(frame$yval2, printable(fit$classes), digits)
}

#' @export
node_boxes.arboleda_classes <- function(fit, digits) {
  outcomes <- node_outcomes(fit)
  chosen <- outcomes$class
  probability_of <- function(class) outcomes$prob[cbind(seq_along(chosen), class)]
  classes <- wrap_labels(squish(printable(fit$classes)), text_width(widest_class_text), 2L)
  colours <- class_colours(length(classes))
  if (is.null(fit$positive)) {
    return(list(
      label = sprintf("%s\n%.2f", classes[chosen], probability_of(chosen)),
      fill = tint(colours[chosen], 0.1 + 0.65 * probability_of(chosen)^2),
      caption = "class, its probability"
    ))
  }
  # A rare class may win no leaf, so the colour goes to the class that has gained on the root.
  at_root <- pmax(outcomes$prob[1L, ], 1e-9)
  gainer <- max.col(sweep(outcomes$prob, 2L, at_root), "first")
  gain <- clamp(log(probability_of(gainer) / at_root[gainer]) / -log(min(at_root)), 0, 1)
  shown <- probability_of(match(fit$positive, fit$classes))
  list(
    label = sprintf("%s\n%.*f", classes[chosen], if (min(at_root) < 0.1) 3L else 2L, shown),
    fill = tint(colours[gainer], 0.1 + 0.7 * gain),
    caption = paste("class, probability of", printable(fit$positive))
  )
}

# nolint end
