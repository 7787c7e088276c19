# A "source" tells the core where to find proximities: in a `matrix`, or in the leaves that some
# `predictors` reach in a `forest`. It has `n_rows` rows with their `names`, and `n_queries` rows
# that are compared with them: the same rows, unless it has other `queries`.

#' The source that the user's arguments describe
#' @param x An ensemble or a proximity matrix.
#' @param oob.prox What the user passed, or `NULL` if nothing.
#' @return A source. If it has just some of the rows of `data`, their numbers are in `rows`.
#' @noRd
read_proximities <- function(x, data, oob.prox) {
  out_of_bag <- !is.null(oob.prox) && check_flag(oob.prox, "oob.prox")
  if (!has_leaves(x)) {
    if (!is.null(oob.prox)) {
      abort("{.arg oob.prox} needs a model, not a matrix.")
    }
    return(matrix_source(x))
  }
  check_format(x)
  if (is.null(data)) {
    if (!is.null(oob.prox) && !identical(out_of_bag, x$options[["oob.prox"]])) {
      abort("The model did not keep these proximities, so they need {.arg data}.")
    }
    return(matrix_source(kept_proximity(x, "data")))
  }
  if (!out_of_bag) {
    return(leaf_source(x, read_predictors(x$schema, data), names_of_rows(data)))
  }
  if (!has_bags(x)) {
    abort("Boosting leaves no rows out, so {.arg oob.prox} must be {.code FALSE}.")
  }
  training <- read_training_again(x, data)
  predictors <- seen_as(training, "held_out")$predictors
  c(leaf_source(x, predictors, training$row_names, TRUE), training["rows"])
}

#' Whether an object is a model whose leaves give proximities
#' @noRd
has_leaves <- function(x) {
  inherits(x, c("arboleda_ensemble", "arboleda_unsupervised"))
}

leaf_source <- function(fit, predictors, names = NULL, out_of_bag = FALSE, ntree = NULL) {
  forest <- trees_of(fit, ntree)
  n_rows <- predictors$n_rows
  check_leaf_count(n_rows, forest)
  list(
    forest = forest, predictors = seen_by(predictors, forest), n_rows = n_rows, n_queries = n_rows,
    names = names, query_names = names,
    sampling = if (out_of_bag) fit$sampling, weights = if (out_of_bag) fit$case_weights
  )
}

with_queries <- function(source, predictors, names) {
  check_leaf_count(as.double(source$n_rows) + predictors$n_rows, source$forest)
  predictors <- seen_by(predictors, source$forest)
  source[c("queries", "n_queries", "query_names")] <- list(predictors, predictors$n_rows, names)
  source
}

check_leaf_count <- function(n_rows, forest) {
  check_fits_in_memory(9 * n_rows * length(forest$trees), "The index of each row's leaves")
}

matrix_source <- function(x) {
  if (!is.matrix(x) || !is.numeric(x) || nrow(x) != ncol(x)) {
    abort_argument(x, "x", "an ensemble or a square matrix of proximities")
  }
  if (is.integer(x)) {
    storage.mode(x) <- "double"
  }
  names <- rownames(x)
  list(matrix = x, n_rows = nrow(x), n_queries = nrow(x), names = names, query_names = names)
}

kept_proximity <- function(fit, needed) {
  check_not_slim(fit)
  fit[["proximity"]] %||% abort(c(
    "Proximities need {.arg {needed}}, as a model keeps no predictors.",
    "A forest fitted with {.code proximity = TRUE} keeps those of its training rows."
  ))
}

#' The class of each row of a source
#' @return A factor, or `NULL` if neither the user nor the model has classes.
#' @noRd
classes_of_rows <- function(x, data, source, cls) {
  if (!is.null(cls)) {
    cls <- read_classes(cls, "cls")
    if (!is.null(source$rows) && length(cls) == NROW(data)) {
      cls <- cls[source$rows]
    }
    check_length(cls, "cls", source$n_rows)
    return(cls)
  }
  if (is.matrix(x) || is.null(x[["classes"]]) || !is_our_model(x)) {
    return(NULL)
  }
  if (is.null(data) || !is.null(source$rows)) x$y else classes_in_data(x, data, source$n_rows)
}

#' The response in the data or else, if they are the training predictors, in the model
#' @noRd
classes_in_data <- function(fit, data, n_rows) {
  tryCatch(read_response(fit$schema, data, fit$classes), arboleda_error = function(error) {
    rows <- find_training_rows(fit, data)$rows
    if (is.null(rows)) {
      abort(c(
        "The rows' classes are needed, in {.arg data} or as {.arg cls}.",
        "{sub('newdata', 'data', conditionMessage(error))}"
      ))
    }
    fit$y[match(seq_len(n_rows), rows)]
  })
}
