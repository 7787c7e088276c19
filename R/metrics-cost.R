# What mistakes cost. A row's *stake* is the cost of giving it the wrong class: `cost` if it is
# positive, and `alarm_cost` if it is not.

#' @param frame The frame of a function with the arguments `cost` and `alarm_cost`.
#' @param data `NULL`, or the user's rows, among whose columns they are sought first.
#' @return `NULL`, or a list of both, as the user gave them.
#' @noRd
read_costs <- function(frame, caller, data = NULL) {
  table <- read_table(data, "newdata")
  costs <- lapply(c(cost = "cost", alarm_cost = "alarm_cost"), function(name) {
    read_row_argument(name, frame, caller, table)$value
  })
  if (is.null(costs$cost) && !is.null(costs$alarm_cost)) {
    abort("{.arg alarm_cost} needs {.arg cost}, that of a missed positive.")
  }
  if (!is.null(costs$cost)) costs
}

#' Costs by training row, without those of the rows that the fit dropped
#' @param costs The result of `read_costs()`.
#' @noRd
training_costs <- function(costs, fit) {
  used <- unpack_rows(fit$used_rows)
  lapply(costs, function(values) {
    has_dropped <- fit$n_dropped > 0L && length(values) == length(used) + fit$n_dropped
    if (has_dropped && max(used) <= length(values)) values[used] else values
  })
}

#' The stakes of some rows. A cost is needed only for the rows that could incur it.
#' @param costs The result of `read_costs()`.
#' @param is_positive A logical vector for those rows, `NA` where the class is missing.
#' @param positions Their positions among the `n_rows` to which the costs belong.
#' @noRd
stakes_of <- function(costs, is_positive, positions = seq_along(is_positive),
                      n_rows = length(is_positive)) {
  stakes <- double(length(is_positive))
  for (name in names(costs)) {
    values <- plain_column(costs[[name]] %||% 1, name)
    if (!is.numeric(values) || !length(values) %in% c(1L, n_rows)) {
      abort_argument(values, name, sprintf("a number, or one for each of %d rows", n_rows))
    }
    rows <- which(is_positive == (name == "cost"))
    own <- if (length(values) == 1L) {
      check_number(values, name, 0, above = TRUE)
    } else {
      values[positions[rows]]
    }
    wrong <- which(!is.finite(own) | own < 0)[1L]
    if (!is.na(wrong)) {
      abort("{.arg {name}} must be finite and not negative, but row {positions[rows[wrong]]} has
             {own[wrong]}.")
    }
    stakes[rows] <- own
  }
  stakes
}

#' The mean cost of a row at each way to cut the scores, from no positives to all
#' @param scored A list of `score`, `is_positive`, `weights` and `stakes`.
#' @return The result of `roc_curve()` for rows that weigh what is at stake, with the `cost`.
#' @noRd
cost_curve <- function(scored) {
  n_rows <- sum(scored$weights %||% length(scored$score))
  scored$weights <- scored$stakes * (scored$weights %||% 1) / n_rows
  totals <- c(sum(scored$weights[scored$is_positive]), sum(scored$weights[!scored$is_positive]))
  if (any(totals == 0)) {
    abort("Nothing is at stake in any {if (totals[1L] == 0) 'positive' else 'negative'} row, so
           there are no costs to weigh.")
  }
  curve <- roc_curve(scored)
  curve$cost <- totals[1L] * (1 - curve$sensitivity) + totals[2L] * (1 - curve$specificity)
  curve
}

#' The mean cost of the predicted classes, and its limits
#' @param paired Paired rows with `stakes`.
#' @noRd
cost_figures <- function(paired, level) {
  unit <- max(paired$stakes, .Machine$double.xmin)
  stakes <- paired$stakes / unit
  costs <- stakes * (as.integer(paired$truth) != as.integer(paired$predicted))
  # One more mistake is allowed for, as dear as those that carry the dearer class's stakes.
  shares <- stakes * proportions(paired$weights %||% rep(1, length(stakes)))
  unseen <- class_row_weights(list(truth = paired$truth, weights = shares))
  unseen <- max(unseen[class_totals(paired$truth, shares) > 0], 0)
  limits <- loss_interval(costs, paired, level, least = unseen)
  unit * c(weighted_mean(costs, paired$weights), limits)
}
