# Legends. They stand above the plot, where they cover nothing and have the figure's whole width.

# More colours than these cannot be told apart.
max_coloured_series <- 8L
n_picked_series <- 6L

#' Colours and a legend for classes or curves. Of many, a few are picked out and the rest are grey.
#' @param labels A character vector.
#' @param interest A number for each; the greatest are picked.
#' @param notes `NULL`, or a string to follow each label, which is never cut short.
#' @param colours `NULL`, or the user's colours, with which every series is named.
#' @return A list of each series' `colours`; the `order` to draw them in, grey first; and the `key`.
#' @noRd
pick_series <- function(labels, interest, notes = NULL, colours = NULL) {
  n <- length(labels)
  is_many <- n > max_coloured_series && is.null(colours)
  picked <- if (is_many) order(-interest)[seq_len(n_picked_series)] else seq_len(n)
  colours <- rep_len(colours %||% class_colours(length(picked)), length(picked))
  list(
    colours = replace(rep("grey80", n), picked, colours), order = order(seq_len(n) %in% picked),
    key = list(
      labels = c(labels[picked], if (is_many) count_of(n - length(picked), "other")),
      notes = c(paste0(character(n), notes)[picked], if (is_many) ""),
      col = c(colours, if (is_many) "grey80")
    )
  )
}

#' A colour for each row by its class, grey where it has none
#' @param classes `NULL`, or a factor.
#' @param interest A number for each row. Of many classes, those with the greatest are picked out.
#' @param ... The legend's symbols, as [graphics::legend()] takes them.
#' @return A list of the rows' `colours`, the `order` to draw them in, and the `key`.
#' @noRd
colour_rows <- function(classes, interest, ...) {
  if (nlevels(classes) < 2L) {
    return(list(colours = rep(class_colours(1L), length(interest)), order = seq_along(interest)))
  }
  series <- pick_series(levels(classes), tapply(interest, classes, max))
  colours <- replace(series$colours[classes], is.na(classes), "grey80")
  # The rarest class comes last, so that the others do not hide it.
  order <- order(colours != "grey80", -tabulate(classes)[classes])
  list(colours = colours, order = order, key = c(series$key, list(...)))
}

#' Arrange a legend in as few rows as show its labels whole, or else shorten them
#' @param key `NULL`, or a list with any of: a `title`; `labels`; their `notes`; and arguments of
#'   [graphics::legend()] for the symbols.
#' @return A list of the `title`, the arguments of the `legend`, its `width` in inches, and the
#'   `rows` that it takes and the `height` of the whole, in lines.
#' @noRd
fit_key <- function(key) {
  n <- length(key$labels)
  title_height <- length(key$title)
  if (n == 0L) {
    return(list(title = key$title, rows = 0, height = title_height))
  }
  figure <- graphics::par("fin")
  labels <- squish(printable(paste(key$labels)))
  notes <- key$notes %||% character(n)
  symbol <- 3.2 * graphics::par("cin")[1L] * graphics::par("cex")
  entry <- max(text_width(labels, 0.8) + text_width(notes, 0.8)) / 0.8 + symbol
  n_across <- max(floor(0.97 * figure[1L] / (0.8 * entry)), 1)
  n_rows <- min(ceiling(n / n_across), max(4, ceiling(n / 3)))
  n_columns <- ceiling(n / n_rows)
  size <- min(0.8, 0.3 * figure[2L] / (n_rows * line_height()))
  column <- min(entry, 0.97 * figure[1L] / (size * n_columns))
  rooms <- size * (1.001 * column - symbol) - text_width(notes, size)
  labels <- mapply(shorten_to, labels, rooms, size)
  legend <- c(
    list(legend = paste0(labels, notes), ncol = n_columns, cex = size),
    key[setdiff(names(key), c("title", "labels", "notes"))]
  )
  rows <- size * n_rows + 0.3
  list(
    title = key$title, legend = legend, width = size * column * n_columns, rows = rows,
    height = rows + title_height
  )
}

draw_key <- function(key) {
  figure <- graphics::par("fin")
  # Over the middle of the plot, or as near to it as the figure allows.
  centre_for <- function(width) {
    half <- min(width / figure[1L] / 2 + 0.01, 0.5)
    graphics::grconvertX(clamp(mean(graphics::par("plt")[1:2]), half, 1 - half), "nfc")
  }
  if (!is.null(key$legend)) {
    widest <- max(graphics::strwidth(paste0(key$legend$legend, "n"), cex = key$legend$cex))
    middle <- graphics::par("plt")[4L] + key$rows / 2 * line_height() / figure[2L]
    do.call(graphics::legend, c(key$legend, list(
      x = centre_for(key$width), y = graphics::grconvertY(middle, "nfc"), xjust = 0.5, yjust = 0.5,
      bty = "n", xpd = NA, seg.len = 1.2, x.intersp = 0.6, text.width = widest
    )))
  }
  if (!is.null(key$title)) {
    title <- fit_title(key$title, 0.97 * figure[1L], 0.85)
    graphics::mtext(title[[1L]],
      line = key$rows + 0.1, at = centre_for(text_width(title[[1L]], title$cex)),
      cex = title$cex * graphics::par("cex")
    )
  }
}
