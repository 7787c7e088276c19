test_that("a round gives the donors' mean, weighted by out-of-bag meetings", {
  firms <- proximity_firms()
  firms$s <- factor(replace(firms$s, 20:35, NA))
  firms$b[c(30:45, 50L)] <- c(rep(NA, 16L), Inf)
  rough <- impute(y ~ ., firms, method = "median")
  fit <- withr::with_seed(1L, random_forest(y ~ ., rough, ntree = 60L, keep.inbag = TRUE))
  out <- unname(fit$inbag) == 0L
  meetings <- round(oracle_proximity(fit, rough, out = out) * tcrossprod(out))
  filled <- withr::with_seed(1L, impute(y ~ ., firms, iter = 1L, ntree = 60L))

  holes <- is.na(firms$b)
  donors <- is.finite(firms$b)
  means <- apply(meetings[holes, donors], 1L, weighted.mean, x = firms$b[donors])
  expect_equal(filled$b[holes], means)
  expect_identical(filled$b[!holes], firms$b[!holes])
  nearest <- apply(meetings[20:35, ], 1L, function(w) which.max(tapply(w, firms$s, mean)))
  expect_identical(as.integer(filled$s[20:35]), nearest)
})

test_that("proximity beats the median, with a response or without", {
  withr::local_seed(1L)
  x <- scale(wine[names(wine) != "cultivar"])[, ]
  holes <- sample(length(x), 200L)
  holed <- replace(x, holes, NA)
  error <- function(filled) mean((as.matrix(filled)[holes] - x[holes])^2)
  limit <- 0.8 * error(impute(holed, method = "median"))
  expect_lt(error(impute(holed, ntree = 100L)), limit)
  with_y <- impute(holed, wine$cultivar, ntree = 100L)
  expect_identical(with_y[1L], wine["cultivar"])
  expect_lt(error(with_y[-1L]), limit)
})

test_that("a row's own class is not written into its predictors", {
  withr::local_seed(1L)
  noise <- data.frame(matrix(rnorm(3000L), 600L), y = gl(2L, 300L))
  noise[1:5][matrix(runif(3000L) < 0.4, 600L)] <- NA
  filled <- impute(y ~ ., noise, ntree = 60L)
  expect_gt(random_forest(y ~ ., filled, ntree = 100L)$err.rate[100L, "OOB"], 0.42)
})

test_that("only the named columns change, and no row is lost", {
  withr::local_seed(1L)
  firms <- proximity_firms()
  firms$y[2L] <- NA
  firms$a[3L] <- NA
  filled <- impute(y ~ . - a, firms, ntree = 20L)
  expect_identical(filled[-2L], firms[-2L])
  expect_false(anyNA(filled$b))
  expect_identical(impute(cultivar ~ ., wine), wine)
  huge <- data.frame(a = c(rep(1.7e308, 30L), NA), y = 1:31)
  expect_identical(impute(y ~ a, huge, ntree = 20L)$a[31L], 1.7e308)
  firms$a <- NA
  expect_warning(filled <- impute(y ~ ., firms, ntree = 5L), "`a` has no value")
  expect_identical(filled$a, firms$a)
  expect_refusal(impute(y ~ log(b), firms), "log\\(b\\)")
  expect_refusal(impute(y ~ b, firms, iters = 2L), "`iter`")
  expect_refusal(impute(a ~ b, firms), "response has no values")
})

test_that("a later round uses the forest that random_forest() grows on the earlier one's values", {
  withr::local_seed(1L)
  holed <- replace(iris, "Petal.Width", list(replace(iris$Petal.Width, seq(5L, 150L, 5L), NA)))
  once <- impute(Species ~ ., holed, iter = 1L, ntree = 60L)
  fit <- random_forest(Species ~ ., once, ntree = 60L, keep.inbag = TRUE)
  out <- unname(fit$inbag) == 0L
  meetings <- round(oracle_proximity(fit, once, out = out) * tcrossprod(out))
  holes <- is.na(holed$Petal.Width)
  means <- apply(meetings[holes, !holes], 1L, weighted.mean, x = holed$Petal.Width[!holes])
  twice <- withr::with_seed(1L, impute(Species ~ ., holed, iter = 2L, ntree = 60L))
  expect_equal(twice$Petal.Width[holes], means)
})
