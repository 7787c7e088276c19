#' @importFrom generics prune
#' @export
generics::prune

#' Prune a tree
#'
#' Cuts a tree back to one of the subtrees in its `cptable`. The subtree for a given `cp` is the
#' smallest that minimises \eqn{R(T) / R(root) + cp \times splits}{R(T) / R(root) + cp * splits},
#' with \eqn{R} the risk (Breiman et al. 1984, chapter 3). Give one of `cp`, `rule` and `newdata`.
#'
#' `prune()` works on these trees and on rpart's, whichever of arboleda, rpart and generics was
#' attached last; rpart's own trees take only `cp`. The package dials, which `library(tidymodels)`
#' attaches, has an unrelated `prune()`. If it was attached later, write `arboleda::prune()`.
#'
#' @param tree A tree from [cart()].
#' @param cp The complexity parameter. Splits whose complexity is no greater are removed.
#' @param rule `"min"` chooses the smallest subtree with the least cross-validated error. `"1se"`,
#'   the default, chooses the smallest within one standard error of that.
#' @param newdata A validation set, with the response. The smallest subtree with the least risk on
#'   it is chosen, under the tree's own priors, loss and kind of risk.
#' @param ... Must be empty.
#' @return The pruned tree.
#' @inherit cart references
#' @examples
#' set.seed(1)
#' rows <- sample(nrow(wine), 120)
#' fit <- cart(cultivar ~ ., wine[rows, ], cp = 0, minsplit = 2)
#' prune(fit, rule = "1se")
#' prune(fit, newdata = wine[-rows, ])
#' @rawNamespace S3method(rpart::prune, arboleda_cart)
#' @rawNamespace S3method(generics::prune, arboleda_cart)
prune.arboleda_cart <- function(tree, cp = NULL, rule = NULL, newdata = NULL, ...) {
  check_dots_empty(...)
  nodes <- node_table(tree)
  if (is_member(tree)) {
    abort("A tree from an ensemble keeps no risks, so it cannot be pruned.")
  }
  if (sum(!is.null(cp), !is.null(rule), !is.null(newdata)) > 1L) {
    abort("Give only one of {.arg cp}, {.arg rule} and {.arg newdata}.")
  }
  cp <- if (!is.null(cp)) {
    check_number(cp, "cp")
  } else if (!is.null(newdata)) {
    cp_by_validation(tree, newdata)
  } else {
    cp_by_rule(tree, check_choice(rule %||% "1se", "rule", c("1se", "min")))
  }
  prune_at(tree, nodes, cp)
}

# rpart registers this method only with its own generic.
#' @rawNamespace S3method(generics::prune, rpart)
prune.rpart <- function(tree, ...) {
  rpart::prune.rpart(tree, ...)
}

cp_by_rule <- function(fit, rule) {
  if (!"xerror" %in% colnames(fit$cptable)) {
    abort(c(
      "Pruning by a rule needs cross-validated errors, and this tree has none.",
      "Fit it with {.code xval = 10}, or give {.arg cp} or {.arg newdata}."
    ))
  }
  if (!is.null(fit$resampled)) {
    warn(c(
      "The tree was fitted to a sampler's output or to repeated rows, so its xerror can mislead.",
      "Prune it with {.arg newdata} of real rows, or choose {.arg cp} by {.fn cross_validate}."
    ))
  }
  fit$cptable[chosen_subtree(fit$cptable, rule), "CP"]
}

#' The row of a cp table that a rule chooses. Errors that differ by rounding alone are tied.
#' @noRd
chosen_subtree <- function(cptable, rule) {
  first_within <- function(limit) which.max(cptable[, "xerror"] <= limit * (1 + 1e-10))
  best <- first_within(min(cptable[, "xerror"]))
  if (rule == "min") best else first_within(cptable[best, "xerror"] + cptable[best, "xstd"])
}

cp_by_validation <- function(fit, newdata) {
  y <- read_response(fit$schema, newdata, fit$classes)
  predictors <- dense_predictors(read_predictors(fit$schema, newdata))
  y <- tree_response(y, read_offset(fit$schema, newdata), fit[["weights"]], fit[["times"]])
  is_known <- has_response(y)
  if (!any(is_known)) {
    abort("{.arg newdata} has no row whose response is known.")
  }
  # Rows without a response get any response, and no weight.
  y <- take_rows(y, replace(seq_along(is_known), !is_known, which.max(is_known)))
  weights <- as.double(is_known)
  parms <- as.list(fit$parms)
  rules <- new_rules(list(
    loss = parms$loss, brier = fit$risk == "brier", by_square_roots = isTRUE(parms$method == 2)
  ))
  if (fit$has_prior) {
    shares <- proportions(class_totals(y, weights))
    rules$prior_factors <- ifelse(shares > 0, fit$parms$prior / shares, 0)
  }
  data <- list(predictors = predictors, y = y, weights = weights)
  in_core(core_best_cp(fit, fit$frame$complexity, data, rules))
}

prune_at <- function(fit, nodes, cp) {
  frame <- fit$frame
  is_split <- !nodes$is_leaf & frame$complexity > cp
  if (all(is_split | nodes$is_leaf)) {
    return(fit)
  }
  # No node is more complex than its parent, so the parent alone decides whether a node stays.
  stays <- c(TRUE, is_split[nodes$parent[-1L]])
  fit <- keep_splits(fit, is_split[split_owners(frame)])
  frame$var[!is_split] <- leaf_label
  frame$ncompete[!is_split] <- frame$nsurrogate[!is_split] <- 0L
  fit$frame <- frame[stays, ]
  # In preorder, the last node to stay before one that goes is the leaf that replaces it.
  if (!is_slim(fit)) {
    fit$where[] <- cumsum(stays)[fit$where]
  }
  last <- which.max(fit$cptable[, "CP"] <= cp)
  fit$cptable <- fit$cptable[seq_len(last), , drop = FALSE]
  fit$cptable[last, "CP"] <- cp
  fit$variable.importance <- variable_importance(fit)
  refit_decision(fit)
}

keep_splits <- function(fit, keep) {
  splits <- fit$splits[keep, , drop = FALSE]
  on_factor <- splits[, "ncat"] > 1
  is_kept <- seq_len(NROW(fit$csplit)) %in% splits[on_factor, "index"]
  fit$csplit <- if (any(on_factor)) fit$csplit[is_kept, , drop = FALSE]
  splits[on_factor, "index"] <- cumsum(is_kept)[splits[on_factor, "index"]]
  fit$splits <- if (any(keep)) splits
  fit$projections <- fit$projections[keep]
  fit
}
