# The cut of each tree's root, in a forest of stumps on all the rows.
root_cuts <- function(data, ntree, ...) {
  fit <- random_forest(
    y ~ x, data, ntree, questions = "random", maxdepth = 1L, replace = FALSE, sampsize = nrow(data),
    ...
  )
  vapply(seq_len(ntree), function(k) get_tree(fit, k)$splits[1L, "index"], 0)
}

test_that("a cut is uniform over the range that leaves both sides their least size", {
  withr::local_seed(1L)
  data <- data.frame(x = c(-50, 1:18, 400), y = rnorm(20L))
  for (minbucket in c(1L, 4L)) {
    cuts <- root_cuts(data, 300L, minbucket = minbucket)
    ends <- data$x[c(minbucket, 21L - minbucket)]
    expect_true(all(cuts > ends[1L] & cuts <= ends[2L]))
    expect_gt(ks.test(cuts, "punif", ends[1L], ends[2L])$p.value, 1e-4)
  }
  expect_gt(length(unique(root_cuts(transform(data, x = 1e9 + x / 400), 20L))), 15L)
})

test_that("every subset of a factor's levels is as likely as any other", {
  withr::local_seed(2L)
  data <- data.frame(x = factor(rep(c("a", "b", "c", NA), 5L)), y = rnorm(20L))
  fit <- random_forest(
    y ~ x, data, 700L, questions = "random", maxdepth = 1L, replace = FALSE, sampsize = 20L
  )
  leaves <- predict(fit, data[1:4, ], "leaf")
  counts <- table(colSums(t(t(leaves) == leaves[1L, ]) * 2^(0:3)))
  expect_length(counts, 7L)
  expect_gt(chisq.test(counts)$p.value, 1e-4)
})

test_that("predictors of two values leave nothing to chance, so splits are those of brute force", {
  withr::local_seed(3L)
  for (n_classes in c(0L, 2L, 3L)) {
    data <- mixed_rows(200L, n_classes)
    data[1:5] <- lapply(data[c(1:4, 6L)], function(x) as.double(x > median(x, na.rm = TRUE)))
    data$whole <- NULL
    weights <- rexp(200L) * (runif(200L) > 0.1)
    for (minbucket in c(1L, 9L)) {
      fit <- random_forest(
        y ~ ., data, 1L, mtry = 5L, weights = weights, minbucket = minbucket, questions = "random",
        groups = 1:200, keep.inbag = TRUE
      )
      expect_best_splits(fit, data, weights, minbucket)
    }
  }
})

test_that("a single tree then has the nodes of the exact one, whatever it predicts", {
  withr::local_seed(4L)
  x <- as.data.frame(matrix(sample(c(0, 1, NA), 2000L, TRUE, c(0.45, 0.45, 0.1)), ncol = 5L))
  signal <- rowSums(x[1:3], na.rm = TRUE) + rnorm(400L)
  responses <- list(signal, cut(signal, 3L), cbind(rexp(400L), rpois(400L, exp(signal / 2))))
  for (y in responses) {
    x$y <- y
    exact <- cart(y ~ ., x, cp = 0.002, xval = 0L)
    drawn <- update(exact, questions = "random")
    expect_gt(n_splits(drawn), 2L)
    expect_equal(drawn$frame, exact$frame)
    expect_equal(drawn$splits[, 1:3], exact$splits[, 1:3])
  }
})

test_that("leaves hold the means of the rows that their cuts send there", {
  withr::local_seed(5L)
  for (questions in list("random", c("random", "hyperplane", "ball"))) {
    data <- mixed_rows(300L, 0L)
    data$whole[1:4] <- c(Inf, -Inf, 1e300, -1e300)
    fit <- random_forest(y ~ ., data, 4L, minbucket = 3L, questions = questions, keep.inbag = TRUE)
    expected <- do.call(cbind, scores_by_tree(fit, data))
    expect_equal(predict(fit, data, predict.all = TRUE)$individual, expected, ignore_attr = TRUE)
    expect_gte(min(rowsum(fit$inbag[, 1L], predict(fit, data, "leaf")[, 1L])), 3L)

    tree <- cart(y ~ ., data, cp = 0, questions = questions)
    expect_equal(unname(predict(tree, data)), ave(data$y, tree$where))
  }
})

test_that("random cuts keep a monotone predictor monotone", {
  withr::local_seed(6L)
  for (n_classes in c(0L, 2L)) {
    data <- mixed_data(300L, n_classes, missing = 0.1)
    fit <- random_forest(y ~ ., data, 10L, monotone = mixed_directions, questions = "random")
    expect_gte(least_step(fit), -1e-12)
    tree <- cart(y ~ ., data, cp = 0, monotone = mixed_directions, questions = "random")
    expect_gte(least_step(tree), -1e-12)
  }
})

test_that("the seed alone fixes every kind of model", {
  data <- seeded(mixed_rows(200L, 3L))
  for (learner in c(ensembles, cart)) {
    scores <- function(seed, threads) {
      fit <- seeded(learner(y ~ ., data, questions = "random", threads = threads), seed)
      predict(fit, data, type = "prob")
    }
    expect_identical(scores(1L, 1L), scores(1L, 2L))
    expect_false(identical(scores(1L, 1L), scores(2L, 1L)))
  }
  forest <- function(ntree, ...) seeded(random_forest(y ~ ., data, ntree, ...))
  drawn <- forest(3L, questions = "random")
  expect_identical(grow(drawn, data, 4L)$forest, forest(7L, questions = "random")$forest)
  expect_refusal(c(drawn, random_forest(y ~ ., data, 3L)), "differ in questions")
  for (path in vector_paths) {
    expect_identical(with_path(path, forest(3L, questions = "random"))$forest, drawn$forest)
  }
})

test_that("extra trees follow a smooth response more closely than the best cuts do", {
  withr::local_seed(7L)
  data <- data.frame(x = sort(runif(60L)))
  data$y <- 3 * data$x
  new <- data.frame(x = seq(min(data$x), max(data$x), length.out = 500L))
  error <- function(...) mean((predict(bagging(y ~ x, data, 200L, ...), new) - 3 * new$x)^2)
  expect_lt(error(questions = "random"), error() / 2)
})
