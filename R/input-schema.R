# The schema is what a model remembers of its data. It is a list of:
#
# * `names`, `levels` and `ordered`, with one element for each predictor column;
# * `logical`, `coded`, `kinds` and `unused`, from learn_coding();
# * `named`: whether the training columns had names;
# * `variables` and `matrices`: if some variables are matrices, the labels of all the variables,
#   and those matrices without their rows;
# * `response`, `response_class` and `response_transform`, which are NULL without a response;
# * `terms`, the formula, and `transforms`, its terms that are calls. After a fit to `x` and `y`
#   both are NULL.

# Up to this many variables, a formula's `.` is spelt out and its terms have a `factors` matrix.
max_spelt_terms <- 500L

#' Learn the schema from the kept rows, and code them by it
#' @param design A design: see `formula_design()`.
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
  c(list(names = names), coding, list(
    named = design$named,
    variables = if (has_matrices) design$labels,
    matrices = if (has_matrices) lapply(design$x[design$matrices], without_rows),
    response = design$response,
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
#' @param env An environment.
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
  expressions[match(names(transforms), labels)] <- lapply(transforms, `[[`, form)
  expressions
}

#' @param schema A schema or a design.
#' @inheritParams term_expressions
#' @return A list of the response's expression; empty if there is no response.
#' @noRd
response_expression <- function(schema, form) {
  lapply(schema[["response"]], function(name) schema$response_transform[[form]] %||% as.name(name))
}

#' A sum of expressions; a long one is halved, as R recurses through nested calls on its C stack
#' @param expressions A list that is not empty.
#' @noRd
sum_of <- function(expressions) {
  if (length(expressions) > max_spelt_terms) {
    half <- seq_len(length(expressions) %/% 2L)
    return(call("+", sum_of(expressions[half]), sum_of(expressions[-half])))
  }
  total <- expressions[[1L]]
  for (expression in expressions[-1L]) {
    total <- call("+", total, expression)
  }
  total
}

#' The terms object that `model.frame()` would have made for a fit
#'
#' Beyond `max_spelt_terms` variables it has no `factors`, which only `model.matrix()` needs.
#' @param schema A schema.
#' @noRd
full_terms <- function(schema) {
  labels <- schema$variables %||% schema$names
  variables <- function(form) {
    c(response_expression(schema, form), term_expressions(labels, schema$transforms, form))
  }
  written <- variables("written")
  n_responses <- length(schema$response)
  is_predictor <- seq_along(written) > n_responses
  quoted <- c(schema$response, labels)
  odd <- which(make.names(quoted) != quoted)
  quoted[odd] <- vapply(written[odd], deparse1, "", backtick = TRUE)
  factors <- integer()
  if (length(labels) <= max_spelt_terms) {
    factors <- matrix(0L, length(quoted), length(labels))
    dimnames(factors) <- list(quoted, quoted[is_predictor])
    factors[cbind(which(is_predictor), seq_along(labels))] <- 1L
  }
  terms <- as.call(c(quote(`~`), written[!is_predictor], list(sum_of(written[is_predictor]))))
  attributes(terms) <- list(
    variables = as.call(c(quote(list), written)),
    factors = factors,
    term.labels = quoted[is_predictor],
    order = rep(1L, length(labels)),
    intercept = 1L,
    response = n_responses,
    class = c("terms", "formula"),
    .Environment = attr(schema$terms, ".Environment") %||% globalenv(),
    predvars = as.call(c(quote(list), variables("call"))),
    dataClasses = data_classes(schema, labels)
  )
  terms
}

#' The class of each variable, in the words of `stats::.MFclass()`
#' @inheritParams full_terms
#' @inheritParams term_expressions
#' @noRd
data_classes <- function(schema, labels) {
  classes <- rep("numeric", length(schema$names))
  classes[schema$logical] <- "logical"
  classes[schema$coded] <- replace(schema$kinds, !schema$kinds %in% level_kinds, "other")
  if (!is.null(schema$matrices)) {
    classes <- classes[match(labels, schema$names)]
    classes[match(names(schema$matrices), labels)] <- vapply(schema$matrices, stats::.MFclass, "")
  }
  stats::setNames(c(schema$response_class, classes), c(schema$response, labels))
}

#' The names of the columns from which the response is read
#' @param schema A schema.
#' @noRd
response_columns <- function(schema) {
  names(schema$response_transform$inputs) %||% schema$response
}

#' The names of the columns from which the predictors are read
#' @inheritParams response_columns
#' @noRd
source_columns <- function(schema) {
  needed_columns(schema$variables %||% schema$names, schema$transforms)
}
