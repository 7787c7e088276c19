test_that("without a response, a forest finds the data's structure", {
  withr::local_seed(1L)
  fit <- random_forest(~ . - cultivar, wine, ntree = 200L, importance = TRUE, keep.inbag = TRUE)
  expect_identical(fit$type, "unsupervised")
  expect_identical(dimnames(fit$votes), list(rownames(wine), c("real", "synthetic")))
  expect_equal(unname(fit$proximity), oracle_proximity(fit, wine, out = unname(fit$inbag) == 0L))
  expect_identical(proximity(fit, wine, oob.prox = TRUE), fit$proximity)
  nearest <- proximity(fit, wine, k = 1L)$index
  expect_gt(mean(wine$cultivar[nearest] == wine$cultivar), 0.85)
  expect_identical(dim(importance(fit)), c(13L, 4L))
  expect_identical(colnames(importance(fit, class = "real")), "real")
  expect_output(print(summary(fit)), "Unsupervised.*178 rows.*Most important")
  expect_draws(plot(fit))
})

test_that("only columns that depend on others matter", {
  withr::local_seed(1L)
  x <- matrix(rnorm(1200L), 300L)
  x[, 2L] <- x[, 1L] + rnorm(300L, sd = 0.1)
  measured <- random_forest(x, ntree = 100L, importance = TRUE)
  rises <- importance(measured, "permutation", scale = FALSE)
  expect_gt(min(rises[1:2]), 0.1 + max(rises[3:4]))
})

test_that("each tree draws its own synthetic rows", {
  withr::local_seed(1L)
  x <- data.frame(a = 1:40, b = 1:40)
  # With every row in every bag and every column tried, nothing else tells the trees apart.
  fit <- random_forest(x, ntree = 10L, mtry = 2L, replace = FALSE, sampsize = 80L, oob.prox = FALSE)
  expect_gt(length(unique(count_leaves(fit))), 2L)
})

test_that("what needs a response is refused", {
  fit <- random_forest(mtcars, ntree = 5L, proximity = FALSE, groups = cyl)
  expect_null(fit[["err.rate"]])
  expect_refusal(predict(fit, mtcars), "unsupervised")
  expect_refusal(check_ensemble(fit), "unsupervised")
  expect_refusal(plot(fit), "kept no proximities")
  expect_refusal(random_forest(mtcars, weights = wt), "`weights` needs a response")
  expect_refusal(random_forest(mtcars, xtest = mtcars), "`xtest` needs a response")
  expect_refusal(tune_mtry(mtcars), "needs a response")
})

test_that("an unsupervised forest is neither rebalanced nor explained", {
  expect_refusal(random_forest(mtcars, balance = "smote"), "`balance` needs a response")
  fit <- withr::with_seed(1L, random_forest(mtcars, ntree = 2L))
  expect_refusal(shap(fit, mtcars), "unsupervised")
  expect_refusal(partial_dependence(fit, mtcars, "wt"), "unsupervised")
})
