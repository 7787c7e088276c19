# Checks of single arguments. Each returns the value in the form that the code goes on to use.

max_integer <- .Machine$integer.max

#' @param expected A phrase that completes "must be".
#' @noRd
abort_argument <- function(value, name, expected) {
  abort("{.arg {name}} must be {expected}, not {describe(value)}.")
}

#' @param value An argument without a default, passed on by its bare name.
#' @noRd
check_given <- function(value) {
  if (missing(value)) {
    abort(sprintf("{.arg %s} must be given.", as.character(substitute(value))))
  }
}

#' A short phrase for any R object
#' @noRd
describe <- function(value) {
  if (is.null(value)) {
    "NULL"
  } else if (is.atomic(value) && length(value) == 1L && !is.object(value)) {
    if (is.character(value)) encodeString(value, quote = "\"") else format_plain(value)
  } else {
    sprintf("an object of class <%s> and length %s", class(value)[1L], format(length(value)))
  }
}

is_number_in <- function(value, min, max) {
  is.numeric(value) && length(value) == 1L && !is.na(value) && value >= min && value <= max
}

check_count <- function(value, name, min = 1L, max = max_integer) {
  if (!is_number_in(value, min, max) || value != trunc(value)) {
    abort_argument(value, name, sprintf("a whole number from %d to %d", min, max))
  }
  as.integer(value)
}

#' @param digits What the user passed; R prints at most 22.
#' @noRd
check_digits <- function(digits) {
  check_count(digits, "digits", max = 22L)
}

#' @param above Whether `min` itself is excluded, a logical.
#' @noRd
check_number <- function(value, name, min = -Inf, max = Inf, above = FALSE) {
  if (!is_number_in(value, min, max) || !is.finite(value) || (above && value == min)) {
    limits <- c(
      if (min > -Inf) paste(if (above) "above" else "of at least", format_plain(min)),
      if (max < Inf) paste("up to", format_plain(max))
    )
    abort_argument(value, name, trimws(paste("a finite number", paste(limits, collapse = " and "))))
  }
  as.double(value)
}

check_flag <- function(value, name) {
  if (!is.logical(value) || length(value) != 1L || is.na(value)) {
    abort_argument(value, name, "TRUE or FALSE")
  }
  value[[1L]]
}

check_string <- function(value, name) {
  if (!is.character(value) || length(value) != 1L || is_blank(value)) {
    abort_argument(value, name, "one string that is not empty")
  }
  value
}

#' One of `choices`, which may be abbreviated; all of them, an untouched default, mean the first
#' @noRd
check_choice <- function(value, name, choices) {
  found <- NA
  if (is.character(value) && length(value) == 1L && nzchar(value)) {
    found <- pmatch(value, choices)
  } else if (identical(value, choices)) {
    found <- 1L
  }
  if (is.na(found)) {
    abort_argument(value, name, paste("one of", toString(encodeString(choices, quote = "\""))))
  }
  choices[found]
}

is_named <- function(values) {
  sum(nzchar(unique(names(values)))) == length(values)
}

check_level <- function(level) {
  if (!is_number_in(level, 0, 1) || level %in% c(0, 1)) {
    abort_argument(level, "level", "a number between 0 and 1")
  }
  level
}
