#' The label of the positive class, or `NULL` unless there are two classes
#'
#' The default is the rarer class, and the second on a tie. A factor has two classes if it has two
#' levels, or only two in use.
#' @param y A response. Only a factor has classes.
#' @param positive The user's choice: `NULL`, or one label of any atomic type.
#' @noRd
choose_positive <- function(y, positive = NULL, weights = NULL) {
  classes <- if (is.factor(y)) classes_in_play(y)
  if (length(classes) != 2L) {
    if (!is.null(positive)) {
      found <- if (is.factor(y)) "there {?is/are} {length(classes)}" else "the response is numeric"
      abort(paste0("{.arg positive} needs exactly two classes, but ", found, "."))
    }
    return(NULL)
  }
  if (!is.null(positive)) {
    return(check_positive(positive, classes))
  }
  totals <- class_totals(y, weights)[match(classes, levels(y))]
  # Totals that differ by rounding alone are tied, so the scale of the weights cannot matter.
  classes[if (totals[1L] < totals[2L] * (1 - 1e-10)) 1L else 2L]
}

#' Both levels of a two-level factor; otherwise the levels in use
#' @noRd
classes_in_play <- function(y) {
  classes <- levels(y)
  if (length(classes) == 2L) classes else classes[class_totals(y) > 0L]
}

check_positive <- function(positive, classes) {
  label <- if (is.atomic(positive) && length(positive) == 1L) as.character(positive)
  found <- match(label, classes)
  if (length(found) == 0L || is.na(found)) {
    expected <- paste(encodeString(classes, quote = "\""), collapse = " or ")
    abort_argument(label %||% positive, "positive", expected)
  }
  classes[found]
}
