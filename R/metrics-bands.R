# Bands of about equal weight, which never part equal values.

#' The greatest value of each band but the last, rising
#'
#' Equal values go to the band in which the middle of their weight falls, so a value that fills
#' several bands leaves fewer of them.
#' @param values A numeric vector with none missing.
#' @param weights `NULL`, or positive numbers by value.
#' @param n_bands The most bands to make.
#' @noRd
band_edges <- function(values, weights, n_bands) {
  tally <- in_core(core_tally(
    list(score = as.double(values), is_positive = logical(length(values)), weights = weights)
  ))
  through <- tally$negatives
  total <- through[length(through)]
  # The tally runs from the highest value down, and each limit falls inside one of its ties.
  limits <- total * seq_len(n_bands - 1L) / n_bands
  tie <- findInterval(limits, through) + 1L
  above <- through[pmax(tie - 1L, 1L)] * (tie > 1L)
  starts <- tie + (above + through[tie] < 2 * limits * (1 - 1e-12))
  rev(tally$score[unique(starts[starts > 1L & starts <= length(through)])])
}

#' Each value's band, numbered from the lowest
#' @param edges The result of `band_edges()`.
#' @noRd
band_of <- function(values, edges) {
  findInterval(values, edges, left.open = TRUE) + 1L
}

check_bands <- function(bands) {
  check_count(bands, "bands", 2L, 1000L)
}
