test_that("a forest's score is the mean of its leaves, for all its trees or the first few", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 2L, 9L)) {
    data <- mixed_rows(200L, n_classes)
    new <- mixed_rows(1100L, n_classes)
    fit <- random_forest(y ~ ., data, 11L, nodesize = 6L, keep.inbag = TRUE)
    means <- running_means(scores_by_tree(fit, data, newdata = new))
    for (ntree in c(1L, 4L, 11L)) {
      found <- predict(fit, new, if (n_classes > 0L) "prob" else "response", ntree = ntree)
      expect_equal(unname(as.matrix(found)), means[[ntree]], tolerance = 1e-6)
    }
  }
})

test_that("each tree's prediction and leaf are those of get_tree()", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 3L)) {
    data <- mixed_rows(100L, n_classes)
    new <- mixed_rows(40L, n_classes)
    for (learner in ensembles) {
      fit <- learner(y ~ ., data, 3L)
      all <- predict(fit, new, predict.all = TRUE, nodes = TRUE)
      expect_identical(all$aggregate, predict(fit, new))
      expect_identical(attr(all, "nodes"), predict(fit, new, "leaf"))
      tree <- get_tree(fit, 2L)
      alone <- predict(tree, new, type = if (n_classes > 0L) "class" else "vector")
      expect_equal(all$individual[, 2L], setNames(as.vector(alone), rownames(new)))
      expect_true(all(attr(all, "nodes")[, 2L] %in% rules(tree)$node))
    }
  }
})

test_that("a row scores the same alone, in any batch, and with columns and levels reordered", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 3L)) {
    data <- mixed_rows(300L, n_classes)
    turned <- cbind(extra = 1, rev(data))
    turned$kind <- factor(turned$kind, rev(levels(turned$kind)))
    for (learner in ensembles) {
      fit <- learner(y ~ ., data, 20L)
      type <- if (n_classes > 0L) "prob" else "response"
      score <- function(rows) unname(as.matrix(predict(fit, rows, type)))
      expected <- score(data)
      expect_identical(score(turned), expected)
      for (rows in list(integer(), 12L, 3:5, sample(300L, 2100L, TRUE))) {
        expect_identical(score(data[rows, ]), expected[rows, , drop = FALSE])
      }
    }
  }
})

test_that("a few rows reach the leaves that they reach in a batch, in hundreds of trees", {
  withr::local_seed(1L)
  data <- mixed_rows(100L, 3L)
  fit <- random_forest(y ~ ., data, 300L)
  leaves <- predict(fit, data, "leaf")
  scores <- predict(fit, data, "prob")
  for (n_rows in 1:10) {
    rows <- sample(100L, n_rows)
    expect_identical(predict(fit, data[rows, ], "leaf"), leaves[rows, , drop = FALSE])
    expect_identical(predict(fit, data[rows, ], "prob"), scores[rows, , drop = FALSE])
  }
})

test_that("results carry the names of their rows", {
  cars <- transform(mtcars, am = factor(am))
  for (learner in ensembles) {
    fit <- learner(am ~ ., cars, 3L)
    expect_named(predict(fit, cars[9:1, ]), rownames(cars)[9:1])
    for (type in c("prob", "vote", "leaf")) {
      expect_identical(rownames(predict(fit, cars, type)), rownames(cars))
    }
    expect_named(predict(learner(mpg ~ ., mtcars, 3L), as.matrix(mtcars)), rownames(cars))
  }
  fit <- random_forest(am ~ ., cars, 20L, subset = cyl > 4, xtest = cars[1:3, ])
  kept <- rownames(cars)[cars$cyl > 4]
  expect_identical(list(names(fit$predicted), rownames(fit$votes)), list(kept, kept))
  measured <- update(fit, localImp = TRUE, keep.inbag = TRUE)
  expect_identical(rownames(measured$inbag), kept)
  expect_identical(colnames(measured$localImportance), kept)
  expect_named(fit$test$predicted, rownames(cars)[1:3])
})

test_that("no rows give results of the right shape", {
  for (learner in ensembles) {
    fit <- learner(cultivar ~ ., wine, 2L)
    expect_identical(predict(fit, wine[0L, ]), wine$cultivar[0L])
    expect_identical(dim(predict(fit, wine[0L, ], "vote")), c(0L, 3L))
    expect_identical(dim(predict(fit, wine[0L, ], "leaf")), c(0L, 2L))
    expect_length(margins(fit, wine[0L, ]), 0L)
  }
})

test_that("a tie goes to the positive class, or else the first, and no random number is drawn", {
  tied <- function(n_classes, ...) {
    data <- data.frame(x = 1, y = gl(n_classes, 3L))
    fit <- random_forest(y ~ x, data, 2L, replace = FALSE, sampsize = nrow(data), ...)
    before <- .Random.seed
    predicted <- predict(fit, data[1L, ])
    expect_identical(.Random.seed, before)
    as.integer(predicted)
  }
  expect_identical(c(tied(2L, positive = "1"), tied(2L, positive = "2"), tied(3L)), c(1L, 2L, 1L))
})

test_that("one number as cutoff is the least probability of the positive class", {
  data <- seeded(mixed_rows(200L, 2L))
  fit <- seeded(random_forest(y ~ ., data, 10L, positive = "c1"))
  probability <- unname(predict(fit, data, "prob")[, "c1"])
  for (cutoff in c(0, 0.2, 1)) {
    expect_identical(predict(fit, data, cutoff = cutoff) == "c1", probability >= cutoff)
  }
})

test_that("requests that make no sense are refused", {
  fit <- random_forest(mpg ~ ., mtcars, 3L)
  expect_refusal(predict(fit, mtcars, "prob"), "for classification")
  expect_refusal(predict(fit, mtcars, ntree = 4L), "`ntree`")
  expect_refusal(predict(fit, type = "leaf"), "newdata")
  expect_refusal(predict(fit, data = mtcars), "newdata")
  expect_refusal(predict(fit, mtcars[1:5]), "wt")
})
