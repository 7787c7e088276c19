# A batch is copied to floats, or on the baseline path to integer keys. A few rows are read in
# place, one split at a time, so they give an independent answer.
leaves_in_eights <- function(fit, data) {
  parts <- split(seq_len(nrow(data)), (seq_len(nrow(data)) - 1L) %/% 8L)
  leaves_of <- function(rows) predict(fit, data[rows, , drop = FALSE], "leaf")
  do.call(rbind, lapply(unname(parts), leaves_of))
}

expect_routed_alike <- function(fit, data) {
  expected <- leaves_in_eights(fit, data)
  for (path in vector_paths) {
    expect_identical(with_path(path, predict(fit, data, "leaf")), expected)
  }
}

factor_rows <- function(n) {
  # With ten levels in use, a factor is split by subsets, whose masks span all of its levels.
  draw <- function(n_levels) {
    used <- unique(round(seq(1L, n_levels, length.out = 10L)))
    factor(sample(c(NA, used), n, TRUE), seq_len(n_levels))
  }
  data.frame(a = draw(2L), b = draw(31L), c = draw(32L), d = draw(33L), x = rnorm(n), y = rnorm(n))
}

test_that("every kind of split sends a batch where it sends a few rows", {
  withr::local_seed(1L)
  for (missing in c(0, 0.2)) {
    data <- mixed_rows(600L, 3L, missing)
    new <- mixed_rows(333L, 3L, missing)
    expect_routed_alike(random_forest(y ~ ., data, 5L), new)
    expect_routed_alike(random_forest(y ~ . - kind, data, 5L), new)
    expect_routed_alike(bagging(y ~ ., data, 3L, questions = c("hyperplane", "ball")), new)
    expect_routed_alike(adaboost(y ~ ., data, 5L), new)
    expect_routed_alike(gradient_boost(y ~ ., data, 5L), new)
  }
  expect_routed_alike(random_forest(y ~ ., factor_rows(800L), 5L), factor_rows(333L))
  # Shallow trees are swept, not walked.
  shallow <- random_forest(y ~ ., factor_rows(800L), 20L, maxdepth = 4L)
  expect_routed_alike(shallow, factor_rows(333L))
  unsplit <- random_forest(y ~ ., factor_rows(800L), 5L, nodesize = 999L)
  expect_routed_alike(unsplit, factor_rows(333L))
})

test_that("a value a hair from a cut stays on its side, though no float can tell them apart", {
  withr::local_seed(1L)
  # From among the denormal floats to beyond the largest.
  for (scale in 2^c(-1000, -147, 0, 125, 1000)) {
    data <- data.frame(x = c(-Inf, seq(-7, 7, by = 2) * scale, Inf), y = 1:10)
    fit <- bagging(y ~ x, data[rep(1:10, 20L), ], 2L)
    near <- outer(seq(-8, 8, by = 2) * scale, 1 + c(-2^-52, -2^-30, 0, 2^-30, 2^-52))
    edges <- c(5e-324, 2^-149, 2^128, 2^128 - 2^104, .Machine$double.xmax, Inf, 0, NA, NaN)
    expect_routed_alike(fit, data.frame(x = rep(c(near, edges, -edges), 3L)))
  }
})

test_that("many blocks give the same scores on every path and number of threads", {
  withr::local_seed(1L)
  data <- mixed_rows(9001L, 3L)
  grow <- function(threads) {
    fit <- seeded(random_forest(y ~ ., data, 4L, weights = 1 + data$whole^2, threads = threads))
    list(fit$votes, fit$err.rate, predict(fit, data, "prob", threads = threads))
  }
  expected <- with_path("baseline", grow(1L))
  for (path in vector_paths) expect_identical(with_path(path, grow(2L)), expected)
})

test_that("a batch meets a damaged tree with an error or a leaf, and never a crash", {
  withr::local_seed(1L)
  data <- factor_rows(200L)
  fit <- random_forest(y ~ ., data, 1L, maxdepth = 5L)
  tree <- fit$forest$trees[[1L]]
  links <- 2L * seq_len(tree[1L])
  outcome <- function(path, word, value) {
    fit$forest$trees[[1L]][word] <- value
    leaves <- tryCatch(
      with_path(path, predict(fit, data, "leaf")),
      arboleda_error = function(error) NULL
    )
    if (is.null(leaves)) "error" else if (all(leaves %in% seq_len(tree[1L]))) "leaf" else "stray"
  }
  # All ones, and splits on no variable, to the next two nodes, and to far beyond the last.
  cases <- expand.grid(
    path = vector_paths, word = head(links, 20L), value = c(-1L, 1L, 9L, 2^30 + 9L),
    stringsAsFactors = FALSE
  )
  outcomes <- mapply(outcome, cases$path, cases$word, as.integer(cases$value))
  expect_setequal(outcomes, c("error", "leaf"))
  expect_true(all(outcomes[cases$value != 9L] == "error"))
})
