skip_if_not_installed("Matrix")

# Columns from nearly empty to full, of signed numbers, counts and indicators. Some cells are
# missing or infinite, and some zeros are stored.
sparse_example <- function(n_rows = 300L, n_columns = 24L) {
  density <- rep_len(c(0.3, 0.2, 0.1, 0.02, 0.05, 1, 0, 0.6), n_columns)
  dense <- vapply(seq_len(n_columns), function(j) {
    values <- switch(j %% 3L + 1L, stats::rpois(n_rows, 2), stats::rnorm(n_rows), 1)
    values * (stats::runif(n_rows) < density[j])
  }, double(n_rows))
  colnames(dense) <- paste0("x", seq_len(n_columns))
  signal <- dense[, 1L] + dense[, 2L] - dense[, 3L] / 2 + stats::rnorm(n_rows, sd = 0.5)
  x <- Matrix::Matrix(dense, sparse = TRUE)
  x@x[sample(length(x@x), 60L)] <- c(0, 0, NA, NaN, NA, Inf)
  list(
    x = x, dense = as.matrix(x), weights = stats::rexp(n_rows) * (stats::runif(n_rows) < 0.95),
    y = list(
      numbers = signal, ratings = round(signal), two = factor(signal > 0.5),
      three = cut(signal, c(-Inf, -0.3, 0.5, Inf))
    )
  )
}

# Gains may differ in their last digits, as candidates share other batches.
expect_as_dense <- function(fit_to, data, threads = 1L) {
  force(data)
  fit_with <- function(x, threads) {
    withr::with_options(list(arboleda.threads = threads), withr::with_seed(1L, fit_to(x)))
  }
  sparse <- fit_with(data$x, threads)
  dense <- fit_with(data$dense, 1L)
  expect_identical(sparse$forest, dense$forest)
  expect_equal(Filter(length, sparse$schema), Filter(length, dense$schema))
  expect_equal(replace(sparse, "schema", dense["schema"]), dense, tolerance = 1e-10)
  invisible(sparse)
}

test_that("forests and boosting of a sparse matrix are those of its dense form", {
  set.seed(1)
  data <- sparse_example()
  for (y in data$y) {
    for (threads in 1:2) {
      w <- if (threads == 2L) data$weights
      for (fit_to in list(
        function(x) random_forest(x, y, weights = w, ntree = 20, localImp = TRUE),
        function(x) bagging(x, y, weights = w, ntree = 5, prune = threads == 1L),
        function(x) gradient_boost(x, y, weights = w, ntree = 10, folds = 2)
      )) {
        fit <- expect_as_dense(fit_to, data, threads)
        expect_identical(predict(fit, data$x, nodes = TRUE), predict(fit, data$dense, nodes = TRUE))
      }
    }
  }
})

test_that("the options of forests and boosting hold for a sparse matrix", {
  set.seed(2)
  data <- sparse_example()
  y <- data$y
  counts <- cbind(data$weights + 0.5, stats::rpois(300L, exp(y$numbers / 2)))
  rising <- c(x1 = 1, x3 = -1)
  for (fit_to in list(
    function(x) random_forest(x, y$numbers, ntree = 10, monotone = rising, minbucket = 3),
    function(x) random_forest(x, y$two, ntree = 10, monotone = rising, maxnodes = 20),
    function(x) random_forest(x, y$three, ntree = 10, classwt = 1:3, proximity = TRUE),
    function(x) random_forest(x, y$two, ntree = 10, balance = "down", subset = 300:51),
    function(x) random_forest(x, y$two, ntree = 10, na.action = na.omit),
    function(x) random_forest(x, y$two, ntree = 10, xtest = x[1:5, ], keep.forest = TRUE),
    function(x) random_forest(x, counts, ntree = 10, minbucket = 10),
    function(x) random_forest(x, replace(y$numbers, 1:9, NA), ntree = 10, quantreg = TRUE),
    function(x) gradient_boost(x, y$numbers, ntree = 10, monotone = rising, bins = 4),
    function(x) gradient_boost(x, y$two, ntree = 10, maxdepth = 10, balance = "down"),
    function(x) grow(random_forest(x, y$two, ntree = 5, importance = TRUE), x, 5),
    function(x) grow(gradient_boost(x, y$three, ntree = 3), data$dense, 3)
  )) {
    expect_as_dense(fit_to, data)
  }
})

test_that("sides of next to no mass, as survival times give, are split as in the dense form", {
  skip_if_not_installed("survival")
  set.seed(9)
  data <- sparse_example(60L, 200L)
  y <- survival::Surv(stats::rexp(60L), stats::rbinom(60L, 1L, 0.7))
  expect_as_dense(function(x) random_forest(x, y, ntree = 30, minbucket = 1), data)
})

test_that("rows in many blocks, and more than bins are chosen from, change nothing", {
  set.seed(3)
  data <- sparse_example(70000L, 6L)
  y <- data$y$numbers
  expect_as_dense(function(x) gradient_boost(x, y, ntree = 3), data, 2L)
  fit <- expect_as_dense(function(x) {
    random_forest(x, y, ntree = 2, maxdepth = 8, importance = TRUE, quantreg = TRUE)
  }, data, 2L)
  for (rows in list(integer(), 7L, 1:3000)) {
    for (asked in list(list(), list(type = "quantile"), list(interval = "prediction"))) {
      ask <- function(x) do.call(predict, c(list(fit, x[rows, , drop = FALSE]), asked))
      expect_identical(ask(data$x), ask(data$dense))
    }
  }
})

test_that("copies, row numbers and the response are found among sparse columns", {
  set.seed(4)
  data <- sparse_example()
  rows <- c(1:300, 1:60)
  y <- data$y$two[rows]
  x <- cbind(data$x[rows, ], number = seq_along(rows), leak = y == "TRUE")
  fit <- expect_as_dense(function(x) bagging(x, y, ntree = 3), list(x = x, dense = as.matrix(x)))
  expect_identical(fit$schema$left_out, "leak")
  expect_identical(fit$sampling$groups[301:360], fit$sampling$groups[1:60])
})

test_that("sparse new data are matched by name, and may hold the response", {
  set.seed(5)
  data <- sparse_example()
  y <- data$y$numbers
  fit <- random_forest(data$dense, y, ntree = 10, questions = "hyperplane")
  test <- cbind(data$x[, 24:1], y = y)
  rownames(test) <- paste0("r", 1:300)
  expect_identical(predict(fit, test), predict(fit, as.matrix(test)))
  expect_identical(assess(fit, test), assess(fit, as.matrix(test)))
  expect_error(predict(fit, test[, -1L]), "x24", class = "arboleda_error")
})

test_that("whatever else is given a small sparse matrix reads its dense form", {
  set.seed(6)
  data <- sparse_example(100L, 8L)
  y <- data$y$two
  for (fit_to in list(
    function(x) adaboost(x, y, ntree = 3),
    function(x) random_forest(x, ntree = 3),
    function(x) random_forest(x, y, ntree = 3, questions = "random"),
    function(x) bagging(x, y, ntree = 3, balance = "smote"),
    function(x) gradient_boost(x, y, ntree = 3, balance = "rose")
  )) {
    expect_as_dense(fit_to, data)
  }
  tree <- cart(x1 ~ ., data$x, subset = is.finite(x1), control = cart_control(xval = 0))
  expect_identical(predict(tree, data$x), predict(update(tree, data = data$dense), data$dense))
  fit <- bagging(data$x, y, ntree = 3)
  expect_identical(shap(fit, data$x)$values, shap(fit, data$dense)$values)
})

test_that("a large sparse matrix is never made dense", {
  set.seed(7)
  x <- Matrix::rsparsematrix(20000L, 20000L, nnz = 40000L)
  x[, 1L] <- stats::rbinom(20000L, 1L, 0.5) * stats::runif(20000L)
  y <- factor(x[, 1L] > 0.5)
  withr::local_options(arboleda.max_bytes = 1e7)
  for (fit in list(bagging(x, y, ntree = 2), gradient_boost(x, y, ntree = 10))) {
    expect_gt(mean(predict(fit, x) == y), 0.99)
    expect_gt(grow(fit, x, 1)$ntree, fit$ntree)
  }
  expect_error(adaboost(x, y), "sparse matrix dense", class = "arboleda_error")
  expect_error(cart(V1 ~ ., x), "sparse matrix dense", class = "arboleda_error")
  expect_error(shap(fit, x), "sparse matrix dense", class = "arboleda_error")
})

test_that("other classes of Matrix, and slots that do not agree, are refused", {
  set.seed(8)
  data <- sparse_example(100L, 8L)
  fit <- bagging(data$x, data$y$two, ntree = 2)
  expect_error(bagging(data$x != 0, data$y$two), "lgCMatrix", class = "arboleda_error")
  expect_error(impute(data$x, data$y$two), "no sparse matrix", class = "arboleda_error")
  expect_error(split_data(data$x), "no sparse matrix", class = "arboleda_error")
  broken <- list(data$x, data$x, data$x)
  broken[[1L]]@i[1L] <- 100L
  broken[[2L]]@p[9L] <- 100000L
  broken[[3L]]@x <- 1
  for (x in broken) expect_error(predict(fit, x), "slots", class = "arboleda_error")
})
