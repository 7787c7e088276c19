#' Refuse to hold out rows from data in which a class was up-sampled
#' @inheritParams group_copies
#' @noRd
check_not_upsampled <- function(columns, y) {
  if (!is.null(group_copies(columns, factor(y)))) {
    abort("One class of {.arg data} is full of exact copies. Give {.arg groups} that join them.")
  }
}
