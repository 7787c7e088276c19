# The mark by which models know a sampler's rows, and distrust the errors estimated on them.
#
# New rows carry it in their names, which base R keeps by itself. Rows that were only thinned have
# no such names, and other packages drop them, so the table has two attributes as well:
# `arboleda_sampler`, the sampler's name, and `arboleda_origin`, a list of
#
# * `positive`, the class that was the rarer of two;
# * `real`, the names of the real rows, or `NULL` if these are not known;
# * `only_real`, whether no row is new, and `only_added`, whether no real row was dropped.

# Looked for anywhere in a name, since `rbind()` and `make.unique()` add to both its ends.
new_row_tag <- "arboleda_"

#' @inheritParams mark_resampled
#' @param is_known `FALSE` for rows of which only some are new. Their numbers start with a zero.
#' @noRd
new_row_names <- function(n, sampler, positive, is_known = TRUE) {
  stem <- paste0(c(paste0(new_row_tag, sampler), positive, if (is_known) "" else 0), collapse = "_")
  sprintf("%s%d", stem, seq_len(n))
}

#' The pattern of `new_row_names()`, whose groups are the sampler and the positive class
#' @noRd
new_row_pattern <- function() {
  paste0("(?s)", new_row_tag, "(", paste(sampler_names, collapse = "|"), ")_(?:(.*)_)?[0-9]+")
}

text_row_names <- function(data) {
  names <- if (is.data.frame(data)) .row_names_info(data, 0L) else rownames(data)
  if (is.character(names)) names
}

#' @param names A character vector of row names, or `NULL`.
#' @return A list of the `sampler` and `positive` class that they tell of, or `NULL`.
#' @noRd
mark_in_names <- function(names) {
  names <- names[grepl(new_row_tag, names, fixed = TRUE, useBytes = TRUE)]
  last <- length(names)
  if (last == 0L) {
    return(NULL)
  }
  # Only where a name of the user's own has the tag must all of them be read.
  name <- if (is_new_name(names[last])) names[last] else names[is_new_name(names)][1L]
  if (!is.na(name)) {
    parts <- regmatches(name, regexec(new_row_pattern(), name, perl = TRUE))[[1L]]
    list(sampler = parts[2L], positive = parts[3L])
  }
}

is_new_name <- function(names) grepl(new_row_pattern(), names, perl = TRUE, useBytes = TRUE)

#' @param rows `NULL`, or an integer vector of the rows that are used.
#' @return A list of the `sampler` that made those rows and their `positive` class, or `NULL`.
#' @noRd
read_mark <- function(data, rows = NULL) {
  names <- text_row_names(data)
  if (!is.null(rows)) {
    names <- names[rows]
  }
  named <- mark_in_names(names)
  sampler <- attr(data, "arboleda_sampler", exact = TRUE)
  if (is.null(sampler)) {
    return(named)
  }
  origin <- attr(data, "arboleda_origin")
  if (!is.null(named) || !isTRUE(origin$only_added) || !are_real(names, origin)) {
    list(sampler = sampler, positive = origin$positive %||% named$positive)
  }
}

#' Whether rows of which none has a new row's name are known to be real, and not just renamed
#' @inheritParams mark_in_names
#' @param origin The data's `arboleda_origin`.
#' @noRd
are_real <- function(names, origin) {
  isTRUE(origin$only_real) || (!is.null(names) && all(names %in% origin$real))
}

sampler_of <- function(data, rows = NULL) read_mark(data, rows)$sampler

#' The class that was the rarer of two before a sampler evened them, or `NULL`
#' @param mark The result of `read_mark()`.
#' @noRd
marked_positive <- function(mark, classes) {
  if (length(classes) == 2L && isTRUE(mark$positive %in% classes)) mark$positive
}

#' Mark rows that are known to be resampled, though another package has rebuilt their table
#' @param sampler The sampler's name, or `NULL` to leave the data as they are.
#' @param positive `NULL`, or the label of the class that was the rarer.
#' @noRd
mark_resampled <- function(data, sampler, positive = NULL) {
  if (!is.null(sampler)) {
    attr(data, "arboleda_origin") <- list(positive = positive %||% read_mark(data)$positive)
    attr(data, "arboleda_sampler") <- sampler
  }
  data
}

#' Which rows did a sampler add?
#'
#' Tells the synthetic rows of [smote()] and [rose()], and the copies of [upsample()] and
#' [rebalance()], from the original rows.
#'
#' Rows are recognised by their names, so the answer stays right after they are selected or
#' reordered, as by `data[rows, ]` or `dplyr::filter()`. Where the names were dropped or replaced,
#' the result is an error.
#'
#' @param data A data frame that a sampler returned, or some of its rows.
#' @param ... Must be empty.
#' @return A logical vector with one element for each row.
#' @examples
#' balanced <- smote(Species ~ ., iris[c(1:50, 51:60), ])
#' table(balanced$Species, synthetic = is_synthetic(balanced))
#' is_synthetic(balanced[c(90, 1), ])
#' @export
is_synthetic <- function(data, ...) {
  check_dots_empty(...)
  check_given(data)
  if (!is.data.frame(data) || is.null(attr(data, "arboleda_origin") %||% sampler_of(data))) {
    abort("{.arg data} must be a sampler's result, with the row names that the sampler gave it.")
  }
  synthetic <- recognise_rows(data)
  if (anyNA(synthetic)) {
    abort(c(
      "The rows of {.arg data} have lost their names, and cannot be recognised.",
      "Call {.fn is_synthetic} on the sampler's own result, and keep its answer as a column."
    ))
  }
  synthetic
}

#' @inheritParams is_synthetic
#' @return Whether each row is synthetic, or `NA` where that cannot be told.
#' @noRd
recognise_rows <- function(data) {
  names <- text_row_names(data)
  origin <- attr(data, "arboleda_origin")
  is_new <- is_new_name(names)
  if (any(is_new) && (is.null(origin) || !is.null(origin$real))) {
    return(replace(is_new, is_new & grepl("_0[0-9.]+$", names, perl = TRUE, useBytes = TRUE), NA))
  }
  rep(if (are_real(names, origin)) FALSE else NA, nrow(data))
}
