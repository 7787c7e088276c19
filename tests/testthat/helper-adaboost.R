# AdaBoost in plain R, from the papers' formulas. `learn(weights, round)` gives a tree's leaf means
# for the training rows. Each returns the trees' `errors` and `weights`, and their `outputs`.

# Each row's leaf, in a tree grown by brute force.
plain_tree <- function(x, y, weights, depth) {
  best <- if (depth > 0L && length(unique(y)) > 1L) brute_force_split(x, y, weights)
  leaf <- rep(1, length(y))
  for (side in if (!is.null(best)) c(FALSE, TRUE)) {
    rows <- best$left == side
    leaf[rows] <- 2 * plain_tree(x[rows, , drop = FALSE], y[rows], weights[rows], depth - 1L) + side
  }
  leaf
}

plain_learner <- function(data, depth) {
  function(weights, round) {
    leaf_means(plain_tree(data[names(data) != "y"], data$y, weights, depth), data$y, weights)
  }
}

# A learner that gives back the trees of a fit, for those that were grown on random samples.
replaying_learner <- function(fit, data) {
  type <- if (is.factor(data$y)) "prob" else "vector"
  function(weights, round) unname(as.matrix(predict(get_tree(fit, round), data, type = type)))
}

collect_rounds <- function(rounds) {
  list(
    errors = vapply(rounds, `[[`, 0, "error"), weights = vapply(rounds, `[[`, 0, "alpha"),
    outputs = lapply(rounds, `[[`, "output")
  )
}

plain_voting <- function(y, weights, learn, ntree, coeflearn, rate = 1) {
  rounds <- list()
  for (round in seq_len(ntree)) {
    weights <- weights / sum(weights)
    vote <- leaders(learn(weights, round))
    wrong <- vote != as.integer(y)
    error <- sum(weights[wrong])
    odds <- log((1 - error) / error)
    alphas <- c(Freund = odds, Breiman = odds / 2, Zhu = odds + log(nlevels(y) - 1))
    alpha <- rate * alphas[[coeflearn]]
    weights <- weights * exp(alpha * wrong)
    rounds[[round]] <- list(error = error, alpha = alpha, output = diag(nlevels(y))[vote, ])
  }
  collect_rounds(rounds)
}

plain_m2 <- function(y, weights, learn, ntree, rate = 1) {
  is_true <- response_matrix(y)
  pairs <- weights * (1 - is_true)
  rounds <- list()
  for (round in seq_len(ntree)) {
    pairs <- pairs / sum(pairs)
    h <- learn(rowSums(pairs), round)
    own <- rowSums(h * is_true)
    error <- sum(pairs * (1 - own + h)) / 2
    beta <- (error / (1 - error))^rate
    pairs <- pairs * beta^((1 + own - h) / 2)
    rounds[[round]] <- list(error = error, alpha = log(1 / beta), output = h)
  }
  collect_rounds(rounds)
}

plain_r2 <- function(y, weights, learn, ntree, loss, rate = 1) {
  rounds <- list()
  for (round in seq_len(ntree)) {
    weights <- weights / sum(weights)
    fitted <- drop(learn(weights, round))
    r <- abs(y - fitted) / max(abs(y - fitted))
    losses <- list(linear = r, square = r^2, exponential = 1 - exp(-r))[[loss]]
    error <- sum(weights * losses)
    beta <- (error / (1 - error))^rate
    weights <- weights * beta^(1 - losses)
    rounds[[round]] <- list(error = error, alpha = log(1 / beta), output = fitted)
  }
  collect_rounds(rounds)
}

# The weighted votes, or the weighted median, of the first `ntree` trees.
plain_pool <- function(plain, ntree = length(plain$weights)) {
  alphas <- plain$weights[seq_len(ntree)]
  outputs <- plain$outputs[seq_len(ntree)]
  if (is.matrix(outputs[[1L]])) {
    return(Reduce(`+`, Map(`*`, outputs, alphas)))
  }
  apply(do.call(cbind, outputs), 1L, function(values) {
    sort(values)[cumsum(alphas[order(values)]) >= sum(alphas) / 2][1L]
  })
}

expect_same_rounds <- function(fit, plain, data, weights = 1) {
  expect_gt(fit$ntree, 3L)
  expect_equal(fit$errors, plain$errors, tolerance = 1e-6)
  expect_equal(fit$weights, plain$weights, tolerance = 1e-6)
  found <- predict(fit, data, if (is.factor(data$y)) "vote" else "response", norm.votes = FALSE)
  expect_equal(unname(found), plain_pool(plain), tolerance = 1e-6)
  pools <- lapply(seq_len(fit$ntree), plain_pool, plain = plain)
  expect_equal(fit$train.error, plain_curve(pools, data$y, weights)[, 1L], tolerance = 1e-6)
}
