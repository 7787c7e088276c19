# From raw scores to probabilities and classes. A model holds:
#   calibration  `NULL`, or the map from raw scores to probabilities
#   decision     its rule for the class, on the raw scale, which a new calibration leaves alone
#   cutoff       the same rule on the scale of the probabilities; with two classes, one number

#' How scores become a class
#' @param positive `NULL`, or the positive class, which wins ties.
#' @noRd
decision_rule <- function(classes, positive, cutoff = NULL, loss = NULL) {
  list(
    cutoff = check_cutoff(cutoff, classes, positive),
    threshold = if (is_threshold(cutoff, positive)) as.double(cutoff),
    loss = loss
  )
}

is_threshold <- function(cutoff, positive) {
  !is.null(positive) && is_number_in(cutoff, 0, 1) && is.null(names(cutoff))
}

#' A cut-off for each class; with two classes, one number is the positive class's
#' @noRd
check_cutoff <- function(cutoff, classes, positive) {
  if (is.null(cutoff)) {
    return(NULL)
  }
  check_has_classes(if (!is.null(classes)) factor(classes), "cutoff")
  if (is_threshold(cutoff, positive)) {
    # The core divides by cut-offs, so neither may be zero.
    return(pmax(ifelse(classes == positive, cutoff, 1 - cutoff), .Machine$double.xmin))
  }
  cutoff <- check_by_class(cutoff, classes, "cutoff")
  if (sum(cutoff) > 1 + 1e-8) {
    abort("{.arg cutoff} must add up to at most 1, not {format(sum(cutoff))}.")
  }
  cutoff
}

#' @param scores A matrix with a column for each class.
#' @return A factor, missing where the scores are.
#' @noRd
decide <- function(scores, rule, fit) {
  new_factor(in_core(core_decide(scores, core_rule(rule, fit))), fit$classes)
}

#' A rule as the core takes it. Of two classes, every kind of rule comes down to a threshold.
#' @noRd
core_rule <- function(rule, fit) {
  if (is.null(fit$positive)) {
    return(list(cutoff = rule$cutoff, loss = rule$loss))
  }
  list(pair = match(c(fit$negative, fit$positive), fit$classes), threshold = cutoff_of(rule, fit))
}

#' A rule as users see it: of two classes, the least score at which the positive is chosen; of more,
#' its cut-offs by name, if it has any
#' @noRd
cutoff_of <- function(rule, fit) {
  if (is.null(fit$positive)) {
    return(if (!is.null(rule$cutoff)) stats::setNames(rule$cutoff, fit$classes))
  }
  if (!is.null(rule$threshold)) {
    return(rule$threshold)
  }
  pair <- match(c(fit$positive, fit$negative), fit$classes)
  stakes <- rule$cutoff[pair] %||% rule$loss[cbind(rev(pair), pair)] %||% c(1, 1)
  stakes[1L] / sum(stakes)
}

probabilities_of <- function(fit, scores) {
  calibration <- fit[["calibration"]]
  if (is.null(calibration)) scores else apply_calibration(calibration, scores)
}

classes_of <- function(fit, scores) {
  if (!is.null(fit$positive)) {
    return(decide(probabilities_of(fit, scores), list(threshold = fit$cutoff), fit))
  }
  exact <- fit$decision$exact
  if (is.null(exact)) {
    return(decide(scores, fit$decision, fit))
  }
  decide(probabilities_of(exact, scores), exact$rule, fit)
}

#' The model with another calibration, or none, and the same decisions
#' @noRd
with_calibration <- function(fit, calibration) {
  cutoff <- cutoff_of(fit$decision, fit)
  if (!is.null(calibration)) {
    cutoff <- if (!is.null(fit$positive)) calibrated_score(calibration, cutoff)
  }
  fit[c("calibration", "cutoff")] <- list(calibration, cutoff)
  fit
}

#' The model deciding by a rule that is meant for its probabilities
#' @noRd
with_rule <- function(fit, rule) {
  fit["cutoff"] <- list(cutoff_of(rule, fit))
  calibration <- fit[["calibration"]]
  fit$decision <- if (is.null(calibration)) {
    rule
  } else if (is.null(fit$positive)) {
    raw_rule(rule, calibration)
  } else {
    threshold_rule(fit, least_score_reaching(calibration, fit$cutoff))
  }
  fit
}

threshold_rule <- function(fit, threshold) {
  rule <- decision_rule(fit$classes, fit$positive, clamp(threshold, 0, 1))
  rule$threshold <- max(threshold, 0)
  rule
}

#' The inverse of a two-class calibration, found to the last bit by narrowing a grid
#' @noRd
least_score_reaching <- function(calibration, probability) {
  ends <- c(0, 1)
  for (pass in seq_len(8L)) {
    grid <- seq.int(ends[1L], ends[2L], length.out = 513L)
    first <- match(TRUE, calibrated_score(calibration, grid) >= probability)
    if (is.na(first) || first == 1L) {
      return(if (is.na(first)) Inf else ends[1L])
    }
    ends <- grid[first - 1:0]
  }
  ends[2L]
}

#' A rule for the calibrated probabilities of many classes, on the raw scale
#'
#' No cut-offs there are the same as it, so it is kept whole as `exact`. Part of the trees, which
#' have no calibration, get the nearest: the rule with the change of prevalence undone.
#' @noRd
raw_rule <- function(rule, calibration) {
  factors <- rep(1, length(calibration$classes))
  factors[calibration$used] <- calibration$before %||% 1
  list(
    cutoff = if (!is.null(rule$cutoff)) rule$cutoff / factors,
    loss = if (!is.null(rule$loss)) rule$loss * factors,
    exact = list(calibration = calibration, rule = rule)
  )
}

#' The model as it predicts from only some of its trees, for which no calibration was made
#' @noRd
without_calibration <- function(fit) {
  fit$decision$exact <- NULL
  with_calibration(fit, NULL)
}

#' What `print()` says of a model's probabilities and classes
#' @noRd
describe_decision <- function(fit) {
  steps <- steps_of(fit)
  c(
    if (!is.null(fit$positive)) paste("Positive class:", printable(fit$positive)),
    if (!is.null(fit[["balance"]])) {
      rules <- fit$rules
      leaves <- if (!is.null(rules$leaf_factor)) paste(", with minbucket =", rules$minbucket)
      paste0("Balance: ", balance_methods[[fit$balance]], " in each tree", leaves)
    },
    if (!is.null(fit[["calibration"]])) {
      step <- last_step(steps, "calibration")
      moved <- if (!is.null(step$rate)) paste(", moved to a rate of", format(step$rate))
      paste0("Probabilities: ", step$method, " calibration on ", rows_of_step(step, fit), moved)
    },
    if (length(steps) > 0L || !is.null(fit[["decision"]]$cutoff)) describe_cutoff(fit, steps)
  )
}

describe_cutoff <- function(fit, steps) {
  step <- last_step(steps, "decision")
  is_balanced <- identical(step$method, "prevalence")
  if (!is.null(fit$positive)) {
    reason <- if (is_balanced) {
      ", which weighs both classes alike"
    } else if (!is.null(step$method)) {
      paste0(", by \"", step$method, "\" on ", rows_of_step(step, fit))
    }
    return(paste0("Cut-off: probability ", format(fit$cutoff, digits = 3L), reason))
  }
  if (!identical(fit$decision$exact$calibration, fit[["calibration"]])) {
    "Class: as it was before this calibration"
  } else if (is_balanced) {
    "Class: the greatest probability relative to its prevalence"
  } else if (is.null(fit$cutoff)) {
    "Class: the least expected loss"
  } else {
    paste("Cut-offs:", toString(paste(fit$classes, format(fit$cutoff, digits = 3L)), width = 200L))
  }
}
