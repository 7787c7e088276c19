# The grid of a partial dependence, and a model's raw scores on it.

#' @param predictors The result of `read_predictors()` for `data`.
#' @return A list with, by variable: the grid's `values`; the `deciles` of the data; and the number
#'   of its predictor (`columns`), or `NA` if terms are computed from it.
#' @noRd
grid_axes <- function(schema, data, predictors, variables, grid, n_points) {
  columns <- grid_columns(schema, variables)
  n_points <- check_count(n_points %||% c(51L, 26L)[length(variables)], "n_points", 2L, 10000L)
  grid <- check_grid(grid, variables)
  observed <- Map(function(name, j) {
    if (is.na(j)) input_column(data, name) else predictor_column(schema, predictors, j)
  }, variables, columns)
  values <- Map(function(name, column) {
    given <- grid[[name]]
    if (is.null(given)) {
      return(default_axis(column, name, n_points))
    }
    given <- in_units(given, units_of(column) %||% schema$units[[name]], name)
    unshared(given_axis(computable(given, name), column, name))
  }, variables, observed)
  deciles <- lapply(observed, function(column) {
    if (!is_discrete(column)) stats::quantile(as.double(column), 1:9 / 10, TRUE, names = FALSE)
  })
  list(values = values, deciles = deciles, columns = columns)
}

grid_columns <- function(schema, variables) {
  if (!is.character(variables) || !length(variables) %in% 1:2 || anyDuplicated(variables) > 0L) {
    abort_argument(variables, "variables", "the names of one or two different variables")
  }
  inputs <- term_inputs(schema)
  unknown <- setdiff(variables, c(schema$names, inputs))
  if (length(unknown) > 0L) {
    abort(c(
      "The model does not use {.var {printable(unknown)}}.",
      "It uses {.var {some(union(inputs, schema$names))}}."
    ))
  }
  replace(match(variables, schema$names), variables %in% inputs, NA)
}

#' The names of the columns from which a formula's terms are computed
#' @noRd
term_inputs <- function(schema) {
  needed_columns(character(), schema$transforms)
}

check_grid <- function(grid, variables) {
  if (length(variables) == 1L && !is.list(grid)) {
    return(stats::setNames(list(grid), variables))
  }
  if (!is.null(grid) && (!is.list(grid) || sum(variables %in% names(grid)) != length(grid))) {
    abort_argument(grid, "grid", "a list of vectors, named after `variables`")
  }
  grid
}

input_column <- function(data, name) {
  column <- table_columns(read_table(data, "data"), name, "data")[[1L]]
  if (NCOL(column) > 1L) {
    abort("{.var {printable(name)}} is a matrix, so it cannot be given one value.")
  }
  if (is_classed(column) && !inherits(column, "units")) {
    column <- plain_column(column, name)
  }
  if (is.character(column)) factor(column) else column
}

is_discrete <- function(column) {
  is.factor(column) || is.logical(column)
}

default_axis <- function(column, name, n_points) {
  if (is.factor(column)) {
    return(factor(levels(column), levels(column), exclude = NULL, ordered = is.ordered(column)))
  }
  if (is.logical(column)) {
    return(c(FALSE, TRUE))
  }
  finite <- unique(as.double(column)[is.finite(column)])
  if (length(finite) == 0L) {
    abort("{.var {printable(name)}} has no finite value in {.arg data}, so it needs a {.arg grid}.")
  }
  typed_like(seq(min(finite), max(finite), length.out = min(length(finite), n_points)), column)
}

given_axis <- function(given, column, name) {
  if (!is.atomic(given) || length(given) == 0L) {
    abort_argument(given, "grid", "a vector of at least one value for each variable")
  }
  if (!is.factor(column)) {
    numbers <- as_numbers(given, column_kind(column, name), name)
    return(if (is.logical(column)) as.logical(numbers) else typed_like(numbers, column))
  }
  codes <- match_levels(given, levels(column))
  unknown <- unmatched_labels(given, codes)
  if (!is.null(unknown)) {
    abort("{.arg grid} has {.val {some(unknown)}}, not a level of {.var {printable(name)}}.")
  }
  typed_like(codes, column)
}

typed_like <- function(codes, column) {
  kept <- intersect(names(attributes(column)), c("class", "levels", "units", "tzone"))
  `attributes<-`(codes, attributes(column)[kept])
}

#' A matrix of raw scores, with a row for each point of the grid in each of some rows
#' @noRd
grid_scores <- function(fit, data, predictors, rows, axes, threads) {
  if (length(rows) < predictors$n_rows) {
    predictors <- predictor_rows(predictors, rows)
  }
  if (!anyNA(axes$columns) && adds_plain_trees(fit)) {
    job <- new_job(threads, progress_bar("Following trees", fit$ntree))
    forest <- trees_of(fit)
    codes <- Map(function(values, j) {
      scores <- forest$level_scores[[j]]
      codes <- as.double(values)
      if (is.null(scores)) codes else scores[replace(codes, is.na(codes), length(scores))]
    }, axes$values, axes$columns)
    seen <- seen_by(predictors, forest)
    return(over_outputs(forest, function(trees) {
      in_core(core_score_on_grid(trees, seen, axes$columns, codes, job))
    }))
  }
  if (anyNA(axes$columns)) {
    needed <- source_columns(fit$schema)
    data <- lapply(table_columns(read_table(data, "data"), needed), take_rows, rows)
  }
  points <- expand.grid(axes$values, KEEP.OUT.ATTRS = FALSE)
  scores <- array(0, c(nrow(points), length(rows), max(length(fit[["classes"]]), 1L)))
  for (cell in seq_len(nrow(points))) {
    point <- lapply(points, function(values) rep(values[cell], length(rows)))
    scores[cell, , ] <- model_scores(fit, move_to(point, axes, fit, data, predictors), threads)
  }
  matrix(scores, nrow(points) * length(rows))
}

#' Whether the score is a sum over trees whose splits each read one variable
#' @noRd
adds_plain_trees <- function(fit) {
  !is.null(fit[["forest"]]) && trees_of(fit)$pooling != "median" &&
    !any(fit$rules$with_masses, fit$rules$hyperplanes, fit$rules$balls)
}

#' The predictors of some rows, with the grid's variables set to one point
#' @param point A list of constant columns, by variable.
#' @noRd
move_to <- function(point, axes, fit, data, predictors) {
  is_input <- is.na(axes$columns)
  if (any(is_input)) {
    data[names(point)[is_input]] <- point[is_input]
    # Unseen levels were reported when the data were first read.
    predictors <- suppressWarnings(read_predictors(fit$schema, data), "arboleda_warning")
  }
  for (i in which(!is_input)) {
    if (is.list(predictors$values)) {
      predictors$values[[axes$columns[i]]] <- as.double(point[[i]])
    } else {
      predictors$values[, axes$columns[i]] <- as.double(point[[i]])
    }
  }
  predictors
}
