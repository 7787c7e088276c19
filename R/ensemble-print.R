#' Print and summarise a forest, bagging or boosting
#'
#' `print()` says what was fitted and how well it does on rows that it did not see. `summary()`
#' adds the sizes of the trees and the most important predictors.
#'
#' The error rate hardly sees a rare class: one with under 20% of the weight, or under `0.4 / K` of
#' it among `K` classes. `print()` then adds that class's AUC on held-out rows, which [adaboost()]
#' has only under `balance`, and says so if the class is seldom predicted.
#'
#' @param x,object A model from [random_forest()], [bagging()] or [adaboost()].
#' @param ... Ignored by `print()`; must be empty in `summary()`.
#' @return `print()` returns the model. `summary()` returns a list of the `model`, the number of
#'   `leaves` in each tree, and the overall `importance` of each predictor, from most to least.
#' @examples
#' summary(random_forest(cultivar ~ ., wine, ntree = 50))
#' @export
print.arboleda_ensemble <- function(x, ...) {
  check_format(x)
  say(paste0(ensemble_title(x), " for ", x$type, ": ", count_of(x$ntree, "tree")))
  say(describe_data(x), describe_decision(x))
  cat("\n")
  with_plain_numbers(print_errors(x))
  invisible(x)
}

ensemble_title <- function(fit) {
  if (inherits(fit, "arboleda_adaboost")) {
    paste0("AdaBoost.", fit$algorithm)
  } else if (inherits(fit, "arboleda_bagging")) {
    "Bagging"
  } else {
    "Random forest"
  }
}

describe_data <- function(fit) {
  c(
    paste0(
      "Response: ", fit$schema$response, ", from ", count_of(length(fit$y), "row"), " and ",
      count_of(length(fit$schema$names), "predictor"),
      if (inherits(fit, "arboleda_forest")) sprintf(" (%d tried at each split)", fit$mtry)
    ),
    if (is.numeric(fit$y) && length(unique(fit$y)) <= min(5L, length(fit$y) / 2)) {
      "The response has few values. If they are classes, make it a factor."
    },
    describe_dropped(fit)
  )
}

describe_dropped <- function(fit) {
  c(
    if (fit$n_dropped > 0L) paste("Dropped for missing values:", count_of(fit$n_dropped, "row")),
    describe_left_out(fit)
  )
}

#' Print how well an ensemble does
#' @noRd
print_errors <- function(fit) {
  UseMethod("print_errors")
}

#' @export
print_errors.arboleda_bagged <- function(fit) {
  n_unjudged <- sum(fit$oob.times == 0L)
  if (!is.null(fit$resampled)) {
    say(resampled_note)
  } else if (fit$sampling$always_in || n_unjudged == length(fit$y)) {
    say(paste(
      "No out-of-bag error:", count_of(n_unjudged, "row"), "never left the bag.",
      "Draw smaller samples, or use cross_validate()."
    ))
  } else {
    print_figures(fit, "Out-of-bag")
    say(describe_cross_fitting(fit), describe_rare_held_out(fit, "Out-of-bag"))
    if (n_unjudged > 0L) {
      say(paste0("This leaves out ", count_of(n_unjudged, "row"), " never out of bag."))
    }
  }
  if (!is.null(overall_errors(fit$test))) {
    cat("\n")
    print_figures(fit$test, "Test")
  }
}

#' @param figures A list from `error_figures()`.
#' @param label What the rows were, a string.
#' @noRd
print_figures <- function(figures, label) {
  error <- utils::tail(overall_errors(figures), 1L)
  if (is.null(figures[["confusion"]])) {
    say(paste(label, "mean squared error:", format(error, digits = 4L)))
    say(paste("Variance explained:", percent(utils::tail(figures$rsq, 1L))))
    return(invisible())
  }
  say(paste(label, "error rate:", percent(error)))
  table <- figures$confusion
  if (nrow(table) > max_printed_classes) {
    return(say("The confusion table is in $confusion."))
  }
  names(dimnames(table)) <- c("true", "predicted")
  print(round(table, 3L))
}

max_printed_classes <- 30L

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

#' @export
print_errors.arboleda_adaboost <- function(fit) {
  if (!is.null(fit[["held_out"]])) {
    say(describe_stop(fit))
    print_figures(fit$held_out, "Cross-validated")
    return(say(describe_cross_fitting(fit), describe_rare_held_out(fit, "Cross-validated")))
  }
  measure <- if (is.factor(fit$y)) "error rate:" else "mean squared error:"
  shown <- function(error) if (is.factor(fit$y)) percent(error) else format(error, digits = 4L)
  say(
    describe_stop(fit),
    paste("Training", measure, shown(fit$train.error[fit$ntree])),
    if (!is.null(fit$validation.error)) {
      paste("Validation", measure, shown(fit$validation.error[fit$ntree]))
    },
    "These rows shaped the model. For its error on new ones, use assess() or cross_validate().",
    describe_rare_boosted(fit)
  )
}

#' Why boosting stopped early, or `NULL` if it did not
#' @noRd
describe_stop <- function(fit) {
  after <- paste("Boosting stopped with", count_of(fit$ntree, "tree"))
  switch(fit$stopped,
    `no error` = paste0(after, ": the last makes no error on the training rows."),
    validation = paste0(after, ": more did not lower the validation loss."),
    chance = paste0(
      after, ": a tree was no better than chance. Deeper trees",
      if (fit$algorithm == "M1" && length(fit$classes) > 2L) ', or algorithm = "SAMME",',
      " may go on."
    )
  )
}
