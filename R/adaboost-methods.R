# What sets AdaBoost apart from other models: see R/model-kinds.R.

#' Shares of the votes as probabilities; R2's scores as they are
#' @noRd
soften <- function(scores, forest) {
  if (is.null(forest$softmax)) {
    return(scores)
  }
  in_core(core_softmax(scores * sum(forest$weights), forest$softmax))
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

# nolint start: object_name_linter, object_length_linter.

#' @export
model_words.arboleda_adaboost <- function(fit) {
  list(
    title = paste0("AdaBoost.", fit$algorithm), held_out = "cross-validated rows",
    raw_class = "Vote share", balance = "`balance`",
    raw_number = "Weighted mean of the trees (the prediction is their median)"
  )
}

#' @export
check_extensible.arboleda_adaboost <- function(fit, name) {
  abort("Boosting's trees depend on those before them. Fit it again with a larger {.arg ntree}.")
}

#' @export
apply_link.arboleda_adaboost <- function(fit, scores, forest) soften(scores, forest)

#' @export
predict_votes.arboleda_adaboost <- function(fit, forest, predictors, job, as_shares) {
  shares <- `colnames<-`(raw_scores(forest, predictors, job), fit$classes)
  if (as_shares) shares else shares * sum(forest$weights)
}

#' @export
response_shap.arboleda_adaboost <- function(fit, predictors, classes, threads) {
  if (!identical(fit$forest$pooling, "median")) {
    return(probability_shap(fit, predictors, classes, threads))
  }
  with_scores(raw_shap(fit, predictors, classes, threads), model_scores(fit, predictors, threads))
}

#' @export
fitted_curves.arboleda_adaboost <- function(fit) {
  rounds <- seq_len(max(fit$ntree, length(fit$validation.error)))
  cbind(Training = fit$train.error[rounds], Validation = fit$validation.error)
}

#' @export
print_errors.arboleda_adaboost <- function(fit) {
  if (!is.null(fit[["held_out"]])) {
    say(describe_stop(fit))
    print_figures(fit, fit$held_out, "Cross-validated")
    return(say(describe_cross_fitting(fit), describe_rare_held_out(fit, "Cross-validated")))
  }
  say(
    describe_stop(fit),
    describe_error(fit, "Training", fit$train.error[fit$ntree]),
    if (!is.null(fit$validation.error)) {
      describe_error(fit, "Validation", fit$validation.error[fit$ntree])
    },
    "These rows shaped the model. For its error on new ones, use assess() or cross_validate().",
    describe_rare_boosted(fit)
  )
}

# nolint end
