# What Poisson and survival trees share: both are grown on counts, and their nodes hold rates. An
# outcome with such trees has these fields, and inherits from `arboleda_rates`.

rate_tree_fields <- list(
  describers = rate_describers, numresp = function(classes) 2L,
  rpart_y = function(y, row_names) `dimnames<-`(y, list(row_names, NULL))
)

# nolint start: object_name_linter, object_length_linter.

#' @export
tree_predictions.arboleda_rates <- function(fit, nodes, type, row_names, offset, ...) {
  node_predictions(fit, nodes, type, row_names)
}

#' @export
tree_residuals.arboleda_rates <- function(fit, y, nodes, type) {
  expected <- y[, 1L] * fit$frame$yval[nodes]
  excess <- y[, 2L] - expected
  switch(type,
    usual = excess,
    pearson = ifelse(excess == 0, 0, excess / sqrt(expected)),
    deviance = sign(excess) * sqrt(poisson_deviance(y[, 2L], expected))
  )
}

#' @export
node_columns.arboleda_rates <- function(fit) {
  c(list(prediction = fit$frame$yval), if (!is_member(fit)) list(events = fit$frame$yval2[, 2L]))
}

#' @export
node_boxes.arboleda_rates <- function(fit, digits) {
  boxes <- node_boxes.arboleda_numbers(fit, digits)
  boxes$caption <- outcome_of(fit)$node_value
  if (!is_member(fit)) {
    boxes$label <- paste0(boxes$label, "\ne=", format_amounts(fit$frame$yval2[, 2L], digits))
    boxes$caption <- paste0(boxes$caption, ", events")
  }
  boxes
}

# nolint end
