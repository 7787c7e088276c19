#' @rdname confusion
#' @param x The result of `confusion()`. Its plot shades each cell by its share of the true class,
#'   so that a rare class shows as clearly as a common one, and invisibly returns a data frame of
#'   each cell's `truth`, `predicted`, `count` and `share`.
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

  # Numbers stand for many long names below the table, which leaves it the figure's height.
  is_numbered <- k > 8L && max(nchar(printable(classes))) > 3L
  open_plot(list(
    xlim = c(0.5, k + 0.5), ylim = c(0.5, k + 0.5), xaxs = "i", yaxs = "i", bty = "n",
    x_levels = if (is_numbered) seq_len(k) else classes,
    y_levels = rev(if (is_numbered) sprintf("%s (%d)", classes, seq_len(k)) else classes),
    xlab = "Predicted class", ylab = "True class", main = main
  ))
  graphics::rect(across - 0.5, up - 0.5, across + 0.5, up + 0.5, col = fills, border = "grey88")
  label_cells(across, up, as.vector(x$table), shares, text_colour_on(fills))
  invisible(cbind(long_table(x$table, c("truth", "predicted", "count")), share = shares))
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
