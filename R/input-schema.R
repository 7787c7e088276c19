# The schema is what a model remembers of its data. It is a list of:
#
# * `names`, `levels` and `ordered`, with one element for each predictor column;
# * `logical`, `coded`, `kinds` and `unused`, from learn_coding();
# * `units` and `response_units`: those of the variables that had any, by label;
# * `any_spelling`: TRUE if a new label may differ from its level in case and spacing;
# * `left_out`: the names of the columns that screen_design() took out of `.` or `x`, or NULL;
# * `named`: whether the training columns had names;
# * `variables` and `matrices`: if some variables are matrices, the labels of all the variables,
#   and those matrices without their rows;
# * `response`, `response_class` and `response_transform`, which are NULL without a response;
# * `terms`, the formula, and `transforms`, its terms that are calls. After a fit to `x` and `y`
#   both are NULL.

# Up to this many variables, a formula's `.` is spelt out and its terms have a `factors` matrix.
max_spelt_terms <- 500L

#' Learn the schema from the kept rows, and code them by it
#' @param design A design: see `read_design()`.
#' @param sample A list from `choose_rows()`.
#' @return A list of `schema` and `predictors`.
#' @noRd
code_predictors <- function(design, sample) {
  n_rows <- length(sample$rows)
  columns <- sample$x
  if (is.matrix(columns)) {
    width <- ncol(columns)
    coding <- list(levels = vector("list", width), ordered = logical(width))
    schema <- new_schema(design, design$labels, coding)
    return(list(schema = schema, predictors = new_predictors(schema, columns, n_rows)))
  }
  if (length(design$matrices) > 0L) {
    columns <- expand_matrices(columns, design$matrices)
    check_distinct_names(names(columns))
  }
  types <- core_column_types(columns, n_rows)
  schema <- new_schema(design, names(columns), learn_coding(columns, types))
  list(schema = schema, predictors = encode_columns(schema, columns, n_rows, types))
}

#' @inheritParams code_predictors
#' @param names A character vector, the predictor columns' names.
#' @param coding A list from `learn_coding()`.
#' @noRd
new_schema <- function(design, names, coding) {
  has_matrices <- length(design$matrices) > 0L
  without_rows <- function(x) matrix(0, 0L, ncol(x), dimnames = list(NULL, colnames(x)))
  c(list(names = names), unshared(coding), list(
    units = design$units,
    any_spelling = TRUE,
    left_out = design$left_out,
    named = design$named,
    variables = if (has_matrices) design$labels,
    matrices = if (has_matrices) lapply(design$x[design$matrices], without_rows),
    response = design[["response"]],
    response_units = design$response_units,
    response_class = if (!is.null(design$y)) stats::.MFclass(design$y),
    response_transform = design$response_transform,
    terms = if (!is.null(design$formula)) stored_formula(design),
    transforms = design$transforms
  ))
}

#' The formula as it was fitted, cut off from the environment in which it was written
#' @inheritParams code_predictors
#' @noRd
stored_formula <- function(design) {
  right <- if (length(design$labels) <= max_spelt_terms) {
    sum_of(term_expressions(design$labels, design$transforms, "written"))
  } else {
    design$formula[[length(design$formula)]]
  }
  transforms <- design$transforms
  if (!is.null(design$response_transform)) {
    transforms <- c(transforms, list(design$response_transform))
  }
  left <- response_expression(design, "written")
  new_formula(left, right, transform_environment(transforms, design$env))
}

#' @param left A list of the left-hand side; empty if there is none.
#' @param right The right-hand side.
#' @noRd
new_formula <- function(left, right, env) {
  formula <- as.call(c(quote(`~`), left, list(right)))
  attributes(formula) <- list(class = "formula", .Environment = env)
  formula
}

#' @param labels A character vector of terms.
#' @param transforms The transforms of those that are calls, by label.
#' @param form "written" for the calls as they were written, or "call" for their form on new data.
#' @return A list of names and calls.
#' @noRd
term_expressions <- function(labels, transforms, form) {
  expressions <- lapply(labels, as.name)
  if (length(transforms) > 0L) {
    expressions[match(names(transforms), labels)] <- lapply(transforms, `[[`, form)
  }
  expressions
}

#' @inheritParams term_expressions
#' @return A list of the response's expression; empty if there is no response.
#' @noRd
response_expression <- function(schema, form) {
  name <- schema[["response"]]
  if (is.null(name)) list() else list(schema$response_transform[[form]] %||% as.name(name))
}

#' The terms object that `model.frame()` would have made for a fit
#'
#' Beyond `max_spelt_terms` variables it has no `factors`, which only `model.matrix()` needs.
#' @noRd
full_terms <- function(schema) {
  labels <- schema$variables %||% schema$names
  response <- response_expression(schema, "written")
  predictors <- term_expressions(labels, schema$transforms, "written")
  variables <- as.call(c(quote(list), response, predictors))
  has_calls <- length(schema$transforms) > 0L || !is.null(schema$response_transform)
  quoted <- c(schema$response, labels)
  is_odd <- make.names(quoted) != quoted
  if (any(is_odd)) {
    quoted[is_odd] <- vapply(c(response, predictors)[is_odd], deparse1, "", backtick = TRUE)
  }
  columns <- seq_along(labels)
  rows <- columns + length(response)
  factors <- integer()
  if (length(labels) <= max_spelt_terms) {
    factors <- integer(length(quoted) * length(labels))
    factors[rows + (columns - 1L) * length(quoted)] <- 1L
    attributes(factors) <- list(
      dim = c(length(quoted), length(labels)), dimnames = list(quoted, quoted[rows])
    )
  }
  terms <- as.call(c(quote(`~`), response, list(sum_of(predictors))))
  attributes(terms) <- list(
    variables = variables,
    factors = factors,
    term.labels = quoted[rows],
    order = rep(1L, length(labels)),
    intercept = 1L,
    response = length(response),
    class = c("terms", "formula"),
    .Environment = attr(schema$terms, ".Environment") %||% globalenv(),
    predvars = if (has_calls) predicting_variables(schema, labels) else variables,
    dataClasses = data_classes(schema, labels)
  )
  terms
}

#' The call that computes a fit's variables on new data
#' @inheritParams term_expressions
#' @noRd
predicting_variables <- function(schema, labels) {
  predictors <- term_expressions(labels, schema$transforms, "call")
  as.call(c(quote(list), response_expression(schema, "call"), predictors))
}

#' The class of each variable, in the words of `stats::.MFclass()`
#' @inheritParams term_expressions
#' @noRd
data_classes <- function(schema, labels) {
  classes <- rep("numeric", length(schema$names))
  classes[schema$logical] <- "logical"
  classes[schema$coded] <- c("other", level_kinds)[match(schema$kinds, level_kinds, 0L) + 1L]
  if (!is.null(schema$matrices)) {
    classes <- classes[match(labels, schema$names)]
    classes[match(names(schema$matrices), labels)] <- vapply(schema$matrices, stats::.MFclass, "")
  }
  `names<-`(c(schema$response_class, classes), c(schema$response, labels))
}

#' The names of the columns from which the response is read
#' @noRd
response_columns <- function(schema) {
  names(schema$response_transform$inputs) %||% schema$response
}

#' The names of the columns from which the predictors are read
#' @noRd
source_columns <- function(schema) {
  needed_columns(schema$variables %||% schema$names, schema$transforms)
}
