# The fit that random forests and bagging share.

# Far more trees than anyone needs, and few enough that a slip is refused at once.
max_trees <- 1000000L

#' Grow a forest and work out its figures
#' @param rules The core's rules for each tree, but for priors and losses.
#' @param options A list of the arguments in `forest_options`, as the user passed them.
#' @noRd
fit_forest <- function(input, rules, sampling, options, call, class) {
  options <- check_forest_options(options, input)
  test <- read_test_set(options, input)
  rules <- new_rules(rules, tree_costs(input, rules$balance, options$classwt, options$loss))
  rules <- new_rules(rules, mass_rules(input, rules))
  is_weighted <- is.null(rules$balance) && !is.null(input$weights %||% rules$prior_factors)
  if (!is.null(rules$leaf_factor)) {
    rules$minbucket <- balanced_leaf_size(input, rules, sampling, options$threads)
  } else if (rules$chooses_leaves && is_weighted && is.null(input$people)) {
    rules$minbucket <- max(weighted_leaf_size(input, rules$prior_factors), rules$minbucket)
  }
  rules <- forest_rules(input, rules, sampling, options$threads)
  rules$chooses_leaves <- NULL
  streams <- new_streams(options$ntree)
  grown <- grow_trees(input, rules, sampling, streams, options$threads, options$cluster)
  kept <- options[c("importance", "localImp", "nPerm", "norm.votes", "keep.inbag")]
  kept$oob.prox <- options[["oob.prox"]]
  forest <- c(list(trees = grown$trees, pooling = "mean"), streams)
  forest$has_masses <- rules$with_masses
  forest$leaf_rows <- grown$leaf_rows
  fit <- new_ensemble(
    input, forest, call,
    class = c(class, "arboleda_bagged"),
    decision = decision_rule(levels(input$y), input$positive, options$cutoff, options$loss),
    fields = list(
      mtry = rules$mtry, rules = rules, sampling = sampling, options = kept,
      importance = impurity_importance(grown, input, rep(1 / options$ntree, options$ntree))
    )
  )
  fit <- add_bag_figures(ask_for_balance(fit), input, options$threads)
  if (!is.null(test)) {
    fit$test <- test_figures(fit, test, options$threads)
    fit <- add_test_proximity(fit, input, test, options$threads)
  }
  trace_errors(fit, options$do.trace)
  if (!options$keep.forest) {
    fit["forest"] <- list(NULL)
  }
  fit
}

#' The core's rules for pooling leaves by their mean weight, where that differs between them
#'
#' `balance` leaves that to its calibration. A monotone mean cannot be pooled so.
#' @noRd
mass_rules <- function(input, rules) {
  weights <- input$weights %||% 1
  is_even <- is.null(rules$prior_factors) && all(weights %in% c(0, max(weights)))
  is_monotone <- any(rules$directions != 0L)
  if (is_even || !is.null(rules$balance) || (is_monotone && !is.factor(input$y))) {
    return(NULL)
  }
  list(with_masses = TRUE, class_masses = if (is_monotone) {
    weights <- rep_len(weights, length(input$y))
    people <- class_totals(input$y, (weights > 0) * (input$people %||% 1))
    totals <- class_totals(input$y, weights) * (rules$prior_factors %||% 1)
    ifelse(people > 0, totals / people, 1)
  })
}

#' The random streams of so many trees
#' @noRd
new_streams <- function(ntree) {
  list(seed = rep(draw_seed(), ntree), index = seq_len(ntree))
}

forest_options <- c(
  "ntree", "xtest", "ytest", "classwt", "cutoff", "loss", "importance", "localImp", "nPerm",
  "norm.votes", "do.trace", "keep.forest", "keep.inbag", "proximity", "oob.prox", "cluster",
  "threads"
)

#' Check every option before the first tree is grown
#' @noRd
check_forest_options <- function(options, input) {
  for (flag in c("importance", "localImp", "norm.votes", "keep.forest", "keep.inbag")) {
    options[[flag]] <- check_flag(options[[flag]], flag)
  }
  options$importance <- options$importance || options$localImp
  options$ntree <- check_count(options$ntree, "ntree", max = max_trees)
  options$nPerm <- check_count(options$nPerm, "nPerm", max = 1000L)
  options$threads <- new_job(options$threads)$threads
  check_cluster(options$cluster)
  options$do.trace <- if (isTRUE(options$do.trace) || isFALSE(options$do.trace)) {
    as.integer(options$do.trace)
  } else {
    check_count(options$do.trace, "do.trace", min = 0L)
  }
  if (!is.null(options$classwt)) {
    check_has_classes(input$y, "classwt")
    options$classwt <- check_by_class(options$classwt, levels(input$y), "classwt", zero = TRUE)
  }
  options$oob.prox <- check_proximity_options(options$proximity, options$oob.prox, input)
  options$loss <- check_loss(options$loss, input$y)
  check_cutoff(options$cutoff, levels(input$y), input$positive)

  n_rows <- as.double(input$predictors$n_rows)
  check_fits_in_memory(8 * n_rows * length(levels(input$y)), "The matrix of votes")
  if (options$keep.inbag) {
    check_fits_in_memory(4 * n_rows * options$ntree, "The matrix of bags")
  }
  if (options$localImp) {
    check_fits_in_memory(8 * n_rows * length(input$schema$names), "The importance by row")
  }
  options
}

#' @param streams A list of `seed` and `index`, with an element for each tree.
#' @param cluster `NULL`, or a cluster whose workers grow them.
#' @return A list of the `trees` and any `leaf_rows`, and of the `tree`, `variable` and `gain` of
#'   their splits.
#' @noRd
grow_trees <- function(input, rules, sampling, streams, threads, cluster = NULL) {
  input <- seen_as(input, "fitting")
  input$predictors <- predictors_for(rules, input$predictors)
  if (!is.null(cluster)) {
    return(grow_trees_on(cluster, input, rules, sampling, streams, threads))
  }
  job <- new_job(threads, progress_bar("Growing trees", length(streams$index)))
  grown <- in_core(core_grow_forest(input, rules, sampling, streams, job))
  if (isTRUE(rules$keeps_rows)) {
    grown$leaf_rows <- tabulate_leaves(grown$trees, input$predictors, threads)
  }
  grown
}

#' Work out everything that depends on which rows each tree saw
#' @param fit A forest with its trees and impurity importance.
#' @noRd
add_bag_figures <- function(fit, input, threads) {
  held_out <- seen_as(input, "held_out")
  fit <- add_out_of_bag(fit, evaluate(fit, held_out, threads, fit$sampling, first_decision(fit)))
  if (fit$options$importance) {
    fit <- add_permutation_importance(fit, held_out, threads)
  }
  if (fit$options$keep.inbag) {
    fit$inbag <- bags_of(fit)
  }
  fit$proximity <- training_proximity(fit, input, threads)
  effort <- fit$ntree * (fit$mtry / length(fit$schema$names))
  fit$noise <- learn_noise(input, out_of_bag_scores(fit), effort, threads)
  refit_decision(fit)
}

#' How often each tree drew each row, drawn again from its stream
#' @noRd
bags_of <- function(fit) {
  with_row_names(in_core(core_bags(fit$sampling, fit$case_weights, fit$forest)), fitted_names(fit))
}

read_test_set <- function(options, input) {
  if (is.null(options$xtest)) {
    return(if (!is.null(options$ytest)) abort("{.arg ytest} needs {.arg xtest}."))
  }
  test <- list(predictors = read_predictors(input$schema, options$xtest))
  test$row_names <- names_of_rows(options$xtest)
  if (!is.null(options$ytest)) {
    test$y <- read_truth(input$schema, levels(input$y), options$xtest, options$ytest, "ytest")
  }
  test
}

#' Report the errors of every `period`-th tree
#' @param period A whole number; zero for no report.
#' @noRd
trace_errors <- function(fit, period) {
  if (period == 0L || period > fit$ntree) {
    return(invisible())
  }
  shown <- seq(period, fit$ntree, by = period)
  errors <- cbind(error_matrix(fit), Test = overall_errors(fit$test))
  colnames(errors)[1L] <- "OOB"
  print(data.frame(ntree = shown, signif(errors[shown, , drop = FALSE], 4L), check.names = FALSE),
    row.names = FALSE
  )
}
