# From the tasks' predictions to the result of cross_validate().

new_validation <- function(tasks, results, plan, folds, grid, metric) {
  keys <- lapply(c(setting = "setting", repetition = "repetition", fold = "fold"), function(key) {
    vapply(tasks, `[[`, 0L, key)
  })
  held <- lapply(tasks, `[[`, "held")
  task <- rep(seq_along(tasks), lengths(held))
  rows <- unlist(held)
  predictions <- bind_predictions(lapply(results, `[[`, "held"))
  shared <- on_shared_rows(predictions, keys$setting[task], keys$repetition[task], rows)
  paired <- usable_rows(c(shared, list(task = task, rows = plan$rows[rows])), plan$weights[rows])
  positive <- if (is.factor(paired$truth)) plan$positive
  plan$positive <- positive
  scores <- score_tasks(paired, keys, plan)
  training <- if (plan$optimism) do.call(rbind, lapply(results, `[[`, "training"))
  summary <- summarise_settings(paired, keys, scores, training, plan)
  metric <- choose_metric(metric, colnames(scores$metrics), positive)
  best <- best_setting(summary$estimate[summary$metric == metric], metric, plan$own_metric)

  by_row <- c(lapply(keys, `[`, task), list(row = plan$rows[rows]), predictions)
  in_order <- order(by_row$setting, by_row$repetition, rows)
  result <- list(
    summary = with_grid(summary, grid),
    metrics = with_grid(c(keys, list(n = scores$n), as.data.frame(scores$metrics)), grid),
    predictions = with_grid(rows_of_columns(by_row, in_order), grid),
    best = lapply(grid, `[[`, best), best_setting = best,
    folds = folds[match(seq_len(plan$n_rows), plan$rows), , drop = FALSE],
    grid = grid, metric = metric, positive = positive, gap = plan$timeline$gap,
    weights = plan$weights[match(seq_len(plan$n_rows), plan$rows)], n_dropped = plan$n_dropped
  )
  structure(result, class = "arboleda_cv")
}

bind_predictions <- function(pieces) {
  kinds <- vapply(pieces, function(piece) is.factor(piece$truth) + !is.null(piece$prob), 0L)
  if (any(kinds != kinds[1L])) {
    abort("Every fit must predict the same kind of thing: numbers, classes or probabilities.")
  }
  lapply(c(truth = "truth", predicted = "predicted", prob = "prob"), function(field) {
    parts <- lapply(pieces, `[[`, field)
    if (is.matrix(parts[[1L]])) do.call(rbind, parts) else unlist(parts)
  })
}

#' Make a prediction that one setting lacks missing in all, so that they are scored on the same rows
#'
#' A setting that predicts nothing has no figures, and leaves the others theirs.
#' @param settings,repetitions,rows Integer vectors, with an element for each prediction.
#' @noRd
on_shared_rows <- function(predictions, settings, repetitions, rows) {
  has_prediction <- is_predicted(predictions)
  if (!all(has_prediction)) {
    cells <- rows + as.double(max(rows)) * repetitions
    lacking <- cells[!has_prediction & settings %in% settings[has_prediction]]
    predictions$predicted[cells %in% lacking] <- NA
  }
  predictions
}

#' Each task's `n` scored rows, their total `weight`, and a matrix of its `metrics`
#' @param paired Paired rows of all held-out predictions, with each one's `task`.
#' @param keys A list of each task's `setting`, `repetition` and `fold`.
#' @noRd
score_tasks <- function(paired, keys, plan) {
  task <- new_factor(paired$task, as.character(seq_along(keys$fold)))
  n_classes <- function(truth) if (is.factor(truth)) sum(class_totals(truth) > 0L) else 0L
  all_classes <- n_classes(paired$truth)
  undefined <- fold_metrics(rows_of_columns(paired, 1L), plan, is_partial = TRUE) * NA
  metrics <- lapply(unname(split(seq_along(task), task)), function(rows) {
    if (length(rows) == 0L) {
      return(undefined)
    }
    fold <- rows_of_columns(paired, rows)
    fold_metrics(fold, plan, length(rows) == 1L || n_classes(fold$truth) < all_classes)
  })
  metrics <- do.call(rbind, metrics)
  list(n = class_totals(task), weight = class_totals(task, paired$weights), metrics = metrics)
}

#' The columns of `$summary`
#' @param training `NULL`, or a matrix of each task's metrics on its training rows.
#' @noRd
summarise_settings <- function(paired, keys, scores, training, plan) {
  metric <- colnames(scores$metrics)
  rows_of <- split(seq_along(paired$task), keys$setting[paired$task])
  bind_fields(lapply(unique(keys$setting), function(setting) {
    tasks <- which(keys$setting == setting & scores$n > 0L)
    by_fold <- scores$metrics[tasks, , drop = FALSE]
    estimate <- colSums(by_fold * scores$weight[tasks]) / sum(scores$weight[tasks])
    pooled <- is.na(estimate) | metric %in% of_outcomes("pooled_metrics")
    if (any(pooled) && length(tasks) > 0L) {
      rows <- rows_of[[as.character(setting)]]
      estimate[pooled] <- pooled_metrics(paired, rows, keys$repetition, plan)[pooled]
    }
    fitted <- estimate * NA
    if (!is.null(training)) {
      fitted <- nan_to_na(colMeans(training[tasks, , drop = FALSE], na.rm = TRUE))
    }
    lapply(FUN = unname, list(
      setting = rep(setting, length(metric)), metric = metric, estimate = estimate,
      sd = apply(by_fold, 2L, stats::sd), training = fitted,
      optimism = (fitted - estimate) * direction_of(metric, plan$own_metric), pooled = pooled
    ))
  }))
}

#' The mean over the repetitions of the metrics of each one's predictions
#' @param rows The positions of one setting's predictions in `paired`.
#' @param repetitions Each task's repetition.
#' @noRd
pooled_metrics <- function(paired, rows, repetitions, plan) {
  metrics <- lapply(split(rows, repetitions[paired$task[rows]]), function(rows) {
    fold_metrics(rows_of_columns(paired, rows), plan)
  })
  nan_to_na(colMeans(do.call(rbind, metrics), na.rm = TRUE))
}

choose_metric <- function(metric, available, positive) {
  preferred <- c(if (!is.null(positive)) "auc", of_outcomes("default_metric"))
  check_choice(metric %||% intersect(preferred, available)[1L], "metric", available)
}

best_setting <- function(estimates, metric, own) {
  if (length(estimates) > 1L && all(is.na(estimates))) {
    warn("{.val {metric}} is undefined for every setting, so the first is reported as the best.")
  }
  c(which.max(estimates * direction_of(metric, own)), 1L)[1L]
}

#' A data frame of `columns`, with the grid's values after the number of the setting
#' @param columns A named list that starts with `setting`. `NULL` elements are left out.
#' @noRd
with_grid <- function(columns, grid) {
  values <- lapply(grid, `[`, columns$setting)
  names(values) <- make.unique(c(names(columns), names(grid)))[-seq_along(columns)]
  as_data_frame(c(columns[1L], values, Filter(Negate(is.null), columns[-1L])))
}
