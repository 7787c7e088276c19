# Predictors are the core's view of some rows: their `values`, `n_rows`, and each column's
# `n_levels`, which is zero unless it is an unordered factor. Values that needed no conversion may
# be the user's own data frame or matrix, dense or sparse.

new_predictors <- function(schema, values, n_rows) {
  core_new_predictors(schema, values, n_rows)
}

#' A hash by which to recognise the training data
#' @param predictors The `predictors` of `read_training()`, or the result of `read_predictors()`.
#' @return A string.
#' @noRd
fingerprint <- function(predictors) {
  in_core(core_fingerprint(predictors))
}

#' Some rows of the predictors
#' @noRd
predictor_rows <- function(predictors, rows) {
  values <- predictors$values
  predictors$values <- if (is.list(values)) lapply(values, `[`, rows) else take_rows(values, rows)
  predictors$n_rows <- length(rows)
  predictors
}

#' One predictor as the core reads it
#' @noRd
predictor_values <- function(predictors, j) {
  values <- predictors$values
  if (is.list(values)) .subset2(values, j) else matrix_column(values, j)
}

#' Some of the predictors, by position, and perhaps one more column of numbers after them
#' @noRd
predictor_columns <- function(predictors, columns = seq_along(predictors$n_levels), extra = NULL) {
  predictors$values <- if (is_sparse(predictors$values)) {
    cbind(predictors$values[, columns, drop = FALSE], if (!is.null(extra)) matrix(extra))
  } else {
    c(lapply(columns, predictor_values, predictors = predictors), if (!is.null(extra)) list(extra))
  }
  predictors$n_levels <- c(predictors$n_levels[columns], if (!is.null(extra)) 0L)
  predictors
}

#' One predictor's values in the type that it had in training
#' @noRd
predictor_column <- function(schema, predictors, j) {
  codes <- as.double(predictor_values(predictors, j))
  if (!is.null(schema$levels[[j]])) {
    return(new_factor(as.integer(codes), schema$levels[[j]]))
  }
  kind <- c(schema$kinds[schema$coded == j], "numeric")[1L]
  if (j %in% schema$logical) as.logical(codes) else from_numbers(codes, kind)
}
