# Rows that coincide. A copy gives away its original, so the two must share every bag and fold. Rows
# that coincide by chance must not: new rows will coincide with them too. A "cell" is the rows that
# have the same predictors.

#' Find the rows that belong together, unless the user has said which do
#' @param input A list with `predictors`, and perhaps `y`, `weights`, `groups` and `rows`.
#' @return `input`. If it gets `groups`, it `has_copies`. A table of counts gets its cells as
#'   groups, and the number of `people` that each row stands for.
#' @noRd
with_copies_grouped <- function(input) {
  predictors <- if (is.null(input$groups)) without_row_numbers(input$predictors)
  cells <- if (!is.null(predictors)) in_core(core_first_alike(predictors))
  if (length(cells) == 0L) {
    return(input)
  }
  labels <- number_responses(input$y %||% integer(length(cells)))
  classes <- class_numbers(input$y, length(cells))
  if (is_lookup_table(cells, labels, predictors)) {
    return(input)
  }
  if (is_table_of_counts(cells, labels, input$weights)) {
    input$people <- count_people(input$weights)
    units <- cells
  } else if (is_redrawn(cells, labels, classes) || is_lone_copied(cells, classes, predictors)) {
    units <- cells
  } else {
    units <- repeated_units(cells, labels, classes, input$rows)
    is_copy <- unlikely_cells(cells, labels, classes, predictors)[cells]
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

#' Predictors without those that number the rows, in any order, and so tell even copies apart
#' @noRd
without_row_numbers <- function(predictors) {
  n_rows <- predictors$n_rows
  probed <- c(1L, (n_rows + 1L) %/% 2L, n_rows)
  probes <- dense_predictors(predictor_rows(predictors, probed))$values
  probes <- matrix(as.double(unlist(probes)), 3L)
  gaps <- abs(probes - probes[c(2L, 3L, 1L), , drop = FALSE])
  counts_off <- function(j) {
    values <- as.double(predictor_values(predictors, j))
    isTRUE(max(values) - min(values) == n_rows - 1L) && all(diff(sort(values)) == 1)
  }
  is_step <- gaps >= 1 & gaps < n_rows & gaps == round(gaps)
  serials <- Filter(counts_off, which(colSums(is_step) == 3L))
  if (length(serials) %in% c(0L, ncol(probes))) {
    return(predictors)
  }
  predictor_columns(predictors, seq_len(ncol(probes))[-serials])
}

#' Whether one factor is all that the rows have, and gives their response: a rule to be learnt
#' @inheritParams pair_up
#' @noRd
is_lookup_table <- function(cells, labels, predictors) {
  length(predictors$n_levels) == 1L && predictors$n_levels > 0L && all(labels == labels[cells])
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

#' Whether a class was drawn again and again: hardly a row of it is single, while many of the most
#' varied class are. Its copies cannot be told from rows that coincide, so whole cells go together.
#' @inheritParams repeated_units
#' @noRd
is_redrawn <- function(cells, labels, classes) {
  counts <- tabulate(pair_up(cells, labels), length(cells))
  n_distinct <- tabulate(classes[counts > 0L], max(classes))
  singles <- tabulate(classes[counts == 1L], max(classes)) / n_distinct
  usual <- singles[which.max(n_distinct)]
  usual > 0.25 && any(n_distinct >= 10L & singles < usual / 3)
}

#' Whether the ties in a lone number are copies: they always agree in their class, where
#' neighbouring values often do not. No other column is there to show that they are unlikely.
#' @inheritParams repeated_units
#' @noRd
is_lone_copied <- function(cells, classes, predictors) {
  if (!identical(as.integer(predictors$n_levels), 0L) || any(classes != classes[cells])) {
    return(FALSE)
  }
  firsts <- which(cells == seq_along(cells))
  firsts <- firsts[order(predictor_values(predictors, 1L)[firsts])]
  is_tied <- tabulate(cells)[firsts[-1L]] > 1L
  sum(is_tied & diff(classes[firsts]) != 0L) >= 15L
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
  # Copying spreads over a class. A few huge cells, such as the idle accounts, are real, and so are
  # up to twenty that have no value of their own.
  usual <- tapply(sizes[firsts], factor(classes[firsts], seq_len(max(classes))), stats::median)
  real <- open[sizes[open] > 8 * usual[classes[open]]]
  for (j in seq_along(predictors$n_levels)[length(real) > 3L]) {
    real <- real[count_equal(predictors, j, real) > sizes[real]]
  }
  open <- setdiff(open, if (length(real) <= 20L) real)
  expected <- rep(as.double(n_rows), length(open))
  for (j in seq_along(predictors$n_levels)) {
    if (length(open) == 0L) break
    expected <- expected * count_equal(predictors, j, open) / n_rows
    is_unlikely[open] <- 10 * expected < sizes[open] - 1
    expected <- expected[!is_unlikely[open]]
    open <- open[!is_unlikely[open]]
  }
  if (!any(is_unlikely)) {
    return(is_unlikely)
  }
  n_unlikely <- tabulate(classes[is_unlikely], max(classes))
  is_unlikely & (2 * count_near_misses(predictors, firsts, classes) < n_unlikely)[classes]
}

#' For each of some `rows`, the number of rows that have its value of predictor `j`
#' @noRd
count_equal <- function(predictors, j, rows) {
  if (is_sparse(predictors$values)) {
    cells <- stored_cells(predictors$values, j)
    values <- cells$values
    own <- c(0, values)[match(rows, cells$rows, 0L) + 1L]
  } else {
    values <- predictor_values(predictors, j)
    own <- values[rows]
  }
  n_unstored <- predictors$n_rows - length(values)
  in_core(core_count_equal(values, own)) + n_unstored * (own %in% 0)
}

#' By class, how many distinct rows agree with another in all but a quarter of the columns
#'
#' Columns that go together, as the answers to a questionnaire do, make rows coincide far more often
#' than their frequencies say. But they make rows nearly coincide too, which copying does not. The
#' least count over the quarters is taken, so that one fine column can tell rows apart.
#' @param rows The positions of the distinct rows.
#' @inheritParams repeated_units
#' @noRd
count_near_misses <- function(predictors, rows, classes) {
  distinct <- predictor_rows(predictors, rows)
  quarters <- seq_along(predictors$n_levels) %% 4L
  counts <- lapply(unique(quarters), function(quarter) {
    rest <- predictor_columns(distinct, which(quarters != quarter), classes[rows])
    alike <- if (length(rest$n_levels) > 1L) in_core(core_first_alike(rest))
    tabulate(classes[rows][which(duplicated(alike))], max(classes))
  })
  do.call(pmin, counts)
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

#' Whether there are too many copies to keep to rpart's folds, or to the user's
#'
#' Well-known real data have a few rows that look like copies, and keep their well-known results.
#' @inheritParams could_flatter
#' @noRd
are_many_copies <- function(units, classes) {
  n_copies <- tabulate(classes[duplicated(units)], max(classes))
  sum(n_copies) >= length(units) / 3 || any(n_copies >= pmax(0.15 * tabulate(classes), 15))
}

#' @param y `NULL`, or a response of any kind.
#' @return An integer vector by row, which is constant unless the response has classes.
#' @noRd
class_numbers <- function(y, n_rows = NROW(y)) {
  if (is.factor(y)) number_by_appearance(as.integer(y)) else rep(1L, n_rows)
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
    is_coded <- is.factor(column) || (is.numeric(column) && !is.object(column))
    if (is_coded) as.vector(unclass(column)) else number_by_appearance(column)
  })
  n_levels <- vapply(unname(columns), nlevels, 0L)
  predictors <- list(values = values, n_rows = length(values[[1L]]), n_levels = n_levels)
  with_copies_grouped(list(predictors = predictors, y = y, weights = weights))$groups
}
