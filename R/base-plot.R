# The colours and lines that all plots share.

# Okabe and Ito's colours, which stay distinct under colour blindness. Yellow comes late, as it is
# faint on white.
okabe_ito <- c(
  blue = "#0072B2", vermilion = "#D55E00", green = "#009E73", orange = "#E69F00",
  purple = "#CC79A7", sky = "#56B4E9", yellow = "#F0E442", grey = "#999999"
)

#' Distinct colours for classes or curves; the first ones never depend on `n`
#' @noRd
class_colours <- function(n) {
  extra <- seq_len(max(n - length(okabe_ito), 0L))
  # Turning by the golden angle keeps neighbours far apart in hue, for any number of them.
  more <- grDevices::hcl(h = 137.5 * extra, c = 55, l = c(70, 40, 55)[extra %% 3L + 1L])
  unname(c(okabe_ito, more)[seq_len(n)])
}

#' Opaque mixtures of colours with white, which every device can draw
#' @param strength Numbers from 0 (white) to 1 (the colour itself), recycled with `colours`.
#' @noRd
tint <- function(colours, strength) {
  n <- max(length(colours), length(strength))
  darkness <- 1 - t(grDevices::col2rgb(rep_len(colours, n))) / 255
  grDevices::rgb(1 - darkness * rep_len(strength, n))
}

#' Black or white, whichever reads better on each fill
#' @noRd
text_colour_on <- function(fills) {
  brightness <- colSums(grDevices::col2rgb(fills) * c(0.299, 0.587, 0.114))
  ifelse(brightness > 125, "black", "white")
}

#' Draw the line that a reader compares with, such as chance
#' @param ... Its position, as [graphics::abline()] takes it.
#' @noRd
reference_line <- function(...) {
  graphics::abline(..., col = "grey55", lty = 2L)
}

#' The pale lines behind points
#' @param ... Their ends, as [graphics::segments()] takes them.
#' @noRd
draw_stems <- function(...) {
  graphics::segments(..., col = tint(class_colours(1L), 0.5), lwd = 2)
}

#' A matrix as a data frame with a row for each cell
#' @param names The names of the columns for the row, the column and the value.
#' @noRd
long_table <- function(cells, names) {
  columns <- list(rownames(cells)[row(cells)], colnames(cells)[col(cells)], as.vector(cells))
  list2DF(stats::setNames(columns, names))
}
