# Where a tree's boxes go, in inches. The ends (leaves, and subtrees that are left out) stand side
# by side at the bottom in slots of one width, and each question stays within the slots of its own
# subtree, so no two boxes can overlap.

least_cex <- 0.6
max_label_lines <- 3L
# A level of the tree takes a line for its question, one for its size, and a gap.
least_level_lines <- 2.9
# An end has room for two such lines of its class, and a question for a short name.
widest_class_text <- "000000000000"
least_slot_text <- "0000000"

#' @param size The width and height of the plot.
#' @return A list of the text's `cex` and, for each box in preorder: its `rows` in the frame, its
#'   `parent` box, whether it `is_end` and whether it `is_cut`, its `label`, its centre `x` and `y`,
#'   and its `width` and `height`.
#' @noRd
tree_layout <- function(fit, nodes, size, max_leaves, digits, cex) {
  # At cex = 1:
  line <- graphics::par("csi") * graphics::par("lheight")
  sizes <- node_sizes(fit, nodes)
  end_labels <- paste(node_boxes(fit, digits)$label, sizes, sep = "\n")
  slot <- max(text_width(c(least_slot_text, end_labels[nodes$is_leaf]))) + 0.9 * line
  end_height <- (max(count_lines(end_labels)) + 1.4) * line # A subtree's box has one line more.
  level <- least_level_lines * line

  smallest <- cex %||% least_cex
  max_depth <- if (is.null(max_leaves)) (size[2L] / smallest - end_height) / level else Inf
  boxes <- choose_boxes(fit, nodes, max_leaves %||% max(size[1L] / (smallest * slot), 2), max_depth)
  n_ends <- sum(boxes$is_end)
  depth <- nodes$depth[boxes$rows]
  n_levels <- max(depth)
  largest <- min(1, size[1L] / (n_ends * slot), size[2L] / (end_height + level * n_levels))
  span <- slot_spans(boxes)
  slot_width <- size[1L] / n_ends
  rooms <- 2 * pmin(span$centre - span$first + 1, span$last - span$centre) * slot_width
  questions <- question_labels(fit, nodes, boxes$rows[!boxes$is_end], digits)

  # The largest text at which no question is cut short, or else the smallest.
  for (cex in cex %||% unique(pmax(largest * c(1, 0.9, 0.8, 0.7, 0.6), min(largest, least_cex)))) {
    step <- min((size[2L] - cex * end_height) / max(n_levels, 1L), 7 * line)
    n_lines <- min(max(floor(step / (cex * line) - 1.7), 1), max_label_lines)
    wrapped <- Map(wrap_label, questions, rooms[!boxes$is_end] - 0.9 * cex * line, n_lines, cex)
    if (are_whole(unlist(wrapped), questions)) break
  }

  label <- end_labels[boxes$rows]
  label[!boxes$is_end] <- paste(unlist(wrapped), sizes[boxes$rows[!boxes$is_end]], sep = "\n")
  n_hidden <- leaves_below(nodes)[boxes$rows[boxes$is_cut]]
  label[boxes$is_cut] <- paste0(label[boxes$is_cut], "\n", format_count(n_hidden), " lvs")
  height <- cex * line * (count_lines(label) + 0.3)
  top <- (size[2L] + n_levels * step + cex * end_height) / 2
  y <- top - replace(depth, boxes$is_end, n_levels) * step - height / 2
  width <- text_width(label, cex) + 0.6 * cex * line
  width[boxes$is_end] <- max(width[boxes$is_end])
  x <- span$centre * slot_width
  c(boxes, list(cex = cex, label = label, x = x, y = y, width = width, height = height))
}

#' The top of a tree, within some limits
#' @noRd
choose_boxes <- function(fit, nodes, max_ends, max_depth) {
  # Neither priority rises from a parent to its child, and a tie goes to the earlier, the parent.
  priority <- if (is_member(fit)) nodes$share else fit$frame$complexity
  candidates <- which(!nodes$is_leaf & nodes$depth + 1L <= max(max_depth, 1))
  ranked <- candidates[order(-priority[candidates], nodes$depth[candidates])]
  opened <- utils::head(ranked, floor(max_ends) - 1L)
  rows <- sort(c(1L, nodes$left[opened], nodes$right[opened]))
  is_end <- !rows %in% opened
  list(
    rows = rows, parent = match(nodes$parent[rows], rows), is_end = is_end,
    is_cut = is_end & !nodes$is_leaf[rows]
  )
}

#' For each box, the `first` and `last` slots of its subtree, and its `centre`, in slots from 0
#' @noRd
slot_spans <- function(boxes) {
  last <- cumsum(boxes$is_end)
  first <- last + !boxes$is_end
  centre <- ifelse(boxes$is_end, last - 0.5, 0)
  for (box in rev(seq_along(last)[-1L])) {
    parent <- boxes$parent[box]
    last[parent] <- max(last[parent], last[box])
    centre[parent] <- centre[parent] + centre[box] / 2
  }
  list(first = first, last = last, centre = centre)
}

#' The number of leaves in each node's subtree
#' @noRd
leaves_below <- function(nodes) {
  counts <- as.integer(nodes$is_leaf)
  for (node in rev(which(!nodes$is_leaf))) {
    counts[node] <- counts[nodes$left[node]] + counts[nodes$right[node]]
  }
  counts
}

node_sizes <- function(fit, nodes) {
  if (is_member(fit)) {
    return(sprintf("%.1f%%", 100 * nodes$share))
  }
  paste0("n=", format_count(fit$frame$n))
}

question_labels <- function(fit, nodes, rows, digits) {
  texts <- vapply(nodes$split[rows], function(split) {
    condition <- split_condition(fit, split, left = TRUE)
    text <- condition_text(condition, fit$schema, digits, 6L)
    if (is.null(condition$levels)) {
      cut <- regexpr("(?<= )-?[0-9]{5,}[.0-9]*$", text, perl = TRUE)
      regmatches(text, cut) <- mark_thousands(regmatches(text, cut))
    }
    text
  }, "")
  gsub("\\s+", " ", texts)
}
