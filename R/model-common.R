# What every model holds, whatever its kind.

# The layout of saved models. A release that changes it must go on reading the earlier ones.
model_format <- 2L

#' Refuse data without a response, settle its outcome and positive class, and look for copied rows
#' @return `input`, with its `positive` class.
#' @noRd
supervised <- function(input, positive) {
  if (is.null(input$y)) {
    abort("There is no response. Put one on the left of the formula, or give {.arg y}.")
  }
  check_learnable(input$y, input$weights, input$schema$response)
  input$schema$outcome <- outcome_for(input$y)$name
  input$positive <- choose_positive(input$y, positive %||% input$positive, input$weights)
  with_copies_grouped(input)
}

#' The fields that all models share
#' @noRd
model_fields <- function(input) {
  pair <- if (!is.null(input$positive)) classes_in_play(input$y)
  list(
    format = model_format,
    schema = input$schema,
    classes = levels(input$y),
    positive = input$positive,
    negative = pair[pair != input$positive],
    resampled = input$resampled,
    n_dropped = input$n_dropped
  )
}

is_our_model <- function(fit) {
  inherits(fit, c("arboleda_cart", "arboleda_ensemble"))
}

#' Refuse anything but a sound model that predicts
#' @param makers A phrase, the functions that return those.
#' @noRd
check_model <- function(fit, classes = c("arboleda_cart", "arboleda_ensemble"),
                        makers = "cart(), random_forest(), bagging() or boosting") {
  check_given(fit)
  if (inherits(fit, "arboleda_unsupervised")) {
    abort_unsupervised()
  }
  if (!inherits(fit, classes)) {
    abort_argument(fit, "fit", paste("a model from", makers))
  }
  check_format(fit)
}

#' @param what A phrase for something that only a model of classes has.
#' @noRd
check_predicts_classes <- function(fit, what) {
  if (is.null(fit[["classes"]])) abort_outcome(what, classes_outcome, outcome_of(fit))
}
