# What ensembles need to model times to an event.

# A node's risk is drawn towards its parent's by so many events, as one early event would otherwise
# give a leaf any risk at all.
survival_prior_events <- 2

#' A forest's default `minbucket`: a leaf expects a fifth of the square root of the sample's events
#' @noRd
survival_leaf_size <- function(input, sampling) {
  people <- (input$people %||% 1) * ((input$weights %||% rep(1, nrow(input$y))) > 0)
  drawn <- people * sum(sampling$sizes) / sampling$n_units
  as.integer(max(round(sum(drawn) / (5 * sqrt(sum(drawn * statuses(input$y))))), 3))
}

#' Breslow's hazard for a boosted model
#'
#' Training risks are too sure of who survives, so held-out ones serve if every row has one.
#' @param rows The training rows, from `with_level_numbers()`.
#' @noRd
boosted_baseline <- function(fit, rows, threads) {
  risks <- fit[["held_out"]]$scores %||% NA
  if (anyNA(risks)) {
    scores <- raw_scores(fit$forest, seen_as(rows, "held_out")$predictors, new_job(threads))
    risks <- exp(scores[seq_len(nrow(fit$y))])
  }
  baseline_hazard(fit$y, fit$case_weights, as.vector(risks))
}

# nolint start: object_name_linter, object_length_linter.

# Kaplan and Meier's curve of the training rows, under the forest's weights.
#' @export
survival_curves.arboleda_bagged <- function(fit, predictors, times, threads) {
  check_keeps_curves(fit)
  rising <- order(exit_times(fit$y), -statuses(fit$y))
  y <- take_rows(fit$y, rising)
  curves <- in_core(core_survival_curves(
    new_weighing(fit, predictors, rising), exit_times(y), statuses(y), sort(times), new_job(threads)
  ))
  if (is.unsorted(times)) curves[, match(times, sort(times)), drop = FALSE] else curves
}

#' @export
survival_curves.arboleda_boost <- function(fit, predictors, times, threads) {
  check_keeps_curves(fit)
  if (length(kept_trees(fit)$trees) < fit$ntree * fit$forest$sum$per_round) {
    abort("The baseline hazard is for all {fit$ntree} rounds, so curves cannot take {.arg ntree}.")
  }
  risks <- if (is.null(predictors)) {
    held_out_scores(fit)$scores
  } else {
    exp(model_scores(fit, predictors, threads))
  }
  proportional_curves(risks, fit$baseline, times)
}

# nolint end

check_keeps_curves <- function(fit) {
  if (is_slim(fit)) {
    abort("Curves need the training rows' times, which {.fn slim} removed. Risks do not.")
  }
}
