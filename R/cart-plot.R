#' Draw a tree, or its pruning curve
#'
#' Each inner node shows its question and its rows, and the rows that answer yes go left. Each leaf
#' shows its prediction and its rows.
#'
#' With two classes, a leaf has the colour of the class that is commoner there than at the root, and
#' the stronger the more so. A leaf with many times its share of a rare event thus stands out, even
#' if it predicts the other class. With more classes, the colour is that of the predicted class, and
#' is stronger the likelier it is. In regression it is stronger the greater the mean.
#'
#' A survival tree has each leaf's Kaplan-Meier curve below it, in front of that of all the rows.
#'
#' A tree that is too large to read is drawn in part, keeping the splits that pruning would remove
#' last (the heaviest, in an ensemble's tree). A dashed box then stands for each subtree that is
#' left out, and says how many leaves it has.
#'
#' @param x A tree from [cart()] or [get_tree()].
#' @param type `"tree"`, or `"cp"` for the training and cross-validated errors of the subtrees. The
#'   dashed line lies one standard error above the least error, and the ring marks the smallest
#'   subtree below it.
#' @param main A title.
#' @param max_leaves The most leaves and dashed boxes to draw; by default, as many as stay legible.
#' @param digits The number of significant digits.
#' @param cex The size of the text; by default, the largest that fits.
#' @param ... For `"cp"`, arguments of [graphics::plot.default()]. Otherwise ignored, as are the
#'   layout arguments of rpart's method. `text()` does nothing, since the plot is already labelled.
#' @return A data frame of what was drawn, invisibly. For a tree it has each box's `node` and
#'   `parent`, its centre `x` and `y` in inches, its `label` and `fill`, its rows `n`, and whether
#'   it `is_leaf`. For `"cp"` it has the `leaves` of each subtree and the columns of `x$cptable`.
#' @examples
#' set.seed(1)
#' fit <- cart(cultivar ~ ., wine)
#' plot(fit, main = "Three cultivars")
#' plot(fit, type = "cp")
#' @export
plot.arboleda_cart <- function(x, type = c("tree", "cp"), main = NULL, max_leaves = NULL,
                               digits = 4L, cex = NULL, ...) {
  nodes <- node_table(x)
  if (check_choice(type, "type", c("tree", "cp")) == "cp") {
    return(invisible(plot_pruning_curve(x, main, ...)))
  }
  digits <- check_count(digits, "digits", max = 15L)
  max_leaves <- if (!is.null(max_leaves)) check_count(max_leaves, "max_leaves")
  cex <- if (!is.null(cex)) check_number(cex, "cex", 0, above = TRUE)

  old <- graphics::par(mar = c(1.8, 0.3, if (is.null(main)) 0.3 else 2.2, 0.3), xpd = NA)
  on.exit(graphics::par(old))
  graphics::plot.new()
  size <- graphics::par("pin")
  room <- room_for_curves(x, size)
  limits <- cbind(0, size) - room
  graphics::plot.window(limits[1L, ], limits[2L, ], xaxs = "i", yaxs = "i")
  layout <- tree_layout(x, nodes, size - room, max_leaves, digits, cex)
  if (has_curves(x)) draw_leaf_curves(x, layout, room)
  draw_branches(layout)
  boxes <- node_boxes(x, digits)
  fills <- ifelse(layout$is_end, boxes$fill[layout$rows], "white")
  draw_boxes(layout, fills)
  graphics::title(main = fit_title(main, 0.9 * size[1L], graphics::par("cex.main")), line = 0.8)
  draw_caption(c(
    paste0(
      "Leaves: ", boxes$caption, ", ", if (is_member(x)) "share of the weight" else "rows",
      if (has_curves(x)) ", survival (grey: all rows)"
    ),
    if (any(layout$is_cut)) "Dashed: a subtree not drawn, and its leaves (lvs)"
  ))
  numbers <- nodes$number[layout$rows]
  invisible(data.frame(
    node = numbers, parent = numbers[layout$parent], layout[c("x", "y", "label")], fill = fills,
    n = x$frame$n[layout$rows], is_leaf = nodes$is_leaf[layout$rows]
  ))
}

#' @rdname plot.arboleda_cart
#' @importFrom graphics text
#' @export
text.arboleda_cart <- function(x, ...) {
  invisible(x)
}

draw_branches <- function(layout) {
  child <- seq_along(layout$x)[-1L]
  x <- layout$x[child]
  from_y <- layout$y[layout$parent[child]]
  graphics::segments(
    c(layout$x[layout$parent[child]], x), from_y, x, c(from_y, layout$y[child]),
    col = "grey50"
  )
  sides <- which(layout$parent == 1L)
  if (length(sides) > 0L) {
    below <- layout$y[1L] - layout$height[1L] / 2
    for (i in 1:2) {
      graphics::text(
        layout$x[sides[i]], below, c("yes ", " no")[i],
        adj = c(c(1.05, -0.05)[i], 1), cex = 0.85 * layout$cex, col = "grey35", font = 3L
      )
    }
  }
}

draw_boxes <- function(layout, fills) {
  x <- layout$x
  y <- layout$y
  graphics::rect(
    x - layout$width / 2, y - layout$height / 2, x + layout$width / 2, y + layout$height / 2,
    col = fills, border = ifelse(layout$is_end, "grey25", "grey70"), lty = 1L + layout$is_cut
  )
  graphics::text(x, y, layout$label, cex = layout$cex, col = text_colour_on(fills))
}

#' @param sentences One or two strings, which share a line if there is room.
#' @noRd
draw_caption <- function(sentences) {
  room <- graphics::par("pin")[1L]
  joined <- paste(sentences, collapse = ". ")
  caption <- fit_title(if (0.7 * text_width(joined) <= room) joined else sentences, room, 0.7)
  graphics::mtext(caption[[1L]], 1L, 0.6, cex = caption$cex * graphics::par("cex"), col = "grey35")
}

plot_pruning_curve <- function(fit, main, ...) {
  table <- fit$cptable %||% abort("A tree from an ensemble has no pruning sequence.")
  leaves <- table[, "nsplit"] + 1
  is_validated <- "xerror" %in% colnames(table)
  bars <- if (is_validated) table[, "xerror"] + outer(table[, "xstd"], c(-1, 1))
  chosen <- if (is_validated) chosen_subtree(table, "1se")
  colours <- class_colours(2L)
  key <- list(
    labels = c(
      paste0("Cross-validated", if (!is.null(fit$resampled)) " (unfair: resampled rows)"),
      "Training",
      if (is_validated) paste("One-SE rule:", count_of(leaves[[chosen]], "leaf", "leaves"))
    ),
    col = c(colours, "black"), pch = c(16L, 1L, 1L), pt.cex = c(0.8, 0.6, 1.6), lty = c(1L, 1L, 0L)
  )
  open_plot(list(
    xlim = range(leaves), ylim = range(0, table[, "rel error"], bars), main = main,
    log = if (max(leaves) > 30) "x" else "", x_whole = TRUE, xlab = "Leaves",
    ylab = "Risk relative to the root's", key = if (is_validated) key else lapply(key, `[`, 2L)
  ), ...)
  graphics::lines(leaves, table[, "rel error"], type = "o", pch = 1L, cex = 0.6, col = colours[2L])
  if (is_validated) {
    graphics::segments(leaves, bars[, 1L], y1 = bars[, 2L], col = tint(colours[1L], 0.5))
    graphics::lines(leaves, table[, "xerror"], type = "o", pch = 16L, cex = 0.8, col = colours[1L])
    reference_line(h = bars[chosen_subtree(table, "min"), 2L])
    graphics::points(leaves[chosen], table[chosen, "xerror"], cex = 2.2)
  }
  data.frame(leaves, table, row.names = NULL, check.names = FALSE)
}
