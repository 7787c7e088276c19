# The least size of a leaf under weights or `balance`, and for counts. A rare class that is hard to
# tell apart needs large leaves, or trees fit its noise; an easy one needs small ones. A pilot
# forest finds which it is. The factors were chosen by bench/studies/balance-leaves.R.

forest_leaf_factors <- c(down = 4, up = 2, smote = 2, rose = 4)
bagging_leaf_factor <- 6

n_pilot_trees <- 50L

# Sizes are tried this far apart, as the deviance is flat near its least. The largest still leaves
# room for so many leaves.
leaf_size_step <- 3
least_tried_leaves <- 6

balanced_leaf_size <- function(input, rules, sampling, threads) {
  sizes <- sort(weighted_class_sizes(input), decreasing = TRUE)
  # As in the core, one tiny class does not set the size of the others.
  floored <- pmax(sizes, 10)
  per_class <- switch(rules$balance, down = min(floored), rose = mean(sizes), sizes[[1L]])
  drawn <- per_class * (sum(sampling$sizes) / sampling$n_units)
  shortfall <- 1 - max(pilot_auc(input, threads), 0.5)
  as.integer(max(round(rules$leaf_factor * shortfall^2 * drawn / sqrt(floored[[2L]])), 1))
}

#' Grow a forest that is not kept
#' @return What `evaluate()` gives for it out of bag.
#' @noRd
try_pilot <- function(input, rules, sampling, streams, threads) {
  trees <- grow_trees(input, rules, sampling, streams, threads)$trees
  forest <- c(list(trees = trees, pooling = "mean", n_classes = nlevels(input$y)), streams)
  forest$has_masses <- rules$with_masses
  in_core(core_evaluate(forest, seen_as(input, "held_out"), sampling, list(), new_job(threads)))
}

#' The out-of-bag AUC of a small down-sampled forest, or 1 if too few rows leave its bags to tell
#' @noRd
pilot_auc <- function(input, threads) {
  input$strata <- NULL
  sampling <- new_sampling(input, balance = "down")
  mtry <- choose_mtry(NULL, length(input$schema$names), classes_outcome)
  rules <- new_rules(list(mtry = mtry, balance = "down"))
  scores <- try_pilot(input, rules, sampling, new_streams(n_pilot_trees), threads)$scores
  rows <- list(scores = scores, truth = input$y, weights = input$weights)
  rows <- rows_at(rows, is_usable(rows))
  rows$prob <- rows$scores
  min(ranking_metrics(rows, input$positive)[["auc"]], 1, na.rm = TRUE)
}

#' Pooled leaves give a ratio of noisy sums, which is biased towards the light rows unless a leaf
#' would be expected to hold a heavy one too
#' @param class_factors `NULL`, or what the priors multiply each class's weights by.
#' @noRd
weighted_leaf_size <- function(input, class_factors) {
  bands <- response_bands(input$y)
  weights <- input$weights %||% rep(1, length(bands))
  sizes <- class_totals(bands[weights > 0])
  means <- (class_totals(bands, weights) * (class_factors %||% 1) / sizes)[sizes > 0L]
  means <- means[means > 0]
  as.integer(min(max(means) / min(means), sqrt(min(sizes[sizes > 0L]))) + 1e-8)
}

#' The best leaves for counts hold a few rows if rates differ widely, and thousands if they hardly
#' do. So sizes are tried, down or else up, for as long as the out-of-bag deviance falls.
#' @noRd
tried_leaf_size <- function(input, rules, sampling, threads) {
  n_drawn <- sum(sampling$sizes) * max(input$predictors$n_rows / sampling$n_units, 1)
  if (sampling$always_in) {
    sampling <- new_sampling(replace(input, "strata", NULL))
  }
  streams <- new_streams(n_pilot_trees)
  error_at <- function(size) {
    rules$minbucket <- size
    try_pilot(input, rules, sampling, streams, threads)$curve[n_pilot_trees, 1L]
  }
  n_with_events <- sum(input$y[, 2L] * (input$weights %||% 1) > 0)
  largest <- max(n_drawn / least_tried_leaves, 1)
  size <- first <- as.integer(clamp(n_drawn / sqrt(n_with_events), 1, largest))
  least_error <- error_at(size)
  for (step in c(1 / leaf_size_step, leaf_size_step)) {
    while ((trial <- as.integer(clamp(size * step, 1, largest))) != size) {
      error <- error_at(trial)
      if (!isTRUE(error < least_error)) break
      size <- trial
      least_error <- error
    }
    if (size != first) break
  }
  size
}
