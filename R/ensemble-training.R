# A model keeps no predictors, so whatever needs its training rows reads them from the data again.

#' The rows on which an ensemble was fitted, checked against its fingerprint
#' @param data The data frame or `x` that it was given, or just the rows of it that were used.
#' @return A list of `predictors`, `y`, `weights`, `schema` and `positive`, as at fitting, and of
#'   the `rows` of `data` that they come from, with their `row_names`.
#' @noRd
read_training_again <- function(fit, data) {
  check_format(fit)
  check_not_from_spark(fit)
  if (missing(data) || is.null(data)) {
    abort("A model keeps no predictors, so this needs the {.arg data} on which it was fitted.")
  }
  found <- find_training_rows(fit, data)
  if (is.null(found)) {
    abort(c(
      "{.arg data} must be the data on which the model was fitted, but its predictors differ.",
      "Give the same rows in the same order, with any values that {.arg na.action} filled in."
    ))
  }
  input <- c(found, list(
    y = fit[["y"]], weights = fit$case_weights, schema = fit$schema, positive = fit$positive,
    groups = fit$sampling$groups, row_names = names_of_rows(data)[found$rows] %||% found$rows
  ))
  if (is.null(fit$forest$level_scores)) input else with_level_numbers(input)
}

find_training_rows <- function(fit, data) {
  check_not_slim(fit)
  # Rows that the fit left out may have levels that it never saw.
  read <- function(schema) suppressWarnings(read_predictors(schema, data), "arboleda_warning")
  found <- match_fingerprint(fit, read(fit$schema))
  if (is.null(found) && length(fit$schema$transforms) > 0L) {
    # A term such as poly() rounds differently in the form that it takes for new data.
    schema <- fit$schema
    schema$transforms <- lapply(schema$transforms, function(term) {
      replace(term, "call", term["written"])
    })
    found <- try_quietly(match_fingerprint(fit, read(schema)))
  }
  found
}

match_fingerprint <- function(fit, predictors) {
  rows <- unpack_rows(fit$used_rows)
  if (length(rows) == predictors$n_rows && fingerprint(predictors) == fit$fingerprint) {
    return(list(predictors = predictors, rows = seq_along(rows)))
  }
  if (max(rows) > predictors$n_rows) {
    return(NULL)
  }
  predictors <- predictor_rows(predictors, rows)
  if (fingerprint(predictors) == fit$fingerprint) list(predictors = predictors, rows = rows)
}

#' Row numbers as runs of equal steps, which take next to no room when few rows are skipped
#' @noRd
pack_rows <- function(rows) {
  unclass(rle(diff(c(0L, rows))))
}

unpack_rows <- function(runs) {
  cumsum(inverse.rle(runs))
}
