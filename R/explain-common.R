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

check_class_labels <- function(class, classes) {
  found <- if (is.atomic(class)) match(as.character(class), classes)
  if (length(found) == 0L || anyNA(found)) {
    abort_argument(class, "class", paste("among", toString(dQuote(some(classes), FALSE))))
  }
  classes[unique(found)]
}

#' An array whose last dimension is for classes, without it if there is only one
#' @param extents An integer vector, the other dimensions.
#' @noRd
by_class <- function(values, extents, names, classes) {
  if (length(classes) > 1L) {
    extents <- c(extents, length(classes))
    names <- c(names, list(classes))
  }
  attributes(values) <- if (length(extents) > 1L) list(dim = extents, dimnames = names)
  values
}

scale_of_classes <- function(what, classes) {
  paste(what, "of", if (length(classes) == 1L) paste("class", printable(classes)) else "the class")
}

#' The number of one class among an explanation's several; `NULL` if it has no more than one
#' @noRd
chosen_class <- function(x, class) {
  class <- explained_classes(x, class)
  if (length(class) > 1L) {
    abort("Choose one {.arg class} of {.val {some(x$classes)}}.")
  }
  if (length(x$classes) > 1L) match(class, x$classes)
}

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
