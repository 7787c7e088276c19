# Times to an event, as a model holds them: a double matrix of each row's `time` and `status`, or of
# its `start`, `stop` and `status`. It is a `Surv` object, but keeps its class when rows are taken
# even where the survival package is not loaded, as after a model is read from a file.

new_times <- function(cells) {
  has_entries <- ncol(cells) == 3L
  structure(
    as.double(cells),
    dim = dim(cells),
    dimnames = list(NULL, c(if (has_entries) c("start", "stop") else "time", "status")),
    type = if (has_entries) "counting" else "right", class = c("arboleda_times", "Surv")
  )
}

#' @export
`[.arboleda_times` <- function(x, i, j, drop = TRUE) {
  if (missing(j)) new_times(unclass(x)[i, , drop = FALSE]) else unclass(x)[i, j, drop = drop]
}

#' @export
rbind.arboleda_times <- function(...) new_times(do.call(rbind, lapply(list(...), unclass)))

entry_times <- function(y) if (ncol(y) == 3L) unclass(y)[, 1L]

exit_times <- function(y) unclass(y)[, ncol(y) - 1L]

statuses <- function(y) unclass(y)[, ncol(y)]

#' @param values A `Surv` object, as the user gave it.
#' @param name What to call it in messages, a string.
#' @noRd
read_times <- function(values, name) {
  type <- c(attr(values, "type"), "")[1L]
  cells <- unclass(values)
  if (!identical(ncol(cells), unname(c(right = 2L, counting = 3L)[type])) || !is.numeric(cells)) {
    kinds <- c(
      left = "left-censored times", interval = "interval-censored times",
      mright = "several kinds of event", mcounting = "several kinds of event"
    )
    abort(c(
      "{.code {printable(name)}} has {if (type %in% names(kinds)) kinds[[type]] else
       'no known type'}, but only right-censored times to one kind of event are modelled.",
      "Write {.code Surv(time, event)}, where {.code event} is true if the time ended in the event."
    ))
  }
  times <- cells[, -ncol(cells), drop = FALSE]
  wrong <- which(times < 0 | is.infinite(times))[1L]
  if (!is.na(wrong)) {
    abort("The times in {.code {printable(name)}} must be finite and not negative, but one is
           {times[wrong]}.")
  }
  y <- new_times(cells)
  if (!all(statuses(y) %in% c(0, 1, NA)) || any(entry_times(y) >= exit_times(y), na.rm = TRUE)) {
    abort("{.code {printable(name)}} is no valid {.cls Surv} object. Make it with {.fn Surv}.")
  }
  y
}

check_times_suit <- function(times, type) {
  if (!is.null(times) && type != "survival") {
    abort("{.arg times} is for {.code type = \"survival\"}.")
  }
}

#' The `times` at which the user wants curves
#' @noRd
check_times <- function(times) {
  if (is.null(times)) {
    abort("{.code type = \"survival\"} needs {.arg times}, in the units of the response.")
  }
  if (!is.numeric(times) || length(times) == 0L || !all(is.finite(times) & times >= 0)) {
    abort_argument(times, "times", "finite numbers that are not negative")
  }
  as.double(times)
}

#' Refuse the start times that only a single tree takes
#' @noRd
check_no_entries <- function(input) {
  if (!is.null(entry_times(input$y))) {
    abort(c(
      "{.code {printable(input$schema$response)}} has start times, which only {.fn cart} takes.",
      "If every row was followed from time 0, write {.code Surv(time, event)}."
    ))
  }
}
