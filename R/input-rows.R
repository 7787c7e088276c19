# Which rows a fit uses, and what comes with each of them. A "sample" is a list of `x` (a matrix or
# a named list of variables), `y`, and `rows`, the positions in the data of the rows that remain.

#' Apply `subset` and `na.action`, and read the response
#' @return A sample with its `row_names`, and `dropped` as `na.omit()` would report it.
#' @noRd
choose_rows <- function(design, request) {
  subset <- request$by_row$subset$value
  sample <- list(x = design$x, y = design$y, rows = seq_len(design$n_rows))
  row_names <- names_of_rows(request$data) %||% sample$rows
  if (!is.null(subset)) {
    sample <- keep_rows(sample, subset_rows(subset, row_names))
    row_names <- row_names[sample$rows]
    if (is.matrix(sample$y)) rownames(sample$y) <- sample$rows # For an error to name its row.
  }
  if (length(sample$rows) == 0L) {
    abort("There are no rows to fit{if (!is.null(subset)) ' in the subset' else ''}.")
  }
  if (!is.null(sample$y)) {
    sample$y <- read_outcome(sample$y, design$response)
  }
  if (!is.null(request$action) || anyNA(unclass(sample$y))) {
    sample <- drop_missing(sample, request$action, design$response)
  }
  if (is.vector(sample$y, "double")) {
    check_spread(sample$y, design$response)
  }
  if (!is.null(sample$dropped)) {
    names(sample$dropped) <- row_names[sample$dropped]
    row_names <- row_names[-sample$dropped]
  }
  sample$row_names <- row_names
  sample
}

keep_rows <- function(sample, keep) {
  force(keep) # An error inside the subscript of a sparse matrix would lose its class.
  x <- if (is.list(sample$x)) rows_of_columns(sample$x, keep) else take_rows(sample$x, keep)
  list(x = x, y = take_rows(sample$y, keep), rows = sample$rows[keep])
}

#' @param subset A logical vector, row numbers (all positive or all negative) or row names.
#' @param row_names The data's row names.
#' @return The chosen rows' positions. As in `subset()`, `NA` chooses none.
#' @noRd
subset_rows <- function(subset, row_names) {
  n_rows <- length(row_names)
  subset <- plain_column(subset, "subset")
  if (is.logical(subset)) {
    if (length(subset) != 1L) check_length(subset, "subset", n_rows)
    return(which(rep_len(subset, n_rows)))
  }
  if (!is.character(subset) && !is.numeric(subset)) {
    abort_argument(subset, "subset", "a logical vector, row numbers or row names")
  }
  subset <- subset[!is.na(subset)]
  rows <- if (is.character(subset)) match(subset, row_names) else subset
  wrong <- is.na(rows) | abs(rows) > n_rows | rows != trunc(rows)
  if (any(wrong)) {
    abort("{.arg subset} has {describe(subset[wrong][1L])}, which is none of the {n_rows} rows.")
  }
  if (any(rows < 0) && any(rows > 0)) {
    abort("{.arg subset} must not mix positive and negative row numbers.")
  }
  seq_len(n_rows)[rows]
}

#' @param action `NULL`, a function or its name.
#' @return A function, or `NULL` if only missing responses matter.
#' @noRd
read_na_action <- function(action, caller) {
  if (is.character(action) && length(action) == 1L) {
    action <- get0(action, caller, mode = "function", ifnotfound = action)
  }
  if (!is.null(action) && !is.function(action)) {
    abort_argument(action, "na.action", "a function or the name of one")
  }
  if (!identical(action, stats::na.pass)) action
}

#' Drop the rows that `na.action` drops, and any whose response is still missing
#' @param action The result of `read_na_action()`.
#' @return The sample, with the positions of the `dropped` rows if there are any.
#' @noRd
drop_missing <- function(sample, action, response) {
  is_empty <- anyNA(sample$y) && !any(stats::complete.cases(sample$y))
  before <- sample$rows
  sample$rows <- seq_along(before)
  if (!is.null(action)) {
    sample <- apply_na_action(sample, action, response)
  }
  pads <- isTRUE(sample$pads)
  if (anyNA(sample$y)) {
    sample <- keep_rows(sample, which(stats::complete.cases(sample$y)))
  }
  if (length(sample$rows) == 0L) {
    abort(c(
      "There are no rows to fit, as all were dropped for their missing values.",
      if (is_empty) "The response {.var {printable(response)}} is missing in every row."
    ))
  }
  if (length(sample$rows) == length(before)) {
    sample$rows <- before
    return(sample)
  }
  dropped <- which(tabulate(sample$rows, length(before)) == 0L)
  sample$dropped <- structure(dropped, class = if (pads) "exclude" else "omit")
  sample$rows <- before[sample$rows]
  sample
}

#' Pass a sample through a function of a model frame, which may drop rows or fill in values
#' @inheritParams drop_missing
#' @return The sample, and whether the function `pads` results as `na.exclude()` does.
#' @noRd
apply_na_action <- function(sample, action, response) {
  variables <- sample$x
  if (!is.list(variables)) {
    table <- read_table(variables, "x")
    variables <- table_columns(table, table$names)
  }
  is_text <- vapply(variables, is.character, NA)
  variables[is_text] <- lapply(variables[is_text], function(text) replace(text, is_blank(text), NA))
  frame <- c(if (!is.null(sample$y)) stats::setNames(list(sample$y), response), variables)
  if (identical(action, stats::na.fail) && anyNA(frame, recursive = TRUE)) {
    incomplete <- names(Filter(anyNA, frame))
    abort("{.var {some(incomplete)}} {?has/have} missing values, which {.fn na.fail} refuses.")
  }
  names <- names(frame)
  frame <- structure(frame, class = "data.frame", row.names = .set_row_names(length(sample$rows)))
  result <- explain_failure(action(frame), "na.action")
  rows <- if (is.data.frame(result)) match(attr(result, "row.names"), sample$rows)
  if (!identical(names(result), names) || is.null(rows) || anyNA(rows) || is.unsorted(rows)) {
    abort("{.arg na.action} must return the data frame that it is given, less any rows it drops.")
  }
  list(
    x = .subset(result, seq_along(variables) + !is.null(sample$y)),
    y = if (!is.null(sample$y)) result[[1L]], rows = rows,
    pads = inherits(attr(result, "na.action"), "exclude")
  )
}

#' The values of `weights`, `groups` or `strata` for the kept rows
#' @param values A vector with one value for each row of the data.
#' @noRd
row_values <- function(values, name, rows, n_rows) {
  if (is.data.frame(values) && length(values) == 1L) {
    values <- values[[1L]]
  }
  if (!is.atomic(values) || NCOL(values) != 1L) {
    abort_argument(values, name, "a vector or the name of a column")
  }
  check_length(values, name, n_rows)
  values <- (if (name == "weights") plain_column else plain_labels)(values, name)[rows]
  if (anyNA(values)) {
    abort("{.arg {name}} must have no missing values, but row {rows[is.na(values)][1L]} has one.")
  }
  values
}

rescale_weights <- function(weights) {
  if (!is.numeric(weights) && !is.logical(weights)) {
    abort_argument(weights, "weights", "numbers")
  }
  weights <- as.double(weights)
  wrong <- weights < 0 | is.infinite(weights)
  if (any(wrong)) {
    abort("{.arg weights} must be finite and not negative, but one is {weights[wrong][1L]}.")
  }
  heaviest <- max(weights, 0)
  if (heaviest == 0 && length(weights) > 0L) {
    abort("{.arg weights} must not all be zero.")
  }
  # Equal weights become exactly 1 here, and no sum can overflow.
  weights <- weights / heaviest
  weights / mean(weights)
}

#' @param groups A vector from `row_values()`.
#' @return Integers from 1, in order of appearance. A blank label is refused like a missing one.
#' @noRd
number_groups <- function(groups) {
  labels <- unique(groups)
  if (!is.numeric(labels) && any(is_blank(as.character(labels)))) {
    abort("{.arg groups} must have no missing values, but some are blank.")
  }
  if (is.character(labels)) {
    check_one_spelling(labels, "groups")
  }
  match(groups, labels)
}
