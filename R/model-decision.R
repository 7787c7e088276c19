# From raw scores to probabilities and classes.

#' How scores become a class, as the core takes it
#' @param classes A character vector, or `NULL` in regression.
#' @param positive `NULL`, or the positive class, which wins ties.
#' @param cutoff `NULL`, or what the user passed.
#' @param loss `NULL`, or a matrix from `check_loss()`.
#' @noRd
decision_rule <- function(classes, positive, cutoff = NULL, loss = NULL) {
  list(
    cutoff = check_cutoff(cutoff, classes, positive),
    loss = loss,
    favourite = if (!is.null(positive)) match(positive, classes)
  )
}

#' A cut-off for each class; with two classes, one number is the positive class's
#' @inheritParams decision_rule
#' @noRd
check_cutoff <- function(cutoff, classes, positive) {
  if (is.null(cutoff)) {
    return(NULL)
  }
  check_has_classes(if (!is.null(classes)) factor(classes), "cutoff")
  if (!is.null(positive) && is_number_in(cutoff, 0, 1) && is.null(names(cutoff))) {
    # The core divides by cut-offs, so neither may be zero.
    return(pmax(ifelse(classes == positive, cutoff, 1 - cutoff), .Machine$double.xmin))
  }
  cutoff <- check_by_class(cutoff, classes, "cutoff")
  if (sum(cutoff) > 1 + 1e-8) {
    abort("{.arg cutoff} must add up to at most 1, not {format(sum(cutoff))}.")
  }
  cutoff
}

#' @param scores A matrix with a column for each class.
#' @param rule A list from `decision_rule()`.
#' @param classes A character vector.
#' @return A factor, missing where the scores are.
#' @noRd
decide <- function(scores, rule, classes) {
  new_factor(in_core(core_decide(scores, rule)), classes)
}
