# A binomial glm() with a cut-off or a calibration, so that it can be the benchmark on equal terms.
# Its fitted probabilities are the raw scores. It does not inherit from glm, whose summaries would
# describe other probabilities than those it predicts.

#' A model to which `set_cutoff()` and `calibrate()` can add a step
#' @noRd
as_classifier <- function(fit) {
  if (inherits(fit, "glm")) {
    return(new_glm_classifier(fit))
  }
  if (!inherits(fit, "arboleda_glm")) check_classifier(fit)
  fit
}

new_glm_classifier <- function(glm) {
  truth <- binomial_classes(glm)
  if (nlevels(truth) != 2L) {
    abort("A {.fn glm} needs a binomial response of two classes for a cut-off or a calibration.")
  }
  classes <- levels(truth)
  positive <- choose_positive(truth, NULL, glm$prior.weights)
  structure(class = "arboleda_glm", list(
    glm = glm, terms = stats::terms(glm), classes = classes, positive = positive,
    negative = setdiff(classes, positive), decision = decision_rule(classes, positive)
  ))
}

#' Whether a model keeps its own positive class, calibration and cut-off
#' @noRd
has_decision <- function(fit) is_our_model(fit) || inherits(fit, "arboleda_glm")

#' @rdname set_cutoff
#' @param object A [glm()] from `set_cutoff()` or [calibrate()].
#' @param type `"response"` or `"class"` for a factor, or `"prob"` for a matrix of probabilities.
#' @export
predict.arboleda_glm <- function(object, newdata, type = c("response", "class", "prob"), ...) {
  check_dots_empty(...)
  check_given(newdata)
  type <- check_choice(type, "type", c("response", "class", "prob"))
  predictions_of(object, newdata)[[if (type == "prob") "prob" else "predicted"]]
}

#' @export
print.arboleda_glm <- function(x, ...) {
  print(x$glm, ...)
  say("", describe_decision(x))
  invisible(x)
}

# nolint start: object_name_linter.

#' @export
predictions_of.arboleda_glm <- function(fit, newdata) {
  scores <- explain_failure(predictions_of(fit$glm, newdata), "predict()")$prob
  list(predicted = classes_of(fit, scores), prob = probabilities_of(fit, scores))
}

#' @export
truth_in.arboleda_glm <- function(fit, newdata, y) {
  table <- read_table(newdata, "newdata")
  response <- if (is.null(y)) foreign_response(fit, table) else list(y = y, response = "y")
  check_length(response$y, response$response, table$n_rows)
  match_classes(response$y, fit$classes, response$response)
}

#' @export
fingerprint_of.arboleda_glm <- function(fit, newdata) {
  table <- read_table(newdata, "newdata")
  # The first rows tell tables apart, and hashing a million takes longer than all the rest.
  first <- lapply(table_columns(table, columns_read_by(fit, table)), utils::head, 1000L)
  cli::hash_obj_md5(list(table$n_rows, first))
}

#' @export
restate_figures.arboleda_glm <- function(fit, folds) fit

# nolint end
