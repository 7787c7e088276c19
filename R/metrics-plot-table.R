#' @rdname confusion
#' @param x The result of `confusion()`. Its plot shades each cell by its share of the true class,
#'   so that a rare class shows as clearly as a common one.
#' @param main A title, or `NULL`.
#' @export
plot.arboleda_confusion <- function(x, main = NULL, ...) {
  check_dots_empty(...)
  classes <- rownames(x$table)
  k <- length(classes)
  shares <- as.vector(x$table / pmax(rowSums(x$table), .Machine$double.xmin))
  across <- as.vector(col(x$table))
  up <- k + 1L - as.vector(row(x$table))
  fills <- tint(okabe_ito[ifelse(across + up == k + 1L, "blue", "vermilion")], 0.9 * shares)

  side <- min(margin_for(classes), 12)
  upright <- k * side * graphics::par("csi") > graphics::par("fin")[1L] - 1
  below <- if (upright) side else 2
  old <- graphics::par(mar = c(below + 2, side + 2, if (is.null(main)) 1 else 3, 1))
  on.exit(graphics::par(old))
  graphics::plot.new()
  graphics::plot.window(c(0.5, k + 0.5), c(0.5, k + 0.5), xaxs = "i", yaxs = "i")
  graphics::rect(across - 0.5, up - 0.5, across + 0.5, up + 0.5, col = fills, border = "grey88")
  label_cells(across, up, as.vector(x$table), shares, text_colour_on(fills))
  size <- graphics::par("cex") * min(1, graphics::par("pin")[2L] / k / graphics::par("csi"))
  graphics::mtext(classes, 1L, 0.5, at = seq_len(k), las = if (upright) 2L else 1L, cex = size)
  graphics::mtext(classes, 2L, 0.5, at = rev(seq_len(k)), las = 1L, cex = size)
  graphics::title(main = main)
  graphics::title(xlab = "Predicted class", line = below + 0.3)
  graphics::title(ylab = "True class", line = side + 0.3)
  invisible(x)
}

#' Write each cell's count, and its share where there is room
#' @noRd
label_cells <- function(across, up, counts, shares, colours) {
  labels <- format_plain(round(counts, 1L), trim = TRUE, big.mark = ",", scientific = FALSE)
  if (max(across) <= 6L) {
    labels <- sprintf("%s\n%.1f%%", labels, 100 * shares)
  } else {
    labels[counts == 0] <- ""
  }
  size <- min(1, 0.8 / graphics::strwidth(labels), 0.7 / graphics::strheight(labels))
  graphics::text(across, up, labels, col = colours, cex = size)
}
