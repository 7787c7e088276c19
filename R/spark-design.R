# What the driver settles before any block is fitted: the columns, their levels and the formula.

max_spark_levels <- 50000

#' The terms of a formula on a Spark table
#' @param columns The `columns` of `read_spark_table()`.
#' @param reserved A character vector, the columns of weights and groups.
#' @return A list of the `left` side; the predictors that are `plain` columns, those of them that
#'   were `named`, and those that are `calls`; and the columns that `factor()` has `declared`.
#' @noRd
read_spark_terms <- function(formula, columns, reserved) {
  if (length(formula) != 3L) {
    abort("A fit on Spark needs a response, on the left of the formula.")
  }
  left <- formula[[2L]]
  terms <- read_terms(formula[[3L]], setdiff(columns$name, c(reserved, all.vars(left))))
  plain <- setdiff(terms$labels, names(terms$calls))
  wanted <- unique(c(plain, terms$removed, if (is.name(left)) as.character(left)))
  if (!all(wanted %in% columns$name)) {
    abort_absent(list(names = columns$name), setdiff(wanted, columns$name), "formula")
  }
  # Spark has no factors, so factor(a) stands for the column `a` with the whole table's levels.
  uses <- c(plain, reserved, unlist(lapply(c(left, terms$calls), free_names)))
  open <- setdiff(columns$name[columns$kind %in% c("text", "number")], uses[duplicated(uses)])
  declared_by <- function(term) {
    is_factor <- is_call_to(term, c("factor", "as.factor")) && length(term) == 2L
    if (is_factor && is.name(term[[2L]])) intersect(as.character(term[[2L]]), open)
  }
  declared <- lapply(terms$calls, declared_by)
  factors <- unlist(declared, use.names = FALSE)
  list(
    left = if (length(declared_by(left)) > 0L) left[[2L]] else left,
    plain = c(plain, factors), named = c(intersect(plain, terms$named), factors),
    calls = unname(terms$calls[lengths(declared) == 0L]), declared = c(declared_by(left), factors)
  )
}

#' Refuse a response of several columns, whose figures and levels' scores the blocks cannot pool
#' @param left The left side of the formula, whose environment is `env`.
#' @noRd
check_spark_response <- function(left, env, columns) {
  rows <- no_rows(columns_to_pack(columns, intersect(free_names(left), columns$name)))
  if (NCOL(try_quietly(eval(left, rows, env))) > 1L) {
    abort("On Spark a forest is fitted to classes or numbers, not to counts or survival times.")
  }
}

#' The rows of `columns` whose values are categories
#' @param terms A list from `read_spark_terms()`.
#' @noRd
category_columns <- function(terms, columns) {
  whole <- c(terms$plain, if (is.name(terms$left)) as.character(terms$left))
  columns[columns$name %in% terms$declared | (columns$name %in% whole & columns$kind %in% "text"), ]
}

#' Count a table's rows, and the labels in some of its columns
#' @return A list of `n_rows` and, by column, `labels`: a list of each `label` and its `count`, and
#'   `is_sample`, which is true if there were too many to collect.
#' @noRd
count_labels <- function(frame, columns) {
  totals <- c("count(*)", sprintf("approx_count_distinct(%s, 0.01)", columns$id))
  totals <- select_sql(frame, sprintf("double(%s) AS n%d", totals, seq_along(totals)))
  totals <- unlist(collect_frame(totals), use.names = FALSE)
  if (nrow(columns) == 0L) {
    return(list(n_rows = totals[1L], labels = list()))
  }
  steps <- ifelse(totals[-1L] > max_spark_levels, ceiling(totals[-1L] / 1000), 1)
  values <- toString(sprintf("string(%s)", columns$id))
  labels <- filter_sql(
    select_sql(frame, sprintf("posexplode(array(%s)) AS (place, label)", values)),
    sprintf(
      "label IS NOT NULL AND pmod(xxhash64(label), array(%s)[place]) = 0",
      toString(sprintf("%.0f", steps))
    )
  )
  fields <- c("place", "label", "count")
  found <- collect_packed(
    aggregate_sql(labels, fields[1:2], "count(*) AS count"),
    data.frame(name = fields, id = fields, kind = c("number", "text", "number"))
  )
  labels <- lapply(seq_along(steps), function(j) {
    c(found[found$place == j - 1L & !is_blank(found$label), -1L], is_sample = steps[j] > 1)
  })
  list(n_rows = totals[1L], labels = stats::setNames(labels, columns$name))
}

#' The levels that all blocks give a column, by the rules for a data frame's
#' @param found An element of `count_labels()`'s `labels`.
#' @param column A row of `columns`.
#' @return A character vector, or `NULL` for an identifier that `.` leaves out.
#' @noRd
spark_levels <- function(found, column, terms) {
  name <- column$name
  could_identify <- name %in% setdiff(terms$plain, terms$named) && sum(found$count) <= 1e6
  if (could_identify && is_identifier(rep(found$label, found$count))) {
    return(NULL)
  }
  levels <- if (name %in% terms$declared) {
    levels(factor(if (column$kind == "text") found$label else as.double(found$label)))
  } else if (name %in% terms$plain) {
    text_categories(found$label, name)
  } else {
    levels(as_classes(found$label, name))
  }
  if (found$is_sample) {
    abort(c(
      "{.var {name}} has over {max_spark_levels} categories, the limit on Spark.",
      "Leave it out, or merge its rare ones."
    ))
  }
  levels
}

#' @param env The environment of the user's formula.
#' @param labels The `labels` of `count_labels()`.
#' @param by_row A list of the names of the columns of `weights`, `groups` and `strata`.
#' @return A list of the `columns` to pack, the `levels` of some, the `formula` for each block, the
#'   columns of the `predictors`, and those `left_out`.
#' @noRd
spark_design <- function(terms, env, columns, labels, by_row) {
  levels <- lapply(stats::setNames(nm = names(labels)), function(name) {
    spark_levels(labels[[name]], columns[columns$name == name, ], terms)
  })
  left_out <- names(Filter(is.null, levels))
  plain <- setdiff(terms$plain, left_out)
  inputs <- function(calls) intersect(unlist(lapply(calls, free_names)), columns$name)
  predictors <- union(plain, inputs(terms$calls))
  if (length(predictors) == 0L) {
    abort("There must be at least one predictor that is a column, and not a text identifier.")
  }
  columns <- columns_to_pack(columns, c(predictors, inputs(list(terms$left)), unlist(by_row)))
  # The dot stays, so that blocks leave out a copy of the response as any fit does.
  extend <- function(side, sign, parts) Reduce(function(a, b) call(sign, a, b), parts, side)
  side <- extend(quote(.), "-", lapply(setdiff(columns$name, plain), as.name))
  side <- extend(side, "+", c(lapply(terms$named, as.name), terms$calls))
  named <- setdiff(unlist(lapply(c(terms$left, terms$calls), names_in)), columns$name)
  env <- copy_bindings(named, env, new.env(parent = globalenv()))
  list(
    columns = columns, levels = levels[setdiff(names(levels), left_out)], predictors = predictors,
    formula = stats::as.formula(call("~", terms$left, side), env), left_out = left_out
  )
}
