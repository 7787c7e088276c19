# Leaves that hold a distribution. Under the rule `keeps_rows`, each tree has a table of the
# training rows in its leaves, from which the core weighs those rows for any other.

#' Each tree's table, for `forest$leaf_rows`
#' @param trees A list of packed trees whose leaves hold numbers.
#' @param predictors The training rows, as the trees saw them in fitting.
#' @noRd
tabulate_leaves <- function(trees, predictors, threads) {
  in_core(core_leaf_rows(list(trees = trees, n_classes = 0L), predictors, new_job(threads)))
}

#' What the core needs to weigh a forest's training rows
#' @param predictors The rows to weigh them for, or `NULL` for themselves, out of bag.
#' @param order An integer vector: every training row, in the order in which they are wanted.
#' @param forest The fit's trees, or the first of them.
#' @noRd
new_weighing <- function(fit, predictors, order, forest = kept_trees(fit)) {
  list(
    forest = forest, predictors = if (!is.null(predictors)) seen_by(predictors, forest),
    order = order, sampling = fit$sampling, weights = fit$case_weights
  )
}
