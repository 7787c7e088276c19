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
#   both are NULL;
# * `offset`: the transform that gives the sum of the formula's offsets, if it has any.

# Up to this many variables, a formula's `.` is spelt out and its stored terms have `factors`.
max_spelt_terms <- 500L

#' Learn the schema from the kept rows, and code them by it
#' @param design A design: see `read_design()`.
#' @param sample A list from `choose_rows()`.
#' @return A list of `schema` and `predictors`.
#' @noRd
code_predictors <- function(design, sample) {
  n_rows <- length(sample$rows)
  columns <- sample$x
  if (!is.list(columns)) {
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
    transforms = design$transforms,
    offset = design$offset_transform
  ))
}

#' The formula as it was fitted, cut off from the environment in which it was written
#' @inheritParams code_predictors
#' @noRd
stored_formula <- function(design) {
  right <- if (length(design$labels) <= max_spelt_terms) {
    terms <- term_expressions(design$labels, design$transforms, "written")
    sum_of(c(terms, design$offset_transform$written))
  } else {
    design$formula[[length(design$formula)]]
  }
  others <- list(design$response_transform, design$offset_transform)
  transforms <- c(design$transforms, Filter(Negate(is.null), others))
  structure(
    as.call(c(quote(`~`), response_expression(design, "written"), list(right))),
    class = "formula", .Environment = transform_environment(transforms, design$env)
  )
}

#' @param transforms The transforms of those that are calls, by label.
#' @param form "written" for the calls as they were written, or "call" for their form on new data.
#' @return A list of names and calls.
#' @noRd
term_expressions <- function(labels, transforms, form) {
  expressions <- lapply(labels, as.name)
  replace(expressions, match(names(transforms), labels), lapply(transforms, `[[`, form))
}

response_expression <- function(schema, form) {
  name <- schema[["response"]]
  if (is.null(name)) list() else list(schema$response_transform[[form]] %||% as.name(name))
}

#' The terms object that `model.frame()` would have made for a fit
#'
#' @param max_width The most variables for which it has `factors`, whose size is their square.
#' @noRd
full_terms <- function(schema, max_width = max_spelt_terms) {
  labels <- schema$variables %||% schema$names
  response <- response_expression(schema, "written")
  predictors <- term_expressions(labels, schema$transforms, "written")
  offset <- schema[["offset"]]
  quoted <- c(schema$response, labels)
  is_odd <- make.names(quoted) != quoted
  quoted[is_odd] <- vapply(c(response, predictors)[is_odd], deparse1, "", backtick = TRUE)
  quoted <- c(quoted, if (!is.null(offset)) term_label(offset$written))
  rows <- seq_along(labels) + length(response)
  factors <- integer()
  if (length(labels) <= max_width) {
    check_fits_in_memory(4 * length(labels)^2, "The terms' matrix of factors")
    factors <- matrix(0L, length(quoted), length(labels), dimnames = list(quoted, quoted[rows]))
    factors[cbind(rows, seq_along(labels))] <- 1L
  }
  on_new_data <- c(term_expressions(labels, schema$transforms, "call"), offset$call)
  structure(
    as.call(c(quote(`~`), response, list(sum_of(c(predictors, offset$written))))),
    variables = as.call(c(quote(list), response, predictors, offset$written)),
    offset = if (!is.null(offset)) length(quoted),
    factors = factors,
    term.labels = quoted[rows],
    order = rep(1L, length(labels)),
    intercept = 1L,
    response = length(response),
    class = c("terms", "formula"),
    .Environment = attr(schema$terms, ".Environment") %||% globalenv(),
    predvars = as.call(c(quote(list), response_expression(schema, "call"), on_new_data)),
    dataClasses = data_classes(schema, labels)
  )
}

#' The class of each variable, in the words of `stats::.MFclass()`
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

#' The columns that a prediction depends on: those of the predictors, and of any offset
#' @noRd
scoring_columns <- function(schema) union(source_columns(schema), names(schema[["offset"]]$inputs))
