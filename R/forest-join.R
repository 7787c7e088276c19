# Joining forests that were fitted apart. Without their data, only totals can be added up.

#' @rdname grow
#' @export
c.arboleda_ensemble <- function(..., data = NULL, threads = getOption("arboleda.threads", 2L)) {
  fits <- unname(Filter(Negate(is.null), list(...)))
  check_joinable(fits)
  if (!is.null(data)) {
    input <- read_training_again(fits[[1L]], data)
    return(add_bag_figures(join_trees(fits), input, threads))
  }
  if (length(fits) == 1L) {
    return(fits[[1L]])
  }
  fit <- drop_unshared_measures(join_trees(fits), fits)
  fit <- add_out_of_bag(fit, pool_out_of_bag(fits))
  if (fit$options$importance) {
    fit <- pool_permutation_importance(fit, fits)
  }
  if (fit$options$keep.inbag) {
    fit$inbag <- bags_of(fit)
  }
  if (!is.null(fit$options[["oob.prox"]])) {
    fit$proximity <- pool_proximity(fits)
  }
  refit_decision(fit)
}

#' @export
c.arboleda_unsupervised <- c.arboleda_ensemble

check_joinable <- function(fits) {
  lapply(fits, check_extensible, "...")
  lapply(fits, check_not_from_spark)
  first <- what_trees_share(fits[[1L]])
  for (i in seq_along(fits)[-1L]) {
    other <- what_trees_share(fits[[i]])
    differs <- Find(function(name) !identical(first[[name]], other[[name]]), names(c(first, other)))
    if (!is.null(differs)) {
      abort("Only forests fitted alike can be joined, but forests 1 and {i} differ in {differs}.")
    }
  }
  streams <- unlist(lapply(fits, function(fit) {
    complex(real = fit$forest$seed, imaginary = fit$forest$index)
  }))
  if (anyDuplicated(streams) > 0L) {
    abort(c(
      "These forests have {sum(duplicated(streams))} tree{?s} in common, which would count twice.",
      "Fit each from a seed of its own, or use {.fn grow}."
    ))
  }
  added <- lapply(fits, function(fit) fit[["asked"]]$added)
  if (!all(vapply(added[lengths(added) > 0L], identical, NA, added[[1L]]))) {
    warn("The forests differ in their cut-off or calibration. The result follows the first.")
  }
}

#' What must be the same in forests that are joined, named as an error would name it
#' @noRd
what_trees_share <- function(fit) {
  rules <- fit$rules
  if (!is.null(rules$leaf_factor %||% rules$tried_leaves)) {
    rules$minbucket <- NULL # Each forest's own pilot chose it.
  }
  rules$stands_alone <- NULL # It follows from the levels' scores, and format 1 lacks it.
  rules <- Filter(Negate(is.null), rules)
  arguments <- c(
    minsplit = model_words(fit)$minsplit, keeps_rows = "quantreg", random_cuts = "questions"
  )
  is_renamed <- names(rules) %in% names(arguments)
  names(rules)[is_renamed] <- arguments[names(rules)[is_renamed]]
  c(list(
    kind = class(fit), `their predictors` = list(fit$fingerprint, fit$schema[c("names", "levels")]),
    `their response` = fit$y, weights = fit$case_weights, `their sampler` = fit$resampled,
    `their positive class` = fit$positive, `their levels' scores` = fit$forest$level_scores,
    `how weighted leaves are pooled` = rules$with_masses,
    `cutoff or loss` = core_rule(fit[["asked"]]$built_in[[2L]]$value %||% first_decision(fit), fit)
  ), rules, list(`their sampling` = Filter(Negate(is.null), fit$sampling)))
}

#' Give up the first forest's measures that cannot be pooled with the others'
#' @noRd
drop_unshared_measures <- function(fit, fits) {
  fields <- c(importance = "importanceSD", localImp = "localImportance", oob.prox = "proximity")
  lost <- Filter(function(option) {
    settings <- lapply(fits, function(part) part$options[[option]])
    # Bags do not tell which of the rows left out of them were set aside for pruning, nor which
    # rows of a table of counts were left out.
    is_hidden <- option == "oob.prox" && isTRUE(settings[[1L]]) &&
      (fit$sampling$prune || !is.null(fit$sampling$people))
    is_hidden || length(unique(settings)) > 1L
  }, names(fields))
  if (length(lost) > 0L) {
    measures <- c(
      importance = "permutation importance", localImp = "importance by row", oob.prox = "proximity"
    )
    warn(c(
      "What the forests store does not give their joint {measures[lost]}, which {?is/are} dropped.",
      "Fit them all with the same options, or give {.arg data} to follow the first."
    ))
  }
  for (option in lost) {
    fit$options[[option]] <- if (option != "oob.prox") FALSE
    fit[[fields[[option]]]] <- NULL
  }
  fit
}

#' What `evaluate()` would give for all the trees out of bag, but for the middle of the curve
#' @noRd
pool_out_of_bag <- function(fits) {
  first <- fits[[1L]]
  n_trees <- sum_over(fits, function(fit) fit$oob.times)
  masses <- sum_over(fits, function(fit) fit[["oob_masses"]])
  totals <- if (length(masses) > 0L) masses else n_trees
  mean_of <- function(means_in) {
    sums <- sum_over(fits, function(fit) pooled_totals(fit, means_in(fit)))
    sums / replace(totals, totals == 0, NA)
  }
  scores <- mean_of(out_of_bag_scores)
  start <- error_matrix(first)
  curve <- matrix(NA_real_, sum_over(fits, function(fit) fit$ntree), ncol(start))
  # A model with a later cut-off or calibration has restated its last row.
  kept <- seq_len(first$ntree - !is.null(first[["asked"]]))
  curve[kept, ] <- start[kept, ]
  rows <- list(scores = scores, truth = first$y, weights = first$case_weights)
  curve[nrow(curve), ] <- nan_to_na(final_errors(first, rows_at(rows, !is.na(scores[, 1L]))))
  votes <- if (!is.null(first$votes)) mean_of(vote_shares)
  list(scores = scores, votes = votes, n_trees = n_trees, masses = masses, curve = curve)
}

#' The totals over the trees from which some out-of-bag means came
#' @noRd
pooled_totals <- function(fit, means) {
  times <- fit[["oob_masses"]] %||% fit$oob.times
  totals <- by_times_out(unname(means), times)
  # Where the leaves were pure the totals are whole, and a tie must stay a tie.
  whole <- which(round(totals) / times == means)
  replace(totals, whole, round(totals[whole]))
}
