# One table of nodes, on which printing, pruning, rules and plots rest. It takes the tree's shape
# from the preorder of `frame`, so it serves trees too deep for rpart's node numbers.

#' @return A list with an element for each row of `frame` in each of: `number`, the node's name;
#'   `is_leaf`; `depth`; the rows of its `parent` and of its `left` and `right` children; `split`,
#'   the row of `splits` that holds its split; and its `share` of the root's weight.
#' @noRd
node_table <- function(fit) {
  check_format(fit)
  frame <- fit$frame
  is_leaf <- frame$var == leaf_label
  rows <- seq_along(is_leaf)
  # Subtrees that are begun but unfinished; a right child is the next node to see the same number.
  n_open <- cumsum(c(1L, 1L - 2L * is_leaf))
  owners <- split_owners(frame)
  if (!identical(match(0L, n_open), length(n_open)) || length(owners) != NROW(fit$splits)) {
    abort("The model is damaged: its {.field frame} and {.field splits} do not make a tree.")
  }
  by_level <- order(n_open[rows])
  right <- replace(rows, by_level, c(by_level[-1L], NA))
  right[is_leaf] <- NA
  left <- replace(rows + 1L, is_leaf, NA)
  parent <- rep(NA_integer_, length(rows))
  parent[c(left[!is_leaf], right[!is_leaf])] <- rows[!is_leaf]
  depth <- integer(length(rows))
  for (row in rows[-1L]) {
    depth[row] <- depth[parent[row]] + 1L
  }
  list(
    number = attr(frame, "row.names"), is_leaf = is_leaf, depth = depth, parent = parent,
    left = left, right = right, split = match(rows, owners), share = frame$wt / frame$wt[1L]
  )
}

#' Whether a tree came from an ensemble, and so has no counts, risks or training rows
#' @noRd
is_member <- function(fit) {
  inherits(fit, "arboleda_tree")
}

#' One tree of an ensemble
#'
#' The tree can be printed, summarised, plotted, turned into [rules()] and used to predict. It has
#' its nodes' weights and values, but no row counts, risks or surrogates, so it cannot be pruned.
#' A boosted tree shows the rows' own weights, not those of its round.
#' Each split sends missing values to one side. Its leaves have the numbers that the ensemble's
#' `predict(type = "leaf")` gives.
#'
#' @param fit A model from [random_forest()], [bagging()], [adaboost()] or [gradient_boost()].
#' @param k The number of the tree.
#' @param labelVar Taken for randomForest's `getTree()`. Predictors are named either way.
#' @param ... Must be empty.
#' @return An object of class `c("arboleda_tree", "arboleda_cart")`, which is not an rpart object.
#' @examples
#' forest <- random_forest(cultivar ~ ., wine, ntree = 10)
#' get_tree(forest, 3)
#' plot(get_tree(forest, 3))
#' @export
get_tree <- function(fit, k = 1L, labelVar = TRUE, ...) {
  check_dots_empty(...)
  check_flag(labelVar, "labelVar")
  check_ensemble(fit)
  forest <- kept_trees(fit)
  k <- check_count(k, "k", max = length(forest$trees))
  if (!is.null(forest[["sum"]])) {
    # A boosted tree predicts a step, whatever the response.
    fit$schema$outcome <- "numbers"
    fit[c("classes", "positive", "decision")] <- NULL
  }
  schema <- fit$schema
  no_rows <- seen_by(new_predictors(schema, rep(list(double()), length(schema$names)), 0L), forest)
  rules <- new_rules(list(loss = fit[["decision"]]$loss))
  member <- in_core(core_member_tree(forest, k, no_rows, schema, rules))
  parts <- tree_parts(member$tree, schema, is_oblique = TRUE)
  parts$frame <- member_frame(member)
  about <- list(
    method = outcome_of(fit)$method, format = model_format,
    schema = schema, classes = fit[["classes"]], positive = fit[["positive"]],
    member = c(k, length(forest$trees)), is_step = !is.null(forest[["sum"]])
  )
  structure(c(parts, about), class = c("arboleda_tree", "arboleda_cart"))
}

#' The frame of an ensemble's tree, which has no counts or risks, and whose leaves vote as they do
#' in the ensemble
#' @noRd
member_frame <- function(member) {
  index <- member$tree$index
  frame <- member$tree$frame
  frame$n[] <- NA_integer_
  frame$dev[] <- NA_real_
  frame$missing_left <- member$tree$missing_left
  if (!is.null(frame$yval2)) {
    is_leaf <- frame$var == leaf_label
    frame$yval[is_leaf] <- member$votes[index[is_leaf]]
    frame$yval2[, 1L] <- frame$yval
  }
  structure(frame, row.names = index)
}
