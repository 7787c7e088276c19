# What sets forests and bagging apart from other models: see R/model-kinds.R.

bagged_words <- list(
  held_out = "out-of-bag rows", raw_class = "Raw probability", balance = "`balance`"
)

#' Refuse a model whose out-of-bag rows are no fair test of it, or that has none
#' @noRd
check_out_of_bag <- function(fit) {
  check_not_slim(fit)
  if (!has_bags(fit)) {
    abort("Boosting has no out-of-bag rows, so it needs {.arg newdata}.")
  }
  if (!is.null(fit$resampled)) {
    abort(resampled_note)
  }
  if (fit$sampling$always_in) {
    abort(c(
      "Some rows were in every tree's sample, so the rest cannot speak for them.",
      "Give {.arg newdata}."
    ))
  }
}

# nolint start: object_name_linter, object_length_linter.

#' @export
model_words.arboleda_forest <- function(fit) {
  candidates <- sprintf(" (%d tried at each split)", fit$mtry)
  c(bagged_words, title = "Random forest", minsplit = "nodesize", candidates = candidates)
}

#' @export
model_words.arboleda_bagging <- function(fit) {
  c(bagged_words, title = "Bagging", minsplit = "minsplit")
}

#' @export
has_bags.arboleda_bagged <- function(fit) TRUE

#' @export
has_bags.arboleda_unsupervised <- function(fit) TRUE

#' @export
held_out_scores.arboleda_bagged <- function(fit) {
  check_out_of_bag(fit)
  list(scores = out_of_bag_scores(fit), groups = fit$sampling$groups)
}

#' @export
restate_figures.arboleda_bagged <- function(fit, folds) {
  scores <- out_of_bag_scores(fit)
  fit$predicted[] <- classes_of(fit, scores)
  fit <- restate_errors(fit, fit$y, honest_classes(fit, scores, folds), fit$case_weights)
  if (!is.null(fit[["test"]])) {
    fit$test <- restate_test(fit$test, fit)
  }
  fit
}

#' @export
check_extensible.arboleda_bagged <- function(fit, name) {
  check_not_slim(fit)
  invisible(trees_of(fit))
}

#' @export
check_extensible.arboleda_unsupervised <- function(fit, name) {
  abort("An unsupervised forest keeps no synthetic rows. Refit it with a larger {.arg ntree}.")
}

#' @export
predict_votes.arboleda_bagged <- function(fit, forest, predictors, job, as_shares) {
  forest$pooling <- "vote"
  shares <- `colnames<-`(raw_scores(forest, predictors, job), fit$classes)
  if (as_shares) shares else count_votes(shares, length(forest$trees), forest$has_masses)
}

#' @export
fitted_curves.arboleda_bagged <- function(fit) {
  curves <- cbind(Test = overall_errors(fit$test))
  if (is.null(fit$resampled)) {
    by_class <- if (length(fit$classes) <= max_drawn_classes) fit$err.rate[, -1L, drop = FALSE]
    curves <- cbind(`Out of bag` = overall_errors(fit), curves, by_class)
  } else if (is.null(curves)) {
    abort(resampled_note)
  }
  # Only the last row has the model's later cut-off or calibration, and would stand out as a jump.
  if (length(steps_of(fit)) > 0L && NROW(curves) > 1L) utils::head(curves, -1L) else curves
}

#' @export
print_errors.arboleda_bagged <- function(fit) {
  n_unjudged <- sum(fit$oob.times == 0L)
  if (!is.null(fit$resampled)) {
    say(resampled_note)
  } else if (fit$sampling$always_in || n_unjudged == NROW(fit$y)) {
    say(paste(
      "No out-of-bag error:", count_of(n_unjudged, "row"), "never left the bag.",
      "Draw smaller samples, or use cross_validate()."
    ))
  } else {
    print_figures(fit, fit, "Out-of-bag")
    say(describe_cross_fitting(fit), describe_rare_held_out(fit, "Out-of-bag"))
    if (n_unjudged > 0L) {
      say(paste0("This leaves out ", count_of(n_unjudged, "row"), " never out of bag."))
    }
  }
  if (!is.null(overall_errors(fit$test))) {
    cat("\n")
    print_figures(fit, fit$test, "Test")
  }
}

# nolint end
