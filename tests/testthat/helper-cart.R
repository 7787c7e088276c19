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
