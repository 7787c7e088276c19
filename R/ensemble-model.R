#' `supervised()`, with numbers for the factors of many levels
#' @noRd
ensemble_input <- function(input, positive) {
  with_level_numbers(supervised(input, positive))
}

#' The one place where an ensemble is put together
#' @param forest A list of the packed `trees`, their `pooling`, and their `weights` or streams.
#' @param class A character vector, the classes before "arboleda_ensemble".
#' @param fields A list of the fields that only this kind of ensemble has.
#' @noRd
new_ensemble <- function(input, forest, call, class, decision, fields) {
  common <- model_fields(input)
  forest$level_scores <- input$level_numbers$scores
  forest$n_classes <- forest$n_classes %||% length(common$classes)
  shared <- list(
    call = call,
    type = outcome_for(input$y)$task,
    ntree = length(forest$trees),
    forest = forest,
    decision = decision,
    cutoff = cutoff_of(decision, common),
    terms = input$schema$terms,
    y = input$y,
    row_names = input$row_names,
    case_weights = input$weights,
    na.action = input$na.action,
    used_rows = pack_rows(input$rows),
    fingerprint = fingerprint(input$predictors)
  )
  structure(c(shared, common, fields), class = c(class, "arboleda_ensemble"))
}

# The fields of a `forest` that have an element for each tree.
fields_by_tree <- c("trees", "weights", "seed", "index", "leaf_rows")

#' A model's trees, or the first `ntree` of them, as the core takes them
#' @noRd
trees_of <- function(fit, ntree = NULL) {
  check_format(fit)
  kept_trees(fit, ntree)
}

#' The same for a model that is new, or has just passed `check_format()`
#' @noRd
kept_trees <- function(fit, ntree = NULL) {
  forest <- fit[["forest"]]
  if (is.null(forest)) {
    abort("This model did not keep its trees. Fit it again with {.code keep.forest = TRUE}.")
  }
  n_classes <- if (is.list(forest) && is.null(forest[["sum"]])) length(fit[["classes"]]) else 0L
  if (!is.list(forest) || !identical(forest[["n_classes"]], n_classes)) {
    abort("The model is damaged: its trees do not match its classes.")
  }
  if (is.null(ntree)) {
    return(forest)
  }
  per_round <- forest[["sum"]]$per_round %||% 1L
  kept <- seq_len(check_count(ntree, "ntree", max = length(forest$trees) %/% per_round) * per_round)
  by_tree <- intersect(names(forest), fields_by_tree)
  forest[by_tree] <- lapply(forest[by_tree], `[`, kept)
  forest
}

check_ensemble <- function(fit) {
  check_model(fit, "arboleda_ensemble", "random_forest(), bagging() or boosting")
}

#' Scores, votes and errors by tree, in one pass over rows whose response is known
#' @param rows A list of `predictors`, `y` and perhaps `weights`.
#' @param sampling `NULL`, or the fit's sampling, to score each training row out of bag.
#' @param rule The list from `decision_rule()` by which the errors are counted.
#' @return A list of `scores`, `votes`, `n_trees`, `masses` and `curve`; `NA` if no tree counted.
#' @noRd
evaluate <- function(fit, rows, threads, sampling = NULL, rule = fit$decision) {
  forest <- kept_trees(fit)
  rows$predictors <- seen_by(rows$predictors, forest)
  result <- in_core(core_evaluate(forest, rows, sampling, core_rule(rule, fit), new_job(threads)))
  lapply(result, nan_to_na)
}

# A model stores only its formula, as terms take room with the square of the predictors.
#' @importFrom stats terms
#' @export
terms.arboleda_ensemble <- function(x, ...) {
  full_terms(x$schema, max_width = Inf)
}
