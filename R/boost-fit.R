# Running gradient boosting, and putting its folds' models together.

# A factor of up to so many levels is parted one level from the rest, unless they are only noise.
max_boosted_levels <- 32L

#' @param plan A list of the `objective`, the `seed`, each row's fold in `folds`, and the rules of
#'   each of the `recipes` to try. The model keeps it, so that it can be run again for longer.
#' @param decision A list from `decision_rule()`.
#' @noRd
fit_boost <- function(input, plan, decision, call, threads) {
  rows <- with_level_numbers(as_people(input), max_boosted_levels)
  input$level_numbers <- rows$level_numbers
  runs <- lapply(plan$recipes, run_boosting, rows, plan, threads)
  first <- plan$recipes[[1L]]
  fixed <- if (is.null(first$patience)) list(recipe = 1L, rounds = first$ntree)
  best <- fixed %||% best_run(runs)
  run <- runs[[best$recipe]]
  rules <- plan$recipes[[best$recipe]]
  n_outputs <- nrow(run$sum$loadings)
  grown <- lapply(run$grown, first_trees, best$rounds * n_outputs)
  # Trees go by round, then by fold, then by output.
  trees <- unlist(lapply(grown, `[[`, "trees"), recursive = FALSE)
  rounds <- rep(seq_len(best$rounds), each = n_outputs, times = length(grown))
  gains <- Reduce(`+`, lapply(grown, impurity_importance, input, rep(1, length(trees))))
  colnames(gains) <- "Gain"
  fit <- new_ensemble(
    input, boosted_sum(trees[order(rounds)], run$sum, length(grown)), call, "arboleda_boost",
    decision, list(
      objective = plan$objective$name, rules = rules, plan = plan[names(plan) != "recipes"],
      sampling = list(groups = input$groups, people = input$people), offset = input$offset,
      train.loss = run$train.loss, validation.loss = run$validation.loss,
      stopped = if (best$rounds < rules$ntree) "validation" else "ntree",
      importance = gains * if (any(gains > 0)) 100 / sum(gains) else 1
    )
  )
  fit$ntree <- best$rounds
  if (any(plan$folds > 0L)) {
    honest <- lapply(seq_along(grown), function(fold) {
      chosen <- fixed %||% best_run(runs, without = fold)
      own <- runs[[chosen$recipe]]
      trees <- own$grown[[fold]]$trees[seq_len(chosen$rounds * n_outputs)]
      list(forest = boosted_sum(trees, run$sum, 1L), loss = own$held_out[chosen$rounds, fold])
    })
    forests <- lapply(honest, `[[`, "forest")
    fit$held_out <- boosting_held_out(fit, forests, seen_as(rows, "held_out"), threads)
    fit$held_out$loss <- sum(vapply(honest, `[[`, 0, "loss"))
    fit$noise <- learn_noise(input, fit$held_out$scores, length(trees) / 8, threads)
    fit <- ask_for_balance(fit)
    if (!is.null(fit$classes)) fit <- restate_figures(refit_decision(fit), NULL)
  }
  fit$baseline <- if (fit$objective == "cox") boosted_baseline(fit, rows, threads)
  fit
}

#' @param rows The training rows, from `with_level_numbers()`.
#' @return A list of each fold's `grown` trees, the pooled `train.loss` and `validation.loss`, each
#'   fold's part of the latter in `held_out`, by round, and the `sum` from `boosting_target()`.
#' @noRd
run_boosting <- function(rules, rows, plan, threads) {
  target <- boosting_target(rows$y, rows, plan$objective, rules)
  set_for <- function(role, weights) {
    list(
      predictors = predictors_for(rules, seen_as(rows, role)$predictors), y = as.double(target$y),
      weights = weights, times = target$times, margins = target$margins
    )
  }
  training <- set_for("fitting", target$weights)
  held_out <- set_for("held_out", target$held_out_weights %||% target$weights)
  progress <- progress_bar("Boosting", if (is.null(rules$patience)) rules$ntree else NA)
  models <- in_core(core_gradient_boost(
    training, held_out, plan$folds, rules, target$loss, plan$seed, new_job(threads, progress)
  ))
  parts_of <- function(role) {
    losses <- do.call(cbind, lapply(models, `[[`, paste0(role, "_losses")))
    target$loss_unit * losses / sum(vapply(models, `[[`, 0, paste0(role, "_weight")))
  }
  parts <- if (any(plan$folds > 0L)) parts_of("held_out")
  list(
    grown = lapply(models, `[[`, "grown"), held_out = parts %||% matrix(0), sum = target$sum,
    # Rebalanced rows have no loss that compares with that of real ones.
    train.loss = if (is.null(rules$balance)) rowSums(parts_of("training")),
    validation.loss = if (!is.null(parts)) rowSums(parts)
  )
}

#' @param grown A list of `trees`, and of the `tree`, `variable` and `gain` of their splits.
#' @noRd
first_trees <- function(grown, n_trees) {
  splits <- lapply(grown[names(grown) != "trees"], `[`, grown$tree <= n_trees)
  c(list(trees = grown$trees[seq_len(n_trees)]), splits)
}

#' The `$forest` of trees that are added up. Their leaves hold numbers, whatever the response.
#' @param sum The part of that name in a list from `boosting_target()`.
#' @param n_models The number of models whose trees these are.
#' @noRd
boosted_sum <- function(trees, sum, n_models) {
  per_round <- n_models * nrow(sum$loadings)
  list(trees = trees, pooling = "mean", n_classes = 0L, sum = c(sum, per_round = per_round))
}

#' Each training row's scores from the model that held it out, and their error
#' @param forests A list with each fold's `$forest`.
#' @param rows The training rows, from `seen_as()`.
#' @noRd
boosting_held_out <- function(fit, forests, rows, threads) {
  folds <- fit$plan$folds[seq_len(NROW(fit$y))]
  scores <- matrix(NA_real_, length(folds), length(fit$forest$sum$base))
  for (fold in intersect(seq_along(forests), folds)) {
    held <- which(folds == fold)
    scores[held, ] <- raw_scores(
      forests[[fold]], predictor_rows(rows$predictors, held), new_job(threads)
    )
  }
  scores <- apply_link(fit, scores + (fit$offset %||% 0), fit$forest)
  judged <- list(scores = scores, truth = fit$y, weights = fit$case_weights)
  held_out <- list(scores = scores, groups = fit$sampling$groups)
  errors <- final_errors(fit, rows_at(judged, is_usable(judged)))
  if (length(errors) > 1L) {
    errors <- matrix(errors, 1L, dimnames = list(NULL, c("CV", fit$classes)))
  }
  held_out[[outcome_of(fit)$error_field]] <- errors
  held_out
}

#' @rdname grow
#' @rawNamespace S3method(randomForest::grow, arboleda_boost)
#' @export
grow.arboleda_boost <- function(x, data = NULL, how.many = NULL, ..., # nolint: object_name_linter.
                                threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  asked <- read_growth(x, data, how.many, parent.frame())
  input <- c(asked$input, x[c("na.action", "n_dropped", "resampled", "offset")])
  input$people <- x$sampling$people
  rules <- replace(x$rules, c("ntree", "patience"), list(x$ntree + asked$how.many, NULL))
  decision <- x[["asked"]]$built_in[[2L]]$value %||% first_decision(x)
  fit <- fit_boost(input, c(x$plan, list(recipes = list(rules))), decision, x$call, threads)
  fit$call$ntree <- fit$ntree
  fit[c("used_rows", "row_names")] <- x[c("used_rows", "row_names")]
  fit$asked <- x[["asked"]]
  refit_decision(fit)
}
