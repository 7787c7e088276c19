# Data for trees, and slow, obvious answers about them.

package_data <- function(name, package) {
  get(utils::data(list = name, package = package, envir = environment()))
}

# Numbers, counts, factors and an ordered factor, with some cells missing.
mixed_data <- function(n, n_classes = 0L, missing = 0) {
  d <- data.frame(
    a = rnorm(n), b = rexp(n), k = rpois(n, 3), g = factor(sample(letters[1:6], n, TRUE)),
    o = ordered(sample(1:5, n, TRUE))
  )
  d$c <- d$a + rnorm(n, sd = 0.6)
  signal <- d$a + (d$g %in% c("b", "e")) + (d$b > 1) * (d$o > 2) + rnorm(n, sd = 0.7)
  for (name in c("a", "b", "g", "o", "c")) d[[name]][runif(n) < missing] <- NA
  d$y <- if (n_classes == 0L) signal else cut(rank(signal), n_classes, LETTERS[seq_len(n_classes)])
  d
}

node_numbers <- function(fit) as.integer(rownames(fit$frame))

n_splits <- function(fit) sum(fit$frame$var != "<leaf>")

# The risk and the number of splits of every subtree that keeps `node`, as the rows of a matrix.
all_subtrees <- function(fit, node = 1) {
  here <- fit$frame[match(node, node_numbers(fit)), ]
  alone <- cbind(risk = here$dev, splits = 0)
  if (here$var == "<leaf>") {
    return(alone)
  }
  left <- all_subtrees(fit, 2 * node)
  right <- all_subtrees(fit, 2 * node + 1)
  pairs <- expand.grid(seq_len(nrow(left)), seq_len(nrow(right)))
  both <- left[pairs[[1]], , drop = FALSE] + right[pairs[[2]], , drop = FALSE]
  rbind(alone, cbind(both[, 1], both[, 2] + 1))
}

# Each row's share of the risk when it gets the prediction of `fit`, before weights and priors.
row_errors <- function(fit, data) {
  if (fit$method == "anova") {
    return((data$y - predict(fit, data))^2)
  }
  if (fit$risk == "brier") {
    return(rowSums((predict(fit, data) - diag(nlevels(data$y))[data$y, , drop = FALSE])^2))
  }
  fit$parms$loss[cbind(data$y, predict(fit, data, type = "class"))]
}

# What turns each class's weight into probability; ones in regression.
prior_by_row <- function(fit, data, w) {
  if (fit$method == "anova") {
    return(rep(1, nrow(data)))
  }
  as.vector(fit$parms$prior / proportions(xtabs(w ~ data$y)))[data$y]
}

# The arguments that grow a fold's tree as cross-validation does: with the whole data's class
# factors, and with splits that cost the same for each unit of weight. `scale` converts a cp.
fold_arguments <- function(fit, arguments, train) {
  data <- arguments$data
  w <- fit$weights %||% rep(1, nrow(data))
  mass <- (w * prior_by_row(fit, data, w))[train]
  arguments$data <- data[train, ]
  arguments$weights <- w[train] / mean(w[train])
  arguments$xval <- 0
  if (fit$method == "class") {
    arguments$parms$prior <- as.vector(proportions(xtabs(mass ~ data$y[train])))
  }
  root <- do.call(cart, modifyList(arguments, list(cp = 2)))$frame
  scale <- fit$frame$dev[1] / sum(w) * sum(w[train]) / (root$dev[1] / root$wt[1] * sum(mass))
  arguments$cp <- fit$control$cp * scale
  list(arguments = arguments, scale = scale)
}

# A held-out row may have a level that its fold's tree never saw.
allowing_new_levels <- function(code) suppressWarnings(code, classes = "arboleda_warning")

# xerror and xstd, by fitting, pruning and predicting for each fold and subtree.
slow_validation <- function(fit, arguments) {
  data <- arguments$data
  w <- fit$weights %||% rep(1, nrow(data))
  cp <- fit$cptable[, "CP"]
  middles <- if (length(cp) == 1) 2 else c(10 * cp[1], sqrt(cp[-1] * cp[-length(cp)]))
  errors <- matrix(0, nrow(data), length(cp))
  for (out in split(seq_len(nrow(data)), arguments$xval)) {
    fold <- fold_arguments(fit, arguments, -out)
    tree <- do.call(cart, fold$arguments)
    for (i in seq_along(cp)) {
      pruned <- prune(tree, middles[i] * fold$scale * (1 + 1e-9))
      errors[out, i] <- allowing_new_levels(row_errors(pruned, data[out, ]))
    }
  }
  errors <- errors * prior_by_row(fit, data, w)
  sums <- colSums(w * errors)
  cbind(sums, sqrt(colSums(w * errors^2) - sums^2 / sum(w))) / fit$frame$dev[1]
}

draw_to_nowhere <- function(width = 7, height = 7, env = parent.frame()) {
  withr::local_pdf(NULL, width = width, height = height, .local_envir = env)
}

# An event rate of 1% on one side and 40% on the other.
rare_events <- data.frame(
  x = rep(0:1, c(400, 100)), y = factor(rep(c("no", "yes", "no", "yes"), c(396, 4, 60, 40)))
)

# One split, with every other variable as a competitor.
stump <- function(data, ...) {
  do.call(cart, list(
    y ~ ., data, ...,
    maxdepth = 1, minbucket = 1, cp = -1, maxcompete = ncol(data), maxsurrogate = 0, xval = 0
  ))
}

# Every way in which a question on `x` can part the rows, as a list of logical vectors.
all_partitions <- function(x) {
  values <- sort(unique(x))
  if (!is.factor(x) || is.ordered(x)) {
    return(lapply(seq_along(values)[-1], function(i) x < values[i]))
  }
  bits <- 2^(seq_along(values) - 1)
  lapply(seq_len(max(bits) - 1), function(set) x %in% values[bitwAnd(set, bits) > 0])
}

best_gain <- function(x, y, w, criterion, loss = NULL) {
  y <- y[!is.na(x)]
  w <- w[!is.na(x)]
  masses <- if (is.factor(y)) diag(nlevels(y))[y, ] * w
  shares <- function(rows) proportions(colSums(masses[rows, , drop = FALSE]))
  impurity <- function(rows) {
    if (criterion == "anova") {
      return(sum(w[rows] * (y[rows] - weighted.mean(y[rows], w[rows]))^2))
    }
    p <- shares(rows)
    sum(w[rows]) * switch(criterion,
      gini = sum(p * (1 - p)),
      entropy = -sum(p[p > 0] * log(p[p > 0])),
      misclassification = 1 - max(p),
      cost_gini = sum(loss * outer(p, p))
    )
  }
  max(vapply(all_partitions(x[!is.na(x)]), function(left) {
    if (criterion == "twoing") {
      sum(w[left]) * sum(w[!left]) / sum(w) / 4 * sum(abs(shares(left) - shares(!left)))^2
    } else {
      impurity(TRUE) - impurity(left) - impurity(!left)
    }
  }, 1))
}

# The agreement and adjusted association of the question on `x` that best predicts `left`.
best_surrogate <- function(x, left, w, style) {
  both <- !is.na(x) & !is.na(left)
  judged <- if (style == 1) both else !is.na(left)
  agreeing <- vapply(all_partitions(x[both]), function(side) {
    if (min(sum(side), sum(!side)) < 2) 0 else max(rowsum(w[both], side == left[both]))
  }, 1)
  agree <- max(agreeing) / sum(w[judged])
  majority <- max(rowsum(w[judged], left[judged])) / sum(w[judged])
  c(agree = agree, adj = (agree - majority) / (1 - majority))
}
