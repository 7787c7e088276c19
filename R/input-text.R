# Text as people save it: blank cells, numbers and dates that were not read as such, and classes
# typed in several ways.

# Text with more distinct values than this is not taken for categories if it looks like numbers.
max_number_labels <- 12L

currency_pattern <- paste0(
  "(?:\\p{Lu}{0,2}\\p{Sc}|EUR|USD|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|NZD|HKD|SGD|KRW|SEK|NOK|DKK|PLN|",
  "CZK|HUF|RON|RUB|TRY|BRL|MXN|ARS|CLP|COP|PEN|ZAR|NGN|KES|AED|SAR|ILS|IDR|THB|Rs\\.?|[Kk]r\\.?)"
)

amount_pattern <- paste0(
  "^[-+(<>=~\u2212\u2264\u2265\\h]*", currency_pattern, "?[-+(\u2212\\h]*", # ($  EUR  <
  "[.,]?\\d[\\d.,'\u2019\\h]*(?:[eE][-+]?\\d+)?" # 1,5  1 200  3e4
)

# Units that are written against the number, where other letters would make it a code like "12A".
unit_pattern <- paste0(
  "(?:[kmc\u00b5]?[gm][23\u00b2\u00b3]?|[mc]?l|t|lbs?|oz|ft|mi|ha|km/h|mph|[kM]?Wh?|[kKMGT]B|",
  "[kKM]|[bm]n|bps?|pp|x|m?s|sec|min|h|hrs?|d|days?|mo|months?|y|yrs?|years?|\u00b0[CF]?|\u2030)"
)

number_pattern <- paste0(amount_pattern, unit_pattern, "?", currency_pattern, "?[-)%\\h]*$")

# After a space any short phrase is a unit, if the column has only a few: "12 kg", "3 sq ft".
spaced_unit_pattern <- paste0(amount_pattern, "(?<= )(?=[\\p{L}\\p{Sc}%\u00b0]\\D{0,19}[23]?$)")
max_spaced_units <- 6L

# The first letters of the months in the main languages of western Europe.
month_pattern <- paste0(
  "(?i:jan|ene|gen|f[e\u00e9][bv]|m[a\u00e4]r|mr[zt]|a[pbv]r|ma[yig]|mei|ju[nli]|giu|lug|aug|ago|",
  "ao\u00fb|se[pt]|o[ckt]t|out|nov|d[e\u00e9i][cz])\\p{L}{0,7}\\.?"
)

month_year_pattern <- sprintf(
  "^(?:%1$s(?:[-/' ]| de )?(?:19|20)?\\d\\d|(?:19|20)?\\d\\d[-/ ]?%1$s)$", month_pattern
)

date_pattern <- paste0(
  "^(?:\\p{L}{3,10},? (?=.*\\d{4}$))?(?:", # Monday,
  "\\d{1,4}([-/.])\\d{1,2}\\1\\d{1,4}|\\d\\d?[-/](?:19|20)\\d\\d|", # 31/12/2024  12/2024
  "\\d\\d?(?:st|nd|rd|th|\\.)?(?:[-/ ]| de )?", month_pattern, "(?:[-/, ]*| de )\\d{2,4}|",
  month_pattern, "[- ]\\d\\d?(?:st|nd|rd|th)?,?[- ]\\d{2,4}|", # Dec 31, 2024
  "\\d{4}[-/ ]", month_pattern, "[-/ ]\\d\\d?)", # 2024-Dec-31
  "(?:,?[ T]\\d\\d?:\\d\\d.*)?$|^\\d{4}[-/]\\d\\d?$|^\\d\\d?:\\d\\d(?::[\\d.]+)?(?i: ?[ap]m)?$"
)

period_pattern <- paste0(
  "(?i)^(?:(?:FY ?)?(?:19|20)\\d\\d[-/.: ]*(?:[QTHS][1-4]|[1-4][QT]|[MW]\\d\\d?)|", # 2024Q1
  "(?:FY ?)?\\d\\d[- ]?Q[1-4]|(?:Q[1-4][-/' ]+(?:FY)?|[1-4]Q)\\d\\d|", # 24Q1  Q1-24  1Q24
  "(?:(?:[QTHS]|quarter |qtr )[1-4]|[1-4][QT]|(?:W|week )\\d\\d?|[1-4]\\p{L}\\p{L} quarter)",
  "[-/., ]*(?:FY ?)?(?:19|20)\\d\\d)$" # Q1 2024
)

#' Valid UTF-8, for patterns and messages; the labels that a model keeps are never altered
#' @noRd
printable <- function(text) {
  iconv(enc2utf8(text), "UTF-8", "UTF-8", sub = "byte")
}

#' Text with single spaces between its words and none around them
#' @noRd
squish <- function(text) {
  # Most labels are one word in ASCII, and compiling Unicode patterns is slow beside a small fit.
  if (!any(grepl("[^!-~]", text, useBytes = TRUE))) {
    return(text)
  }
  gsub("^ | $", "", gsub("[\\h\\v]+", " ", printable(text), perl = TRUE))
}

is_blank <- function(text) {
  is.na(text) | !nzchar(squish(text))
}

#' The labels in a character vector, in order of appearance
#' @noRd
text_levels <- function(text, name) {
  labels <- unique(as.vector(text))
  labels <- labels[!is_blank(labels)]
  misread <- if (length(labels) > max_number_labels) misread_values(labels)
  if (!is.null(misread)) {
    abort(c(
      "{.var {printable(name)}} holds {names(misread)} as text, such as {.val {unname(misread)}}.",
      if (names(misread) == "dates") {
        "Convert it with {.fn as.Date} or {.fn as.POSIXct}, giving its {.arg format}."
      } else {
        "Read the file with the right {.arg dec} and {.arg na.strings}, or use {.fn as.numeric}."
      },
      "If its values are categories, make it a {.fn factor}."
    ))
  }
  labels
}

#' The sorted categories of a text predictor
#' @noRd
text_categories <- function(text, name) {
  sort(check_one_spelling(text_levels(text, name), name))
}

#' Find text of which most values are numbers or dates; the rest are marks like "n/a"
#' @return `NULL`, or an example under the name "dates" or "numbers".
#' @noRd
misread_values <- function(labels) {
  labels <- squish(labels[seq(1L, length(labels), length(labels) %/% 1000L + 1L)])
  most <- 0.7
  if (mean(grepl("[0-9]", labels)) <= most || are_padded_codes(labels)) {
    return(NULL)
  }
  dates <- are_dates(labels)
  if (mean(dates) > most) {
    return(c(dates = labels[dates][1L]))
  }
  if (mean(are_numbers(labels)) > most) {
    c(numbers = labels[which.max(is.na(suppressWarnings(as.numeric(labels))))])
  }
}

#' Whether labels are digits that zeros pad to one width, as postcodes and account numbers are
#' @noRd
are_padded_codes <- function(labels) {
  all(grepl("^[0-9]{4,}$", labels)) && all(nchar(labels) == nchar(labels[1L])) &&
    any(startsWith(labels, "0"))
}

are_dates <- function(labels) {
  months <- grepl(month_year_pattern, labels, perl = TRUE)
  # "Market 12" begins like a month, but then the column has no other months.
  words <- unique(gsub("\\P{L}", "", labels[months], perl = TRUE))
  (months & (length(words) > 2L || all(words %in% c(month.abb, month.name)))) |
    grepl(date_pattern, labels, perl = TRUE) | grepl(period_pattern, labels, perl = TRUE)
}

are_numbers <- function(labels) {
  spaced <- grepl(spaced_unit_pattern, labels, perl = TRUE)
  units <- unique(sub(spaced_unit_pattern, "", labels[spaced], perl = TRUE))
  grepl(number_pattern, labels, perl = TRUE) | (spaced & length(units) <= max_spaced_units)
}

#' What is left of each category without the case, spacing and accents that a typist may vary
#'
#' Case is meant in genotypes and ratings ("Aa", "AAA"), and in codes that use both alphabets.
#' @noRd
spelling_keys <- function(labels) {
  spaced <- plainly_typed(squish(labels))
  keys <- tolower(spaced)
  if (anyDuplicated(keys) == 0L) {
    return(keys)
  }
  is_code <- grepl("^.$|^\\S*\\p{Ll}\\d*\\p{Lu}\\S*$", spaced, perl = TRUE)
  if (length(labels) >= 20L && mean(is_code) > 0.2) {
    return(spaced)
  }
  ifelse(grepl("^(\\p{L})\\1+[-+]?$", keys, perl = TRUE), spaced, keys)
}

#' Labels with spaces for the hyphens and underscores between words, and vowels without accents
#' @noRd
plainly_typed <- function(labels) {
  labels <- gsub("(?<=[A-Za-z]{2})[-_](?=[A-Za-z]{2})", " ", labels, perl = TRUE)
  if (!any(grepl("[^ -~]", labels, useBytes = TRUE))) {
    return(labels)
  }
  accented <- c(0xe0:0xe4, 0xe8:0xef, 0xf2:0xf6, 0xf9:0xfc)
  bare <- "aaaaaeeeeiiiiooooouuuu"
  # Some systems store an accent as a mark of its own after the letter.
  labels <- gsub("(?i)(?<=[aeiou])\\p{Mn}", "", labels, perl = TRUE)
  chartr(intToUtf8(c(accented, accented - 32L)), paste0(bare, toupper(bare)), labels)
}

#' Refuse text that has one category in two spellings
#' @return `labels`.
#' @noRd
check_one_spelling <- function(labels, name) {
  keys <- spelling_keys(labels)
  if (anyDuplicated(keys) > 0L) {
    alike <- labels[keys == keys[anyDuplicated(keys)]]
    abort(c(
      "{.var {printable(name)}} has {.val {some(alike)}}, alike but for accents, case or spaces.",
      "Give them one spelling or, if they do differ, make it a {.fn factor}."
    ))
  }
  labels
}

#' Give a level to the new values that differ from just one level, and only as typists do
#' @param codes The result of `match_levels()` for the `column` and the `levels`.
#' @noRd
match_spellings <- function(codes, column, levels) {
  unseen <- unmatched_labels(column, codes)
  if (is.null(unseen) || length(levels) == 0L) {
    return(codes)
  }
  known <- seq_along(levels)
  keys <- spelling_keys(c(levels, unseen))
  found <- match(keys[-known], keys[known], incomparables = keys[known][duplicated(keys[known])])
  open <- which(is.na(codes))
  replace(codes, open, found[match(as.character(column[open]), unseen)])
}

#' Refuse classes that differ only in case or spacing
#' @param labels A character vector, the classes that occur.
#' @param declared Whether they are a factor's levels, among which a capital inside a word is
#'   deliberate, as in the phonetic codes "hid" and "hId".
#' @noRd
check_spellings <- function(labels, name, declared) {
  spaced <- squish(labels)
  keys <- tolower(spaced)
  if (declared && anyDuplicated(keys) > 0L) {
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
