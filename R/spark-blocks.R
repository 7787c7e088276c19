# A forest grown in blocks. Nothing here knows Spark: `ask(name, arguments, n_slots)` gives, in the
# order of the blocks, what `work_on_blocks()` makes of the first `n_slots` slots.

# The forest is judged on about this many rows or, up to the limit, on enough for its rarest class.
judged_sample <- list(rows = 250000, rarest = 1000, limit = 5e6)

# What a forest holds for each of its rows.
by_row_fields <- c(
  "y", "case_weights", "row_names", "na.action", "used_rows", "predicted", "votes", "oob.times",
  "oob_masses", "oob_scores"
)

#' @param plan A list from `plan_spark_fit()`.
#' @param may_part_copies Whether equal rows were dealt one by one, a logical.
#' @return A forest, or `NULL` if the blocks hold copies of each other's rows.
#' @noRd
fit_in_blocks <- function(ask, plan, may_part_copies) {
  is_shared <- plan$n_blocks > 1L && length(many_level_columns(plan)) > 0L
  numbers <- if (is_shared) pool_levels(ask("total_block_levels"), plan)
  grown <- ask("grow_block", list(numbers = numbers))
  if (length(grown) < plan$n_blocks) {
    abort("There are too few rows or groups for {plan$n_blocks} blocks. Give fewer {.arg blocks}.")
  }
  if (plan$n_blocks == 1L) {
    return(grown[[1L]]$fit)
  }
  facts <- bind_fields(lapply(grown, `[[`, "facts"))
  if (may_part_copies && mean(facts$has_copies) >= 0.5) {
    return(NULL)
  }
  fit <- join_blocks(lapply(grown, `[[`, "fit"), facts, plan)
  judged <- ask(
    "judge_block", list(fit = fit, numbers = numbers, has_copies = any(facts$has_copies)),
    n_judged_slots(plan, facts)
  )
  refit_decision(add_judged_rows(fit, judged))
}

#' Each tree's block. They take turns, so that the first so many trees are a fair part of them all.
#' @noRd
tree_blocks <- function(plan) rep_len(seq_len(plan$n_blocks), plan$ntree)

#' @param picked A subscript of the trees.
#' @noRd
pick_trees <- function(forest, picked) {
  by_tree <- intersect(names(forest), fields_by_tree)
  replace(forest, by_tree, lapply(forest[by_tree], `[`, picked))
}

#' On a worker: an ordinary fit of a block's share of the trees
#' @param numbers `NULL`, or a list from `pool_levels()`.
#' @return A list of the `fit` and, if there are other blocks, `facts` in place of its rows.
#' @noRd
grow_block <- function(block, plan, numbers) {
  rows <- block$rows
  attr(rows, "arboleda_level_numbers") <- block_level_numbers(block, numbers)
  arguments <- c(plan$settings, plan$by_row, ntree = sum(tree_blocks(plan) == block$number))
  fit <- keeping_random_state({
    set.seed(plan$block_seeds[block$number], "Mersenne-Twister", "Inversion", "Rejection")
    do.call(plan$learner, c(list(plan$formula, quote(rows)), arguments))
  })
  if (plan$n_blocks == 1L) {
    return(list(fit = fit))
  }
  facts <- list(
    n_rows = as.double(length(fit$y)), n_dropped = as.double(fit$n_dropped),
    has_copies = is.null(plan$by_row$groups) && !is.null(fit$sampling$groups),
    class_rows = if (is.factor(fit$y)) as.double(class_totals(fit$y)),
    class_weights = if (is.factor(fit$y)) as.double(class_totals(fit$y, fit$case_weights))
  )
  fit$y <- fit$y[0L]
  fit[setdiff(by_row_fields, "y")] <- NULL
  fit$noise <- fit[["noise"]][c("forest", "centre", "slope")]
  fit$sampling <- list(always_in = FALSE, prune = fit$sampling$prune)
  list(fit = fit, facts = facts)
}

#' One forest of the blocks' trees, whose out-of-bag figures are still to come
#' @param facts The blocks' `facts`, end to end.
#' @noRd
join_blocks <- function(fits, facts, plan) {
  check_blocks_agree(fits)
  fit <- join_trees(fits)
  # The rarer class of some blocks may not be the table's, which then is that of some other block.
  if (!is.null(facts$class_weights)) {
    totals <- rowSums(matrix(facts$class_weights, ncol = length(fits)))
    classes <- new_factor(seq_along(totals), fit$classes)[totals > 0]
    positive <- choose_positive(classes, plan$settings$positive, totals[totals > 0])
    model <- Find(function(part) identical(part$positive, positive), fits) %||% fit
    deciding <- intersect(names(model), c("positive", "negative", "decision", "cutoff", "asked"))
    fit[deciding] <- model[deciding]
  }
  fit$forest <- pick_trees(fit$forest, order(order(tree_blocks(plan))))
  fit$schema$unused <- do.call(Map, c(
    function(...) Reduce(intersect, list(...)), lapply(fits, function(part) part$schema$unused)
  ))
  fit$n_rows <- sum(facts$n_rows)
  fit$n_dropped <- sum(facts$n_dropped)
  if (fit$options$importance) pool_permutation_importance(fit, fits) else fit
}

#' Refuse blocks that have learnt different things from their rows, beyond their trees
#' @noRd
check_blocks_agree <- function(fits) {
  differ <- function(part_of) length(unique(lapply(fits, part_of))) > 1L
  if (differ(function(fit) fit$schema$names)) {
    abort("Only some blocks take a column for a copy of the response. Name the predictors.")
  }
  if (differ(function(fit) {
    list(
      fit$schema[c("levels", "transforms", "response_transform")], fit$classes,
      fit$forest$level_scores
    )
  })) {
    abort(c(
      "A term of {.arg formula} is learnt from the rows, and differs from block to block.",
      "Compute it as a column first, with {.fn dplyr::mutate}."
    ))
  }
  if (differ(function(fit) fit$rules$directions)) {
    abort("The blocks differ in their rarer class, so {.arg monotone} needs {.arg positive}.")
  }
  if (differ(function(fit) fit$forest$has_masses)) {
    abort("In some blocks all the weights are equal. Give fewer {.arg blocks}.")
  }
}

n_judged_slots <- function(plan, facts) {
  counts <- rowSums(matrix(facts$class_rows %||% facts$n_rows, ncol = plan$n_blocks))
  for_rarest <- judged_sample$rarest / min(counts[counts > 0])
  n_rows <- clamp(for_rarest * sum(counts), judged_sample$rows, judged_sample$limit)
  as.integer(ceiling(min(n_rows / sum(counts), 1) * plan$n_slots))
}

#' On a worker: score some of a block's rows by the trees of all the other blocks
#'
#' Its own trees would be too few. Their scores would be noisier than the forest's, and the errors
#' and the calibration would be those of a small forest.
#' @param fit A forest from `join_blocks()`.
#' @param has_copies Whether copied rows were dealt together, a logical.
#' @return A list from `evaluate()`, with the rows' `y`, `weights`, `groups` and `sizes`; or `NULL`.
#' @noRd
judge_block <- function(block, plan, fit, numbers, has_copies) {
  y <- read_response(fit$schema, block$rows, fit$classes)
  used <- which(!is.na(y))
  if (length(used) == 0L) {
    return(NULL)
  }
  rows <- block$rows[used, , drop = FALSE]
  by_row <- lapply(plan$by_row, function(column) rows[[column]])
  predictors <- read_predictors(fit$schema, rows)
  input <- list(
    predictors = predictors, y = y[used], schema = fit$schema, rows = used,
    weights = as.double(by_row$weights %||% rep(1, length(used))), groups = by_row$groups,
    shared_numbers = block_level_numbers(block, numbers)
  )
  groups <- (if (has_copies) with_copies_grouped(input) else input)$groups
  if (!is.null(numbers)) {
    input <- seen_as(with_shared_numbers(input), "held_out")
  }
  is_other <- tree_blocks(plan) != block$number
  fit$forest <- pick_trees(fit$forest, is_other)
  result <- evaluate(fit, input, plan$settings$threads, rule = first_decision(fit))
  result$curve <- rbind(NA, result$curve)[cumsum(is_other) + 1L, , drop = FALSE]
  # The first block's trees tell the size of any row's residual, for prediction intervals.
  if (!is.null(fit[["noise"]])) {
    job <- new_job(plan$settings$threads)
    result$sizes <- predict_noise(fit$noise, predictors, result$scores[, 1L], job)
  }
  result$groups <- if (!is.null(groups)) number_by_appearance(groups)
  c(result, input[c("y", "weights")])
}

#' The forest with the judged rows as its own, and their figures
#' @param judged A list of results of `judge_block()`.
#' @noRd
add_judged_rows <- function(fit, judged) {
  judged <- unname(Filter(Negate(is.null), judged))
  stacked <- function(field, bind = c) do.call(bind, lapply(judged, `[[`, field))
  fit$y <- stacked("y")
  weights <- rescale_weights(stacked("weights"))
  fit["case_weights"] <- list(if (any(weights != 1)) weights)
  if (!is.null(fit[["noise"]])) {
    fit$noise$sizes <- stacked("sizes")
  }
  if (!is.null(stacked("groups"))) {
    groups <- lapply(judged, function(part) part$groups %||% seq_along(part$y))
    starts <- cumsum(c(0L, vapply(groups, max, 0L)))[seq_along(groups)]
    fit$sampling$groups <- unlist(Map(`+`, groups, starts))
  }
  add_out_of_bag(fit, list(
    scores = stacked("scores", rbind), votes = stacked("votes", rbind),
    n_trees = stacked("n_trees"), masses = stacked("masses"), curve = pool_curves(judged)
  ))
}

#' The errors of the first 1, 2, ... trees: the blocks' own, by the weight of the rows behind each
#' @noRd
pool_curves <- function(judged) {
  behind <- function(part) {
    totals <- c(sum(part$weights), if (is.factor(part$y)) class_totals(part$y, part$weights))
    (!is.na(part$curve)) * totals[col(part$curve)]
  }
  errors <- sum_over(judged, function(part) {
    behind(part) * replace(part$curve, is.na(part$curve), 0)
  })
  nan_to_na(errors / sum_over(judged, behind))
}
