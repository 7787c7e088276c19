test_that("the defaults and the fields are randomForest's", {
  skip_if_not_installed("randomForest")
  withr::local_seed(1L)
  shape <- function(value) list(dim(value) %||% length(value), colnames(value), levels(value))
  for (data in list(list(wine[-14L], wine$cultivar), list(mtcars[-1L], mtcars$mpg))) {
    arguments <- c(data, list(
      ntree = 20L, xtest = data[[1L]][1:9, ], ytest = data[[2L]][1:9], localImp = TRUE,
      keep.inbag = TRUE
    ))
    ours <- do.call(random_forest, arguments)
    theirs <- do.call(randomForest::randomForest, arguments)
    expect_equal(ours[c("type", "ntree", "mtry")], theirs[c("type", "ntree", "mtry")])
    fields <- setdiff(names(Filter(Negate(is.null), theirs)), "call")
    for (field in setdiff(fields, c("test", "inbag", "localImportance"))) {
      expect_equal(shape(ours[[field]]), shape(theirs[[field]]), label = field)
    }
    for (field in names(Filter(Negate(is.null), theirs$test))) {
      expect_equal(shape(ours$test[[field]]), shape(theirs$test[[field]]), label = field)
    }
    expect_identical(dim(ours$inbag), dim(theirs$inbag))
    expect_identical(dim(ours$localImportance), dim(theirs$localImportance))
  }
  expect_identical(random_forest(mpg ~ ., mtcars)$ntree, 500L)
})

test_that("mtry is rounded, and brought within the predictors with a warning", {
  expect_identical(random_forest(mpg ~ ., mtcars, 1L, mtry = sqrt(10))$mtry, 3L)
  expect_identical(random_forest(mpg ~ wt, mtcars, 1L)$mtry, 1L)
  expect_warning(fit <- random_forest(mpg ~ ., mtcars, 1L, 11L), "from 1 to 10")
  expect_identical(fit$mtry, 10L)
})

test_that("each node draws its mtry candidates evenly", {
  withr::local_seed(1L)
  x <- data.frame(best = 1:40, matrix(rnorm(160L), 40L))
  for (mtry in c(1L, 3L)) {
    fit <- random_forest(x, gl(2L, 20L), 1000, mtry, maxdepth = 1, replace = FALSE, sampsize = 40)
    # A root split on `best` gains 20, the whole impurity.
    expect_equal(fit$importance[["best", 1L]] / 20, mtry / 5, tolerance = 0.15)
  }
})

test_that("nodesize counts distinct rows for classes and draws for numbers, and spares the root", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 3L)) {
    data <- mixed_rows(200L, n_classes)
    fit <- random_forest(y ~ ., data, 1L, mtry = 6L, nodesize = 8L, keep.inbag = TRUE)
    draws <- fit$inbag[, 1L]
    nodes <- nodes_with_rows(fit, 1L, data, which(draws > 0L))
    size <- function(node) if (n_classes == 0L) sum(draws[node$rows]) else length(node$rows)
    may_split <- function(node) size(node) > 8L && length(unique(data$y[node$rows])) > 1L
    is_split <- function(node) !is.null(node$left)
    expect_identical(vapply(nodes, is_split, NA), vapply(nodes, may_split, NA))
    expect_identical(summary(random_forest(y ~ ., data, 3L, 6L, 500L))$leaves, rep(2L, 3L))
  }
})

test_that("maxnodes grows trees level by level, and maxdepth and minbucket limit them", {
  withr::local_seed(1L)
  data <- mixed_rows(400L, 0L)
  leaf_depths <- function(...) {
    nodes <- node_table(get_tree(random_forest(y ~ ., data, 1L, minbucket = 20L, ...)))
    nodes$depth[nodes$is_leaf]
  }
  expect_identical(leaf_depths(maxnodes = 1L), 0L)
  expect_identical(sort(leaf_depths(maxnodes = 5L)), c(2L, 2L, 2L, 3L, 3L))
  expect_identical(max(leaf_depths(maxdepth = 3L)), 3L)
  fit <- random_forest(y ~ ., data, 5L, minbucket = 20L, keep.inbag = TRUE)
  leaves <- predict(fit, data, "leaf")
  expect_gte(min(tapply(fit$inbag, paste(col(leaves), leaves), sum)), 20L)
})

test_that("cuts lie midway, and rows that cannot answer follow the heavier child", {
  data <- data.frame(x = c(1, 2, 3, 7), kind = factor(c("a", "a", "a", "b")), y = c(0, 0, 0, 1))
  tree <- function(formula, weights = NULL) {
    random_forest(formula, cbind(data, w = weights %||% 1), 1L,
      weights = w, replace = FALSE, sampsize = 4L
    )
  }
  expect_equal(predict(tree(y ~ x), data.frame(x = c(4.99, 5.01, NA))),
               c(`1` = 0, `2` = 1, `3` = 0))
  expect_equal(predict(tree(y ~ x, c(1, 1, 1, 9)), data.frame(x = NA)), c(`1` = 1))
  expect_warning(unseen <- predict(tree(y ~ kind), data.frame(kind = c("b", "z"))), "z")
  expect_equal(unname(unseen), c(1, 0))
})

test_that("one row, one class and constant predictors give trees that are only a root", {
  cases <- list(
    data.frame(x = 1, y = factor("a")), data.frame(x = 1:9, y = factor("a", c("a", "b"))),
    data.frame(x = 1, y = gl(2L, 10L)), data.frame(x = NA, y = 1:9), data.frame(x = 1:9, y = 0.1)
  )
  for (data in cases) {
    for (learner in ensembles) {
      fit <- suppressWarnings(learner(y ~ x, data, 3L))
      expect_true(all(summary(fit)$leaves == 1L))
      expect_false(anyNA(predict(fit, data)))
      expect_no_match(printed(summary(fit)), "NaN")
    }
  }
})

test_that("set.seed() fixes a model, however its data are given", {
  for (learner in ensembles) {
    trees <- function(...) seeded(learner(..., ntree = 4L))$forest
    expected <- trees(cultivar ~ ., wine)
    expect_identical(trees(wine[-14L], wine$cultivar), expected)
    expect_identical(trees(x = as.matrix(wine[-14L]), y = wine$cultivar), expected)
  }
  withr::local_seed(1L)
  grow_one <- function() random_forest(mpg ~ ., mtcars, 1L)$forest$trees
  expect_false(identical(grow_one(), grow_one()))
})

test_that("update() refits with other arguments, formulas and data", {
  for (learner in c("random_forest", "bagging", "adaboost")) {
    fit <- do.call(learner, alist(cultivar ~ ., wine, ntree = 3L))
    few <- wine[seq(1L, 178L, 2L), ]
    expected <- seeded(do.call(learner, alist(cultivar ~ . - hue, few, ntree = 5L)))
    updated <- seeded(update(fit, . ~ . - hue, data = few, ntree = 5L))
    expect_identical(learnt(updated), learnt(expected))
    from_xy <- do.call(learner, alist(wine[-14L], wine$cultivar))
    expect_identical(update(from_xy, ntree = 2L)$ntree, 2L)
  }
})

test_that("arguments may be abbreviated, as in randomForest", {
  grow_with <- function(...) {
    set.seed(1)
    random_forest(cultivar ~ ., wine, ntree = 5L, ...)
  }
  short <- grow_with(prox = TRUE, imp = TRUE, samp = 100L, weight = alcohol)
  full <- grow_with(proximity = TRUE, importance = TRUE, sampsize = 100L, weights = alcohol)
  expect_equal(short, full)
  expect_identical(predict(full, wine, prox = TRUE), predict(full, wine, proximity = TRUE))
  expect_identical(
    predict(full, wine, "vote", FALSE), predict(full, wine, "vote", norm.votes = FALSE)
  )
  expect_s3_class(tune_mtry(cultivar ~ ., wine, ntreeTry = 20L, samp = 100L), "arboleda_mtry")
})

test_that("a test set may come third and fourth, as in randomForest", {
  x <- mtcars[1:20, -1L]
  y <- mtcars$mpg[1:20]
  new_x <- mtcars[21:32, -1L]
  new_y <- mtcars$mpg[21:32]
  seeded <- function(fit) {
    set.seed(1)
    fit[c("test", "mse", "mtry", "ntree", "forest")]
  }
  named <- seeded(random_forest(x, y, xtest = new_x, ytest = new_y, ntree = 7L))
  expect_length(named$test$mse, 7L)
  expect_identical(seeded(random_forest(x, y, new_x, new_y, 7L)), named)
  expect_identical(seeded(random_forest(x, y, new_x, new_y, nt = 7L)), named)
  expect_identical(seeded(random_forest(x, y, as.matrix(new_x), ytest = new_y, 7L)), named)
  expect_identical(seeded(random_forest(x, y, new_x, new_y, ntree = 7L, mtry = 3L)), named)
  expect_identical(seeded((function(...) random_forest(...))(x, y, new_x, new_y, 7L)), named)
  expect_identical(seeded(random_forest(x, y, 7L, 3L, xtest = new_x, ytest = new_y)), named)

  fit <- random_forest(x, y, new_x)
  expect_identical(fit$call, quote(random_forest(x = x, y = y, xtest = new_x)))
  expect_identical(c(fit$ntree, length(fit$test$predicted)), c(500L, 12L))
})

test_that("randomForest's companions keep the places of their arguments", {
  fit <- random_forest(cultivar ~ ., wine, ntree = 10L, proximity = TRUE)
  halves <- gl(2L, 89L)
  expect_identical(outliers(fit, halves), outliers(fit, cls = halves))
  expect_identical(mds(fit, halves), mds(fit, cls = halves))
  expect_identical(get_tree(fit, 3L, labelVar = TRUE), get_tree(fit, 3L))
})

test_that("a time difference is a response in its own units", {
  d <- data.frame(mtcars["wt"], wait = as.difftime(mtcars$qsec, units = "mins"))
  predicted <- lapply(list(d, transform(d, wait = mtcars$qsec)), function(data) {
    set.seed(1)
    predict(random_forest(wait ~ wt, data, ntree = 5L), data)
  })
  expect_identical(predicted[[1L]], predicted[[2L]])
})

test_that("a forest has the terms of its formula", {
  fit <- random_forest(mpg ~ . - cyl + log(hp), mtcars, ntree = 2L)
  expect_identical(labels(terms(fit)), labels(terms(mpg ~ . - cyl + log(hp), data = mtcars)))
  expect_identical(dim(model.matrix(terms(fit), mtcars)), c(32L, 11L))
})
