# Numbers, a factor, an ordered factor and a logical, with missing values, and three responses.
explain_data <- function(n = 150L, missing = 0.1, seed = 1L) {
  withr::local_seed(seed)
  d <- data.frame(
    a = rnorm(n), b = rexp(n), s = factor(sample(letters[1:5], n, TRUE)),
    o = ordered(sample(4L, n, TRUE)), flag = runif(n) < 0.5
  )
  number <- d$a * d$flag + sin(3 * d$b) + (d$s %in% c("b", "d")) + as.integer(d$o) / 3 + rnorm(n)
  d[] <- lapply(d, function(column) replace(column, runif(n) < missing, NA))
  list(
    x = d, number = number,
    two = cut(number, c(-Inf, 2, Inf), c("no", "yes")),
    three = cut(number, c(-Inf, 0.8, 2, Inf), c("low", "mid", "high"))
  )
}

# Other rows of the same kind, with two classes in `y`.
explain_frame <- function() {
  d <- explain_data(seed = 2L)
  cbind(d$x, y = d$two)
}

# Shapley's formula, for a game `worth(known)` of a logical vector.
shapley_values <- function(worth, p) {
  subsets <- unname(as.matrix(expand.grid(rep(list(c(FALSE, TRUE)), p))))
  worths <- apply(subsets, 1L, worth)
  vapply(seq_len(p), function(j) {
    without <- which(!subsets[, j])
    sizes <- rowSums(subsets)[without]
    sum((worths[without + 2^(j - 1)] - worths[without]) / (p * choose(p - 1, sizes)))
  }, 0)
}

# Partial dependence by one prediction for each point: an array of rows by classes by points.
curves_by_prediction <- function(fit, data, grid) {
  type <- if (is.null(fit$classes)) "response" else "prob"
  curves <- lapply(seq_len(nrow(grid)), function(cell) {
    data[names(grid)] <- lapply(grid, `[`, cell)
    unname(as.matrix(predict(fit, data, type = type)))
  })
  array(unlist(curves), c(dim(curves[[1L]]), nrow(grid)))
}

# On a full factorial design, a tree's splits divide the rows independently of one another, so the
# game that TreeSHAP plays can be played with predict() alone.
factorial_data <- function() {
  withr::local_seed(1L)
  x <- expand.grid(a = c(-Inf, 1, 2, NA), s = factor(c("p", "q", "r", NA)), b = 1:3, c = 0:1)
  number <- rnorm(nrow(x)) + x$b * x$c
  list(x = x, number = number, three = cut(number, c(-Inf, 0, 1.5, Inf), c("low", "mid", "high")))
}

shap_by_prediction <- function(score, data, row) {
  shapley_values(function(known) {
    data[known] <- row[known]
    mean(score(data))
  }, ncol(data))
}

expect_adds_up <- function(explained, score) {
  totals <- if (is.matrix(score)) {
    sweep(apply(explained$values, c(1L, 3L), sum), 2L, explained$baseline, "+")
  } else {
    rowSums(explained$values) + explained$baseline
  }
  expect_equal(totals, score, tolerance = 1e-12, ignore_attr = TRUE)
  expect_equal(explained$score, score, tolerance = 1e-12, ignore_attr = TRUE)
}

expect_matches_prediction <- function(fit, data, variables, ...) {
  found <- partial_dependence(fit, data, variables, individual = TRUE, ...)
  expected <- aperm(curves_by_prediction(fit, data, found$grid), c(1L, 3L, 2L))
  expect_equal(as.vector(found$individual), as.vector(expected), tolerance = 1e-12)
  expect_equal(as.vector(found$estimate), as.vector(colMeans(expected)), tolerance = 1e-12)
}
