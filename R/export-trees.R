# The trees of a plan. Each has one number a leaf, and feeds one total. They are a list of:
#
#   root, total     by tree
#   left            by node, like the rest: the first child, which the second follows; 0 in a leaf
#   feature, cut    a row goes right if this feature is at least the cut,
#   missing_right   and this way if the feature is NA
#   set             0, or in place of the cut the number of one of the `sets`: the codes of the
#                   levels that go against the missing values
#   value           of a leaf

node_fields <- c("left", "feature", "cut", "missing_right", "set", "value")

no_predictors <- function(schema) {
  new_predictors(schema, rep(list(double()), length(schema$names)), 0L)
}

check_plain_questions <- function(questions) {
  if (anyNA(questions$variable)) {
    abort(c(
      "A model with hyperplane or ball splits cannot be exported exactly.",
      "Fit it without them: see {.arg questions}."
    ))
  }
}

#' An ensemble's trees with the predictors for features, and what its leaves add to each output
#' @param forest A list from `trees_of()`.
#' @return A list of the `trees`, without values; and of the `leaves`, with a row for each value of
#'   each: its `node`, `tree`, `output`, `value`, and its `weight` among the trees.
#' @noRd
unpack_ensemble <- function(fit, forest) {
  tables <- in_core(core_ensemble_tables(forest, seen_by(no_predictors(fit$schema), forest)))
  questions <- tables$questions
  check_plain_questions(questions)
  n_nodes <- length(tables$nodes$left)
  by_node <- function(values, at) replace(vector(typeof(values), n_nodes), at, values)
  sets <- unname(split(questions$sides$level, questions$sides$question))
  trees <- list(
    root = tables$roots, left = tables$nodes$left, sets = unique(sets),
    feature = by_node(questions$variable, questions$node),
    cut = by_node(questions$cut, questions$node),
    missing_right = tables$nodes$missing_right %in% 1L,
    set = by_node(match(sets, unique(sets)), questions$node[unique(questions$sides$question)])
  )
  leaves <- tables$leaves
  leaves$tree <- findInterval(leaves$node, trees$root)
  leaves$weight <- (forest[["weights"]][leaves$tree] %||% 1) * leaves$mass
  list(trees = trees, leaves = leaves)
}

#' A copy of the trees for each total, cut back to the branches that add something to it
#' @param leaves A list of vectors: which `node` adds what `value` to which `total`.
#' @return The trees, with the `source` of each among those given. Every total has at least one.
#' @noRd
trees_by_total <- function(trees, leaves, n_totals) {
  splits <- which(trees$left > 0L)
  parent <- integer(length(trees$left))
  parent[c(trees$left[splits], trees$left[splits] + 1L)] <- splits
  adding <- which(leaves$value != 0)
  entries <- split(adding, new_factor(leaves$total[adding], as.character(seq_len(n_totals))))
  copies <- lapply(unname(entries), function(at) {
    copy_above(trees, parent, leaves$node[at], leaves$value[at])
  })
  joined <- function(field) unlist(lapply(copies, `[[`, field), use.names = FALSE)
  sizes <- function(field) lengths(lapply(copies, `[[`, field))
  offsets <- cumsum(c(0L, sizes("left")))[seq_len(n_totals)]
  originals <- joined("original")
  left <- joined("left")
  c(lapply(trees[c("feature", "cut", "missing_right", "set")], `[`, originals), list(
    left = left + (left > 0L) * rep(offsets, sizes("left")), value = joined("value"),
    root = joined("root") + rep(offsets, sizes("root")), source = joined("source"),
    total = rep(seq_len(n_totals), sizes("root")), sets = trees$sets
  ))
}

#' The paths from the roots to some leaves. Any other branch becomes a leaf of zero.
#' @param parent By node, or 0 for a root.
#' @param leaves,values The nodes, and a number for each.
#' @noRd
copy_above <- function(trees, parent, leaves, values) {
  is_split <- logical(length(parent))
  reached <- leaves
  while (length(reached) > 0L) {
    reached <- parent[reached]
    reached <- unique(reached[reached > 0L])
    reached <- reached[!is_split[reached]]
    is_split[reached] <- TRUE
  }
  source <- if (length(leaves) > 0L) unique(findInterval(leaves, trees$root)) else 1L
  children <- trees$left[is_split]
  original <- sort(c(trees$root[source], children, children + 1L))
  place <- function(nodes) findInterval(nodes, original)
  list(
    original = original, left = place(trees$left[original]) * is_split[original],
    value = replace(double(length(original)), place(leaves), values),
    root = place(trees$root[source]), source = source
  )
}

#' Number as features only the predictors that the trees ask about, with the cuts on their scale
#' @param predictors A list from `plan_predictors()`.
#' @noRd
with_features <- function(trees, predictors) {
  splits <- which(trees$left > 0L)
  variables <- trees$feature[splits]
  trees$cut[splits] <- cuts_on_inputs(trees$cut[splits], variables, predictors)
  used <- union(1L[length(splits) == 0L], variables)
  trees$feature <- replace(integer(length(trees$left)), splits, match(variables, used))
  list(trees = trees, features = predictors$formulas[used])
}

#' A tree from `cart()`, whose values are rows of its frame
#'
#' Each split has a feature of its own: the side, 0 or 1, that is given by the first of its
#' questions that can place the row.
#' @inheritParams with_features
#' @noRd
cart_trees <- function(fit, predictors, engine) {
  tables <- in_core(core_cart_tables(fit, no_predictors(fit$schema)))
  questions <- tables$questions
  check_plain_questions(questions)
  check_cart_size(questions, engine)
  asked <- split(question_sides(questions, predictors), questions$node)
  splits <- unique(questions$node)
  n_nodes <- length(tables$rows)
  trees <- list(
    root = 1L, total = 1L, sets = list(), left = tables$nodes$left,
    feature = replace(integer(n_nodes), splits, seq_along(splits)), cut = rep(0.5, n_nodes),
    missing_right = as.logical(tables$nodes$missing_right), set = integer(n_nodes),
    value = as.double(tables$rows)
  )
  features <- unname(lapply(asked, call_over, name = "coalesce"))
  list(
    trees = with_stops(trees),
    features = if (length(splits) > 0L) features else predictors$formulas[1L]
  )
}

#' For each question, a formula that is 1 for the right, 0 for the left and NA for neither
#' @noRd
question_sides <- function(questions, predictors) {
  cuts <- cuts_on_inputs(questions$cut, questions$variable, predictors)
  sides <- questions$sides
  listed <- split(seq_along(sides$level), factor(sides$question, seq_along(cuts)))
  unname(Map(function(formula, cut, is_reversed, at) {
    if (length(at) > 0L) {
      call("lookup", formula, as.double(sides$level[at]), as.double(sides$right[at]))
    } else {
      call(if (is_reversed) "<" else ">=", formula, cut)
    }
  }, predictors$formulas[questions$variable], cuts, questions$reversed == 1L, listed))
}

#' Where a split has no side for missing values, put before it one that sends them to a leaf
#' @noRd
with_stops <- function(trees) {
  stops <- which(trees$left > 0L & is.na(trees$missing_right))
  trees$missing_right[is.na(trees$missing_right)] <- TRUE
  moved <- length(trees$left) + 2L * seq_along(stops) - 1L
  trees[node_fields] <- lapply(trees[node_fields], function(x) c(x, rep(x[stops], each = 2L)))
  trees$left[moved + 1L] <- 0L
  trees$left[stops] <- moved
  trees$cut[stops] <- 1.5
  trees
}

#' The splits at each depth, from the roots down, as a list of vectors of nodes
#' @noRd
splits_by_depth <- function(trees) {
  levels <- list()
  nodes <- trees$root
  while (any(trees$left[nodes] > 0L)) {
    nodes <- nodes[trees$left[nodes] > 0L]
    levels[[length(levels) + 1L]] <- nodes
    nodes <- c(trees$left[nodes], trees$left[nodes] + 1L)
  }
  levels
}

#' Refuse too large an ensemble before it is unpacked
#'
#' Its first trees tell how many copies of a split the totals take.
#' @inheritParams plan_model
#' @noRd
check_ensemble_size <- function(fit, engine) {
  # By what `ntree` counts, which in gradient boosting is rounds of several trees.
  splits <- colSums(matrix(count_leaves(fit) - 1, ncol = fit$ntree))
  first <- seq_len(min(length(splits), 10L))
  copied <- sum(pooled_trees(fit, trees_of(fit, length(first)))$trees$left > 0L)
  sizes <- cumsum(splits) * copied / max(sum(splits[first]), 1)
  size <- sizes[length(sizes)]
  if (size > engine$max_splits) {
    # Other trees like these will not have just the same size.
    n_trees <- sum(sizes <= 0.95 * engine$max_splits)
    counts <- format_count(c(signif(size, 2L), engine$max_splits))
    abort(c(
      "This model takes about {counts[1L]} splits, but {engine$name} can have {counts[2L]}.",
      "That is {.code ntree = {n_trees}}, where it has {fit$ntree}. Or grow smaller trees."
    ))
  }
}

check_cart_size <- function(questions, engine) {
  size <- length(questions$node)
  if (size > engine$max_questions) {
    n_splits <- floor(length(unique(questions$node)) * engine$max_questions / size)
    abort(c(
      "This tree has {size} splits and surrogates, but {engine$name} can have
       {engine$max_questions}.",
      "Prune it to about {n_splits} splits, or lower {.arg maxsurrogate}."
    ))
  }
}
