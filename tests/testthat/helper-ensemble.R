# Predictors with ties, missing values and factors, and a response of `n_classes` (0 for a number).
mixed_rows <- function(n, n_classes, missing = 0.1, n_noise = 0L) {
  x <- data.frame(
    smooth = rnorm(n), tied = round(rnorm(n), 1L), few = sample(4L, n, TRUE), flag = runif(n) < 0.3,
    kind = factor(sample(letters[1:5], n, TRUE)), whole = rnorm(n)
  )
  signal <- x$smooth + x$tied * x$flag + (x$kind %in% c("b", "d")) + x$few / 3 + rnorm(n)
  x[1:5] <- lapply(x[1:5], function(column) replace(column, runif(n) < missing, NA))
  x[sprintf("noise%d", seq_len(n_noise))] <- lapply(seq_len(n_noise), function(j) {
    round(rnorm(n), j %% 4L)
  })
  x$y <- if (n_classes == 0L) signal else cut(rank(signal), n_classes, paste0("c", 1:n_classes))
  x
}

# A column for each class, or the number itself: Gini is the sum of these columns' variances.
response_matrix <- function(y) {
  if (is.factor(y)) diag(nlevels(y))[y, , drop = FALSE] else cbind(y)
}

# Every way to part the rows by one predictor, as the columns of a logical matrix.
all_partings <- function(x) {
  if (is.factor(x)) {
    x <- droplevels(addNA(x))
    subsets <- t(expand.grid(rep(list(c(FALSE, TRUE)), nlevels(x))))
    return(unname(subsets[as.integer(x), , drop = FALSE]))
  }
  below <- outer(x, c(-Inf, unique(x[!is.na(x)])), "<=")
  if (anyNA(x)) cbind(below & !is.na(x), below | is.na(x)) else below
}

# The fall in weighted impurity for each column of `left`.
parting_gains <- function(left, y, weights) {
  columns <- response_matrix(y)
  explained <- function(side) {
    rowSums(crossprod(side, weights * columns)^2) / drop(crossprod(side, weights))
  }
  explained(left) + explained(!left) - explained(rep(TRUE, length(y)))
}

# The best split, as its `gain` and the rows that go `left`; `NULL` if none leaves `minbucket`.
brute_force_split <- function(x, y, weights, sizes = rep(1, length(y)), minbucket = 1L) {
  left <- do.call(cbind, lapply(x, all_partings))
  n_left <- drop(crossprod(left, sizes))
  left <- left[, pmin(n_left, sum(sizes) - n_left) >= minbucket, drop = FALSE]
  if (ncol(left) == 0L) {
    return(NULL)
  }
  gains <- parting_gains(left, y, weights)
  list(gain = max(gains), left = left[, which.max(gains)])
}

# For each node of a tree, in preorder, its `depth`, its `rows` and, if it is split, those `left`.
nodes_with_rows <- function(fit, k, data, rows = seq_len(nrow(data))) {
  nodes <- node_table(get_tree(fit, k))
  leaf <- predict(fit, data, type = "leaf", ntree = k)[, k]
  inside <- vector("list", length(nodes$depth))
  for (i in rev(seq_along(inside))) {
    inside[[i]] <- if (nodes$is_leaf[i]) {
      rows[leaf[rows] == nodes$number[i]]
    } else {
      c(inside[[nodes$left[i]]], inside[[nodes$right[i]]])
    }
  }
  lapply(seq_along(inside), function(i) {
    left <- if (!nodes$is_leaf[i]) inside[[i]] %in% inside[[nodes$left[i]]]
    list(depth = nodes$depth[i], rows = inside[[i]], left = left)
  })
}

# Holds every split of the first tree of a forest that tries all predictors, and kept its bags, to
# the brute-force search. Returns the sum of the gains.
expect_best_splits <- function(fit, data, weights = 1, minbucket = 1L, label = "") {
  draws <- fit$inbag[, 1L]
  weights <- draws * weights
  sizes <- if (fit$rules$size_counts_draws %||% TRUE) draws else pmin(draws, 1L)
  nodes <- nodes_with_rows(fit, 1L, data, which(weights > 0))
  gains <- vapply(Filter(function(node) !is.null(node$left), nodes), function(node) {
    rows <- node$rows
    x <- data[rows, names(data) != "y", drop = FALSE]
    best <- brute_force_split(x, data$y[rows], weights[rows], sizes[rows], minbucket)
    c(found = parting_gains(node$left, data$y[rows], weights[rows]), best = best$gain)
  }, c(found = 0, best = 0))
  expect_gt(ncol(gains), 0L)
  shortfall <- abs(gains["best", ] - gains["found", ]) / (1 + gains["best", ])
  expect_lt(max(shortfall), 1e-8, label = paste("The shortfall in gain", label))
  invisible(sum(gains["found", ]))
}

# The same forest, grown again with one search kernel on one vector path.
with_kernel <- function(fit, data, kernel, path) {
  input <- read_training_again(fit, data)
  rules <- c(fit$rules, kernel = kernel)
  fit$forest$trees <- with_path(path, grow_trees(input, rules, fit$sampling, fit$forest, 1L))$trees
  fit
}

# The weighted mean of the response's columns in each row's leaf.
leaf_means <- function(leaf, y, weights, new_leaf = leaf) {
  means <- rowsum(weights * response_matrix(y), leaf) / drop(rowsum(weights, leaf))
  unname(means[as.character(new_leaf), , drop = FALSE])
}

# A forest's scores for `newdata` from each tree, worked out from its leaves and bags.
scores_by_tree <- function(fit, data, weights = 1, newdata = data) {
  leaves <- predict(fit, data, type = "leaf")
  new_leaves <- predict(fit, newdata, type = "leaf")
  lapply(seq_len(fit$ntree), function(k) {
    leaf_means(leaves[, k], fit$y, fit$inbag[, k] * weights, new_leaves[, k])
  })
}

# The mean weight of the draws in each training row's leaf, as a matrix of rows by trees.
leaf_masses <- function(fit, data, weights) {
  leaves <- unname(predict(fit, data, type = "leaf"))
  total <- function(values) ave(values, col(leaves), leaves, FUN = sum)
  total(fit$inbag * weights) / total(fit$inbag)
}

# The mean scores of the first 1, 2, ... trees, each as much as it `counts` for each row.
running_means <- function(scores, counts = matrix(1, nrow(scores[[1L]]), length(scores))) {
  counted <- lapply(seq_along(scores), function(k) counts[, k] * cbind(1, scores[[k]]))
  lapply(Reduce(`+`, counted, accumulate = TRUE), function(sums) {
    sums[, -1L, drop = FALSE] / replace(sums[, 1L], sums[, 1L] == 0, NA)
  })
}

# The number of each row's greatest column; the first, if rounding alone parts them.
leaders <- function(scores) max.col(round(scores, 6L), "first")

# The overall error of some scores, then that of each class.
plain_errors <- function(scores, y, weights = 1, decide = leaders) {
  weights <- rep_len(weights, length(y))
  if (!is.factor(y)) {
    return(weighted.mean((y - scores)^2, weights, na.rm = TRUE))
  }
  wrong <- decide(scores) != as.integer(y)
  subsets <- c(list(TRUE), lapply(levels(y), `==`, y))
  vapply(subsets, function(rows) weighted.mean(wrong[rows], weights[rows], na.rm = TRUE), 0)
}

plain_curve <- function(means, ...) do.call(rbind, lapply(means, plain_errors, ...))

# What a fit has learnt, without the call that says how it was asked for.
learnt <- function(fit) unclass(fit)[setdiff(names(fit), c("call", "terms", "schema"))]

ensembles <- list(forest = random_forest, bagging = bagging, adaboost = adaboost)
