# Base R drops a data frame's attributes wherever it chooses or adds columns. These methods keep a
# sampler's mark, without which a model would take its out-of-bag error for an honest one.

#' @param data What the user passed.
#' @return The name of the sampler that made it, or `NULL`.
#' @noRd
sampler_of <- function(data) {
  attr(data, "arboleda_sampler", exact = TRUE)
}

#' @param result What base R made of `data`.
#' @param data A sampler's result.
#' @noRd
keep_mark <- function(result, data) {
  if (is.data.frame(result)) {
    class(result) <- union("arboleda_resample", class(result))
    attr(result, "arboleda_rows") <- attr(data, "arboleda_rows")
    attr(result, "arboleda_sampler") <- sampler_of(data)
  }
  result
}

# Where a sampler only added rows, a choice of none of them is the user's own data again.
#' @export
`[.arboleda_resample` <- function(x, ...) {
  result <- NextMethod()
  marked <- keep_mark(result, x)
  only_added <- is.data.frame(result) && isTRUE(attr(x, "arboleda_rows")$only_added)
  if (!only_added || !isFALSE(any(recognise_rows(marked)))) {
    return(marked)
  }
  attr(result, "arboleda_sampler") <- NULL
  class(result) <- setdiff(class(result), "arboleda_resample")
  result
}

#' @export
merge.arboleda_resample <- function(x, y, ...) keep_mark(NextMethod(), x)

#' @export
transform.arboleda_resample <- function(`_data`, ...) { # nolint: object_name_linter.
  keep_mark(NextMethod(), `_data`)
}

#' @export
cbind.arboleda_resample <- function(...) {
  keep_mark(cbind.data.frame(...), Find(function(part) !is.null(sampler_of(part)), list(...)))
}

#' @export
as.matrix.arboleda_resample <- function(x, ...) {
  structure(NextMethod(), arboleda_sampler = sampler_of(x))
}
