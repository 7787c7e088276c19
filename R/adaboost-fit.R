# Running the rounds of boosting, and under `balance` its inner cross-validation.

#' @param rules The core's rules for the rounds and their trees.
#' @noRd
fit_adaboost <- function(input, rules, decision, judges, call, threads) {
  if (rules$scheme != "R2") {
    rules$softmax <- softmax_for(input, if (is.null(rules$balance)) rules$class_factors)
  }
  fitted <- with_level_numbers(without_rows(input, judges$is_aside))
  input$level_numbers <- fitted$level_numbers
  if (!is.null(judges)) {
    judges$predictors <- seen_by(judges$predictors, list(level_scores = input$level_numbers$scores))
  }
  job <- new_job(threads, progress_bar("Boosting", rules$ntree))
  boosted <- in_core(core_adaboost(seen_as(fitted, "fitting"), rules, judges, draw_seed(), job))
  importance <- impurity_importance(boosted$grown, input, boosted$weights)
  forest <- boosted_forest(boosted, rules)
  # A share of a sampler's rows has copies or offspring among the rest.
  is_fair <- !is.null(judges) && (is.null(judges$is_aside) || is.null(input$resampled))
  fit <- new_ensemble(input, forest, call, "arboleda_adaboost", decision, list(
    algorithm = if (rules$scheme == "Breiman") "M1" else rules$scheme,
    rules = rules,
    weights = boosted$weights,
    errors = boosted$errors,
    validation.error = if (is_fair) boosted$validation_errors,
    validation.loss = if (!is.null(judges)) boosted$validation_losses,
    stopped = c("ntree", "no error", "chance", "validation")[boosted$ending],
    importance = importance * if (any(importance > 0)) 100 / sum(importance) else 1
  ))
  fit$train.error <- evaluate(fit, fitted, threads)$curve[, 1L]
  if (fit$stopped == "chance" && fit$ntree == 1L) {
    warn(describe_stop(fit))
  }
  fit
}

without_rows <- function(input, is_out) {
  if (!is.null(is_out)) {
    input$weights <- (input$weights %||% 1) * !is_out
  }
  input
}

boosted_forest <- function(boosted, rules) {
  list(
    trees = boosted$grown$trees, weights = boosted$weights, softmax = rules$softmax,
    pooling = switch(rules$scheme, M2 = "mean", R2 = "median", "vote")
  )
}

#' How votes become probabilities, as the core takes it
#'
#' The limit on the votes is close to the scale of least held-out deviance on eleven public data
#' sets with 2 to 11 classes, for 20 to 400 trees of depths 1 and 3.
#' @param class_factors `NULL`, or what each class's first weights were multiplied by.
#' @noRd
softmax_for <- function(input, class_factors) {
  present <- class_totals(input$y, input$weights) > 0
  list(max_total = 12 * sqrt(max(sum(present) - 1, 1)), factors = present / (class_factors %||% 1))
}

#' What each class's first weights are multiplied by in boosting; `NULL` for ones
#' @noRd
first_factors <- function(input, balance, loss) {
  if (is.null(balance)) {
    return(class_costs(input$y, input$weights, loss = loss)$mass_factors)
  }
  class_costs(input$y, input$weights, prior = rep(1, nlevels(input$y)))$mass_factors
}

fit_balanced_adaboost <- function(input, rules, decision, judges, call, threads) {
  folds <- deal_folds(list(truth = input$y, weights = input$weights, groups = input$groups))
  plain <- decision_rule(levels(input$y), input$positive)
  if (!is.null(judges)) {
    judges$decision <- core_rule(plain, model_fields(input))
    judges$weights <- (judges$weights %||% 1) * first_factors(judges, rules$balance)[judges$y]
  }
  fit <- fit_adaboost(input, rules, plain, judges, call, threads)
  fit$held_out <- list(
    scores = cross_validated_scores(fit, input, folds, threads), groups = input$groups,
    err.rate = matrix(0, 1L, nlevels(input$y) + 1L, dimnames = list(NULL, c("CV", fit$classes)))
  )
  refit_decision(ask_for_balance(fit, decision))
}

#' Each row's raw scores from boosting as long as `fit`, in which the row's fold had no weight
#' @noRd
cross_validated_scores <- function(fit, input, folds, threads) {
  rules <- replace(fit$rules, "ntree", fit$ntree)
  scores <- matrix(NA_real_, length(folds), nlevels(input$y))
  advance <- progress_bar("Cross-validating", max(folds) * fit$ntree)
  for (fold in seq_len(max(folds))) {
    held <- folds == fold
    rest <- with_level_numbers(without_rows(input, held))
    rules$class_factors <- first_factors(rest, rules$balance)
    rules$softmax <- softmax_for(rest, NULL)
    progress <- if (!is.null(advance)) function(done) advance((fold - 1) * fit$ntree + done)
    job <- new_job(threads, progress)
    boosted <- in_core(core_adaboost(seen_as(rest, "fitting"), rules, NULL, draw_seed(), job))
    forest <- c(boosted_forest(boosted, rules), n_classes = nlevels(input$y))
    forest$level_scores <- rest$level_numbers$scores
    votes <- raw_scores(forest, input$predictors, new_job(threads))[held, , drop = FALSE]
    scores[held, ] <- soften(votes, forest)
  }
  scores
}
