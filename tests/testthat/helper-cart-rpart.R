# Comparing a tree with rpart's. Each function returns the reasons for the differences that it
# finds; one that has no reason starts with "unexplained".

near <- function(a, b) {
  length(a) == length(b) && all(abs(a - b) <= 1e-7 * pmax(abs(a), abs(b)) + 1e-9)
}

# A node's rows of `splits`, each with its `question` spelt out and whether it `is_surrogate`.
splits_at <- function(fit, row) {
  frame <- fit$frame
  owner <- rep(seq_len(nrow(frame)), (frame$var != "<leaf>") + frame$ncompete + frame$nsurrogate)
  rows <- fit$splits[owner == row, , drop = FALSE]
  where <- sprintf("%.10g", rows[, "index"])
  for (i in which(rows[, "ncat"] > 1)) {
    where[i] <- paste(fit$csplit[rows[i, "index"], seq_len(rows[i, "ncat"])], collapse = "")
  }
  list2DF(list(
    question = paste(rownames(rows), rows[, "ncat"], where), variable = rownames(rows),
    count = unname(rows[, "count"]),
    improve = unname(rows[, "improve"]), adj = unname(rows[, "adj"]),
    is_surrogate = seq_along(where) > 1 + frame$ncompete[row],
    is_unordered = rows[, "ncat"] > 1 & !fit$ordered[rownames(rows)]
  ))
}

is_under <- function(numbers, node) {
  numbers >= node & numbers %/% 2^(floor(log2(numbers)) - floor(log2(node))) == node
}

# The training rows that pass through a node.
rows_through <- function(fit, node) which(is_under(node_numbers(fit)[fit$where], node))

# rpart refuses a factor as a surrogate unless two of the rows that have it disagree.
is_too_good_for_rpart <- function(fit, node, splits, data) {
  has_weight <- (fit$weights %||% rep(1, nrow(data))) > 0
  known <- which(!is.na(data[[splits$variable[1]]]) & has_weight)
  rows <- intersect(rows_through(fit, node), known)
  side <- ifelse(rows %in% rows_through(fit, 2 * node), "1", "3")
  vapply(seq_len(nrow(splits)), function(i) {
    if (!splits$is_surrogate[i] || !splits$is_unordered[i]) {
      return(FALSE)
    }
    sides <- strsplit(sub(".* ", "", splits$question[i]), "")[[1]]
    sum(sides[as.factor(data[[splits$variable[i]]])[rows]] != side, na.rm = TRUE) < 2
  }, NA)
}

# Two lists of splits must score the same. Their questions may then differ only by a tie.
# With fractional masses, rounding can leave a pure side slightly less than none of a class. rpart's
# entropy is then NaN, and it `may_miss` the best cut.
ranking_differences <- function(ours, theirs, what, may_miss = FALSE) {
  if (!near(ours$improve, theirs$improve) || !near(ours$adj, theirs$adj)) {
    is_better <- all(ours$improve[seq_len(nrow(theirs))] >= theirs$improve * (1 - 1e-9))
    return(paste(if (may_miss && isTRUE(is_better)) "missed" else "unexplained", what))
  }
  if (!identical(ours$question, theirs$question)) paste("tied", what)
}

surrogate_differences <- function(ours, theirs, is_refused, limit) {
  kept <- ours[ours$is_surrogate & !is_refused, ]
  theirs <- theirs[theirs$is_surrogate, ]
  if (sum(ours$is_surrogate) == limit) theirs <- head(theirs, nrow(kept))
  c(if (any(is_refused)) "fault 1", ranking_differences(kept, theirs, "surrogates"))
}

# Risk plus the cost of the splits, in the subtree under a node.
cost_below <- function(fit, node, alpha) {
  below <- fit$frame[is_under(node_numbers(fit), node), ]
  sum(ifelse(below$var == "<leaf>", below$dev, alpha))
}

# rpart sends the rows that nothing places with the majority of the primary split, when fitting, but
# to the larger child when predicting. We always take the heavier child.
has_unplaced_rows <- function(splits, n) {
  splits$count[1] + sum(splits$count[splits$is_surrogate]) < n
}

# One tree is split at a node and the other is not. Ours must cost no more, unless the tree from
# which it was pruned already differs from rpart's under that node.
pruning_differences <- function(ours, theirs, data, node) {
  alpha <- ours$control$cp * ours$frame$dev[1]
  if (cost_below(ours, node, alpha) <= cost_below(theirs, node, alpha) * (1 + 1e-9)) {
    return("pruning")
  }
  earlier <- if (!is.null(ours$unpruned)) tree_differences(ours$unpruned(), theirs, data, node)
  earlier <- earlier[!grepl("pruning|competitors", earlier)]
  if (length(earlier) > 0) earlier else "unexplained pruning"
}

tree_differences <- function(ours, theirs, data, node = 1) {
  rows <- c(match(node, node_numbers(ours)), match(node, node_numbers(theirs)))
  a <- ours$frame[rows[1], ]
  b <- theirs$frame[rows[2], ]
  if (!near(c(a$n, a$wt, a$dev), c(b$n, b$wt, b$dev))) {
    return("unexplained node")
  }
  is_leaf <- c(a$var, b$var) == "<leaf>"
  c(
    if (!near(a$yval, b$yval)) c(class = "tied class", anova = "unexplained mean")[[ours$method]],
    if (sum(is_leaf) == 1) pruning_differences(ours, theirs, data, node),
    if (!any(is_leaf)) split_differences(ours, theirs, data, node, rows)
  )
}

split_differences <- function(ours, theirs, data, node, rows) {
  mine <- splits_at(ours, rows[1])
  other <- splits_at(theirs, rows[2])
  may_miss <- identical(as.list(ours$parms)$split, 2)
  primary <- ranking_differences(mine[1, ], other[1, ], "split", may_miss)
  if (!is.null(primary)) {
    return(primary)
  }
  is_refused <- is_too_good_for_rpart(ours, node, mine, data)
  surrogates <- surrogate_differences(mine, other, is_refused, ours$control$maxsurrogate)
  found <- c(surrogates, ranking_differences(
    mine[!mine$is_surrogate, ], other[!other$is_surrogate, ], "competitors", may_miss
  ))
  children <- 2 * node + 0:1
  parted <- function(fit) lapply(children, rows_through, fit = fit)
  if (identical(parted(ours), parted(theirs))) {
    below <- lapply(children, function(child) tree_differences(ours, theirs, data, child))
    return(c(found, unlist(below)))
  }
  n_rows <- ours$frame$n[rows[1]]
  if (has_unplaced_rows(mine, n_rows)) {
    return(c(found, "fault 6"))
  }
  by_other_surrogates <- !is.null(surrogates) && mine$count[1] < n_rows
  c(found, if (!by_other_surrogates) "unexplained rows")
}

# The trees are the same, so rpart's subtrees are among those from which ours are chosen.
sequence_differences <- function(ours, theirs) {
  inner <- ours$frame$var != "<leaf>"
  if (near(ours$frame$complexity[inner], theirs$frame$complexity[inner])) {
    # rpart can list one subtree twice, where two complexities differ by rounding.
    rows <- match(ours$cptable[, "nsplit"], theirs$cptable[, "nsplit"])
    table <- theirs$cptable[rows, , drop = FALSE]
    first <- if (any(inner)) 1 else 2
    return(if (!near(ours$cptable[, first:3], table[, first:3])) "unexplained cptable")
  }
  least_cost <- function(fit, cp) min(fit$cptable[, "rel error"] + cp * fit$cptable[, "nsplit"])
  cps <- c(ours$cptable[, "CP"], theirs$cptable[, "CP"])
  is_optimal <- vapply(cps, function(cp) least_cost(ours, cp) <= least_cost(theirs, cp) + 1e-9, NA)
  if (all(is_optimal)) "pruning" else "unexplained complexities"
}

# Whether rpart's two majorities, by rows and by the primary split, could differ from ours.
majorities_differ <- function(fit) {
  numbers <- node_numbers(fit)
  left <- which(numbers %% 2 == 0)
  right <- match(numbers[left] + 1, numbers)
  larger <- function(size) sign(size[left] - size[right])
  any(larger(fit$frame$n) != larger(fit$frame$wt))
}

fit_cart <- function(arguments) {
  fit <- do.call(cart, arguments)
  fit$unpruned <- function() do.call(cart, modifyList(arguments, list(cp = -1, xval = 0)))
  fit
}

fit_rpart <- function(arguments) {
  if (!is.null(arguments$weights)) arguments$weights <- arguments$weights / mean(arguments$weights)
  if (!is.null(arguments$parms$prior)) {
    # rpart wants a sum of exactly 1, which multiples of a power of two can give.
    arguments$parms$prior <- diff(c(0, round(cumsum(arguments$parms$prior) * 2^48) / 2^48))
  }
  do.call(rpart::rpart, arguments)
}

fit_differences <- function(ours, theirs, data) {
  found <- tree_differences(ours, theirs, data)
  if (!all(found == "tied competitors")) {
    return(found)
  }
  importance <- theirs$variable.importance[names(ours$variable.importance)]
  rows <- if (majorities_differ(ours)) which(complete.cases(data)) else seq_len(nrow(data))
  c(
    found, sequence_differences(ours, theirs),
    if (!near(ours$variable.importance, importance)) "unexplained importance",
    if (!near(predict(ours, data[rows, ]), predict(theirs, data[rows, ]))) "unexplained predictions"
  )
}

# rpart's cross-validated errors can differ only if a fold's tree does, or through a listed fault.
validation_differences <- function(ours, theirs, arguments) {
  if (near(ours$cptable[, 4:5], theirs$cptable[, 4:5])) {
    return(NULL)
  }
  loss <- ours$parms$loss
  if (!is.null(loss) && !isSymmetric(loss)) {
    return("fault 2")
  }
  if (nrow(ours$cptable) == 1) {
    return("fault 9")
  }
  if (nrow(ours$cptable) < nrow(theirs$cptable)) {
    return("tied complexities")
  }
  for (out in split(seq_len(nrow(arguments$data)), arguments$xval)) {
    fold <- fold_arguments(ours, arguments, -out)$arguments
    tree <- fit_cart(fold)
    found <- setdiff(fit_differences(tree, fit_rpart(fold), fold$data), "tied competitors")
    if (length(found) > 0) {
      return(paste(found, "in a fold"))
    }
    tree$control$usesurrogate <- 1L
    held_out <- allowing_new_levels(read_predictors(tree$schema, arguments$data[out, ]))
    if (any(tree$frame$var[resting_nodes(tree, held_out)] != "<leaf>")) {
      return("fault 6 in a fold")
    }
  }
  "unexplained xerror"
}

# `arguments` holds `data`, whose response is `y`, and any other arguments of both functions.
differences_from_rpart <- function(arguments) {
  arguments$formula <- y ~ .
  arguments$xval <- sample(rep_len(1:4, nrow(arguments$data)))
  ours <- fit_cart(arguments)
  theirs <- fit_rpart(arguments)
  found <- fit_differences(ours, theirs, arguments$data)
  same_sequence <- length(setdiff(found, "tied competitors")) == 0
  unique(c(
    found,
    if (!near(ours$cptable[, 4:5], slow_validation(ours, arguments))) "unexplained validation",
    if (same_sequence) validation_differences(ours, theirs, arguments)
  ))
}
