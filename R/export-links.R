# What `apply_link()` does, as the steps of a plan.

#' @param raw The names of the steps that are the raw scores, a list.
#' @return A list from `linked_scores()`.
#' @noRd
plan_link <- function(fit, raw, plan) UseMethod("plan_link")

#' @param scores The names of steps, a list.
#' @param reaches A function that gives the formula of whether score `k` is at least `least`.
#' @noRd
linked_scores <- function(scores, reaches = function(k, least) call(">=", scores[[k]], least)) {
  list(scores = scores, reaches = reaches)
}

# nolint start: object_name_linter.

#' @export
plan_link.default <- function(fit, raw, plan) linked_scores(raw)

#' @export
plan_link.arboleda_adaboost <- function(fit, raw, plan) {
  softmax <- fit$forest[["softmax"]]
  if (is.null(softmax)) {
    return(linked_scores(raw))
  }
  scale <- min(sum(fit$forest$weights), softmax$max_total)
  most <- let(plan, call_over("pmax", raw))
  odds <- lapply(raw, function(share) {
    tied <- bquote(ifelse(.(share) * .(1 + tie_tolerance) < .(most), .(share), .(most)))
    call("exp", let(plan, call("*", scale, tied)))
  })
  linked_scores(plan_rescaled(odds, softmax$factors, plan))
}

#' @export
plan_link.arboleda_boost <- function(fit, raw, plan) {
  raw <- lapply(raw, plan_plus_offset, fit$schema, plan)
  switch(fit$forest$sum$link,
    identity = linked_scores(raw),
    log = linked_scores(let_each(plan, list(call("exp", raw[[1L]])))),
    logit = {
      against <- let_each(plan, lapply(raw, function(score) call("*", -1, score)))
      prob <- let_each(plan, lapply(against, function(score) bquote(1 / (1 + exp(.(score))))))
      link <- function(scores) apply_link(fit, scores, fit$forest)
      linked_scores(prob, function(k, least) {
        call(">=", raw[[k]], least_reaching(link, least, -1e4, 1e4))
      })
    },
    softmax = {
      most <- let(plan, call_over("pmax", raw))
      gaps <- let_each(plan, lapply(raw, function(score) call("-", score, most)))
      odds <- lapply(gaps, function(gap) call("exp", gap))
      linked_scores(plan_rescaled(odds, 1, plan))
    },
    abort("The model is damaged, in its link.")
  )
}

# nolint end
