#' Settings for growing a tree
#'
#' The settings of [rpart::rpart.control()], with the same names and defaults. Give them to
#' [cart()] as its `control`, or as loose arguments.
#'
#' @param minsplit The fewest rows that a node must have to be split. If only `minbucket` is given,
#'   it is three times that.
#' @param minbucket The fewest rows on each side of a split; at least 1.
#' @param cp The complexity parameter. The tree is the smallest one that minimises
#'   \eqn{R(T) / R(root) + cp \times splits}{R(T) / R(root) + cp * splits}, with \eqn{R} the risk.
#'   A negative value keeps even the splits that do not lower the risk.
#' @param maxcompete How many of the next best splits to report at each node.
#' @param maxsurrogate How many surrogate splits to keep at each node.
#' @param usesurrogate What happens to a row that lacks a split's variable. With 0 it stops at the
#'   node. With 1 it follows the first surrogate that it can, or else stops. With 2 it follows a
#'   surrogate, or else the heavier child, and stops only if the children weigh the same.
#' @param xval The number of cross-validation folds: 0 for none, and the number of rows for
#'   leave-one-out. Or a vector of any labels, giving the fold of each row. Where copies make up 15%
#'   of a class, or of all rows, each joins its original in one fold.
#' @param surrogatestyle With 0, a surrogate is held to disagree on the rows that lack its variable.
#'   With 1, it is judged only on the rows that have it.
#' @param maxdepth The greatest depth of a node, up to 30. The root has depth 0.
#' @param ... Must be empty.
#' @return A list of the settings.
#' @examples
#' cart(cultivar ~ ., wine, control = cart_control(minsplit = 5, cp = 0.02))
#' @export
cart_control <- function(minsplit = 20L, minbucket = round(minsplit / 3), cp = 0.01,
                         maxcompete = 4L, maxsurrogate = 5L, usesurrogate = 2L, xval = 10L,
                         surrogatestyle = 0L, maxdepth = 30L, ...) {
  check_dots_empty(...)
  if (missing(minsplit) && !missing(minbucket)) {
    minsplit <- min(3 * check_node_size(minbucket, "minbucket"), max_integer)
  }
  list(
    minsplit = check_node_size(minsplit, "minsplit"),
    minbucket = max(check_node_size(minbucket, "minbucket"), 1L),
    cp = check_number(cp, "cp"),
    maxcompete = check_count(maxcompete, "maxcompete", 0L),
    maxsurrogate = check_count(maxsurrogate, "maxsurrogate", 0L),
    usesurrogate = check_count(usesurrogate, "usesurrogate", 0L, 2L),
    surrogatestyle = check_count(surrogatestyle, "surrogatestyle", 0L, 1L),
    maxdepth = check_count(maxdepth, "maxdepth", 1L, 30L),
    xval = check_xval(xval)
  )
}

control_names <- names(formals(cart_control))

#' A number of rows. A fraction, as `nrow(d) / 10` gives, is rounded down as in rpart.
#' @noRd
check_node_size <- function(value, name) {
  as.integer(check_number(value, name, 0, max_integer))
}

#' @return One integer, or an integer label for each row.
#' @noRd
check_xval <- function(xval) {
  if (length(xval) <= 1L) {
    return(check_count(xval, "xval", 0L))
  }
  if (!is.atomic(xval) || anyNA(xval)) {
    abort_argument(xval, "xval", "a number of folds, or a fold for each row with none missing")
  }
  number_by_appearance(plain_labels(xval, "xval"))
}

#' The settings of a list and of loose arguments, which override it
#' @param loose A list, the model function's dots.
#' @param others A character vector of that function's own arguments, to suggest for a misspelling.
#' @noRd
read_control <- function(control, loose = list(), others = character()) {
  if (!is.null(control) && !is.list(control)) {
    abort_argument(control, "control", "a list, as cart_control() gives")
  }
  settings <- c(loose, control)
  given <- names_or_blanks(settings)
  check_known_names(setdiff(given, control_names), c(control_names, others))
  do.call(cart_control, settings[!duplicated(given)], quote = TRUE)
}

#' Each row's fold
#' @return An integer vector of folds from 0; empty if there are fewer than two.
#' @noRd
cart_folds <- function(xval, input) {
  if (isTRUE(input$has_copies) && !are_many_copies(input$groups, class_numbers(input$y))) {
    input$groups <- input$has_copies <- NULL
  }
  labels <- if (length(xval) > 1L) labelled_folds(xval, input) else draw_folds(xval, input)
  if (max(labels) > min(labels)) labels - 1L else integer()
}

#' Without groups, this draws as rpart does, so one seed gives both the same folds
#' @noRd
draw_folds <- function(xval, input) {
  if (xval == 0L) {
    return(1L)
  }
  groups <- input$groups
  n_units <- if (is.null(groups)) length(input$rows) else max(groups)
  folds <- rep_len(seq_len(min(xval, n_units)), n_units)[sample.int(n_units)]
  if (is.null(groups)) folds else folds[groups]
}

labelled_folds <- function(xval, input) {
  n_rows <- length(input$rows)
  if (input$n_dropped > 0L && length(xval) == n_rows + input$n_dropped) {
    xval <- xval[-input$na.action]
  }
  check_length(xval, "xval", n_rows)
  groups <- input$groups
  if (isTRUE(input$has_copies)) {
    # The rows of a table of counts are no copies, and keep rpart's results with the same folds.
    if (is.null(input$people)) xval <- xval[match(groups, groups)]
  } else if (!is.null(groups) && any(xval != xval[match(groups, groups)])) {
    abort("{.arg xval} puts the rows of one of the {.arg groups} in different folds.")
  }
  match(xval, unique(xval))
}
