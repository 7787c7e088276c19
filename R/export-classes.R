# From linked scores to probabilities and classes, as the formulas of a plan. `scores` is always a
# list of the names of steps, one for each class.

# As in the core: weights this close are tied, relatively, and so are the merits of two classes.
tie_tolerance <- 1e-10
decision_tolerance <- 1e-12

#' The plan's outputs, as `classes_of()` and `probabilities_of()` give them
#' @param linked A list from `plan_link()`.
#' @noRd
plan_classes <- function(fit, linked, plan) {
  scores <- linked$scores
  calibration <- fit[["calibration"]]
  prob <- plan_calibration(calibration, scores, plan)
  exact <- fit$decision$exact
  class <- if (!is.null(fit$positive)) {
    plan_threshold(fit, linked)
  } else if (is.null(exact)) {
    plan_rule(fit$decision, scores, plan)
  } else if (identical(exact$calibration, calibration)) {
    plan_rule(exact$rule, prob, plan)
  } else {
    plan_rule(exact$rule, plan_calibration(exact$calibration, scores, plan), plan)
  }
  c(let(plan, class), prob)
}

#' Each term's share of their sum
#' @param terms A list of the names of steps.
#' @noRd
plan_shares <- function(terms, plan) {
  total <- let(plan, call_over("sum", terms))
  lapply(terms, function(term) call("/", term, total))
}

#' As `rescale_columns()`
#' @param terms A list of formulas.
#' @noRd
plan_rescaled <- function(terms, factors, plan) {
  terms <- Map(function(term, factor) call("*", term, factor), terms, unname(factors))
  let_each(plan, plan_shares(let_each(plan, terms), plan))
}

#' As `apply_calibration()`
#' @noRd
plan_calibration <- function(calibration, scores, plan) {
  if (is.null(calibration)) {
    return(scores)
  }
  used <- calibration$used
  prob <- lapply(scores, function(score) call("*", score, 0))
  if (length(used) == 2L) {
    positive <- let(plan, plan_map(calibration, scores[[used[1L]]], 1L, plan))
    prob[used] <- list(positive, call("-", 1, positive))
  } else {
    lifted <- lapply(scores[used], function(score) call("+", score, zero_lift / length(used)))
    shares <- plan_rescaled(lifted, calibration$before, plan)
    mapped <- lapply(seq_along(used), function(k) plan_map(calibration, shares[[k]], k, plan))
    prob[used] <- plan_rescaled(mapped, calibration$after, plan)
  }
  prob
}

#' As `calibrated_score()`
#' @noRd
plan_map <- function(calibration, score, k, plan) {
  map <- calibration$maps[[k]]
  mapped <- if (calibration$method == "logistic") {
    margin <- map[["margin"]]
    odds <- let(plan, bquote((.(score) + .(margin)) / (1 - .(score) + .(margin))))
    against <- let(plan, bquote(.(-map[["intercept"]]) - .(map[["slope"]]) * log(.(odds))))
    bquote(1 / (1 + exp(.(against))))
  } else {
    # A broken line is the sum of what each of its pieces has risen so far.
    rises <- Map(
      function(from, to, slope) bquote(.(slope) * (pmin(pmax(.(score), .(from)), .(to)) - .(from))),
      utils::head(map$score, -1L), map$score[-1L], diff(map$prob) / diff(map$score)
    )
    call_over("sum", c(map$prob[1L], rises))
  }
  bquote(.(1 - 3 * score_trace) * .(mapped) + .(score_trace) * (1 + .(score)))
}

#' The number of one of two classes
#'
#' Many rows can lie on the cut-off, and another engine's `exp()` would scatter them to both sides
#' of it. So it is taken back to the raw scale.
#' @noRd
plan_threshold <- function(fit, linked) {
  calibration <- fit[["calibration"]]
  least <- if (is.null(calibration)) fit$cutoff else least_score_reaching(calibration, fit$cutoff)
  pair <- as.double(match(c(fit$positive, fit$negative), fit$classes))
  call("ifelse", linked$reaches(pair[1L], least), pair[1L], pair[2L])
}

#' The number of the first class whose merit ties with the greatest
#' @param rule A list from `decision_rule()`.
#' @noRd
plan_rule <- function(rule, scores, plan) {
  merits <- let_each(plan, lapply(seq_along(scores), function(k) {
    if (!is.null(rule$cutoff)) {
      call("/", scores[[k]], rule$cutoff[[k]])
    } else if (!is.null(rule$loss)) {
      call_over("sum", Map(function(p, loss) call("*", p, -loss), scores, unname(rule$loss[, k])))
    } else {
      scores[[k]]
    }
  }))
  most <- let(plan, call_over("pmax", merits))
  call_over("coalesce", Map(function(merit, k) {
    bquote(ifelse(.(merit) + abs(.(merit)) * .(decision_tolerance) >= .(most), .(k), .(NA_real_)))
  }, merits, as.double(seq_along(merits))))
}
