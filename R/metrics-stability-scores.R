# The scores whose drift is measured. An ensemble's scores of its own training rows are too extreme,
# and its held-out scores are noisier than its predictions, as they come from part of the trees.
# Either would pass for drift. So those rows get held-out scores, and others like ones.

#' @param data A list of the two tables, as the user gave them.
#' @return A list with, for each table, its rows' `values`, numbers or a factor, and the positions
#'   of any `unfair` rows: training rows that were never held out.
#' @noRd
drifting_scores <- function(fit, data) {
  training <- lapply(data, training_rows_in, fit = fit)
  parts <- if (any(lengths(training) > 0L)) parts_or_warn(fit)
  # New levels are what this function reports, and need no warning.
  predictions <- suppressWarnings(classes = "arboleda_warning", Map(function(rows, training) {
    if (is.null(parts)) predictions_of(fit, rows) else like_held_out(fit, rows, training, parts)
  }, data, training))
  prob <- predictions[[1L]][["prob"]]
  positive <- if (has_decision(fit)) {
    fit[["positive"]]
  } else if (NCOL(prob) == 2L) {
    colnames(prob)[which.min(colMeans(prob, na.rm = TRUE))]
  }
  Map(function(prediction, training) {
    values <- if (is.null(positive)) prediction$predicted else prediction$prob[, positive]
    list(values = values, unfair = training[parts$keys == 0L])
  }, predictions, training)
}

#' The positions in `data` of an ensemble's training rows; `NULL` if it lacks any, or is no ensemble
#' @noRd
training_rows_in <- function(fit, data) {
  if (!inherits(fit, "arboleda_ensemble")) {
    return(NULL)
  }
  if (!is_slim(fit)) {
    return(find_training_rows(fit, data)$rows)
  }
  if (identical(fingerprint_of(fit, data), fit$fingerprint)) seq_len(count_rows(fit))
}

parts_or_warn <- function(fit) {
  held <- tryCatch(held_out_rows(fit)$scores, arboleda_error = function(error) NULL)
  parts <- if (!is.null(held)) held_out_parts(fit, held)
  if (is.null(parts)) {
    warn(c(
      "The model scores its training rows unlike new ones, so its score may seem to drift.",
      "Compare two sets of rows that it was not fitted to."
    ))
  }
  parts
}

#' Predictions of each row from a part of the trees; for a training row, one that did not see it
#' @param training `NULL`, or the positions in `data` of the training rows.
#' @param parts The result of `held_out_parts()`.
#' @noRd
like_held_out <- function(fit, data, training, parts) {
  predictors <- read_predictors(fit$schema, data)
  offset <- read_offset(fit$schema, data)
  place <- match(seq_len(predictors$n_rows), training)
  scores <- take_rows(parts$scores, place)
  keys <- parts$keys[place]
  others <- which(is.na(place))
  usual <- parts$keys[parts$keys > 0L]
  keys[others] <- usual[ceiling(seq_along(others) / length(others) * length(usual))]
  open <- which(is.na(scores[, 1L]) & keys > 0L)
  for (rows in split(open, keys[open])) {
    forest <- parts$forest(keys[rows[1L]])
    raw <- raw_scores(forest, predictor_rows(predictors, rows), new_job())
    scores[rows, ] <- apply_link(fit, raw + (offset[rows] %||% 0), forest)
  }
  predictions_from(fit, scores)
}

#' The parts of an ensemble that give its held-out scores; `NULL` if it did not keep them
#' @param held A matrix of those scores.
#' @return A list of `keys`, an integer for each training row, 0 if it was never held out; `forest`,
#'   a function from a key to such a part; and the `scores`, missing where that part must give them.
#' @noRd
held_out_parts <- function(fit, held) UseMethod("held_out_parts")

# nolint start: object_name_linter, object_length_linter.

# An out-of-bag score is a mean of fewer trees, and so is coarser and more often 0.
#' @export
held_out_parts.arboleda_ensemble <- function(fit, held) {
  if (has_bags(fit)) {
    list(keys = as.integer(fit$oob.times), scores = held, forest = function(n) trees_of(fit, n))
  }
}

# The stored scores are from models of other lengths than those that were kept.
#' @export
held_out_parts.arboleda_boost <- function(fit, held) {
  whole <- trees_of(fit)
  folds <- (seq_len(whole$sum$per_round) - 1L) %/% nrow(whole$sum$loadings) + 1L
  list(keys = fit$plan$folds[seq_len(nrow(held))], scores = held * NA, forest = function(fold) {
    part <- replace(whole, "trees", list(whole$trees[folds == fold]))
    part$sum$per_round <- sum(folds == fold)
    part
  })
}

# nolint end
