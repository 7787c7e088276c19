#' Print and summarise a forest, bagging or boosting
#'
#' `print()` says what was fitted and how well it does on rows that it did not see. `summary()`
#' adds the sizes of the trees and the most important predictors.
#'
#' The error rate hardly sees a rare class: one with under 20% of the weight, or under `0.4 / K` of
#' it among `K` classes. `print()` then adds that class's AUC on held-out rows, which [adaboost()]
#' has only under `balance`, and says so if the class is seldom predicted.
#'
#' @param x,object A model from [random_forest()], [bagging()], [adaboost()] or [gradient_boost()].
#' @param ... Ignored by `print()`; must be empty in `summary()`.
#' @return `print()` returns the model. `summary()` returns a list of the `model`, the number of
#'   `leaves` in each tree, and the overall `importance` of each predictor, from most to least.
#' @examples
#' summary(random_forest(cultivar ~ ., wine, ntree = 50))
#' @export
print.arboleda_ensemble <- function(x, ...) {
  check_format(x)
  words <- model_words(x)
  say(paste0(words$title, " for ", x$type, ": ", count_of(x$ntree, words$counts %||% "tree")))
  say(describe_data(x), describe_decision(x))
  cat("\n")
  if (is_slim(x)) {
    say("It is slim: it keeps no results for its training rows. Use assess() on new ones.")
  } else {
    with_plain_numbers(print_errors(x))
  }
  invisible(x)
}

describe_data <- function(fit) {
  c(
    paste0(
      "Response: ", fit$schema$response, ", from ", count_of(count_rows(fit), "row"), " and ",
      count_of(length(fit$schema$names), "predictor"), model_words(fit)$candidates
    ),
    if (!is_slim(fit)) response_note(fit$y),
    describe_dropped(fit),
    describe_blocks(fit)
  )
}

describe_dropped <- function(fit) {
  c(
    if (fit$n_dropped > 0L) paste("Dropped for missing values:", count_of(fit$n_dropped, "row")),
    describe_left_out(fit)
  )
}

describe_error <- function(fit, label, error) {
  outcome <- outcome_of(fit)
  paste0(label, " ", outcome$error, ": ", outcome$format_error(error))
}

print_figures <- function(fit, figures, label) {
  say(describe_error(fit, label, utils::tail(overall_errors(figures), 1L)))
  print_details(fit, figures)
}

#' @rdname print.arboleda_ensemble
#' @export
summary.arboleda_ensemble <- function(object, ...) {
  check_dots_empty(...)
  overall <- importance(object)
  measure <- max(ncol(overall) - 1L, 1L)
  structure(
    list(
      model = object,
      leaves = if (!is.null(object[["forest"]])) count_leaves(object),
      importance = overall[order(-overall[, measure]), measure, drop = FALSE]
    ),
    class = "arboleda_ensemble_summary"
  )
}

#' @return The number of leaves in each tree. A packed tree starts with its number of nodes.
#' @noRd
count_leaves <- function(fit) {
  (vapply(trees_of(fit)$trees, `[[`, 0L, 1L) + 1L) %/% 2L
}

#' @export
print.arboleda_ensemble_summary <- function(x, ...) {
  print(x$model)
  if (!is.null(x$leaves)) {
    cat("\n")
    say(sprintf(
      "Leaves in a tree: %d to %d, median %s",
      min(x$leaves), max(x$leaves), format(stats::median(x$leaves))
    ))
  }
  cat("\nMost important predictors:\n")
  with_plain_numbers(print(utils::head(x$importance, 10L), digits = 3L))
  invisible(x)
}
