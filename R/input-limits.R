# The limits that ?arboleda_inputs states. Each is checked before anything is allocated for it.

max_classes <- 1000L

# Standard errors sum the responses' fourth powers, which must neither overflow nor vanish.
max_response <- 1e50

default_max_bytes <- 8 * 2^30

check_class_count <- function(classes, name) {
  if (length(classes) > max_classes) {
    abort(c(
      "{.var {printable(name)}} has {length(classes)} classes, and the limit is {max_classes}.",
      "Is it an identifier, or a number that was made a factor?"
    ))
  }
  classes
}

check_row_count <- function(n_rows) {
  if (n_rows > max_integer) {
    abort("The data have {format_count(n_rows)} rows, and the limit is 2^31 - 1.")
  }
  as.integer(n_rows)
}

#' Refuse an allocation larger than the option `arboleda.max_bytes`
#' @param bytes The size of the allocation, a double.
#' @param what A phrase that can start a sentence, such as "The proximity matrix".
#' @noRd
check_fits_in_memory <- function(bytes, what) {
  limit <- getOption("arboleda.max_bytes", default_max_bytes)
  if (!is_number_in(limit, 0, Inf)) {
    abort_argument(limit, "arboleda.max_bytes", "a number of bytes")
  }
  if (bytes > limit) {
    abort(c(
      "{what} would take {format_bytes(bytes)}, and the limit is {format_bytes(limit)}.",
      "If this machine has the memory, raise {.code options(arboleda.max_bytes = )}."
    ))
  }
}

format_bytes <- function(bytes) {
  format(structure(bytes, class = "object_size"), units = "auto", standard = "IEC")
}
