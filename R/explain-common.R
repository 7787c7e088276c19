# What shap() and partial_dependence() share.

#' The classes to explain: by default the positive one, or else all; `NULL` in regression
#' @noRd
explained_classes <- function(fit, class) {
  classes <- fit[["classes"]]
  if (is.null(class)) {
    return(fit[["positive"]] %||% classes)
  }
  check_predicts_classes(fit, "`class`")
  check_class_labels(class, classes)
}

#' @param classes A character vector of the valid labels.
#' @noRd
check_class_labels <- function(class, classes) {
  found <- if (is.atomic(class)) match(as.character(class), classes)
  if (length(found) == 0L || anyNA(found)) {
    abort_argument(class, "class", paste("among", toString(dQuote(some(classes), FALSE))))
  }
  classes[unique(found)]
}

#' An array whose last dimension is for classes, without it if there is only one
#' @param values A numeric vector.
#' @param extents An integer vector, the other dimensions.
#' @param names A list of their names.
#' @param classes A character vector, or `NULL`.
#' @noRd
by_class <- function(values, extents, names, classes) {
  if (length(classes) > 1L) {
    extents <- c(extents, length(classes))
    names <- c(names, list(classes))
  }
  attributes(values) <- if (length(extents) > 1L) list(dim = extents, dimnames = names)
  values
}

#' @param what A phrase, such as "probability".
#' @inheritParams by_class
#' @noRd
scale_of_classes <- function(what, classes) {
  paste(what, "of", if (length(classes) == 1L) paste("class", printable(classes)) else "the class")
}

#' The number of one class among an explanation's several; `NULL` if it has no more than one
#' @param x An object from `shap()` or `partial_dependence()`.
#' @noRd
chosen_class <- function(x, class) {
  class <- explained_classes(x, class)
  if (length(class) > 1L) {
    abort("Choose one {.arg class} of {.val {some(x$classes)}}.")
  }
  if (length(x$classes) > 1L) match(class, x$classes)
}

#' @param values An array whose third dimension is for classes, or `NULL`.
#' @param k A number from `chosen_class()`.
#' @noRd
class_slice <- function(values, k) {
  if (!is.null(values)) array(values[, , k], dim(values)[1:2], dimnames(values)[1:2])
}

name_class <- function(x, k) {
  x$classes <- x$classes[k]
  x$scale <- scale_of_classes(sub(" of the class$", "", x$scale), x$classes)
  x
}

#' At most `n_wanted` row numbers, evenly spaced, so that no random number is drawn
#' @noRd
spread_rows <- function(n_rows, n_wanted) {
  round(seq(1, n_rows, length.out = min(n_rows, n_wanted)))
}
