# How an ensemble's leaves become its raw scores, as in the core's pools. Each function takes a list
# from unpack_ensemble(), and gives the plan's `trees` and a function that makes the `scores` from
# the names of their totals.

pooled_trees <- function(fit, forest) {
  pool <- if (!is.null(forest[["sum"]])) {
    pool_sum
  } else if (!is.null(fit$classes)) {
    pool_shares
  } else {
    switch(forest$pooling, median = pool_median, pool_mean)
  }
  pool(unpack_ensemble(fit, forest), forest)
}

pool_shares <- function(unpacked, forest) {
  leaves <- unpacked$leaves
  adding <- list(node = leaves$node, total = leaves$output, value = leaves$weight * leaves$value)
  # Whole votes add up exactly, so the second of two classes needs no trees of its own.
  if (forest$n_classes == 2L && all(adding$value == 1) && !anyDuplicated(adding$node)) {
    n_trees <- as.double(length(forest$trees))
    return(list(
      trees = trees_by_total(unpacked$trees, lapply(adding, `[`, adding$total == 1L), 1L),
      scores = function(totals, plan) {
        votes <- totals[[1L]]
        list(call("/", votes, n_trees), call("/", call("-", n_trees, votes), n_trees))
      }
    ))
  }
  list(trees = trees_by_total(unpacked$trees, adding, forest$n_classes), scores = plan_shares)
}

pool_mean <- function(unpacked, forest) {
  leaves <- unpacked$leaves
  sums <- list(node = leaves$node, total = leaves$output, value = leaves$weight * leaves$value)
  if (all(leaves$weight == 1)) {
    n_trees <- as.double(length(forest$trees))
    return(list(
      trees = trees_by_total(unpacked$trees, sums, 1L),
      scores = function(totals, plan) list(call("/", totals[[1L]], n_trees))
    ))
  }
  weights <- list(node = leaves$node, total = leaves$output + 1L, value = leaves$weight)
  list(
    trees = trees_by_total(unpacked$trees, Map(c, sums, weights), 2L),
    scores = function(totals, plan) list(call("/", totals[[1L]], totals[[2L]]))
  )
}

pool_median <- function(unpacked, forest) {
  trees <- unpacked$trees
  trees$total <- seq_along(trees$root)
  trees$value <- replace(double(length(trees$left)), unpacked$leaves$node, unpacked$leaves$value)
  half <- sum(forest$weights) / 2 * (1 - tie_tolerance)
  list(
    trees = trees,
    scores = function(totals, plan) {
      list(as.call(c(quote(weighted_median), list(forest$weights, half), totals)))
    }
  )
}

#' As `over_outputs()`
#' @noRd
pool_sum <- function(unpacked, forest) {
  outputs <- output_forests(forest)
  leaves <- unpacked$leaves
  leaves$total <- (leaves$tree - 1L) %% length(outputs) + 1L
  list(
    trees = trees_by_total(unpacked$trees, leaves, length(outputs)),
    scores = function(totals, plan) {
      sums <- let_each(plan, Map(function(total, own) {
        call("*", own$n_rounds, call("/", total, as.double(length(own$trees))))
      }, totals, outputs))
      Map(function(loadings, base) {
        terms <- Map(function(sum, loading) call("*", sum, loading), sums, loadings)
        # A class without rows has no output, and must still be a number for each row.
        call_over("sum", c(terms[loadings != 0 | seq_along(terms) == 1L], base))
      }, unname(matrix_columns(forest$sum$loadings)), forest$sum$base)
    }
  )
}
