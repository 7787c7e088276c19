# What sets gradient boosting apart from other models: see R/model-kinds.R.
#
# Its forest has a `sum`. The trees feed some outputs in turn, and each output is the sum of its
# trees, averaged over the folds' models. The raw scores are `base + outputs %*% loadings`.

#' Raw scores from a function that averages trees: for any other forest, just its result
#' @param mean_of A function from a forest to a matrix of its trees' mean.
#' @noRd
over_outputs <- function(forest, mean_of) {
  if (is.null(forest[["sum"]])) {
    return(mean_of(forest))
  }
  totals <- lapply(output_forests(forest), function(own) own$n_rounds * mean_of(own))
  as_raw_scores(do.call(cbind, totals), forest$sum)
}

#' A list with a forest for each output, and its `n_rounds`
#' @noRd
output_forests <- function(forest) {
  sum <- forest$sum
  n_outputs <- nrow(sum$loadings)
  forest$n_rounds <- length(forest$trees) / sum$per_round
  lapply(seq_len(n_outputs), function(output) {
    replace(forest, "trees", list(forest$trees[seq_len(n_outputs) == output]))
  })
}

as_raw_scores <- function(outputs, sum) {
  outputs %*% sum$loadings + rep(sum$base, each = nrow(outputs))
}

#' The explanation of the outputs: see R/explain-shap-scales.R
#' @noRd
output_shap <- function(fit, predictors, threads) {
  forests <- output_forests(kept_trees(fit))
  n_cells <- as.double(predictors$n_rows) * length(predictors$n_levels)
  check_fits_in_memory(8 * n_cells * length(forests), "The SHAP values")
  seen <- seen_by(predictors, fit$forest)
  found <- lapply(forests, function(forest) {
    job <- new_job(threads, progress_bar("Explaining trees", length(forest$trees)))
    lapply(in_core(core_ensemble_shap(forest, seen, NA_integer_, job)), `*`, forest$n_rounds)
  })
  found <- do.call(Map, c(cbind, unname(found)))
  replace(found, "baseline", list(as.vector(found$baseline)))
}

boosting_loss <- function(fit) objectives[[fit$objective]]$loss

held_out_label <- function(fit) if (max(fit$plan$folds) > 1L) "Cross-validated" else "Validation"

describe_length <- function(fit) {
  n_models <- fit$forest$sum$per_round %/% nrow(fit$forest$sum$loadings)
  rules <- fit$rules
  c(
    paste0("Depth: ", rules$maxdepth, "; learning rate: ", format(signif(rules$learning_rate, 2L))),
    if (n_models > 1L) sprintf("It is the mean of %d models, each without one fold.", n_models),
    if (fit$stopped == "validation") {
      paste0("More rounds did not lower the held-out ", boosting_loss(fit), ".")
    } else if (!is.null(fit$rules$patience)) {
      "The held-out loss was still falling. grow() adds rounds."
    }
  )
}

# nolint start: object_name_linter, object_length_linter.

#' @export
model_words.arboleda_boost <- function(fit) {
  is_log <- identical(fit$forest$sum$link, "log")
  list(
    title = "Gradient boosting", counts = "round", held_out = "held-out rows",
    raw_class = "Log-odds", balance = "`balance`", error = boosting_loss(fit),
    raw_number = if (is_log) paste("Log of predicted", predicted_name(fit))
  )
}

#' @export
check_extensible.arboleda_boost <- function(fit, name) {
  abort("Boosting's trees depend on those before them, so cannot be joined. Use {.fn grow}.")
}

#' @export
held_out_scores.arboleda_boost <- function(fit) {
  if (!is.null(fit$resampled)) {
    abort(resampled_note)
  }
  NextMethod()
}

#' @export
apply_link.arboleda_boost <- function(fit, scores, forest) {
  switch(forest$sum$link,
    identity = scores,
    log = exp(scores),
    logit = 1 / (1 + exp(-scores)),
    softmax = {
      odds <- exp(scores - scores[cbind(seq_len(nrow(scores)), max.col(scores, "first"))])
      odds / rowSums(odds)
    },
    abort("The model is damaged, in its link.")
  )
}

#' @export
predict_votes.arboleda_boost <- function(fit, forest, predictors, job, as_shares) {
  abort("Gradient boosting adds its trees up, and has no votes. Use {.code type = \"prob\"}.")
}

#' @export
tree_shap.arboleda_boost <- function(fit, predictors, outputs, threads) {
  found <- output_shap(fit, predictors, threads)
  sum <- fit$forest$sum
  wanted <- if (anyNA(outputs)) 1L else outputs
  list(
    values = found$values %*% sum$loadings[, wanted, drop = FALSE],
    baseline = as_raw_scores(rbind(found$baseline), sum)[wanted],
    scores = as_raw_scores(found$scores, sum)
  )
}

#' @export
response_shap.arboleda_boost <- function(fit, predictors, classes, threads) {
  sum <- fit$forest$sum
  if (sum$link == "identity") {
    return(raw_shap(fit, predictors, classes, threads))
  }
  mapped(output_shap(fit, predictors, threads), function(outputs) {
    scores <- present_scores(fit, as_raw_scores(outputs, sum), "prob", NULL)
    if (length(classes) > 0L) scores[, classes, drop = FALSE] else cbind(scores)
  })
}

#' @export
fitted_curves.arboleda_boost <- function(fit) {
  cbind(Training = fit$train.loss, `Held out` = if (is.null(fit$resampled)) fit$validation.loss)
}

#' @export
error_curves.arboleda_boost <- function(fit, newdata, y, threads) {
  if (is.null(newdata)) {
    held_out_scores(fit)
    losses <- cbind(fit$validation.loss[seq_len(fit$ntree)])
    return(structure(losses, error = boosting_loss(fit)))
  }
  rows <- read_judged(fit$schema, fit$classes, newdata, y)
  forest <- kept_trees(fit)
  seen <- seen_by(rows$predictors, forest)
  step <- replace(forest, "sum", list(replace(forest$sum, "base", list(0 * forest$sum$base))))
  scores <- plus_offset(outer(rep(1, seen$n_rows), forest$sum$base), fit, newdata)
  if (anyNA(scores)) { # A row that lacks its offset has no say.
    rows$weights <- (rows$weights %||% 1) * !is.na(scores[, 1L])
    scores[is.na(scores)] <- 0
  }
  curves <- vector("list", fit$ntree)
  for (round in seq_along(curves)) {
    step$trees <- forest$trees[(round - 1L) * forest$sum$per_round + seq_len(forest$sum$per_round)]
    scores <- scores + raw_scores(step, seen, new_job(threads))
    linked <- list(scores = apply_link(fit, scores, forest), truth = rows$y, weights = rows$weights)
    curves[[round]] <- final_errors(fit, linked)
  }
  curves <- do.call(rbind, curves)
  if (is.null(fit[["asked"]])) curves else with_final_decision(curves, fit, scores, rows)
}

#' @export
print_errors.arboleda_boost <- function(fit) {
  describe_loss <- function(label, loss) {
    paste0(label, " ", boosting_loss(fit), ": ", format_loss(loss))
  }
  if (is.null(fit$validation.loss)) {
    return(say(
      describe_loss("Training", fit$train.loss[fit$ntree]),
      "These rows shaped the model. For its error on new ones, use assess() or cross_validate()."
    ))
  }
  say(describe_length(fit))
  if (!is.null(fit$resampled)) {
    return(say(resampled_note))
  }
  label <- held_out_label(fit)
  say(describe_loss(label, fit$held_out$loss))
  if (!is.null(fit$classes)) {
    print_figures(fit, fit$held_out, label)
    say(describe_cross_fitting(fit), describe_rare_held_out(fit, label))
  }
}

# nolint end
