# The core's searches, which have no R file of their own.

searches <- expand.grid(
  kernel = c("fastest", "network", "histogram", "counts"), path = vector_paths,
  stringsAsFactors = FALSE
)

# The default search finds the best splits, and every other finds the same ones.
expect_exact_kernels <- function(data, weights = NULL, minbucket = 1L, ..., label) {
  fit <- random_forest(
    data[names(data) != "y"], data$y,
    ntree = 1L, mtry = ncol(data) - 1L, nodesize = 1L, weights = weights, minbucket = minbucket,
    keep.inbag = TRUE, ...
  )
  scaled <- if (is.null(weights)) 1 else weights / mean(weights)
  total <- expect_best_splits(fit, data, scaled, minbucket, label)
  expect_equal(sum(fit$importance), total, tolerance = 1e-6, label = paste("Importance", label))
  leaves <- Map(function(kernel, path) {
    predict(with_kernel(fit, data, kernel, path), data, type = "leaf")
  }, searches$kernel, searches$path)
  expect_length(unique(leaves), 1L)
}

random_weights <- function(n) rexp(n) * (runif(n) > 0.1)

test_that("every kernel finds the best split of every small node", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 2L, 3L, 7L, 30L)) {
    for (weighted in c(FALSE, TRUE)) {
      data <- mixed_rows(60L, n_classes, missing = if (weighted) 0.2 else 0)
      weights <- if (weighted) random_weights(60L)
      expect_exact_kernels(data, weights, label = paste(n_classes, "classes, weighted", weighted))
    }
  }
})

test_that("every kernel finds the best split on either side of the sorting networks' sizes", {
  withr::local_seed(2L)
  for (n in c(2:5, 8:9, 16:17, 32:33, 64:65, 128:129, 256:257)) {
    for (n_classes in c(0L, 2L, 4L)) {
      data <- mixed_rows(n, n_classes, missing = 0.1 * (n > 5L))
      expect_exact_kernels(data,
        replace = FALSE, sampsize = n, maxdepth = 1L, label = paste(n, "rows,", n_classes)
      )
    }
  }
})

test_that("every kernel finds the best split of large nodes", {
  withr::local_seed(3L)
  for (n_classes in c(0L, 2L, 5L, 26L)) {
    data <- mixed_rows(700L, n_classes)
    expect_exact_kernels(data, maxdepth = 3L, label = paste(n_classes, "classes"))
    data <- mixed_rows(6000L, n_classes)[c("tied", "few", "flag", "kind", "y")]
    expect_exact_kernels(data, random_weights(6000L), maxdepth = 2L, label = "of 6,000 rows")
  }
})

test_that("every kernel finds the best split among more predictors than one batch holds", {
  withr::local_seed(4L)
  for (n_classes in c(0L, 2L, 4L)) {
    data <- mixed_rows(150L, n_classes, n_noise = 19L)
    data <- data[sample(ncol(data))]
    expect_exact_kernels(data, maxdepth = 4L, label = paste(n_classes, "classes"))
  }
})

test_that("every kernel finds the best split that leaves minbucket on each side", {
  withr::local_seed(5L)
  for (n_classes in c(0L, 2L, 5L)) {
    data <- mixed_rows(200L, n_classes)
    # With a least size, only three classes or more have all subsets of levels tried.
    data$kind <- if (n_classes > 2L) data$kind
    expect_exact_kernels(data, random_weights(200L), 9L, label = paste(n_classes, "classes"))
  }
})

# Each column's side has its impurity from positive terms alone, in which no digit cancels.
side_impurities <- function(sides, y, weights, split) {
  masses <- crossprod(sides, weights * response_matrix(y))
  others <- masses %*% (1 - diag(ncol(masses)))
  terms <- if (split == "gini") others / rowSums(masses) else log1p(others / masses)
  rowSums(masses * terms, na.rm = TRUE)
}

test_that("every search of three classes finds the best split under weights 1e8 or more apart", {
  withr::local_seed(12L)
  for (ratio in c(1e8, 1e10, 1e12)) {
    data <- mixed_rows(120L, 3L, missing = 0)
    heavy <- list(seq_len(120L) == 1L, seq_len(120L) <= 4L, data$y == "c2", runif(120L))
    for (weights in lapply(heavy, function(power) runif(120L, 1, 2) * ratio^power)) {
      expect_best <- function(leaf, x, split = "gini") {
        left <- cbind(leaf == leaf[1L], all_partings(x))
        after <- side_impurities(left, data$y, weights, split) +
          side_impurities(!left, data$y, weights, split)
        expect_lt(after[1L] / min(after), 1 + 1e-9 + ratio * 1e-15)
      }
      for (rows in list(data[c("smooth", "y")], data[c("kind", "y")])) {
        fit <- random_forest(y ~ ., rows, 1L,
          weights = weights, replace = FALSE, sampsize = 120L, minbucket = 1L, maxdepth = 1L
        )
        for (kernel in unique(searches$kernel)) {
          regrown <- with_kernel(fit, rows, kernel, vector_paths[1L])
          expect_best(predict(regrown, rows, type = "leaf")[, 1L], rows[[1L]])
        }
        for (split in c("gini", "information")) {
          tree <- cart(y ~ ., rows, weights,
            parms = list(split = split), maxdepth = 1L, minbucket = 1L, cp = -1, xval = 0L
          )
          expect_best(tree$where, rows[[1L]], split)
        }
      }
    }
  }
})

test_that("the cut is found among more distinct values than 16 bits can rank", {
  withr::local_seed(6L)
  n <- 70000L
  x <- data.frame(noise = rnorm(n), rank = sample(n))
  y <- (x$rank > 68000L) + rnorm(n, sd = 0.3)
  centred <- (y - mean(y))[order(x$rank)]
  gains <- cumsum(centred)[-n]^2 / (as.double(seq_len(n - 1L)) * rev(seq_len(n - 1L)))
  fit <- bagging(x, y, ntree = 1L, replace = FALSE, sampsize = n, maxdepth = 1L)
  leaf <- predict(fit, x, type = "leaf")[order(x$rank)]
  expect_identical(which(diff(leaf) != 0L), which.max(gains))
})

test_that("counting finds the cuts that lie inside its bins, however rare or weak the class", {
  withr::local_seed(10L)
  for (share in c(0.5, 0.02, 0.001)) {
    x <- list2DF(replicate(3L, round(rnorm(30000L), 4L), simplify = FALSE))
    names(x) <- c("gappy", "spiked", "plain")
    x$gappy[runif(30000L) < 0.1] <- NA
    x$spiked[runif(30000L) < 0.6] <- 0
    x$sparse <- x$plain * (runif(30000L) < 0.05)
    x$sparse_gappy <- ifelse(runif(30000L) < 0.01, NA, rbinom(30000L, 1L, 0.03))
    data <- cbind(x, y = factor(runif(30000L) < share))
    fit <- bagging(y ~ ., data, ntree = 2L, maxdepth = 12L)
    leaves <- lapply(c("counts", "histogram"), function(kernel) {
      predict(with_kernel(fit, data, kernel, "avx512"), data, type = "leaf")
    })
    expect_identical(leaves[[1L]], leaves[[2L]])
  }
})

test_that("whole numbers are ranked as any others are", {
  withr::local_seed(11L)
  n <- 600L
  x <- data.frame(
    flag = rbinom(n, 1L, 0.1), signed = sample(c(-40:40, NA), n, TRUE), spread = sample(1e6L, n),
    past_a_byte = sample(257L, n, TRUE), huge = 2^31 + sample(-3:3, n, TRUE)
  )
  y <- factor(sample(3L, n, TRUE))
  splits <- function(x) {
    nodes <- node_table(get_tree(seeded(random_forest(x, y, ntree = 1L))))
    nodes[c("depth", "variable")]
  }
  expect_identical(splits(x), splits(x + 0.5))
})

test_that("ten levels and missing values get the best subset for numbers and two classes", {
  withr::local_seed(7L)
  for (n_classes in c(0L, 2L)) {
    data <- mixed_rows(120L, n_classes)["y"]
    data$kind <- factor(sample(c(letters[1:10], NA), 120L, TRUE))
    expect_exact_kernels(data, random_weights(120L), maxdepth = 2L, label = "of 10 levels")
  }
})

test_that("thousands of levels are parted by their classes", {
  withr::local_seed(8L)
  level <- sample(5000L, 15000L, TRUE)
  data <- data.frame(kind = factor(level), y = factor(level %% 3L))
  fit <- bagging(y ~ ., data, ntree = 1L, replace = FALSE, sampsize = 15000L, maxdepth = 2L)
  expect_identical(unname(predict(fit, data)), data$y)
})

test_that("extreme and nearly equal values are told apart, in fitting and predicting alike", {
  values <- c(-Inf, -1.7e308, -1e-320, 0, 1, 1 + 2^-52, 1 + 2^-51, 1e308, 1.7e308, Inf, NA)
  for (y in list(factor(seq_along(values) %% 2L), 1e9 + seq_along(values) / 1000)) {
    fit <- bagging(data.frame(values), y, ntree = 1L, replace = FALSE, sampsize = length(y))
    expect_equal(unname(predict(fit, data.frame(values))), y, tolerance = 1e-15)
  }
})

test_that("a tree thousands of levels deep is grown and used", {
  data <- data.frame(x = 1:3000, y = factor(1:3000 %% 2L))
  fit <- bagging(y ~ x, data, ntree = 1L, replace = FALSE, sampsize = 3000L)
  expect_identical(unname(predict(fit, data)), data$y)
  expect_gt(max(node_table(get_tree(fit))$depth), 1000L)
})

test_that("models are the same for any thread count and vector path", {
  withr::local_seed(9L)
  for (n_classes in c(0L, 2L, 6L)) {
    data <- mixed_rows(2500L, n_classes, n_noise = 6L)
    weights <- random_weights(2500L)
    fit_all <- function(threads) {
      withr::local_options(arboleda.threads = threads)
      fits <- seeded(list(
        random_forest(y ~ ., data, ntree = 5L, localImp = TRUE),
        bagging(y ~ ., data, ntree = 3L, weights = weights, prune = TRUE),
        adaboost(y ~ ., data, ntree = 5L),
        adaboost(y ~ ., data, ntree = 3L, boos = TRUE, maxdepth = 8L)
      ))
      lapply(fits, function(fit) list(learnt(fit), predict(fit, data), error_curve(fit, data)))
    }
    expected <- fit_all(1L)
    for (path in vector_paths) expect_identical(with_path(path, fit_all(2L)), expected)
  }
})
