# The data of a cross-validation. They stay a data frame, and the formula stays whole, because the
# learner may be another package's and understand terms that our models refuse.

#' @param frame The frame of `cross_validate()`.
#' @return A list of the `formula`, the `data` and `n_rows`; the positions of the `rows` in use, and
#'   for these `y`, `weights` as given, `groups` or `copies`, `strata`, and any `timeline`; and
#'   `n_dropped`.
#' @noRd
read_validation_data <- function(frame, caller) {
  check_real_rows(frame, "Give the real rows, and the sampler as {.arg sampler}.")
  request <- read_request(frame, caller, xy = FALSE)
  formula <- request$formula
  table <- request$table
  by_row <- request$by_row
  check_formula_rows(formula, table)
  design <- formula_response(formula[[2L]], table, environment(formula) %||% caller)
  check_length(design$y, design$response, table$n_rows)
  sample <- choose_rows(c(design, list(x = list(), n_rows = table$n_rows)), request)
  rows <- sample$rows
  if (anyDuplicated(rows) > 0L) {
    abort("{.arg subset} repeats rows, which would then be in both training and test.")
  }
  time <- read_row_argument("time", frame, caller, table)
  others <- list(strata = by_row$strata$value, groups = by_row$groups$value)
  timeline <- read_timeline(time$value, frame$gap, rows, table$n_rows, others)
  has_classes <- is.factor(sample$y) || is_indicator(sample$y)
  strata <- by_row$strata$value %||% if (has_classes) {
    replace(integer(table$n_rows), rows, as.integer(sample$y))
  } else if (inherits(sample$y, "Surv")) {
    replace(integer(table$n_rows), rows, as.integer(statuses(sample$y)))
  }
  weights <- by_row$weights$value
  columns <- table_columns(table, table$names)
  if (is.name(formula[[2L]])) {
    columns[[design$response]] <- take_rows(sample$y, match(seq_len(table$n_rows), rows))
  }
  view <- learners_view(formula, columns, c(request$reserved, time$column), design$y)
  named <- setdiff(all.vars(view$formula[[3L]]), all.vars(formula[[2L]]))
  is_used <- names(view$data) %in% named |
    ("." %in% named & !names(view$data) %in% all.vars(formula[[2L]]))
  weights <- if (!is.null(weights)) row_values(weights, "weights", rows, table$n_rows)
  copies <- if (is.null(by_row$groups$value %||% timeline)) {
    y <- if (has_classes) as.factor(sample$y) else sample$y
    used <- rows_of_columns(.subset(view$data, is_used), rows)
    group_copies(used, y, read_weights(weights, length(rows)))
  }
  c(view, list(
    n_rows = table$n_rows, rows = rows, y = sample$y, n_dropped = length(sample$dropped),
    weights = weights, groups = read_groups(by_row$groups$value, table, rows), copies = copies,
    strata = read_strata(if (!isFALSE(strata)) strata, table, rows), timeline = timeline
  ))
}

#' Refuse a formula that reaches for rows outside the data, which no fold could hold out
#' @noRd
check_formula_rows <- function(formula, table) {
  if (length(formula) != 3L) {
    abort("{.arg formula} must have a response on its left.")
  }
  others <- setdiff(all.vars(formula), c(".", table$names))
  env <- environment(formula) %||% globalenv()
  values <- mget(others, env, ifnotfound = list(NULL), inherits = TRUE)
  outside <- others[vapply(values, NROW, 0) == table$n_rows]
  if (length(outside) > 0L) {
    abort("{.arg formula} takes {.var {some(outside)}} from outside {.arg data}. Name columns.")
  }
}

#' The formula and data frame that a learner gets
#'
#' Other packages' models trip over new levels in a column that `. - id` removes, and some code text
#' afresh in each data set. So such columns are taken out, and text becomes a factor for all folds.
#' @param reserved A character vector, the columns that `.` leaves out.
#' @param y The response, for every row.
#' @noRd
learners_view <- function(formula, columns, reserved, y) {
  side <- formula[[3L]]
  removed <- character()
  while (is_call_to(side, "-") && length(side) == 3L && is.name(side[[3L]])) {
    removed <- c(removed, as.character(side[[3L]]))
    side <- side[[2L]]
  }
  if (identical(side, quote(.)) && all(removed %in% names(columns))) {
    formula[[3L]] <- side
    reserved <- c(reserved, removed)
  }
  named <- all.vars(formula)
  columns <- columns[!names(columns) %in% setdiff(reserved, named)]
  is_used <- "." %in% named | names(columns) %in% named
  columns[is_used] <- computable_columns(columns[is_used])
  predictors <- columns[!names(columns) %in% c(all.vars(formula[[2L]]), removed)]
  if ("." %in% named && length(predictors) > 0L) {
    predictors <- plain_variables(predictors, core_column_types(predictors, NROW(y)))
    columns[unfair_columns(predictors, names(predictors), y, named)] <- NULL
  }
  text <- names(columns)[vapply(columns, is.character, NA)]
  if (length(text) > 0L) {
    variables <- as.list(attr(stats::terms(formula, allowDotAsName = TRUE), "variables"))[-1L]
    in_calls <- unlist(lapply(Filter(is.call, variables), all.vars))
    text <- setdiff(if ("." %in% named) text else intersect(text, named), c(in_calls, removed))
    columns[text] <- Map(function(values, name) {
      values <- plain_column(values, name)
      factor(values, text_categories(values, name))
    }, columns[text], text)
  }
  list(formula = formula, data = as_data_frame(columns))
}
