# Rows that coincide. A copy gives away its original, so the two must share every bag and fold. Rows
# that coincide by chance must not: new rows will coincide with them too. A "cell" is the rows that
# have the same predictors.

#' Find the rows that belong together, unless the user has said which do
#' @param input A list with `predictors`, and perhaps `y`, `weights`, `groups` and `rows`.
#' @return `input`. If it gets `groups`, it `has_copies`. A table of counts gets its cells as
#'   groups, and the number of `people` that each row stands for.
#' @noRd
with_copies_grouped <- function(input) {
  cells <- if (is.null(input$groups)) in_core(core_first_alike(input$predictors))
  if (length(cells) == 0L) {
    return(input)
  }
  labels <- number_responses(input$y %||% integer(length(cells)))
  classes <- if (is.factor(input$y)) labels else rep(1L, length(cells))
  if (is_table_of_counts(cells, labels, input$weights)) {
    input$people <- count_people(input$weights)
    units <- cells
  } else {
    units <- repeated_units(cells, labels, classes, input$rows)
    is_copy <- unlikely_cells(cells, labels, classes, input$predictors)[cells]
    units[is_copy] <- -cells[is_copy]
    if (!could_flatter(units, classes)) {
      return(input)
    }
  }
  input$groups <- number_by_appearance(units)
  input$has_copies <- TRUE
  input
}

#' Each row's response, of one column or several, numbered in order of appearance
#' @noRd
number_responses <- function(y) {
  columns <- asplit(as.matrix(unclass(y)), 2L)
  number_by_appearance(Reduce(pair_up, lapply(columns, number_by_appearance)))
}

#' Each row's pair of a cell and a response, numbered by the first row that has it
#' @param cells,labels Integer vectors by row, from 1 and no greater than the number of rows.
#' @noRd
pair_up <- function(cells, labels) {
  pairs <- cells + as.double(length(cells)) * labels
  match(pairs, pairs)
}

#' Whether the weighted rows were counted, not sampled
#'
#' Counting leaves one row for each response in a cell, so the cells are far more alike in their
#' responses than chance would make them.
#' @inheritParams pair_up
#' @param weights `NULL`, or a numeric vector.
#' @noRd
is_table_of_counts <- function(cells, labels, weights) {
  shared <- which(tabulate(cells)[cells] > 1L)
  if (length(unique(weights)) < 2L || length(shared) < length(cells) / 3) {
    return(FALSE)
  }
  sizes <- lapply(list(pair_up(cells, labels), cells, labels), function(by) {
    as.double(tabulate(by[shared]))[by[shared]]
  })
  pearson <- length(shared) * (sum(sizes[[1L]] / sizes[[2L]] / sizes[[3L]]) - 1)
  n_free <- (sum(1 / sizes[[2L]]) - 1) * (sum(1 / sizes[[3L]]) - 1)
  n_free > 0.5 && stats::pchisq(pearson, n_free) < 0.002
}

#' The lightest row is one person, unless that would make more than bags need
#' @inheritParams is_table_of_counts
#' @noRd
count_people <- function(weights) {
  person <- max(min(weights[weights > 0]), sum(weights) / max(20 * length(weights), 20000))
  as.integer(pmax(round(weights / person, 6L) + 0.5, 1))
}

#' Each row's unit, where `subset` repeats rows or a whole class is present a number of times
#' @inheritParams pair_up
#' @param classes An integer vector by row.
#' @param rows `NULL`, or the rows' positions in the data.
#' @noRd
repeated_units <- function(cells, labels, classes, rows) {
  if (anyDuplicated(rows) > 0L) {
    return(match(rows, rows))
  }
  pairs <- pair_up(cells, labels)
  counts <- tabulate(pairs)
  firsts <- which(counts > 0L)
  # Ten real counts or more hardly ever have a common divisor.
  times <- vapply(split(counts[firsts], classes[firsts]), function(counts) {
    divisors <- which(min(counts) %% seq_len(min(counts)) == 0L & length(counts) >= 10L)
    max(Filter(function(divisor) all(counts %% divisor == 0L), divisors), 1L)
  }, 0L)[classes]
  order <- order(pairs)
  places <- seq_along(order)
  replace(places, order, places - (places - match(pairs[order], pairs[order])) %% times[order])
}

#' By cell, whether it holds copies: rows that agree in the response, and that the columns' own
#' frequencies would seldom bring together
#' @inheritParams repeated_units
#' @noRd
unlikely_cells <- function(cells, labels, classes, predictors) {
  n_rows <- length(cells)
  sizes <- as.double(tabulate(cells, n_rows))
  firsts <- which(sizes > 0)
  open <- which(sizes > 1)
  pairs <- pair_up(cells, labels)
  agreeing <- core_totals_by(tabulate(pairs)[pairs] - 1, cells, n_rows)
  disagreement <- mean(1 - (agreeing / (sizes * (sizes - 1)))[open])
  is_unlikely <- logical(n_rows)
  if (disagreement > (1 - sum((tabulate(labels) / n_rows)^2)) / 2) {
    return(is_unlikely)
  }
  # Copying spreads over a class. One huge cell, such as the idle accounts, is real.
  usual <- tapply(sizes[firsts], factor(classes[firsts], seq_len(max(classes))), stats::median)
  open <- open[sizes[open] <= 8 * usual[classes[open]]]
  expected <- rep(n_rows, length(open))
  for (j in seq_along(predictors$n_levels)) {
    if (length(open) == 0L) break
    values <- predictor_values(predictors, j)
    expected <- expected * tabulate(match(values, values[open]))[match(values[open], values[open])]
    expected <- expected / n_rows
    is_unlikely[open] <- 10 * expected < sizes[open] - 1
    expected <- expected[!is_unlikely[open]]
    open <- open[!is_unlikely[open]]
  }
  is_unlikely
}

#' A few copies move no figure, and are left to be drawn as other packages would draw them
#' @param units An integer vector by row.
#' @inheritParams repeated_units
#' @noRd
could_flatter <- function(units, classes) {
  is_copy <- duplicated(units)
  n_copies <- tabulate(classes[is_copy], max(classes))
  any(n_copies >= pmax(0.02 * tabulate(classes), 3)) && sum(!is_copy) >= 10L
}

#' `with_copies_grouped()` for columns of any type
#' @param columns A list of the data's columns that tell rows apart, for the rows in use.
#' @param y `NULL`, or those rows' response.
#' @inheritParams is_table_of_counts
#' @return `NULL`, or each row's group.
#' @noRd
group_copies <- function(columns, y, weights = NULL) {
  columns <- Filter(function(column) is.atomic(column) && NCOL(column) == 1L, columns)
  if (length(columns) == 0L) {
    return(NULL)
  }
  values <- lapply(unname(columns), function(column) {
    if (is.numeric(column) && !is.object(column)) column else number_by_appearance(column)
  })
  n_levels <- integer(length(values))
  predictors <- list(values = values, n_rows = NROW(values[[1L]]), n_levels = n_levels)
  with_copies_grouped(list(predictors = predictors, y = y, weights = weights))$groups
}
