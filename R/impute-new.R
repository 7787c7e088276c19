# Filling new rows from the training rows. No new row is a donor, so each is filled as it would be
# alone.

#' @param cells The training rows' `read_cells()`.
#' @param typical Their `typical_values()`.
#' @param donors `NULL` to stop at those, or the result of `refill()`. It is evaluated only if
#'   there is something to fill.
#' @noRd
fill_new_rows <- function(newdata, cells, typical, donors, iter, job) {
  if (length(dim(newdata)) != 2L) {
    abort_argument(newdata, "newdata", "a data frame or a matrix")
  }
  table <- read_table(newdata, "newdata")
  columns <- table_columns(table, names(cells$columns), "newdata")
  schema <- replace(cells$schema, "named", TRUE)
  schema$units <- lapply(cells$columns, units_of)
  predictors <- suppressWarnings(read_predictors(schema, columns), "arboleda_warning")
  # A level that training never saw is missing to the forest, but is not the user's to lose.
  holes <- Map(function(column, name, typical) {
    column <- plain_column(column, name)
    is_text <- is.character(column) || is.factor(column)
    which((if (is_text) is_blank(as.character(column)) else is.na(column)) & !is.na(typical))
  }, columns, names(columns), typical)
  open <- which(lengths(holes) > 0L)
  values <- Map(rep_len, typical, lengths(holes))
  if (length(open) > 0L && !is.null(donors)) {
    values <- values_from_donors(predictors, holes, values, cells, donors, iter, job)
  }
  filled <- lapply(open, function(j) {
    blanks <- cells$columns[[j]][rep(NA_integer_, length(holes[[j]]))]
    put_into(columns[[j]], holes[[j]], put_values(blanks, TRUE, values[[j]], cells$levels[[j]]))
  })
  replace_columns(newdata, match(names(columns), table$names)[open], filled)
}

#' Send the incomplete rows down the last forest and take values from its leaves, `iter` times
#' @noRd
values_from_donors <- function(predictors, holes, values, cells, donors, iter, job) {
  open <- which(lengths(holes) > 0L)
  rows <- sort(unique(unlist(holes, use.names = FALSE)))
  n_donors <- cells$coded$n_rows
  places <- lapply(holes, function(hole) n_donors + match(hole, rows))
  # The new rows follow the donors. They lack all values of the columns to fill, and so give none.
  stacked <- lapply(seq_along(holes), function(j) {
    c(donors$columns[[j]], predictor_values(predictors, j)[rows])
  })
  coded <- list(n_rows = n_donors + length(rows), n_levels = cells$coded$n_levels[open])
  coded$values <- lapply(open, function(j) {
    c(as.double(predictor_values(cells$coded, j)), rep(NA_real_, length(rows)))
  })
  for (round in seq_len(iter)) {
    for (j in open) stacked[[j]][places[[j]]] <- values[[j]]
    routed <- read_predictors(donors$fit$schema, cells_frame(stacked, cells))
    found <- in_core(core_values_from_leaves(leaf_source(donors$fit, routed), coded, job))
    values[open] <- Map(function(found, values, places) {
      found <- found[length(found) - coded$n_rows + places]
      ifelse(is.na(found), values, found)
    }, found, values[open], places[open])
  }
  values
}

#' Write values of a training column's type into a new column, which may lack their levels
#' @param column,values Vectors.
#' @noRd
put_into <- function(column, rows, values) {
  if (is.logical(column) && length(rows) == length(column)) {
    return(values)
  }
  if (is.factor(values) || is.factor(column)) {
    if (is.factor(column)) levels(column) <- union(levels(column), levels(values) %||% values)
    values <- as.character(values)
  }
  replace(column, rows, values)
}
