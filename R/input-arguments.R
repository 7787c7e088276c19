# Reading a model function's arguments from its frame.

#' Whether a function has an argument, with a value
#'
#' The argument is passed on by its bare name, so a default counts, unlike in its own frame.
#' @noRd
is_given <- function(name, frame) {
  any(names(frame) == name) && !eval(as.call(list(has_no_value, as.name(name))), frame)
}

has_no_value <- function(value) missing(value)

argument_value <- function(name, frame) {
  if (is_given(name, frame)) frame[[name]]
}

argument_expression <- function(name, frame) {
  eval(call("substitute", as.name(name)), frame)
}

#' Which argument holds what, as `f(X, y)` puts `X` in `formula` and `y` in `data`
#' @return A character vector with the elements `x` and `y` (`NA` without a response), or `NULL` if
#'   the call does not have that form.
#' @noRd
xy_arguments <- function(frame) {
  first <- argument_value("formula", frame)
  has_x <- !is.null(argument_value("x", frame))
  if (is_formula(first) || (is.null(first) && !has_x)) {
    return(NULL)
  }
  others <- c(if (has_x) "formula", "data", "y")
  responses <- others[!vapply(lapply(others, argument_value, frame), is.null, NA)]
  if (length(responses) > 1L) {
    abort(c("Give either {.arg formula} and {.arg data}, or {.arg x} and {.arg y}.",
            "Name the other arguments."))
  }
  c(x = if (has_x) "x" else "formula", y = c(responses, NA)[1L])
}

#' Whether an object is a formula, or a string that spells one
#' @noRd
is_formula <- function(value) {
  inherits(value, "formula") ||
    (is.character(value) && length(value) == 1L && grepl("~", value, fixed = TRUE))
}

#' Read `weights`, `subset`, `groups` or `strata`, looking among the data's columns first
#' @return `NULL`, or a list of the `value` and the `column` that holds it, if one does.
#' @noRd
read_row_argument <- function(name, frame, caller, table) {
  written <- if (is_given(name, frame)) argument_expression(name, frame)
  if (is.null(written)) {
    return(NULL)
  }
  used <- free_names(written)
  used <- used[used %in% table$names]
  value <- explain_failure(
    if (length(used) == 0L) {
      frame[[name]]
    } else if (is.name(written)) {
      table_columns(table, used)[[1L]]
    } else {
      columns <- computable_columns(table_columns(table, used))
      eval(written, columns, where_written(written, frame, caller))
    },
    name
  )
  if (name != "subset" && is.character(value) && length(value) == 1L) {
    return(list(value = table_columns(table, value, name)[[1L]], column = value))
  }
  if (!is.null(value)) list(value = value, column = column_holding(written, value, table))
}

#' The name of the column that `a` or `d$a` stands for, or `NULL`
#' @noRd
column_holding <- function(written, value, table) {
  name <- last_name(written)
  if (any(name == table$names) && identical(table_columns(table, name)[[1L]], value)) name
}

#' The `a` of `a`, `d$a`, `d[["a"]]` or `d[, "a"]`, and otherwise `NULL`
#' @noRd
last_name <- function(written) {
  if (is.name(written)) {
    return(as.character(written))
  }
  last <- length(written)
  if (is_call_to(written, "$") ||
        (is_call_to(written, c("[[", "[")) && is.character(written[[last]]))) {
    as.character(written[[last]])[1L]
  }
}

#' The environment in which an argument was written, followed back through any `...`
#' @noRd
where_written <- function(written, frame, caller) {
  arguments <- as.list(do.call(sys.call, list(), envir = frame))
  has <- function(expression) any(vapply(arguments, identical, NA, expression))
  if (has(written) || !has(quote(...))) {
    return(caller)
  }
  while (!exists("...", caller, inherits = FALSE)) {
    caller <- parent.env(caller)
  }
  where_written(written, caller, do.call(parent.frame, list(), envir = caller))
}
