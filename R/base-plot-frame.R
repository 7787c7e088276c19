# The frame of every plot: margins that are measured from what goes in them, axes and titles.

#' Open an empty plot with a faint grid, and with room for its labels and its legend
#' @param defaults A list of arguments to [graphics::plot.default()], with `xlim` and `ylim`. It may
#'   also have `x_levels` or `y_levels`, the names of the positions 1, 2, ... on an axis;
#'   `x_at`, the places of the ticks, or `x_whole = TRUE` for an axis of counts; a `key`, as
#'   `fit_key()` takes it; and a `panel`, `c(i, n)` for the ith of n with one vertical axis.
#' @param ... The user's arguments, which override the defaults.
#' @param .frame The environment of the function on whose exit the margins and text size return.
#' @noRd
open_plot <- function(defaults, ..., .frame = parent.frame()) {
  plain <- list(las = 1L, bty = "l", xlab = "", ylab = "", log = "", panel = c(1L, 1L))
  settings <- utils::modifyList(utils::modifyList(plain, defaults), list(...))
  own_margins <- start_figure(settings$panel[1L] == 1L, .frame)
  key <- fit_key(settings[["key"]])
  window <- settings[intersect(names(settings), c("xlim", "ylim", "log", "xaxs", "yaxs", "lab"))]
  do.call(graphics::plot.window, window)
  axes <- set_margins(settings, key$height, own_margins)

  ours <- c(
    "x_levels", "y_levels", "x_at", "x_whole", "key", "panel", "main", "sub", "xlab", "ylab"
  )
  empty <- list(x = NA_real_, y = NA_real_, type = "n", xaxt = "n", yaxt = "n", ann = FALSE)
  graphics::par(new = TRUE)
  do.call(graphics::plot.default, utils::modifyList(settings[!names(settings) %in% ours], empty))
  grid <- lapply(1:2, function(side) if (has_axis(settings, side)) axis_ticks(settings, side))
  graphics::abline(v = grid[[1L]], h = grid[[2L]], col = "grey92")
  draw_axis(axes$x, 1L, settings)
  if (settings$panel[1L] == 1L) draw_axis(axes$y, 2L, settings)
  if (!isFALSE(settings[["ann"]])) draw_titles(settings, axes, key$height)
  draw_key(key)
}

#' Open a plot with a line for each label, the first at the top
#' @return The heights of the lines.
#' @noRd
open_ranking <- function(labels, defaults, ...) {
  lines <- list(y_levels = rev(labels), ylim = c(0.4, length(labels) + 0.6), yaxs = "i")
  open_plot(c(defaults, lines), ..., .frame = parent.frame())
  rev(seq_along(labels))
}

#' Move to the next figure, with text in proportion to it
#' @return The margins that the user has chosen, in lines, or zeros if they are R's own.
#' @noRd
start_figure <- function(advance, frame) {
  old <- graphics::par(c("cex", "mar"))
  restore <- as.call(list(graphics::par, old))
  do.call(on.exit, list(restore, add = TRUE, after = FALSE), envir = frame)
  graphics::par(mar = rep(0, 4L))
  if (advance) graphics::plot.new()
  in_proportion <- min(graphics::par("fin") / c(27, 19) / graphics::par("cin")[2L])
  graphics::par(cex = old$cex * clamp(in_proportion / min(old$cex, 1), min(0.6 / old$cex, 1), 1))
  old$mar * !isTRUE(all.equal(old$mar, c(5.1, 4.1, 4.1, 2.1)))
}

#' @param key_height The lines that the legend takes.
#' @param least The least margins, in lines.
#' @return The axes `x` and `y`, as `fit_axis()` gives them.
#' @noRd
set_margins <- function(settings, key_height, least) {
  figure <- graphics::par("fin") / line_height()
  main <- settings[["main"]]
  main_lines <- if (is.character(main)) sum(count_lines(main)) else 1.2 * !is.null(main)
  top <- max(key_height + 1.3 * main_lines + 0.6, 1.6)
  below <- 2.3 + !is.null(settings[["sub"]])
  beside <- if (identical(settings$ylab, "")) 1.1 else 2.5
  y <- fit_axis(settings, 2L, figure[2L] - top - below - 1, 0.42 * figure[1L])
  x <- fit_axis(settings, 1L, figure[1L] - y$depth - beside - 1.4, 0.33 * figure[2L])
  y <- fit_axis(settings, 2L, figure[2L] - top - below - x$depth, 0.42 * figure[1L])
  # The last number along the bottom may reach half its width beyond the plot.
  margins <- pmax(c(x$depth + below, y$depth + beside, top, max(x$widest / 2, 1.4)), least)
  # In a figure that is too small for its text, the text gives way.
  margins <- margins * min(1, 0.9 * figure / (margins[2:1] + margins[4:3]))
  panel <- settings$panel
  step <- (figure[1L] - margins[2L] - margins[4L] + 1.4) / panel[2L]
  margins <- margins + step * c(0, panel[1L] - 1L, 0, panel[2L] - panel[1L])
  graphics::par(mar = margins / graphics::par("mex"))
  list(x = x, y = y)
}

#' How to label an axis
#' @param span,room The axis's length and the most margin that its labels may take, in lines.
#' @return A list of the labels' `depth` in lines, `size` and `las`; and the `labels` of
#'   levels, or the width of the `widest` number.
#' @noRd
fit_axis <- function(settings, side, span, room) {
  levels <- axis_levels(settings, side)
  if (is.null(levels)) {
    size <- settings[["cex.axis"]] %||% graphics::par("cex.axis")
    is_across <- settings$las %in% list(2:3, 1:2)[[side]] && has_axis(settings, side)
    widest <- max(text_width(axis_numbers(graphics::axTicks(side)), size)) / line_height()
    depth <- if (is_across) widest else size
    return(list(depth = depth, size = size, las = settings$las, widest = widest))
  }
  step <- max(span, 1) / (length(levels) + 0.2)
  fit_levels(squish(printable(paste(levels))), side, step, room)
}

#' Levels lie along the bottom if they fit there whole, and otherwise stand across their axis
#' @param step,room The distance between levels and the most margin, in lines.
#' @noRd
fit_levels <- function(levels, side, step, room) {
  line <- line_height()
  sizes <- c(0.9, 0.8, 0.7)
  for (size in sizes[side == 1L & step > 1.2]) {
    labels <- wrap_labels(levels, 0.9 * step * line, 3L, size)
    if (are_whole(labels, levels)) {
      depth <- size * max(count_lines(labels), 1)
      return(list(labels = labels, depth = depth, size = size, las = 1L))
    }
  }
  # Below four points nothing can be read, and axis() then leaves labels out.
  least <- 4 / graphics::par("ps") / graphics::par("cex")
  for (size in unique(pmax(pmin(sizes, 1.1 * step), least))) {
    labels <- wrap_labels(levels, room * line, if (step > 2.2 * size) 2L else 1L, size)
    if (are_whole(labels, levels)) break
  }
  list(labels = labels, depth = max(text_width(labels, size)) / line, size = size, las = 2L)
}

has_axis <- function(settings, side) {
  !isFALSE(settings[["axes"]]) && !identical(settings[[c("xaxt", "yaxt")[side]]], "n")
}

axis_levels <- function(settings, side) {
  settings[[c("x_levels", "y_levels")[side]]]
}

axis_ticks <- function(settings, side) {
  levels <- axis_levels(settings, side)
  at <- if (is.null(levels)) graphics::axTicks(side) else seq_along(levels)
  if (side == 2L) at else settings$x_at %||% if (isTRUE(settings$x_whole)) unique(round(at)) else at
}

draw_axis <- function(axis, side, settings) {
  if (has_axis(settings, side)) {
    at <- axis_ticks(settings, side)
    is_named <- !is.null(axis$labels)
    hangs <- is_named && axis$las == 1L
    style <- settings[intersect(names(settings), c("col.axis", "font.axis", "family", "tcl"))]
    do.call(graphics::axis, utils::modifyList(list(
      side = side, at = at, labels = axis$labels %||% axis_numbers(at), tick = !is_named,
      las = axis$las, cex.axis = axis$size, tcl = -0.3, gap.axis = if (is_named) 0.01 else NA,
      padj = if (hangs) 1 else NA, mgp = c(3, if (hangs) 0 else 0.6, 0)
    ), style))
  }
}

draw_titles <- function(settings, axes, key_height) {
  style <- settings[grepl("^(col|font)\\.(main|sub|lab)$|^family$|^adj$", names(settings))]
  lines <- c(
    main = key_height + 0.5, sub = axes$x$depth + 2, xlab = axes$x$depth + 1,
    ylab = axes$y$depth + 1.2
  )
  for (name in intersect(names(lines), names(settings))) {
    cex <- paste0("cex.", sub("^[xy]", "", name))
    title <- place_title(settings, name, settings[[cex]] %||% graphics::par(cex))
    do.call(graphics::title, utils::modifyList(c(title, line = lines[[name]]), style))
  }
}

#' A title is centred on the plot or, if it is too long for that, ends where the plot ends
#' @param name `"main"`, `"sub"`, `"xlab"` or `"ylab"`.
#' @return A list of arguments to [graphics::title()].
#' @noRd
place_title <- function(settings, name, size) {
  side <- if (name == "ylab") 2L else 1L
  extent <- graphics::par("fin")[side]
  ends <- extent * graphics::par("plt")[2L * side - 1:0]
  if (side == 1L && settings$panel[2L] > 1L) {
    centred <- room <- diff(ends) + line_height()
  } else {
    centred <- if (side == 2L) diff(ends) else 2 * min(mean(ends), extent - mean(ends))
    room <- max(ends[2L], centred)
  }
  # Bold type, as in the main title, is wider.
  slack <- if (name == "main") 0.85 else 0.98
  text <- fit_title(settings[[name]], slack * room, size)
  is_long <- is.character(text[[1L]]) && any(text_width(text[[1L]], text$cex) > slack * centred)
  stats::setNames(list(text, if (is_long) 1 else graphics::par("adj")), c(name, "adj"))
}
