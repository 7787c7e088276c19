# Survival trees (LeBlanc and Crowley 1992). Time is rescaled so that the training rows' hazard is 1
# throughout. A Poisson tree of the events in that time then has relative hazards for its rates.

# The hazard changes at no more than this many times, as in rpart.
max_hazard_steps <- 1000L

#' The clock of some training rows, whose hazard is constant from one event to the next
#' @param y Times to an event, with no missing value.
#' @param weights `NULL`, or a number for each row.
#' @return A function of any such times, which gives each row's cumulative hazard while it was
#'   followed. Beyond the training rows, the last hazard goes on.
#' @noRd
hazard_clock <- function(y, weights) {
  weights <- weights %||% rep(1, nrow(y))
  y <- take_rows(y, weights > 0)
  weights <- weights[weights > 0]
  # An event at time 0 would have an infinite hazard.
  earliest <- min(exit_times(y)[exit_times(y) > 0], max_response) / 2
  exits_of <- function(y) replace(exit_times(y), which(exit_times(y) == 0), earliest)
  ends <- sort(unique(exits_of(y)[statuses(y) == 1]))
  if (length(ends) > max_hazard_steps) {
    ends <- stats::quantile(ends, 0:max_hazard_steps / max_hazard_steps, names = FALSE)
  }
  starts <- c(0, ends[-length(ends)])
  step_of <- function(times) pmax(findInterval(times, starts, left.open = TRUE), 1L)
  by_step <- function(values, step) core_totals_by(weights * values, step, length(starts))
  # In each step, by rows that are followed from 0 until `times`.
  time_spent <- function(times, step = step_of(times)) {
    passing <- rev(cumsum(rev(by_step(1, step))))[-1L]
    c(passing * diff(starts), 0) + by_step(times - starts[step], step)
  }
  last_steps <- step_of(exits_of(y))
  unseen <- if (is.null(entry_times(y))) 0 else time_spent(entry_times(y))
  hazards <- by_step(statuses(y), last_steps) / (time_spent(exits_of(y), last_steps) - unseen)
  before <- cumsum(c(0, hazards[-length(hazards)] * diff(starts)))
  until <- function(times, step = step_of(times)) {
    before[step] + hazards[step] * (times - starts[step])
  }
  function(y) {
    total <- until(exits_of(y))
    # A very short stay must not round to none.
    pmax(total - until(entry_times(y) %||% 0), total * .Machine$double.eps)
  }
}

has_curves <- function(fit) !is.null(fit[["times"]] %||% fit[["curves"]])

#' The Kaplan-Meier curves of the training rows that reach some nodes. A slim tree holds them all.
#' @param nodes An integer vector, rows of `frame`.
#' @return A list by node number, of each `time` of an event and the `survival` just after it.
#' @noRd
node_curves <- function(fit, nodes = seq_len(nrow(fit$frame))) {
  table <- node_table(fit)
  numbers <- as.character(table$number[nodes])
  if (!is.null(fit[["curves"]])) {
    return(fit$curves[numbers])
  }
  where <- training_nodes(fit)
  check_kept_rows(fit)
  # In preorder a subtree is a run of nodes, and so its training rows are a run of these.
  rows <- order(where)
  n_before <- cumsum(c(0L, tabulate(where, length(table$number))))
  n_below <- 2L * leaves_below(table) - 1L
  lapply(stats::setNames(nodes, numbers), function(node) {
    own <- rows[seq(n_before[node] + 1L, n_before[node + n_below[node]])]
    y <- take_rows(fit$times, own)
    time <- sort(unique(exit_times(y)[statuses(y) == 1]))
    list(time = time, survival = kaplan_meier(y, fit[["weights"]][own], time))
  })
}

#' A matrix of the chances of no event, for rows that rest in `nodes`, by `times`
#' @noRd
curves_in <- function(fit, nodes, times) {
  reached <- unique(nodes)
  by_node <- vapply(node_curves(fit, reached), curve_at, times, times, USE.NAMES = FALSE)
  t(matrix(by_node, length(times)))[match(nodes, reached), , drop = FALSE]
}

#' The width left of a tree, and the height below it, that its curves take of a plot's `size`
#' @noRd
room_for_curves <- function(fit, size) has_curves(fit) * pmin(c(0.06, 0.32) * size, c(0.3, 1.6))

#' Under each end of a tree's `layout`, its curve in front of the root's
#' @param room What `room_for_curves()` gave.
#' @noRd
draw_leaf_curves <- function(fit, layout, room) {
  ends <- which(layout$is_end)
  curves <- node_curves(fit, c(1L, layout$rows[ends]))
  last <- max(curves[[1L]]$time, .Machine$double.xmin)
  cex <- 0.75 * min(layout$cex, 1)
  line <- cex * graphics::par("csi")
  width <- min(0.86 * (graphics::par("pin")[1L] - room[1L]) / length(ends), 2.5)
  top <- min(layout$y[ends] - layout$height[ends] / 2) - 0.4 * line
  bottom <- top - room[2L] + 2.4 * line
  lefts <- layout$x[ends] - width / 2
  height_of <- function(shares) bottom + (top - bottom) * shares
  draw_curve <- function(curve, left, ...) {
    times <- c(0, curve$time, last)
    graphics::lines(left + width * times / last, height_of(curve_at(curve, times)), type = "s", ...)
  }
  graphics::rect(lefts, bottom, lefts + width, top, border = "grey70")
  graphics::segments(lefts, height_of(0.5), lefts + width, col = "grey90")
  for (i in seq_along(ends)) {
    draw_curve(curves[[1L]], lefts[i], col = "grey65")
    draw_curve(curves[[i + 1L]], lefts[i], col = okabe_ito[["blue"]], lwd = 1.8)
  }
  label <- function(x, y, text, adj) {
    graphics::text(x, y, text, adj = adj, cex = cex, col = "grey35")
  }
  label(lefts[1L] - 0.2 * line, height_of(0:1), 0:1, c(1, 0.5))
  label(lefts, bottom - 0.3 * line, 0, c(0, 1))
  label(lefts + width, bottom - 0.3 * line, format_amounts(last, 3L), c(1, 1))
}

# nolint start: object_name_linter, object_length_linter.

#' @export
tree_response.arboleda_survival <- function(y, offset, weights, training = y, ...) {
  if (is.null(training)) {
    abort("A survival tree is pruned by its training times, which {.fn slim} removed.")
  }
  tree_response(new_counts(hazard_clock(training, weights)(y), statuses(y)), offset)
}

#' @export
tree_predictions.arboleda_survival <- function(fit, nodes, type, row_names, offset, times, ...) {
  if (type != "survival") {
    return(NextMethod())
  }
  curves <- by_times(times, length(nodes), function(times) curves_in(fit, nodes, times))
  with_row_names(curves, row_names)
}

#' @export
predictions_at.arboleda_survival <- function(fit, nodes, offset) {
  list(predicted = node_predictions(fit, nodes, "vector", NULL))
}

#' @export
survival_curves.arboleda_cart <- function(fit, predictors, times, threads) {
  curves_in(fit, resting_nodes(fit, predictors, threads), times)
}

# nolint end
