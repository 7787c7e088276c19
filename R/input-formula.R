# Reading a formula without terms(), whose time and memory are quadratic in the predictors.

#' The predictors that the right-hand side of a formula asks for
#' @param dot A character vector, the columns that `.` stands for.
#' @param offset Whether the model takes offsets, a logical.
#' @return A list of `labels`, one for each term in order; `calls`, the terms that are not bare
#'   names, under their labels; the labels that were `named`, and do not only come from `.`; the
#'   bare names that were `removed`; and any `offsets`, which are none of these.
#' @noRd
read_terms <- function(side, dot, offset = FALSE) {
  if (identical(side, quote(.))) {
    return(list(labels = dot, calls = list(), named = character(), removed = character()))
  }
  signed <- signed_terms(side, offset)
  terms <- signed$terms
  labels <- lapply(terms, function(term) if (identical(term, quote(.))) dot else term_label(term))
  is_call <- vapply(terms, is.call, NA)
  calls <- stats::setNames(terms[is_call], unlist(labels[is_call]))
  named <- unlist(labels[signed$added & !vapply(terms, identical, NA, quote(.))])

  # A label stays if it is added after its last removal.
  added <- rep(signed$added, lengths(labels))
  labels <- as.character(unlist(labels))
  removals <- rev(which(!added))
  removed_at <- removals[match(labels, labels[removals])]
  kept <- unique(labels[added & (is.na(removed_at) | removed_at < seq_along(labels))])
  list(
    labels = kept,
    calls = calls[match(intersect(kept, names(calls)), names(calls))],
    named = intersect(kept, named),
    removed = setdiff(labels[removals], c(names(calls), labels[added])),
    offsets = unique(signed$offsets)
  )
}

#' The terms of a sum from left to right, and whether each is `added` or removed; and its `offsets`
#'
#' It keeps its own stack, since a sum of thousands of terms is nested as deep.
#' @noRd
signed_terms <- function(side, offset = FALSE) {
  pending <- list(side)
  signs <- TRUE
  top <- 1L
  terms <- offsets <- list()
  added <- logical()
  while (top > 0L) {
    term <- pending[[top]]
    sign <- signs[top]
    if (is_call_to(term, c("+", "-", "("))) {
      pending[top] <- list(term[[length(term)]])
      signs[top] <- xor(sign, is_call_to(term, "-"))
      if (length(term) == 3L) {
        top <- top + 1L
        pending[top] <- list(term[[2L]])
        signs[top] <- sign
      }
      next
    }
    top <- top - 1L
    if (is_offset(term)) {
      offsets <- c(offsets, check_offset_term(term, offset, sign))
    } else if (!(is.numeric(term) && isTRUE(term %in% 0:1))) { # A tree has no intercept.
      terms[length(terms) + 1L] <- list(check_term(term))
      added[length(terms)] <- sign
    }
  }
  list(terms = terms, added = added, offsets = offsets)
}

#' The call that adds up a list of terms
#'
#' R recurses through nested calls on its C stack, so a long sum is halved.
#' @noRd
sum_of <- function(terms) {
  if (length(terms) > 500L) {
    first <- seq_len(length(terms) %/% 2L)
    terms <- list(sum_of(terms[first]), sum_of(terms[-first]))
  }
  Reduce(function(total, term) call("+", total, term), terms)
}

check_term <- function(term) {
  if (is_call_to(term, c(":", "*", "^", "/", "%in%", "|"))) {
    abort(c(
      "{.arg formula} has the interaction {.code {term_label(term)}}; trees find their own.",
      "Join predictors with {.code +}; put arithmetic in {.code I()} and odd names in backticks."
    ))
  }
  if (!is.language(term)) {
    abort("A term of {.arg formula} must be a name or a call, not {describe(term)}.")
  }
  term
}

#' The name that `model.frame()` gives to a term
#' @noRd
term_label <- function(term) {
  if (is.name(term)) as.character(term) else deparse1(term)
}

is_call_to <- function(expression, names) {
  is.call(expression) && is.name(expression[[1L]]) && any(as.character(expression[[1L]]) == names)
}

#' The variables that an expression looks up: as `all.vars()`, but without the `a` of `d$a`
#' @noRd
free_names <- function(expression) {
  if (is.name(expression)) {
    setdiff(as.character(expression), "")
  } else if (is_call_to(expression, c("$", "@"))) {
    free_names(expression[[2L]])
  } else if (is_call_to(expression, "function")) {
    setdiff(free_names(expression[[3L]]), names(expression[[2L]]))
  } else if (is.call(expression) && !is_call_to(expression, c("::", ":::"))) {
    unique(unlist(lapply(as.list(expression)[-1L], free_names)))
  }
}
