bags <- function(...) {
  random_forest(cultivar ~ ., wine, 30L, maxdepth = 1L, keep.inbag = TRUE, ...)$inbag
}

test_that("a sample is a bootstrap, or 63.2% without replacement, and favours no row", {
  withr::local_seed(1L)
  expect_identical(unique(colSums(bags())), 178)
  expect_equal(mean(bags() == 0L), exp(-1), tolerance = 0.06)
  without <- bags(replace = FALSE)
  expect_identical(c(unique(colSums(without)), max(without)), c(ceiling(0.632 * 178), 1))
  for (replace in c(TRUE, FALSE)) {
    fit <- random_forest(mpg ~ wt, mtcars, replace = replace, sampsize = 8L, keep.inbag = TRUE)
    expect_gt(chisq.test(rowSums(fit$inbag))$p.value, 1e-4)
  }
})

test_that("sampsize is by class or by stratum, in order or by name", {
  withr::local_seed(1L)
  drawn <- function(by, ...) unique(unname(t(rowsum(bags(...), by))))
  sizes <- setNames(c(5L, 0L, 20L), levels(wine$cultivar))
  expect_identical(drawn(wine$cultivar, sampsize = unname(sizes)), rbind(unname(sizes)))
  expect_identical(drawn(wine$cultivar, sampsize = rev(sizes)), rbind(unname(sizes)))
  region <- rep(c("north", "south"), c(40L, 138L))
  expect_identical(drawn(region, strata = region, sampsize = c(30L, 7L)), cbind(30L, 7L))
  expect_identical(drawn(region, strata = region, sampsize = 89L), cbind(20L, 69L))
  expect_identical(drawn(region, strata = region), cbind(40L, 138L))
})

test_that("a sampsize that is not whole is rounded down, as randomForest does", {
  expect_identical(seeded(bags(sampsize = 0.632 * 178)), seeded(bags(sampsize = 112L)))
  expect_identical(seeded(bags(sampsize = c(5.5, 5, 5))), seeded(bags(sampsize = c(5L, 5L, 5L))))
})

test_that("large samples are shared out without overflow", {
  expect_identical(check_sampsize(1e6, c(3000000L, 1000000L), c("a", "b"), "row"), c(75e4, 25e4))
})

test_that("weights never enter the sampling", {
  expect_identical(seeded(bags(weights = seq_len(178L))), seeded(bags()))
})

test_that("a group is drawn whole, so a firm's other rows cannot flatter the out-of-bag error", {
  withr::local_seed(1L)
  firms <- data.frame(x = rnorm(150L), y = gl(2L, 75L), firm = paste0("f", 1:150))[rep(1:150, 4L), ]
  firms$x <- firms$x + rnorm(600L, sd = 1e-5)
  fit <- random_forest(y ~ ., firms, 50L, groups = firm, keep.inbag = TRUE)
  expect_identical(unname(fit$inbag), unname(fit$inbag)[rep(1:150, 4L), ])
  expect_identical(unique(colSums(fit$inbag)), 600)
  expect_gt(fit$err.rate[50L, "OOB"], 0.35)
  expect_lt(random_forest(y ~ x, firms, 50L)$err.rate[50L, "OOB"], 0.1)
  by_class <- bagging(y ~ ., firms, 3L, groups = firm, sampsize = c(10L, 2L), keep.inbag = TRUE)
  expect_identical(unname(rowsum(by_class$inbag, firms$y)), matrix(c(40L, 8L), 2L, 3L))
})

test_that("impossible samples are refused", {
  expect_refusal(bags(sampsize = 179L), "`sampsize`")
  expect_refusal(bags(sampsize = c(60L, 5L, 5L)), "which has 59")
  expect_refusal(bags(sampsize = c(5L, 5L)), "3 numbers")
  expect_refusal(bags(sampsize = c(a = 5L, b = 5L, c = 5L)), "names")
  expect_refusal(bags(sampsize = c(5L, 5L, 5L), groups = rep(1:2, 89L)), "several strata")
  expect_refusal(random_forest(mpg ~ ., mtcars, sampsize = c(5L, 5L)), "`sampsize`")
  expect_refusal(bags(replace = NA), "`replace`")
})
