# Text as people save it: blank cells, numbers and dates that were not read as such, and classes
# typed in several ways.

# Text with more distinct values than this is not taken for categories if it looks like numbers.
max_number_labels <- 12L

number_pattern <- paste0(
  "^[-+(\u2212\\p{Sc}\\h]*[.,]?\\d[\\d.,'\u2019\\h]*", # 1,5  1 200  ($3.50)
  "([eE][-+]?\\d+)?[-)%\\p{Sc}\\h]*$"
)

date_pattern <- paste0(
  "^(\\d{1,4}([-/.])\\d{1,2}\\2\\d{1,4}|\\d{4}[-/]\\d\\d|\\d\\d?/\\d{4}|", # 31/12/2024  2024-12
  "\\d\\d?[- ]?\\p{L}{3,10}[-., ]*\\d{2,4}|\\p{L}{3,10}\\.? \\d\\d?,? \\d{4})", # 31 Dec 2024
  "([ T]\\d\\d?:\\d\\d.*)?$"
)

#' Valid UTF-8, for patterns and messages; the labels that a model keeps are never altered
#' @param text A character vector.
#' @noRd
printable <- function(text) {
  iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
}

#' Text with single spaces between its words and none around them
#' @inheritParams printable
#' @noRd
squish <- function(text) {
  # Most labels are one word in ASCII, and compiling Unicode patterns is slow beside a small fit.
  if (core_are_words(text)) {
    return(text)
  }
  gsub("^ | $", "", gsub("[\\h\\v]+", " ", printable(text), perl = TRUE))
}

#' @inheritParams printable
#' @noRd
is_blank <- function(text) {
  is.na(text) | !nzchar(squish(text))
}

#' The categories in a character vector, in order of appearance
#' @inheritParams printable
#' @param name The column's name, a string.
#' @noRd
text_levels <- function(text, name) {
  labels <- unique(as.vector(text))
  labels <- labels[!is_blank(labels)]
  if (length(labels) > max_number_labels) {
    check_not_misread(squish(labels[seq(1L, length(labels), length(labels) %/% 1000L + 1L)]), name)
  }
  labels
}

#' Refuse text of which most values are numbers or dates; the rest are marks like "n/a"
#' @param labels A character vector of distinct values.
#' @inheritParams text_levels
#' @noRd
check_not_misread <- function(labels, name) {
  advice <- "If its values are categories, make it a {.fn factor}."
  dates <- grepl(date_pattern, labels, perl = TRUE)
  if (mean(dates) > 0.7) {
    abort(c(
      "{.var {printable(name)}} holds dates as text, such as {.val {labels[dates][1L]}}.",
      "Convert it with {.fn as.Date} or {.fn as.POSIXct}, giving its {.arg format}.", advice
    ))
  }
  if (mean(grepl(number_pattern, labels, perl = TRUE)) > 0.7) {
    example <- labels[which.max(is.na(suppressWarnings(as.numeric(labels))))]
    abort(c(
      "{.var {printable(name)}} holds numbers as text, with values such as {.val {example}}.",
      "Read the file with the right {.arg dec} and {.arg na.strings}, or use {.fn as.numeric}.",
      advice
    ))
  }
}

#' Refuse classes that differ only in case or spacing
#' @param labels A character vector, the classes that occur.
#' @inheritParams text_levels
#' @param declared Whether they are a factor's levels, among which a capital inside a word is
#'   deliberate, as in the phonetic codes "hid" and "hId".
#' @noRd
check_spellings <- function(labels, name, declared) {
  spaced <- squish(labels)
  keys <- tolower(spaced)
  if (anyDuplicated.default(keys) == 0L) {
    return(invisible())
  }
  if (declared) {
    keys <- ifelse(grepl("\\p{Ll}\\p{Lu}", spaced, perl = TRUE), spaced, keys)
  }
  if (anyDuplicated(keys) > 0L) {
    alike <- labels[keys == keys[anyDuplicated(keys)]]
    abort(c(
      "{.var {printable(name)}} has classes {.val {some(alike)}}, alike but for case or spaces.",
      "Give them one spelling, or clearly different names."
    ))
  }
}
