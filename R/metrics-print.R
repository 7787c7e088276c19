#' Print a data frame of results without row names
#'
#' Each number is formatted alone, as one column may hold metrics of very different sizes.
#' @param figures A data frame.
#' @param digits The number of decimals; small numbers get more, to keep two significant digits.
#' @noRd
print_results <- function(figures, digits) {
  columns <- lapply(figures, function(column) {
    if (is.double(column)) vapply(column, format_figure, "", digits) else format(column)
  })
  print(list2DF(columns), row.names = FALSE)
}

#' @param value A number.
#' @inheritParams print_results
#' @noRd
format_figure <- function(value, digits = 3L) {
  if (!is.finite(value)) {
    format(value)
  } else if (value != 0 && abs(value) < 10^(1L - digits)) {
    format(value, digits = 2L)
  } else {
    formatC(value, format = "f", digits = if (abs(value) < 1000) digits else 0L)
  }
}
