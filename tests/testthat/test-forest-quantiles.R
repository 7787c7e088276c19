# Meinshausen's quantiles for one row of `new_leaves`, from the `trees` and `rows` that count.
plain_quantiles <- function(new_leaves, leaves, y, probs, weights = 1, trees = TRUE, rows = TRUE) {
  together <- t(t(leaves) == new_leaves)[, trees, drop = FALSE] & rows & weights > 0
  shares <- weights * rowSums(prop.table(together, 2L), na.rm = TRUE)
  rising <- intersect(order(y), which(shares > 0))
  reached <- cumsum(shares[rising]) / sum(shares)
  vapply(probs, function(p) y[rising][which(reached >= p - 1e-12)[1L]], 0)
}

some_probs <- c(0.9, 0, 0.25, 0.5, 1, 0.05)

test_that("quantiles are those of Meinshausen's weights, times the case weights", {
  withr::local_seed(1L)
  data <- transform(mixed_rows(150L, 0L), y = round(y, 1L))
  new <- mixed_rows(30L, 0L)
  for (weights in list(rep(1, 150L), sample(c(0, 0.5, 1, 20), 150L, TRUE))) {
    fit <- random_forest(y ~ ., data, 15L, weights = weights, quantreg = TRUE)
    for (ntree in c(1L, 15L)) {
      expected <- apply(
        predict(fit, new, "leaf", ntree = ntree), 1L, plain_quantiles,
        predict(fit, data, "leaf", ntree = ntree), data$y, some_probs, weights
      )
      found <- predict(fit, new, "quantile", probs = some_probs, ntree = ntree)
      expect_equal(found, t(expected), ignore_attr = TRUE)
    }
  }
  expect_identical(colnames(found), c("90%", "0%", "25%", "50%", "100%", "5%"))
})

test_that("out of bag, a row and its group have no say in its quantiles", {
  withr::local_seed(2L)
  data <- mixed_rows(130L, 0L)
  weights <- rexp(130L)
  for (groups in list(1:130, rep(1:26, 5L))) {
    fit <- random_forest(
      y ~ ., data, 6L, weights = weights, groups = groups, quantreg = TRUE, keep.inbag = TRUE
    )
    leaves <- predict(fit, data, "leaf")
    expected <- vapply(1:130, FUN.VALUE = some_probs, function(i) {
      plain_quantiles(
        leaves[i, ], leaves, data$y, some_probs, weights, fit$inbag[i, ] == 0L, groups != groups[i]
      )
    })
    found <- predict(fit, type = "quantile", probs = some_probs)
    expect_equal(found, t(expected), ignore_attr = TRUE)
    expect_identical(unname(is.na(found[, 1L])), fit$oob.times == 0L)
  }
})

test_that("large leaves that several trees share count once for each", {
  withr::local_seed(6L)
  data <- data.frame(a = gl(2L, 1L, 700L), b = runif(700L) < 0.1, c = runif(700L) < 0.5)
  data$y <- as.integer(data$a) + data$b + rnorm(700L)
  fit <- random_forest(y ~ ., data, 20L, quantreg = TRUE, keep.inbag = TRUE)
  leaves <- predict(fit, data, "leaf")
  expected <- apply(leaves[1:30, ], 1L, plain_quantiles, leaves, data$y, some_probs)
  found <- predict(fit, data[1:30, ], "quantile", probs = some_probs)
  expect_equal(found, t(expected), ignore_attr = TRUE)
  expected <- vapply(1:30, FUN.VALUE = some_probs, function(i) {
    plain_quantiles(leaves[i, ], leaves, data$y, some_probs, 1, fit$inbag[i, ] == 0L, 1:700 != i)
  })
  found <- predict(fit, type = "quantile", probs = some_probs)[1:30, ]
  expect_equal(found, t(expected), ignore_attr = TRUE)
})

test_that("quantiles are the same in any batch of rows, and never cross", {
  withr::local_seed(3L)
  data <- mixed_rows(40L, 0L)
  fit <- random_forest(y ~ ., data, 3000L, quantreg = TRUE)
  probs <- 0:20 / 20
  few <- predict(fit, data, "quantile", probs = probs, threads = 1L)
  # Most rows differ from the others, though by too little to reach other leaves.
  many <- transform(data[rep(1:40, 75L), ], whole = whole + 1e-14 * (seq_len(3000L) %/% 60L))
  many <- predict(fit, many, "quantile", probs = probs, threads = 2L)
  expect_equal(many, few[rep(1:40, 75L), ], ignore_attr = TRUE)
  expect_gte(min(diff(t(few))), 0)
})

test_that("quantiles find a known distribution, in the population that weights describe", {
  withr::local_seed(4L)
  data <- data.frame(x = runif(20000L), id = factor(sample(500L, 20000L, TRUE)))
  data$y <- 5 * (data$x > 0.5) + rnorm(20000L) * (1 + (data$x > 0.5))
  sampled <- data[data$y > 0 | runif(20000L) < 0.25, ]
  weights <- ifelse(sampled$y > 0, 1, 4)
  fit <- random_forest(y ~ ., sampled, 30L, 2L, 200L, weights = weights, quantreg = TRUE)
  probs <- c(0.1, 0.5, 0.9)
  found <- predict(fit, data[1:400, ], "quantile", probs = probs)
  expect_equal(
    rowsum(found, data$x[1:400] > 0.5) / c(table(data$x[1:400] > 0.5)),
    rbind(qnorm(probs), qnorm(probs, 5, 2)), tolerance = 0.06, ignore_attr = TRUE
  )
})

test_that("a table of counts gives the quantiles of the people that it counts", {
  table <- expand.grid(y = c(1, 2, 3), a = gl(2L, 1L))
  table$n <- c(700, 250, 50, 50, 250, 700)
  fit <- seeded(random_forest(y ~ a, table, 20L, weights = n, quantreg = TRUE))
  found <- predict(fit, table[c(1L, 4L), ], "quantile", probs = c(0.04, 0.2, 0.6, 0.8, 0.96))
  expect_equal(found, rbind(c(1, 1, 1, 2, 3), c(1, 2, 3, 3, 3)), ignore_attr = TRUE)
})

test_that("the tables leave the trees as they were, and take a few bytes a row", {
  data <- seeded(mixed_rows(2000L, 0L))
  fit <- seeded(random_forest(y ~ ., data, 5L, quantreg = TRUE))
  expect_identical(fit$forest$trees, seeded(random_forest(y ~ ., data, 5L))$forest$trees)
  expect_lt(serialized_size(fit$forest$leaf_rows), 5 * 2000 * 3)
})

test_that("growing and joining keep the tables", {
  data <- seeded(mixed_rows(80L, 0L))
  fit <- function(ntree, seed = 1L, quantreg = TRUE) {
    seeded(random_forest(y ~ ., data, ntree, quantreg = quantreg), seed)
  }
  expect_identical(grow(fit(4L), data, 6L)$forest, fit(10L)$forest)
  joined <- c(fit(10L), fit(10L, 2L))
  leaves <- predict(joined, data, "leaf")
  expect_equal(
    predict(joined, data, "quantile", probs = some_probs),
    t(apply(leaves, 1L, plain_quantiles, leaves, data$y, some_probs)), ignore_attr = TRUE
  )
  expect_refusal(c(fit(3L), fit(3L, 2L, FALSE)), "differ in quantreg")
})

test_that("a cluster makes the same tables", {
  skip_on_cran()
  cluster <- parallel::makeCluster(2L)
  withr::defer(parallel::stopCluster(cluster))
  fit <- function(...) seeded(random_forest(mpg ~ ., mtcars, 7L, quantreg = TRUE, ...))$forest
  expect_identical(fit(cluster = cluster), fit())
})

test_that("quantiles keep the rows' names and places", {
  fit <- seeded(random_forest(Ozone ~ ., airquality, 30L, quantreg = TRUE, na.action = na.exclude))
  found <- predict(fit, type = "quantile", probs = 0.5)
  expect_identical(unname(is.na(found[, 1L])), !complete.cases(airquality))
  expect_identical(dim(predict(fit, airquality[0L, ], "quantile")), c(0L, 3L))
  fit <- seeded(random_forest(mpg ~ ., mtcars, 5L, quantreg = TRUE))
  expect_identical(rownames(predict(fit, mtcars[3L, ], "quantile")), "Datsun 710")
})

test_that("what cannot give quantiles is refused", {
  fit <- seeded(random_forest(mpg ~ ., mtcars, 5L, quantreg = TRUE))
  expect_refusal(random_forest(cultivar ~ ., wine, quantreg = TRUE), "is for regression")
  expect_refusal(predict(update(fit, quantreg = FALSE), mtcars, "quantile"), "quantreg = TRUE")
  expect_refusal(predict(cart(mpg ~ ., mtcars), mtcars, "quantile"), "type")
  for (probs in list(2, NA, numeric(), "a")) {
    expect_refusal(predict(fit, mtcars, "quantile", probs = probs), "from 0 to 1")
  }
  withr::local_options(arboleda.max_bytes = 1e4)
  expect_refusal(predict(fit, mtcars, "quantile", probs = 0:100 / 100), "rows by probabilities")
})

test_that("a damaged table is an error or an answer, never a crash", {
  withr::local_seed(5L)
  fit <- random_forest(mpg ~ ., mtcars, 3L, quantreg = TRUE)
  for (damage in damages[c(1:5, rep(6L, 40L))]) {
    broken <- fit
    broken$forest$leaf_rows[[2L]] <- damage(fit$forest$leaf_rows[[2L]])
    for (rows in list(mtcars, NULL)) {
      found <- tryCatch(predict(broken, rows, "quantile"), arboleda_error = function(error) NA)
      expect_true(all(found %in% c(NA, mtcars$mpg)))
    }
  }
})
