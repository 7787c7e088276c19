#' The core's rules for the kinds of question and for monotone variables
#' @param monotone,questions What the user passed: see [random_forest()].
#' @param input A list from `read_training()`.
#' @return A list of `hyperplanes`, `balls` and `directions`.
#' @noRd
shape_rules <- function(monotone, questions, input) {
  kinds <- c("threshold", "hyperplane", "ball")
  if (!is.character(questions) || length(questions) == 0L) {
    abort_argument(questions, "questions", paste("any of", toString(dQuote(kinds, FALSE))))
  }
  asked <- kinds %in% vapply(questions, check_choice, "", "questions", kinds)
  list(
    hyperplanes = asked[2L], balls = asked[3L],
    directions = monotone_directions(monotone, input)
  )
}

#' @inheritParams shape_rules
#' @return `NULL`, or an integer for each predictor: the way in which the mean, or the second
#'   class's probability, may move with it.
#' @noRd
monotone_directions <- function(monotone, input) {
  if (length(monotone) == 0L) {
    return(NULL)
  }
  named <- !is.null(names(monotone)) && !anyDuplicated(names(monotone))
  if (!is.numeric(monotone) || !named || !all(monotone %in% -1:1)) {
    abort_argument(monotone, "monotone", "1 or -1 for each of some predictors, as in c(cash = -1)")
  }
  variables <- match(names(monotone), input$schema$names)
  if (anyNA(variables)) {
    abort("{.arg monotone} names {.field {names(monotone)[is.na(variables)]}}, not a predictor.")
  }
  unordered <- input$predictors$n_levels[variables] > 0L & monotone != 0
  if (any(unordered)) {
    abort("{.field {names(monotone)[unordered]}} cannot be monotone: its levels have no order.")
  }
  check_not_in_terms(names(monotone)[monotone != 0], input$schema$transforms)
  sign <- 1L
  if (is.factor(input$y)) {
    if (nlevels(input$y) != 2L) {
      abort("{.arg monotone} needs two classes, but the response has {nlevels(input$y)} levels.")
    }
    sign <- if (identical(input$positive, levels(input$y)[1L])) -1L else 1L
  }
  replace(integer(length(input$schema$names)), variables, sign * as.integer(monotone))
}

#' A term that is computed from a monotone column could move the prediction either way with it
#' @param columns A character vector, the monotone predictors.
#' @param transforms A schema's list of terms.
#' @noRd
check_not_in_terms <- function(columns, transforms) {
  for (term in names(transforms)) {
    shared <- intersect(columns, names(transforms[[term]]$inputs))
    if (length(shared) > 0L) {
      abort("{.field {shared}} cannot be monotone, since the term {.code {term}} depends on it too.")
    }
  }
}
