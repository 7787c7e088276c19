# The variables that a call asks for, before any row is dropped or any column coded.

#' @param request A list from `read_request()`.
#' @return A design, which is a list of the predictor variables `x` and their `labels`; `y` and its
#'   name, `response`; `n_rows`; the `formula`; the transforms of the terms that are calls; and
#'   any `offset`.
#' @noRd
read_design <- function(request, offset = FALSE) {
  if (is.null(request$roles)) {
    formula_design(request$formula, request$table, request$reserved, offset)
  } else {
    xy_design(request$roles[["y"]], request$frame, request$caller, request$table, request$reserved)
  }
}

#' @param y_argument The name of the argument that holds the response, or `NA`.
#' @noRd
xy_design <- function(y_argument, frame, caller, table, reserved) {
  labels <- setdiff(table$names, reserved)
  as_is <- is_number_matrix(table$values) && is.null(reserved)
  x <- if (as_is) table$values else table_variables(table, labels)
  design <- list(x = x, labels = labels, named = table$named)
  sources <- NULL
  if (!is.na(y_argument)) {
    given <- frame[[y_argument]]
    if (is_formula(given)) {
      abort("The formula must come first, and {.arg data} second.")
    }
    written <- argument_expression(y_argument, frame)
    design <- c(design, response_design(given, last_name(written) %||% "y"))
    check_not_predictor(column_holding(written, given, table), labels)
    sources <- response_sources(written, table, caller)
  }
  screen_design(check_design(design, table$n_rows), character(), sources)
}

formula_design <- function(formula, table, reserved, offset) {
  env <- environment(formula) %||% globalenv()
  left <- if (length(formula) == 3L) formula[[2L]]
  design <- if (is.null(left)) list() else formula_response(left, table, env)
  dot <- setdiff(table$names, c(reserved, all.vars(left), design$response))
  if (length(table$names) == 0L && "." %in% all.vars(formula)) {
    abort("{.arg formula} has a {.code .}, so it needs {.arg data}.")
  }
  terms <- read_terms(formula[[length(formula)]], dot, offset)
  formula_variables(terms$removed, table, env) # A misspelt removal would leave the column in.
  check_not_predictor(design$response, terms$labels)
  check_not_in_predictors(left, terms, table)
  sources <- if (is.call(left)) response_sources(left, table, env)
  design[c("labels", "named", "formula", "env", "transforms")] <- list(
    terms$labels, table$named || length(table$names) == 0L, formula, env, terms$calls
  )
  learnt <- lapply(terms$calls, learn_transform, table, env)
  plain <- formula_variables(setdiff(terms$labels, names(learnt)), table, env)
  computed <- lapply(learnt, `[[`, "value")
  design$x <- if (length(computed) == 0L) plain else c(plain, computed)[terms$labels]
  design$transforms <- lapply(learnt, `[[`, "transform")
  design <- check_design(design, table$n_rows)
  lapply(learnt, check_row_wise, env)
  with_offset(screen_design(design, terms$named, sources), terms$offsets, table)
}

formula_response <- function(left, table, env) {
  name <- term_label(left)
  if (is.name(left) && any(table$names == name)) {
    return(response_design(table_columns(table, name)[[1L]], name))
  }
  learnt <- if (is.call(left)) learn_transform(left, table, env)
  values <- if (is.call(left)) learnt$value else formula_variables(name, table, env)[[1L]]
  # A column that is reached another way, as in `d[, 5] ~ .`, must not stay among the predictors.
  column <- if (is.data.frame(table$values) && !any(free_names(left) %in% table$names)) {
    table$names[vapply(table$values, identical, NA, values)]
  }
  if (length(column) > 0L) {
    response_design(values, column[1L])
  } else {
    c(response_design(values, name), list(response_transform = learnt$transform))
  }
}

response_design <- function(values, name) {
  list(y = response_values(values, name), response = name, response_units = units_of(values))
}

check_not_predictor <- function(response, labels) {
  both <- response[response %in% labels]
  if (length(both) > 0L) {
    abort("The response {.var {printable(both[1L])}} cannot also be a predictor.")
  }
}

#' Refuse `factor(y) ~ y` and `y ~ log(y)`; a response like `I(a / b)` is neither of its columns
#' @param terms A list from `read_terms()`.
#' @noRd
check_not_in_predictors <- function(left, terms, table) {
  columns <- free_names(left)
  if (!is.name(left)) {
    columns <- columns[columns %in% table$names]
  }
  if (length(columns) == 1L) {
    check_not_predictor(columns, c(terms$named, unlist(lapply(terms$calls, free_names))))
  }
}

#' Variables from the data, or else from the formula's environment
#' @noRd
formula_variables <- function(names, table, env) {
  inside <- names %in% table$names
  if (all(inside)) {
    return(table_columns(table, names))
  }
  variables <- stats::setNames(vector("list", length(names)), names)
  variables[inside] <- table_columns(table, names[inside])
  variables[!inside] <- mget(names[!inside], env, ifnotfound = list(NULL), inherits = TRUE)
  absent <- names[vapply(variables, function(found) is.null(found) || is.function(found), NA)]
  if (length(absent) > 0L) {
    abort_absent(table, absent, "formula")
  }
  variables
}

#' @param design A design that lacks `n_rows`.
#' @param n_rows The number of rows in the data, or `NULL` if they have no such number.
#' @return The design with plain variables, the `units` that they had, `n_rows`, and the positions
#'   of the variables that are `matrices`.
#' @noRd
check_design <- function(design, n_rows) {
  if (length(design$labels) == 0L) {
    abort("There must be at least one predictor.")
  }
  design$n_rows <- check_row_count(n_rows %||% NROW(design$y %||% design$x[[1L]]))
  if (!is.null(design$y)) {
    check_length(design$y, design$response, design$n_rows)
  }
  if (is.list(design$x)) {
    types <- core_column_types(design$x, design$n_rows)
    units <- lapply(design$x[types == other_type], units_of)
    design$units <- if (any(lengths(units) > 0L)) units[lengths(units) > 0L]
    design$x <- plain_variables(design$x, types)
    design$matrices <- check_variables(design$x, design$n_rows)
  }
  design
}
