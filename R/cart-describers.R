# The `functions` of an rpart object, by which rpart's own methods describe a node. Each returns a
# string a node. Their arguments are rpart's: `yval` is `frame$yval2` for classes.

paste_rows <- function(cells, n_rows, sep = " ") {
  do.call(paste, c(unname(split(cells, (seq_along(cells) - 1L) %/% n_rows)), sep = sep))
}

#' The `class`, `counts` and `probabilities` of some rows of `frame$yval2`, as text
#' @param yval Those rows: a matrix, or a vector for one of them.
#' @noRd
class_phrases <- function(yval, ylevel, digits, sep = " ") {
  yval <- rbind(yval)
  classes <- seq_len((ncol(yval) - 2L) / 2L)
  probabilities <- sprintf("%.*f", as.integer(min(digits, 3L)), yval[, 1L + max(classes) + classes])
  list(
    class = (ylevel %||% classes)[yval[, 1L]],
    counts = paste_rows(format_each(yval[, 1L + classes], digits), nrow(yval), sep),
    probabilities = paste_rows(probabilities, nrow(yval))
  )
}

class_describers <- list(
  summary = function(yval, dev, wt, ylevel, digits) {
    phrases <- class_phrases(yval, ylevel, digits)
    share <- rbind(yval)[, ncol(rbind(yval))]
    sprintf(
      "  predicted class=%s  P(node)=%s\n  class counts: %s\n  probabilities: %s",
      phrases$class, format_each(share, digits), phrases$counts, phrases$probabilities
    )
  },
  print = function(yval, ylevel, digits, nsmall) {
    phrases <- class_phrases(yval, ylevel, digits)
    sprintf("%s (%s)", phrases$class, phrases$probabilities)
  },
  text = function(yval, dev, wt, ylevel, digits, n, use.n) {
    phrases <- class_phrases(yval, ylevel, digits, "/")
    paste0(phrases$class, if (use.n) paste0("\n", phrases$counts))
  }
)

mean_describers <- list(
  summary = function(yval, dev, wt, ylevel, digits) {
    sprintf("  mean=%s, MSE=%s", format_each(yval, digits), format_each(dev / wt, digits))
  },
  text = function(yval, dev, wt, ylevel, digits, n, use.n) {
    paste0(format_each(yval, digits), if (use.n) paste0("\nn=", n))
  }
)

rate_describers <- list(
  summary = function(yval, dev, wt, ylevel, digits) {
    yval <- rbind(yval)
    sprintf(
      "  events=%s, estimated rate=%s, mean deviance=%s",
      format_each(yval[, 2L], digits), format_each(yval[, 1L], digits),
      format_each(dev / wt, digits)
    )
  },
  text = function(yval, dev, wt, ylevel, digits, n, use.n) {
    yval <- rbind(yval)
    events <- if (use.n) paste0("\n", format_each(yval[, 2L], digits), "/", n)
    paste0(format_each(yval[, 1L], digits), events)
  }
)
