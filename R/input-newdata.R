# New data, held to what a model saw in training.

#' @param newdata A data frame, a list, a matrix, or one row of a matrix.
#' @return The `predictors` for the core, with one row for each row of `newdata`.
#' @noRd
read_predictors <- function(schema, newdata) {
  core_ready_predictors(schema, newdata) %||%
    apart_from(newdata, convert_predictors(schema, newdata))
}

convert_predictors <- function(schema, newdata) {
  if (is.vector(newdata) && is.atomic(newdata)) {
    newdata <- t(newdata)
  }
  if (is_ready(schema, newdata)) {
    return(new_predictors(schema, newdata, nrow(newdata)))
  }
  table <- read_table(newdata, "newdata")
  labels <- schema$variables %||% schema$names
  needed <- needed_columns(labels, schema$transforms)
  if (!table$named || (!schema$named && !all(needed %in% table$names))) {
    table$names <- names_by_position(schema, length(table$names))
  }
  if (all(is_sparse(newdata), takes_numbers(schema), is.null(schema$matrices))) {
    return(new_predictors(schema, table_variables(table, needed, "newdata"), nrow(newdata)))
  }
  variables <- table_columns(table, needed, "newdata")
  n_rows <- check_row_count(table$n_rows %||% NROW(variables[[1L]]))
  if (n_rows == 0L) {
    return(new_predictors(schema, rep(list(double()), length(schema$names)), 0L))
  }
  if (length(schema$transforms) > 0L) {
    computed <- lapply(schema$transforms, apply_transform, variables, environment(schema$terms))
    variables <- c(computed, variables)[labels]
  }
  encode_variables(schema, variables, n_rows)
}

encode_variables <- function(schema, variables, n_rows) {
  types <- core_column_types(variables, n_rows)
  if (any(types == other_type)) {
    variables <- plain_variables(variables, types, schema$units)
    types <- core_column_types(variables, n_rows)
  }
  matrices <- check_variables(variables, n_rows, types)
  if (length(matrices) > 0L || !is.null(schema$matrices)) {
    variables <- conform_matrices(variables, matrices, schema$matrices)
    types <- core_column_types(variables, n_rows)
  }
  encode_columns(schema, variables, n_rows, types)
}

#' Whether `newdata` is a matrix of just the model's numeric columns, in their order
#' @inheritParams read_predictors
#' @noRd
is_ready <- function(schema, newdata) {
  is_number_matrix(newdata) && takes_numbers(schema) && ncol(newdata) == length(schema$names) &&
    (is.null(colnames(newdata)) || identical(colnames(newdata), schema$names))
}

takes_numbers <- function(schema) length(schema$coded) + length(schema$transforms) == 0L

needed_columns <- function(labels, transforms) {
  if (length(transforms) == 0L) {
    return(labels)
  }
  inputs <- lapply(transforms, function(transform) names(transform$inputs))
  union(setdiff(labels, names(transforms)), unlist(inputs))
}

names_by_position <- function(schema, n_columns) {
  if (length(schema$transforms) > 0L || !is.null(schema$matrices)) {
    abort("{.arg newdata} must have column names, since the model computes terms from them.")
  }
  if (!schema$named && n_columns == length(schema$names) + length(schema$left_out) &&
        length(schema$left_out) > 0L) {
    return(sprintf("V%d", seq_len(n_columns)))
  }
  if (n_columns != length(schema$names)) {
    abort(c(
      "{.arg newdata} must have {length(schema$names)} column{?s}, not {n_columns}.",
      "Columns are matched by position when they, or the training columns, have no names."
    ))
  }
  schema$names
}

#' Expand matrix variables into the columns that they had in training
#' @param matrices The positions of the matrices in it.
#' @param trained A named list of the training matrices, without their rows.
#' @noRd
conform_matrices <- function(variables, matrices, trained) {
  for (name in union(names(variables)[matrices], names(trained))) {
    values <- variables[[name]]
    width <- ncol(trained[[name]]) %||% 1L
    if (NCOL(values) != width) {
      abort("{.var {printable(name)}} must have {width} column{?s}, not {NCOL(values)}.")
    }
    wanted <- colnames(trained[[name]])
    if (width > 1L && !is.null(wanted) && !is.null(colnames(values))) {
      variables[[name]] <- do.call(cbind, table_columns(read_table(values, name), wanted, name))
    }
  }
  expand_matrices(variables, matrices)
}
