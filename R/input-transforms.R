# Terms that are calls, such as log(b) or poly(a, 2). Each is rewritten at training so that a new
# row gets the value it would have had there, whatever other rows come with it.

#' Compute a term on the training data
#' @return A list of the `value`, the `inputs` (the variables that it reads by row, a named list)
#'   and the `transform`: the term as `written`, the `call` for new data, and the `inputs`' types.
#' @noRd
learn_transform <- function(term, table, env) {
  used <- as.character(free_names(term))
  inputs <- computable_columns(table_columns(table, intersect(used, table$names)))
  outside <- mget(setdiff(used, table$names), env, ifnotfound = list(NULL), inherits = TRUE)
  outside <- computable_columns(Filter(Negate(is.null), outside))
  value <- explain_failure(eval(term, c(inputs, outside), env), term_label(term))
  by_row <- function(object) NROW(object) == NROW(value) && NROW(value) > 1L
  inputs <- c(inputs, Filter(by_row, outside))
  call <- freeze_call(term, value, inputs, env)
  inputs <- inputs[names(inputs) %in% free_names(call)]
  types <- lapply(inputs, function(input) if (is.atomic(input)) unname(input[0L]))
  transform <- unshared(list(written = term, call = call, inputs = types))
  list(value = value, inputs = inputs, transform = transform)
}

#' Write into a call what it learnt from the data: the centre of `scale(a)`, the value of `mean(a)`,
#' the levels of an inner `factor(s)`, which `I()` tells apart from levels that the user wrote
#' @param inputs A named list of the variables that have a value for each row.
#' @noRd
freeze_call <- function(term, value, inputs, env) {
  for (i in seq_along(term)[-1L]) {
    if (!is.call(term[[i]]) || is_call_to(term[[i]], c("function", "~"))) next
    part <- try_quietly(eval(term[[i]], inputs, env))
    if (NROW(part) == NROW(value) && any(free_names(term[[i]]) %in% names(inputs))) {
      frozen <- freeze_call(term[[i]], part, inputs, env)
      term[[i]] <- if (is.factor(part)) call("factor", frozen, I(levels(part))) else frozen
    } else if (is.atomic(part) && !is.null(part)) {
      term[[i]] <- part
    }
  }
  if (identical(term[[1L]], quote(base::scale))) {
    term[[1L]] <- quote(scale) # The only spelling that makepredictcall() knows.
  }
  stats::makepredictcall(value, term)
}

#' Refuse a term like `rank(a)`, by computing it for a few rows on their own
#' @param learnt A list from `learn_transform()`.
#' @noRd
check_row_wise <- function(learnt, env) {
  n_rows <- NROW(learnt$value)
  for (row in unique(round(seq(1, n_rows, length.out = min(n_rows, 5L))))) {
    alone <- try_quietly(eval(learnt$transform$call, lapply(learnt$inputs, take_rows, row), env))
    together <- take_rows(learnt$value, row)
    if (!is.null(alone) && !isTRUE(all.equal(as.vector(alone), as.vector(together)))) {
      abort(c(
        "The term {.code {term_label(learnt$transform$written)}} depends on the other rows.",
        "New data would get other values from it. Compute it as a column of the data instead."
      ))
    }
  }
}

#' Compute a term on new data
#' @param transform The `transform` from `learn_transform()`.
#' @param columns A named list that holds its inputs.
#' @noRd
apply_transform <- function(transform, columns, env) {
  names <- names(transform$inputs)
  inputs <- Map(conform_input, columns[names], transform$inputs, names)
  value <- explain_failure(eval(transform$call, inputs, env), term_label(transform$written))
  unseen <- unseen_in_call(transform$call, inputs, env)
  if (length(unseen) > 0L) {
    warn_unseen(stats::setNames(list(unseen), term_label(transform$written)))
  }
  value
}

#' The labels that the frozen factors inside a call turn into missing values
#' @inheritParams freeze_call
#' @noRd
unseen_in_call <- function(term, inputs, env) {
  unseen <- NULL
  if (is_call_to(term, "factor") && length(term) == 3L && inherits(term[[3L]], "AsIs")) {
    labels <- suppressWarnings(eval(term[[2L]], inputs, env))
    unseen <- unmatched_labels(labels, match(labels, term[[3L]]))
  }
  inner <- lapply(Filter(is.call, as.list(term)[-1L]), unseen_in_call, inputs, env)
  union(unseen, unlist(inner))
}

#' Give a term's input the type, level order and units that it had in training
#' @param column A vector from the new data.
#' @param type A vector of length zero; `NULL` if the input was no vector.
#' @noRd
conform_input <- function(column, type, name) {
  column <- computable(column, name)
  if (is.null(type)) {
    column
  } else if (is.factor(type)) {
    labels <- as.character(column)
    factor(labels, union(levels(type), labels), ordered = is.ordered(type))
  } else if (is.character(type)) {
    if (is_classed(type) && is.character(column)) column else as.character(column)
  } else {
    kind <- column_kind(type, name)
    numbers <- as_numbers(column, kind, name)
    if (kind != "numeric" || (inherits(type, "units") && !is.object(column))) {
      return(`attributes<-`(numbers, attributes(type)))
    }
    if (is.object(type)) in_units(column, units_of(type), name) else plain_column(column, name)
  }
}

#' An environment with only the constants and functions that some transforms name
#' @noRd
transform_environment <- function(transforms, env) {
  if (length(transforms) == 0L) {
    return(globalenv())
  }
  needed <- lapply(transforms, function(transform) {
    setdiff(names_in(transform$call), names(transform$inputs))
  })
  copy_bindings(unique(unlist(needed)), env, new.env(hash = FALSE, parent = globalenv()))
}
