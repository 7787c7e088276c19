#' Draw a tree, or its pruning curve
#'
#' Each inner node shows its question, and the rows that answer yes go left. Each leaf shows its
#' prediction and its rows. A leaf's colour is its class, and is stronger the likelier that class
#' is; in regression it is stronger the greater the mean.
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
#' @return `x`, invisibly.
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
    plot_pruning_curve(x, main, ...)
    return(invisible(x))
  }
  digits <- check_count(digits, "digits", max = 15L)
  max_leaves <- if (!is.null(max_leaves)) check_count(max_leaves, "max_leaves")
  cex <- if (!is.null(cex)) check_number(cex, "cex", 0, above = TRUE)

  old <- graphics::par(mar = c(1.2, 0.3, if (is.null(main)) 0.3 else 2.2, 0.3), xpd = NA)
  on.exit(graphics::par(old))
  graphics::plot.new()
  size <- graphics::par("pin")
  graphics::plot.window(c(0, size[1L]), c(0, size[2L]), xaxs = "i", yaxs = "i")
  layout <- tree_layout(x, nodes, size, max_leaves, digits, cex)
  draw_branches(layout)
  draw_questions(layout)
  boxes <- node_boxes(x, digits)
  draw_leaves(layout, boxes$fill[layout$rows])
  graphics::title(main = main, line = 0.8)
  in_part <- if (any(layout$is_cut)) ". Dashed: a subtree not drawn, and its leaves (lvs)"
  sizes <- if (is_member(x)) "share of the weight" else "rows"
  draw_caption(paste0("Leaves: ", boxes$caption, ", ", sizes, in_part), layout$cex)
  invisible(x)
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

draw_boxes <- function(layout, which, fill, ...) {
  x <- layout$x[which]
  y <- layout$y[which]
  half_width <- layout$width[which] / 2
  half_height <- layout$height[which] / 2
  graphics::rect(x - half_width, y - half_height, x + half_width, y + half_height, col = fill, ...)
  graphics::text(x, y, layout$label[which], cex = layout$cex, col = text_colour_on(fill))
}

draw_questions <- function(layout) {
  if (!all(layout$is_end)) draw_boxes(layout, !layout$is_end, "white", border = "grey70")
}

draw_leaves <- function(layout, fills) {
  ends <- layout$is_end
  line_types <- ifelse(layout$is_cut[ends], 2L, 1L)
  draw_boxes(layout, ends, fills[ends], border = "grey25", lty = line_types)
}

draw_caption <- function(caption, cex) {
  room <- graphics::par("pin")[1L] / graphics::strwidth(caption, "inches")
  size <- min(0.85 * max(cex, 0.8), room) * graphics::par("cex")
  graphics::mtext(caption, side = 1L, line = 0.1, cex = size, col = "grey35")
}

plot_pruning_curve <- function(fit, main, ...) {
  table <- fit$cptable %||% abort("A tree from an ensemble has no pruning sequence.")
  leaves <- table[, "nsplit"] + 1
  is_validated <- "xerror" %in% colnames(table)
  bars <- if (is_validated) table[, "xerror"] + outer(table[, "xstd"], c(-1, 1))
  is_long <- max(leaves) > 30
  open_plot(list(
    xlim = range(leaves), ylim = range(0, table[, "rel error"], bars), main = main,
    log = if (is_long) "x" else "", xaxt = if (is_long) "s" else "n",
    xlab = "Leaves", ylab = "Risk relative to the root's"
  ), ...)
  if (!is_long) graphics::axis(1L, unique(round(pretty(leaves, 10L))))
  colours <- class_colours(2L)
  graphics::lines(leaves, table[, "rel error"], type = "o", pch = 1L, cex = 0.6, col = colours[2L])
  if (is_validated) {
    graphics::segments(leaves, bars[, 1L], y1 = bars[, 2L], col = tint(colours[1L], 0.5))
    graphics::lines(leaves, table[, "xerror"], type = "o", pch = 16L, cex = 0.8, col = colours[1L])
    reference_line(h = bars[chosen_subtree(table, "min"), 2L])
    chosen <- chosen_subtree(table, "1se")
    graphics::points(leaves[chosen], table[chosen, "xerror"], cex = 2.2)
  }
  validated <- paste0("Cross-validated", if (!is.null(fit$resampled)) " (unfair: resampled rows)")
  shown <- c(is_validated, TRUE, is_validated)
  one_se <- if (is_validated) count_of(leaves[[chosen]], "leaf", "leaves") else ""
  add_legend(
    if (table[nrow(table), "rel error"] > 0.5) "bottomleft" else "topright",
    c(validated, "Training", paste("One-SE rule:", one_se))[shown],
    col = c(colours, "black")[shown],
    pch = c(16L, 1L, 1L)[shown], pt.cex = c(0.8, 0.6, 1.8)[shown], lty = c(1L, 1L, 0L)[shown]
  )
}
