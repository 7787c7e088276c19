# The formulas and trees of a plan as ONNX operators. Every formula is a vector of doubles, with NaN
# for NA. The graph holds the `plan`, and the value of each of the `steps` so far.

onnx_operators <- c(
  `+` = "Add", `-` = "Sub", `*` = "Mul", `/` = "Div", sum = "Sum", pmin = "Min", pmax = "Max",
  abs = "Abs", sqrt = "Sqrt", log = "Log", exp = "Exp",
  `<` = "Less", `>=` = "GreaterOrEqual", `==` = "Equal"
)

onnx_int64 <- 7L

#' @return The name of a value in the graph.
#' @noRd
onnx_formula <- function(formula, graph) {
  if (is.name(formula)) {
    return(graph$steps[[as.character(formula)]])
  }
  if (!is.call(formula)) {
    return(add_constant(graph, formula, is_scalar = TRUE))
  }
  name <- as.character(formula[[1L]])
  arguments <- unname(as.list(formula)[-1L])
  special <- switch(name,
    number = function(graph, column) enc2utf8(column),
    decode = onnx_decode, lacks = onnx_lacks, lookup = onnx_lookup, total = onnx_total,
    weighted_median = onnx_median
  )
  if (!is.null(special)) {
    return(do.call(special, c(list(graph), arguments), quote = TRUE))
  }
  x <- vapply(arguments, onnx_formula, "", graph)
  op <- function(operator, ...) add_node(graph, operator, c(...))
  as_number <- function(truth) op("Where", truth, onnx_formula(1, graph), onnx_formula(0, graph))
  # NaN where any of these is NaN, and otherwise the result.
  if_known <- function(values, result) {
    Reduce(function(result, value) op("Where", op("IsNaN", value), value, result), values, result)
  }
  is_number <- vapply(arguments, function(argument) is.double(argument) && !is.na(argument), NA)
  switch(name,
    `(` = , known = x,
    `<` = , `>=` = , `==` = if_known(x[!is_number], as_number(op(onnx_operators[[name]], x))),
    is.na = as_number(op("IsNaN", x)),
    ifelse = if_known(x[1L], op("Where", op("Equal", x[1L], onnx_formula(1, graph)), x[-1L])),
    coalesce = Reduce(function(first, then) op("Where", op("IsNaN", first), then, first), x),
    op(onnx_operators[[name]], x)
  )
}

#' No operator trims text, so each label is listed with a space before it, after it, or both
#' @noRd
onnx_decode <- function(graph, column, labels, values, trims) {
  if (trims) {
    labels <- c(labels, paste0(labels, " "), paste0(" ", labels), paste0(" ", labels, " "))
  }
  keys <- c(labels, "")
  values <- c(rep_len(values, length(labels)), NaN)
  add_node(
    graph, "LabelEncoder", enc2utf8(column),
    keys_strings = unique(keys), values_tensor = values[!duplicated(keys)], default_tensor = NaN
  )
}

onnx_lacks <- function(graph, column) {
  add_node(
    graph, "LabelEncoder", enc2utf8(column),
    keys_strings = "", values_tensor = 1, default_tensor = 0
  )
}

onnx_lookup <- function(graph, x, keys, values) {
  add_node(
    graph, "LabelEncoder", onnx_formula(x, graph),
    keys_tensor = keys, values_tensor = values, default_tensor = NaN
  )
}

onnx_total <- function(graph, k) {
  graph$totals <- graph$totals %||% onnx_trees(graph, graph$plan$trees, graph$plan$features)
  add_node(graph, "Gather", c(graph$totals, add_constant(graph, k - 1L, TRUE)), axis = 1L)
}

#' A matrix of rows by totals
#' @noRd
onnx_trees <- function(graph, trees, features) {
  trees <- with_root_splits(trees)
  is_split <- trees$left > 0L
  splits <- which(is_split)
  leaves <- which(!is_split)
  # Splits and leaves are numbered apart, from 0.
  id <- integer(length(is_split))
  id[splits] <- seq_along(splits) - 1L
  id[leaves] <- seq_along(leaves) - 1L
  is_set <- trees$set[splits] > 0L
  # A threshold is true for the left, and a set for the side against the missing values.
  true_right <- is_set & !trees$missing_right[splits]
  true <- trees$left[splits] + true_right
  false <- trees$left[splits] + !true_right
  members <- unlist(lapply(trees$sets, c, NaN)[trees$set[splits]])
  attributes <- list(
    n_targets = max(trees$total), tree_roots = I(id[trees$root]),
    nodes_modes = as.raw(c(below = 1L, member = 6L))[1L + is_set],
    nodes_featureids = I(trees$feature[splits] - 1L), nodes_splits = trees$cut[splits],
    nodes_truenodeids = I(id[true]), nodes_trueleafs = I(!is_split[true]),
    nodes_falsenodeids = I(id[false]), nodes_falseleafs = I(!is_split[false]),
    nodes_missing_value_tracks_true = I(!is_set & !trees$missing_right[splits]),
    leaf_targetids = I(trees$tree_total[leaves] - 1L), leaf_weights = trees$value[leaves]
  )
  attributes$membership_values <- members
  input <- add_columns(graph, vapply(features, onnx_formula, "", graph))
  do.call(add_node, c(list(graph, "TreeEnsemble", input), attributes))
}

#' The operator needs a split at each root, so a lone leaf becomes the parent of two like itself
#' @return The trees, with the total of each node's tree as `tree_total`.
#' @noRd
with_root_splits <- function(trees) {
  trees$tree_total <- trees$total[findInterval(seq_along(trees$left), trees$root)]
  lone <- trees$root[trees$left[trees$root] == 0L]
  if (length(lone) > 0L) {
    children <- length(trees$left) + 2L * seq_along(lone) - 1L
    fields <- c(node_fields, "tree_total")
    trees[fields] <- lapply(trees[fields], function(x) c(x, rep(x[lone], each = 2L)))
    trees$left[lone] <- children
    trees$feature[lone] <- 1L
    trees$set[lone] <- 0L
  }
  trees
}

onnx_median <- function(graph, weights, half, ...) {
  op <- function(operator, ...) add_node(graph, operator, c(...))
  values <- add_columns(graph, vapply(list(...), onnx_formula, "", graph))
  sorted <- add_node(
    graph, "TopK", c(values, add_constant(graph, length(weights))),
    largest = 0L, outputs = paste0(values, c("_sorted", "_order"))
  )
  in_order <- op("Gather", add_constant(graph, weights), sorted[2L])
  up_to <- op("CumSum", in_order, add_constant(graph, 1L, TRUE))
  reached <- op("GreaterOrEqual", up_to, onnx_formula(half, graph))
  candidates <- op("Where", reached, sorted[1L], onnx_formula(Inf, graph))
  add_node(graph, "ReduceMin", c(candidates, add_constant(graph, 1L)), keepdims = 0L)
}
