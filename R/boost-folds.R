# The rows that gradient boosting holds out, and the length that they choose.

#' The share of the rows that each model holds out; `NULL` for one model of all the rows
#' @param folds,validation What the user passed.
#' @param is_needed Whether some rows must be held out, a logical.
#' @noRd
held_out_shares <- function(input, folds, validation, is_needed) {
  if (!is.null(validation)) {
    if (!is.null(folds)) {
      abort("Give either {.arg folds} or {.arg validation}.")
    }
    if (!is_number_in(validation, 0, 1) || validation %in% 0:1) {
      abort_argument(validation, "validation", "a share of the rows, between 0 and 1")
    }
    return(validation)
  }
  if (!is.null(folds)) {
    folds <- check_count(folds, "folds", 2L, 100L)
    return(rep(1 / folds, folds))
  }
  if (is_needed && NROW(input$y) > 1L) {
    sizes <- class_totals(response_bands(input$y))
    if (sum(sizes) >= 30000L && min(sizes[sizes > 0L]) >= 3000L) 0.1 else rep(0.2, 5L)
  }
}

#' The model that holds each row out, from 1, or 0 if none does
#' @param shares A result of `held_out_shares()`.
#' @noRd
boosting_folds <- function(input, shares) {
  folds <- integer(NROW(input$y))
  if (is.null(shares)) {
    return(folds)
  }
  has_weight <- rep_len(input$weights %||% 1, length(folds)) > 0
  strata <- number_by_appearance(has_weight * as.integer(input$strata %||% response_bands(input$y)))
  folds <- draw_parts(c(shares, if (length(shares) == 1L) 1 - shares), strata, input$groups)
  if (length(unique(folds[has_weight])) < 2L) {
    abort(c(
      "There are too few rows, or groups, to hold some out and so choose the number of rounds.",
      "Give {.arg ntree}."
    ))
  }
  # Few groups may leave a fold empty.
  match(folds, sort(unique(folds[has_weight & folds <= length(shares)])), 0L)
}

#' A table of counts with a row for each of its people, first one from each row; else `input`
#' @noRd
as_people <- function(input) {
  people <- input$people
  if (is.null(people)) {
    return(input)
  }
  rows <- c(seq_along(people), rep(seq_along(people), people - 1L))
  input$weights <- rescale_weights((input$weights / people)[rows])
  by_row <- intersect(c("y", "offset", "strata"), names(input))
  input[by_row] <- lapply(input[by_row], take_rows, rows)
  input$predictors <- predictor_rows(input$predictors, rows)
  input[c("people", "groups")] <- NULL
  input
}

#' The `recipe` and the number of `rounds` with the least pooled loss
#' @param runs A list by recipe of the results of `run_boosting()`.
#' @param without `NULL`, or a fold that has no say. A single share always has: it is large, and its
#'   choice among a smooth curve's points hardly flatters it.
#' @noRd
best_run <- function(runs, without = NULL) {
  totals <- lapply(runs, function(run) {
    has_say <- ncol(run$held_out) == 1L | !seq_len(ncol(run$held_out)) %in% without
    rowSums(run$held_out[, has_say, drop = FALSE])
  })
  recipe <- which.min(vapply(totals, min, 0))
  list(recipe = recipe, rounds = which.min(totals[[recipe]]))
}
