# Fitting names and numbers into a plot. Lengths are in inches, and sizes relative to `par("cex")`.

# Screens round the width of each letter, so text must be measured at the size that it is drawn in.
text_width <- function(text, size = 1) {
  graphics::strwidth(text, units = "inches", cex = size)
}

line_height <- function() {
  graphics::par("cin")[2L] * graphics::par("cex")
}

count_lines <- function(text) {
  lengths(strsplit(text, "\n", fixed = TRUE))
}

#' Break a label into lines. If it does not fit, its middle goes, since names often differ only in
#' their ends, and a question ends in its cut.
#' @param room The width of a line.
#' @noRd
wrap_label <- function(label, room, n_lines = 1L, size = 1) {
  if (n_lines == 1L || text_width(label, size) <= room) {
    return(shorten_to(label, room, size))
  }
  # A comparison stays with the number that follows it.
  words <- strsplit(label, "(?<![<=]) (?=.)", perl = TRUE)[[1L]]
  lines <- words[1L]
  for (word in words[-1L]) {
    longer <- paste(lines[length(lines)], word)
    fits <- text_width(longer, size) <= room
    lines <- if (fits) c(lines[-length(lines)], longer) else c(lines, word)
  }
  if (length(lines) > n_lines) {
    lines <- c(lines[seq_len(n_lines - 1L)], paste(lines[n_lines:length(lines)], collapse = " "))
  }
  paste(vapply(lines, shorten_to, "", room, size), collapse = "\n")
}

wrap_labels <- function(labels, room, n_lines = 1L, size = 1) {
  vapply(labels, wrap_label, "", room, n_lines, size, USE.NAMES = FALSE)
}

#' Whether labels came through `wrap_labels()` with nothing cut out
#' @noRd
are_whole <- function(wrapped, labels) {
  all(chartr("\n", " ", wrapped) == labels)
}

shorten_to <- function(line, room, size) {
  if (text_width(line, size) <= room || nchar(line) <= 3L) {
    return(line)
  }
  n_kept <- seq(min(nchar(line) - 1L, 300L), 1L)
  shorter <- paste0(
    substring(line, 1L, n_kept %/% 2L), "..", substring(line, nchar(line) - (n_kept - 1L) %/% 2L)
  )
  shorter[c(which(text_width(shorter, size) <= room), length(shorter))[1L]]
}

#' A title that fits: smaller by up to a quarter, and then shorter
#' @param text A string, or anything else that [graphics::title()] takes, which stays as it is.
#' @return A list of the text and its `cex`, as [graphics::title()] takes it.
#' @noRd
fit_title <- function(text, room, size = 1) {
  if (!is.character(text)) {
    return(if (is.list(text)) text else list(text, cex = size))
  }
  size <- clamp(0.95 * room / max(text_width(text), 0.01), 0.75 * size, size)
  lines <- unlist(strsplit(printable(text), "\n", fixed = TRUE))
  list(paste(wrap_labels(lines, room, 1L, size), collapse = "\n"), cex = size)
}

#' Round numbers for an axis or a legend: 0.0002, 250,000 and 2.5M
#' @noRd
axis_numbers <- function(values) {
  largest <- max(abs(values))
  if (largest >= 1e18 || largest < 1e-6) {
    return(format(values, trim = TRUE))
  }
  thousands <- if (largest < 1e6) 0 else min(floor(log10(largest) / 3), 4)
  text <- format(values / 1000^thousands,
    digits = 12L, trim = TRUE, scientific = FALSE, drop0trailing = thousands > 0,
    big.mark = if (getOption("OutDec") == ",") " " else ","
  )
  paste0(text, ifelse(values == 0, "", c("", "", "M", "B", "T")[thousands + 1]))
}

#' Each number with its thousands marked, and at least `digits` significant digits
#' @noRd
format_amounts <- function(values, digits) {
  mark_thousands(format_each(values, digits))
}

#' @param numbers A character vector.
#' @noRd
mark_thousands <- function(numbers) {
  prettyNum(numbers, big.mark = ",", decimal.mark = ".", preserve.width = "none")
}
