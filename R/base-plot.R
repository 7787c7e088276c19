# The colours and furniture that all plots share.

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

#' Open an empty plot with a faint grid and level axis labels
#' @param defaults A list of arguments to [graphics::plot.default()], with `xlim` and `ylim`.
#' @param ... The user's arguments, which override the defaults.
#' @noRd
open_plot <- function(defaults, ...) {
  plain <- list(x = NA_real_, y = NA_real_, type = "n", las = 1L, bty = "l", xlab = "", ylab = "")
  do.call(graphics::plot.default, utils::modifyList(utils::modifyList(plain, defaults), list(...)))
  graphics::grid(col = "grey92", lty = 1L)
}

#' Draw the line that a reader compares with, such as chance
#' @param ... Its position, as [graphics::abline()] takes it.
#' @noRd
reference_line <- function(...) {
  graphics::abline(..., col = "grey55", lty = 2L)
}

add_legend <- function(position, labels, ...) {
  graphics::legend(position, legend = labels, bty = "n", cex = 0.85, inset = 0.01, ...)
}

#' The lines of margin that level axis labels need
#' @noRd
margin_for <- function(labels) {
  max(graphics::strwidth(labels, units = "inches")) / graphics::par("csi") + 1.5
}

#' Open a plot with a line for each label, the first at the top. The caller restores `mar`.
#' @param defaults A list, as `open_plot()` takes it.
#' @param top The lines of margin above the plot.
#' @return The heights of the lines.
#' @noRd
open_ranking <- function(labels, defaults, ..., top = 3.1) {
  labels <- strtrim(labels, 36L)
  heights <- rev(seq_along(labels))
  graphics::par(mar = c(4.1, margin_for(labels), top, 1.6))
  open_plot(c(defaults, list(ylim = c(0.4, length(labels) + 0.6), yaxt = "n", yaxs = "i")), ...)
  graphics::axis(2L, heights, labels, las = 1L, tick = FALSE, gap.axis = -1)
  heights
}

note_above <- function(text) {
  graphics::mtext(text, side = 3L, line = 0.1, adj = 1, cex = 0.85 * graphics::par("cex"))
}

#' A legend in the margin above the plot
#' @noRd
legend_above <- function(labels, ...) {
  corners <- graphics::par("usr")
  graphics::legend(corners[2L], corners[4L], labels,
    xjust = 1, yjust = 0.2, horiz = TRUE, bty = "n", cex = 0.85, xpd = NA, ...
  )
}

#' A colour for each row by its class, grey where it has none, and a legend if it has room
#' @param classes `NULL`, or a factor.
#' @return A list of the `colours` and of a function that draws the `legend`.
#' @noRd
class_key <- function(classes) {
  palette <- class_colours(max(nlevels(classes), 1L))
  colours <- if (is.null(classes)) palette else replace(palette[classes], is.na(classes), "grey60")
  list(colours = colours, legend = function(...) {
    if (nlevels(classes) %in% 2:12) {
      # Above the plot, where it covers no point.
      graphics::legend("bottom", strtrim(levels(classes), 16L),
        col = palette, ncol = min(nlevels(classes), 6L), inset = c(0, 1), xpd = TRUE, bty = "n",
        cex = 0.85, ...
      )
    }
  })
}
