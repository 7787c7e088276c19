#' The best cut-off for a score
#'
#' Chooses where to cut a score into two classes. A row is positive when its score is at least the
#' cut-off. Choose it on rows that the model has not seen, and judge it on others still.
#'
#' | `method` | Chooses |
#' |---|---|
#' | `"youden"` | the largest sensitivity + specificity |
#' | `"topleft"` | the smallest \eqn{(1 - sensitivity)^2 + (1 - specificity)^2} |
#' | `"sensitivity"` | the best specificity with a sensitivity of at least `target` |
#' | `"specificity"` | the best sensitivity with a specificity of at least `target` |
#' | `"f1"` | the largest harmonic mean of precision and sensitivity |
#' | `"cost"` | the least sum of `cost` over missed positives and `alarm_cost` over false alarms |
#'
#' Of equally good cut-offs, the one that finds most positives is chosen, and of those, the one with
#' the fewest false alarms.
#'
#' @inheritParams auroc
#' @param method A string from the table below.
#' @param target For `"sensitivity"` and `"specificity"`, the least acceptable value, from 0 to 1.
#' @param cost,alarm_cost For `"cost"`, what it costs to miss a positive row, and to flag a negative
#'   one (1 by default), in the same units. Each is a positive number, or has a value for each row,
#'   such as a loan's size and the margin on it. Rows that cannot incur a cost may lack it.
#' @return One number, halfway between two neighbouring scores. It is `-Inf` if calling every row
#'   positive is best, and `Inf` if calling none is. For an ordered factor it is the lowest rating
#'   to call positive, so that `score >= cutoff` works alike.
#' @references Youden, W. J. (1950). Index for rating diagnostic tests. *Cancer*, 3, 32-35.
#' @family metrics
#' @examples
#' best_cutoff(mtcars$am, mtcars$mpg)
#' best_cutoff(mtcars$am, mtcars$mpg, method = "sensitivity", target = 0.9)
#' best_cutoff(mtcars$am, mtcars$mpg, method = "cost", cost = 5)
#' best_cutoff(mtcars$am, mtcars$mpg, method = "cost", cost = mtcars$hp, alarm_cost = 50)
#' @export
best_cutoff <- function(truth, score, positive = NULL,
                        method = c("youden", "topleft", "sensitivity", "specificity", "f1", "cost"),
                        target = NULL, cost = NULL, weights = NULL, ..., alarm_cost = NULL) {
  check_dots_empty(...)
  check_given(truth)
  check_given(score)
  costs <- read_costs(environment(), parent.frame())
  rule <- cutoff_rule(method, target, costs)
  scored <- read_scored(truth, score, positive, weights)[[1L]]
  if (!is.null(costs)) {
    scored$stakes <- stakes_of(costs, scored$is_positive, scored$positions, NROW(truth))
  }
  curve <- if (is.null(costs)) roc_curve(scored) else cost_curve(scored)
  best <- best_point(curve, rule)
  if (!is.ordered(score)) {
    return(curve$cutoff[best])
  }
  if (curve$cutoff[best] == Inf) {
    abort("It is best to call no row positive, and no rating of {.arg score} is that cut-off.")
  }
  ordered(levels(score)[curve$score[best]], levels(score))
}

#' Check a way to choose a cut-off
#' @noRd
cutoff_rule <- function(method, target = NULL, costs = NULL) {
  method <- check_choice(method, "method", eval(formals(best_cutoff)$method))
  if (method %in% c("sensitivity", "specificity")) {
    target <- check_number(target, "target", 0, 1)
  } else if (!is.null(target)) {
    abort("{.arg target} needs the method {.val sensitivity} or {.val specificity}.")
  }
  if (method == "cost" && is.null(costs)) {
    abort("The method {.val cost} needs {.arg cost}, that of a missed positive.")
  } else if (method != "cost" && !is.null(costs)) {
    abort("{.arg cost} needs the method {.val cost}.")
  }
  list(method = method, target = target)
}

#' The row of `curve` that `rule` chooses
#' @param curve The result of `roc_curve()` or, for costs, of `cost_curve()`.
#' @noRd
best_point <- function(curve, rule) {
  # Shares that are equal on paper may differ by this much.
  rounding <- 1e-13
  sensitivity <- curve$sensitivity
  specificity <- curve$specificity
  prevalence <- curve$precision[nrow(curve)]
  merit <- switch(rule$method,
    youden = sensitivity + specificity,
    topleft = -(1 - sensitivity)^2 - (1 - specificity)^2,
    sensitivity = replace(specificity, sensitivity < rule$target - rounding, NA),
    specificity = replace(sensitivity, specificity < rule$target - rounding, NA),
    f1 = 2 * sensitivity * prevalence / (prevalence + curve$flagged),
    cost = -curve$cost / max(curve$cost)
  )
  if (curve$score[2L] == Inf) {
    merit[1L] <- NA
    if (all(is.na(merit))) {
      abort("No cut-off meets {.arg target}, as negative rows have infinite scores.")
    }
  }
  best <- which(merit >= max(merit, na.rm = TRUE) - rounding)
  best[which.max(sensitivity[best])]
}
