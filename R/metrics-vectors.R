# Reading the bare vectors that the metrics take.

#' Classes as a factor. Logical and 0/1 vectors always get both levels.
#' @noRd
read_labels <- function(values, name) {
  values <- response_vector(values, name)
  if (!is.numeric(values)) {
    return(read_classes(values, name))
  }
  if (is_indicator(values)) {
    return(new_factor(as.integer(values) + 1L, c("0", "1")))
  }
  fractions <- values[which(values != round(values))]
  if (length(fractions) > 0L) {
    abort("{.arg {name}} must hold classes, not scores such as {format_figure(fractions[1L])}.")
  }
  read_classes(values, name)
}

#' Whether `values` is a logical or 0/1 vector
#' @noRd
is_indicator <- function(values) {
  NCOL(values) == 1L &&
    (is.logical(values) || (is.numeric(values) && all(values == (values > 0), na.rm = TRUE)))
}

#' The positive class of bare vectors, which only logical and 0/1 labels imply
#' @return A string, or `NULL` unless there are two classes.
#' @noRd
require_positive <- function(truth, positive, classes = classes_in_play(truth)) {
  if (is.null(positive) && length(classes) == 2L) {
    if (!setequal(classes, c("0", "1")) && !setequal(classes, c("FALSE", "TRUE"))) {
      abort("Name the class of interest in {.arg positive}: {.val {classes[1]}} or
             {.val {classes[2]}}.")
    }
    return(classes[classes == "1" | classes == "TRUE"])
  }
  choose_positive(truth, positive)
}

#' Keep the rows that are complete and carry weight, and warn of the incomplete ones
#' @param columns A named list of vectors or matrices by row. `NULL` elements are left alone.
#' @return `columns`, followed by `weights`.
#' @noRd
usable_rows <- function(columns, weights) {
  n <- NROW(columns[[1L]])
  kept <- if (!is.null(weights)) weights > 0 else TRUE
  # On a factor, anyNA() would make the whole of is.na().
  if (anyNA(lapply(columns, unclass), recursive = TRUE)) {
    complete <- do.call(stats::complete.cases, unname(columns[lengths(columns) > 0L]))
    if (any(complete & kept)) {
      warn("{sum(!complete)} of {n} rows lack a true value or a prediction, and were left out.")
    }
    kept <- kept & complete
  }
  if (n == 0L || !any(kept)) {
    abort("No row has both a true value and a prediction.")
  }
  columns <- c(columns, list(weights = weights))
  if (all(kept)) columns else lapply(columns, take_rows, kept)
}

read_weights <- function(weights, n) {
  if (!is.null(weights)) rescale_weights(row_values(weights, "weights", seq_len(n), n))
}

check_paired <- function(values, name, n) {
  if (length(values) != n) {
    abort("{.arg truth} has {n} value{?s}, but {.arg {name}} has {length(values)}.")
  }
  values
}

#' One score as doubles; from a table of class probabilities, the positive class's column
#' @noRd
read_score <- function(score, positive, n) {
  if (!is.null(dim(score)) && positive %in% colnames(score)) {
    score <- score[, positive, drop = TRUE]
  }
  score <- plain_column(score, "score")
  if (!(is.numeric(score) || is.logical(score) || is.ordered(score)) || NCOL(score) != 1L) {
    expected <- sprintf("a numeric vector, or a table with a column \"%s\"", positive)
    abort_argument(score, "score", expected)
  }
  check_paired(as.double(score), "score", n)
}

#' Scores of the same rows, ready for the core
#' @param score The user's score or, if `several` is true, possibly a list or table of them.
#' @return A list with, for each score, `list(score, is_positive, weights, positive, positions)`.
#' @noRd
read_scored <- function(truth, score, positive, weights, several = FALSE) {
  truth <- read_labels(truth, "truth")
  classes <- classes_in_play(truth)
  if (length(classes) != 2L) {
    abort(c(
      "{.arg truth} must have two classes, not {length(classes)}: {.val {some(classes)}}.",
      if (length(classes) > 2L) "For one class against the rest, pass {.code truth == class}."
    ))
  }
  positive <- require_positive(truth, positive, classes)
  is_positive <- as.integer(truth) == match(positive, levels(truth))
  n <- length(is_positive)
  scores <- if (several) as_score_list(score, classes) else list(score)
  scores <- lapply(scores, read_score, positive, n)
  columns <- c(list(is_positive), scores, use.names = FALSE)
  rows <- usable_rows(c(columns, list(positions = seq_len(n))), read_weights(weights, n))
  if (all(rows[[1L]]) || !any(rows[[1L]])) {
    absent <- if (rows[[1L]][1L]) setdiff(classes, positive) else positive
    abort("{.arg truth} must hold both classes, but no row is {.val {absent}}.")
  }
  lapply(stats::setNames(rows[seq_along(scores) + 1L], names(scores)), function(score) {
    list(
      score = score, is_positive = rows[[1L]], weights = rows$weights, positive = positive,
      positions = rows$positions
    )
  })
}

#' A list of scores, with distinct names if there are several
#' @param classes A character vector. A table with these columns is one model's probabilities.
#' @noRd
as_score_list <- function(score, classes) {
  if (all(classes %in% colnames(score)) || length(score) == 0L ||
        (!is.list(score) && NCOL(score) == 1L)) {
    return(list(score))
  }
  scores <- as.list(if (is.matrix(score)) as.data.frame(score) else score)
  labels <- names_or_blanks(scores)
  labels[!nzchar(labels)] <- paste("score", which(!nzchar(labels)))
  stats::setNames(scores, make.unique(labels))
}
