# The verbs that would lose a sampler's mark. Base R keeps the names of new rows, but drops the
# attributes, which are all the mark that down-sampled rows have; tibbles drop the names.

with_mark <- function(data, sampler, origin) {
  class(data) <- union("arboleda_resample", class(data))
  attr(data, "arboleda_sampler") <- sampler
  attr(data, "arboleda_origin") <- origin
  data
}

#' @param result What a verb made of `data`.
#' @param data A sampler's result.
#' @param names `NULL`, or the names of the result's rows, in case that the verb dropped them.
#' @noRd
keep_mark <- function(result, data, names = NULL) {
  if (!is.null(names) && is.null(text_row_names(result)) && length(names) == nrow(result)) {
    attr(result, "row.names") <- names
  }
  with_mark(result, attr(data, "arboleda_sampler"), attr(data, "arboleda_origin"))
}

#' `keep_mark()` for a verb that moves no row
#' @inheritParams keep_mark
#' @noRd
keep_names <- function(result, data) keep_mark(result, data, text_row_names(data))

#' Where a sampler only added rows, a choice of none of them is the user's own data again
#' @inheritParams keep_mark
#' @noRd
keep_chosen <- function(result, data, i) {
  names <- text_row_names(data)
  if (is.null(names)) {
    return(keep_mark(result, data))
  }
  if (is.null(text_row_names(result))) {
    rows <- structure(list(), row.names = names, class = "data.frame")
    attr(result, "row.names") <- rownames(rows[i, , drop = FALSE])
  }
  origin <- attr(data, "arboleda_origin")
  has_new <- function(rows) !is.null(mark_in_names(text_row_names(rows)))
  # unsplit() asks for missing rows, and then fills them with any.
  if (isTRUE(origin$only_added) && !has_new(result) && has_new(data) && !anyNA(i)) {
    without_mark(result, is.integer(origin$real))
  } else {
    keep_mark(result, data)
  }
}

without_mark <- function(result, were_numbered) {
  class(result) <- setdiff(class(result), "arboleda_resample")
  attr(result, "arboleda_sampler") <- NULL
  if (!is.null(attr(result, "arboleda_origin"))) {
    attr(result, "arboleda_origin") <- list(real = character(), only_real = TRUE)
  }
  names <- attr(result, "row.names")
  if (inherits(result, "tbl_df")) {
    attr(result, "row.names") <- .set_row_names(length(names))
  } else if (were_numbered && all(grepl("^[0-9]+$", names))) {
    attr(result, "row.names") <- as.integer(names)
  }
  result
}

#' @export
`[.arboleda_resample` <- function(x, i, j, ..., drop) {
  result <- NextMethod()
  if (!is.data.frame(result)) {
    return(result)
  }
  chooses_rows <- !missing(i) && nargs() - (!missing(drop)) > 2L
  if (chooses_rows) keep_chosen(result, x, i) else keep_names(result, x)
}

#' @export
`[<-.arboleda_resample` <- function(x, ..., value) keep_names(NextMethod(), x)

#' @export
`[[<-.arboleda_resample` <- function(x, ..., value) keep_names(NextMethod(), x)

#' @export
`$<-.arboleda_resample` <- function(x, name, value) { # nolint: object_name_linter.
  keep_names(NextMethod(), x)
}

#' @export
`names<-.arboleda_resample` <- function(x, value) keep_names(NextMethod(), x)

# `data.frame()` calls this and keeps no attribute, so rows that have lost their names get others.
#' @export
as.data.frame.arboleda_resample <- function(x, ...) {
  result <- NextMethod()
  names <- text_row_names(result) %||% text_row_names(x)
  origin <- attr(x, "arboleda_origin")
  if (is.null(names) && !isTRUE(origin$only_real)) {
    names <- new_row_names(nrow(x), sampler_of(x), origin$positive, is_known = FALSE)
  }
  if (!is.null(names)) attr(result, "row.names") <- names
  result
}

# The names travel in a column, as merge() numbers its rows afresh.
#' @export
merge.arboleda_resample <- function(x, y, ...) {
  if (is.null(text_row_names(x))) {
    return(keep_mark(NextMethod(), x))
  }
  tracer <- unused_name(".row", c(names(x), colnames(y)))
  x[[tracer]] <- text_row_names(x)
  result <- merge.data.frame(x, y, ...)
  attr(result, "row.names") <- make.unique(paste(result[[tracer]]))
  result[[tracer]] <- NULL
  keep_mark(result, x)
}

#' @export
transform.arboleda_resample <- function(`_data`, ...) { # nolint: object_name_linter.
  keep_mark(NextMethod(), `_data`)
}

#' @export
cbind.arboleda_resample <- function(...) {
  is_marked <- function(part) inherits(part, "arboleda_resample")
  keep_mark(cbind.data.frame(...), Find(is_marked, list(...)))
}

#' @export
as.matrix.arboleda_resample <- function(x, ...) {
  structure(
    NextMethod(),
    arboleda_sampler = attr(x, "arboleda_sampler"), arboleda_origin = attr(x, "arboleda_origin")
  )
}

# nolint start: object_name_linter, object_length_linter.

#' @exportS3Method tibble::as_tibble
as_tibble.arboleda_resample <- function(x, ...) keep_names(NextMethod(), x)

#' @exportS3Method dplyr::dplyr_row_slice
dplyr_row_slice.arboleda_resample <- function(data, i, ...) keep_chosen(NextMethod(), data, i)

#' @exportS3Method dplyr::dplyr_col_modify
dplyr_col_modify.arboleda_resample <- function(data, cols) keep_names(NextMethod(), data)

#' @exportS3Method dplyr::dplyr_reconstruct
dplyr_reconstruct.arboleda_resample <- function(data, template) keep_mark(NextMethod(), template)

#' @exportS3Method dplyr::group_by
group_by.arboleda_resample <- function(.data, ...) keep_names(NextMethod(), .data)

#' @exportS3Method dplyr::rowwise
rowwise.arboleda_resample <- function(data, ...) keep_names(NextMethod(), data)

# nolint end
