# Priors and losses, which mean the same in every model.

#' What priors and a loss matrix do to a tree, as the core's rules take it
#'
#' A class's `prior_factors` turn its weight into probability. Its `mass_factors` do the same for
#' the altered priors by which a loss acts on splits (Breiman et al. 1984, section 4.4).
#' @param prior `NULL` for the classes' shares, or a numeric vector in level order, on any scale.
#' @return A list of `prior_factors`, `mass_factors` and `loss`; `NULL` where they change nothing.
#' @noRd
class_costs <- function(y, weights = NULL, prior = NULL, loss = NULL) {
  if (is.null(prior) && is.null(loss)) {
    return(list())
  }
  shares <- proportions(class_totals(y, weights))
  ruled_out <- levels(y)[prior == 0 & shares > 0]
  if (length(ruled_out) > 0L) {
    abort("The class {.val {ruled_out[1L]}} has rows, but a prior of zero.")
  }
  factors <- function(wanted) ifelse(shares > 0, proportions(unname(wanted)) / shares, 1)
  list(
    prior_factors = if (!is.null(prior)) factors(prior),
    mass_factors = factors((prior %||% shares) * if (is.null(loss)) 1 else rowSums(loss)),
    loss = loss
  )
}

#' A loss matrix in level order, with the true classes in rows
#' @noRd
check_loss <- function(loss, y) {
  if (is.null(loss)) {
    return(NULL)
  }
  check_has_classes(y, "loss")
  classes <- levels(y)
  n <- length(classes)
  if (is.data.frame(loss)) {
    loss <- as.matrix(loss)
  } else if (is.numeric(loss) && is.null(dim(loss)) && length(loss) == n^2) {
    dim(loss) <- c(n, n)
  }
  if (!is.numeric(loss) || !identical(dim(loss), c(n, n))) {
    abort_argument(loss, "loss", sprintf("a %d x %d matrix, with a row for each class", n, n))
  }
  rows <- class_order(rownames(loss) %||% colnames(loss), classes, "loss")
  columns <- class_order(colnames(loss) %||% rownames(loss), classes, "loss")
  loss <- matrix(as.double(loss[rows, columns]), n, n)
  if (!all(is.finite(loss) & loss >= 0) || any(diag(loss) != 0)) {
    abort("{.arg loss} must hold finite numbers that are not negative, with zeros on its diagonal.")
  }
  if (n > 1L && any(rowSums(loss) == 0)) {
    free <- classes[rowSums(loss) == 0][1L]
    abort("{.arg loss} makes every mistake on the class {.val {free}} free.")
  }
  if (n > 1L) loss
}

#' One number for each class, in level order
#' @param values `NULL`, or what the user passed: in level order, or named by class.
#' @noRd
check_by_class <- function(values, classes, name, zero = FALSE) {
  if (is.null(values)) {
    return(NULL)
  }
  if (!is.numeric(values) || length(values) != length(classes)) {
    expected <- sprintf("%d numbers, for %s", length(classes), toString(classes, width = 60L))
    abort_argument(values, name, expected)
  }
  if (!all(is.finite(values) & (values > 0 | (zero & values == 0))) || all(values == 0)) {
    allowed <- if (zero) "that are not negative" else "above 0"
    abort("{.arg {name}} must hold finite numbers {allowed}.")
  }
  as.double(values)[class_order(names(values), classes, name)]
}

#' Where each class is among some labels; in level order if there are none
#' @param labels `NULL`, or a character vector as long as `classes`.
#' @noRd
class_order <- function(labels, classes, name) {
  order <- match(classes, labels %||% classes)
  if (anyNA(order)) {
    abort(c(
      "The names in {.arg {name}} do not include {.val {classes[is.na(order)]}}.",
      "They are {.val {labels}}."
    ))
  }
  order
}

check_has_classes <- function(y, name) {
  if (!is.factor(y)) {
    abort(c(
      "{.arg {name}} is for classification, but the response is numeric.",
      "If its values are classes, make it a factor."
    ))
  }
}
