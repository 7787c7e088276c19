# Offsets and residuals, as the steps of a plan. Neither decides a side, so the last bit is free.

#' @param value The name of a step.
#' @return The name of a step: the value plus the schema's offset, if it has one.
#' @noRd
plan_plus_offset <- function(value, schema, plan) {
  offset <- schema[["offset"]]
  if (is.null(offset)) {
    return(value)
  }
  let(plan, call("+", value, translate_term(offset, schema, plan, offset$call[[2L]], FALSE)))
}

#' The formula of the response, or of a `part` of its term
#' @noRd
plan_response <- function(schema, plan, part = schema$response_transform$call) {
  if (is.null(part)) {
    return(read_input(plan, schema$response, "numeric"))
  }
  translate_term(schema$response_transform, schema, plan, part, is_exact = FALSE)
}

#' The step that is the `.resid` of `prediction_columns()`, or `NULL` if an outcome has none
#' @param value The name of the step that is the prediction.
#' @noRd
plan_residual <- function(fit, value, plan) UseMethod("plan_residual", outcome_of(fit))

# nolint start: object_name_linter.

#' @export
plan_residual.default <- function(fit, value, plan) NULL

#' @export
plan_residual.arboleda_survival <- plan_residual.default

#' @export
plan_residual.arboleda_numbers <- function(fit, value, plan) {
  let(plan, call("-", plan_response(fit$schema, plan), value))
}

#' @export
plan_residual.arboleda_counts <- function(fit, value, plan) {
  schema <- fit$schema
  term <- schema$response_transform$call
  parts <- if (base_function(term, schema) == "cbind") as.list(term)[-1L] else list(1, term)
  counts <- lapply(parts, function(part) {
    if (is.numeric(part)) as.double(part) else plan_response(schema, plan, part)
  })
  offset <- plan_plus_offset(0, schema, plan)
  let(plan, bquote(.(counts[[2L]]) - .(counts[[1L]]) * exp(.(offset)) * .(value)))
}

# nolint end
