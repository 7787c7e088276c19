# Words and numbers as messages and printed results show them.

#' Evaluate code that writes numbers into our sentences, under R's default options
#'
#' A sentence separates its items with commas, and `sprintf()` writes a decimal point in any case.
#' @noRd
with_plain_numbers <- function(expr) {
  old <- options(OutDec = ".", scipen = 0L, digits = 7L)
  on.exit(options(old))
  expr
}

#' `format()`, whatever the user's options
#' @noRd
format_plain <- function(...) {
  with_plain_numbers(format(...))
}

#' Print lines of text, wrapped to the console's width
#' @param ... Character vectors; each element is a paragraph.
#' @noRd
say <- function(...) {
  writeLines(strwrap(with_plain_numbers(c(...)), exdent = 2L))
}

count_of <- function(n, noun, plural = paste0(noun, "s")) {
  paste(format_count(n), if (n == 1L) noun else plural)
}

#' @param counts A numeric vector of whole numbers, which may be too large for integers.
#' @noRd
format_count <- function(counts) {
  formatC(counts, format = "f", digits = 0L, big.mark = ",", decimal.mark = ".")
}

percent <- function(share) {
  if (is.na(share)) "not defined" else sprintf("%.2f%%", 100 * share)
}

format_loss <- function(loss) format(loss, digits = 4L)

#' @param max_items The most to give; the last of them then says how many more there are.
#' @noRd
first_items <- function(items, max_items) {
  if (length(items) <= max_items) {
    return(items)
  }
  c(items[seq_len(max_items - 1L)], sprintf("%d more", length(items) - max_items + 1L))
}

#' As many values as a message can bear
#' @noRd
some <- function(values) {
  printable(first_items(values, 6L))
}

#' @param values A numeric vector or matrix.
#' @return A character vector with each number on its own scale; none loses its whole digits.
#' @noRd
format_each <- function(values, digits) {
  whole_digits <- pmin(floor(log10(pmax(abs(values), 1, na.rm = TRUE))) + 1, 15)
  sprintf("%.*g", as.integer(pmax(digits, whole_digits, na.rm = TRUE)), as.double(values))
}

format_figure <- function(value, digits = 3L) {
  if (!is.finite(value)) {
    format(value)
  } else if (value != 0 && abs(value) < 10^(1L - digits)) {
    format_plain(value, digits = 2L)
  } else {
    formatC(value, format = "f", digits = if (abs(value) < 1000) digits else 0L, decimal.mark = ".")
  }
}

#' Print a data frame of results without row names
#'
#' Each number is formatted alone, as one column may hold metrics of very different sizes.
#' @param digits The number of decimals; small numbers get more, to keep two significant digits.
#' @noRd
print_results <- function(figures, digits) {
  columns <- lapply(figures, function(column) {
    if (is.double(column)) vapply(column, format_figure, "", digits) else format(column)
  })
  print(list2DF(columns), row.names = FALSE)
}

capitalise <- function(text) paste0(toupper(substr(text, 1L, 1L)), substring(text, 2L))
