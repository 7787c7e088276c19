# How far some rates are from the true ones, as a share of how far the best single rate is.
regret <- function(rates, d) {
  expected <- attr(d, "rate") * d$years
  common <- sum(expected) / sum(d$years)
  glm_deviance(expected, rates * d$years) / glm_deviance(expected, common * d$years)
}

test_that("on rare claims the default forest beats one rate, and expects as many as there are", {
  set.seed(1)
  d <- motor_policies(8000)
  fresh <- motor_policies(3000)
  for (grow_with in list(random_forest, bagging)) {
    fit <- grow_with(cbind(years, claims) ~ ., d, ntree = 60)
    expect_gt(fit$rules$minbucket, 50L)
    expect_lt(regret(predict(fit, fresh), fresh), 0.6)
    expect_equal(sum(predict(fit) * d$years), sum(d$claims), tolerance = 0.02)
  }
})

test_that("leaves are small where rates differ widely, and any size can be asked for", {
  set.seed(2)
  d <- motor_policies(800, base = 50)
  expect_lt(random_forest(cbind(years, claims) ~ ., d, ntree = 5)$rules$minbucket, 10L)
  d <- motor_policies(800)
  fit <- random_forest(cbind(years, claims) ~ ., d, ntree = 5, minbucket = 1)
  expect_identical(fit$rules$minbucket, 1L)
  expect_true(all(predict(fit, d, predict.all = TRUE)$individual > 0))
})

test_that("a leaf holds its events over its exposure, drawn towards its parent's rate", {
  d <- data.frame(x = rep(0:1, each = 4L), t = c(1:4, 1:4 / 10), e = c(0, 0, 0, 0, 1, 2, 3, 4))
  fit <- bagging(cbind(t, e) ~ x, d, 1L, list(minsplit = 2), replace = FALSE, sampsize = 8L)
  expect_equal(unname(predict(fit, d[c(1L, 8L), ])), c(0.1, 10.1) / (c(10, 1) + 0.1 / (10 / 11)))
})

test_that("out-of-bag and test figures are the deviance of the rates that predict() gives", {
  set.seed(3)
  d <- motor_policies(2500, base = 0.5)
  fit <- random_forest(
    cbind(years, claims) ~ ., d, 40L,
    weights = age, keep.forest = TRUE,
    xtest = d[1:300, ], ytest = cbind(d$years, d$claims)[1:300, ]
  )
  by_glm <- glm_deviance(d$claims, d$years * predict(fit), d$age) / sum(d$age)
  expect_equal(c(fit$deviance[40L], assess(fit)$estimate), rep(by_glm, 2L))
  expect_equal(fit$test$deviance[40L], assess(fit, d[1:300, ])$estimate)
  expect_equal(error_curve(fit, d[1:300, ])$error, fit$test$deviance)
  expect_output(print(fit), "Poisson regression.*Deviance explained.*observed")
})

test_that("weights that undo a sample of the claim-free policies give the portfolio's rate", {
  set.seed(4)
  d <- motor_policies(15000)
  kept <- d[d$claims > 0 | runif(nrow(d)) < 0.1, ]
  fit <- random_forest(cbind(years, claims) ~ ., kept, 60L, weights = ifelse(claims > 0, 1, 10))
  expect_equal(sum(predict(fit, d) * d$years), sum(d$claims), tolerance = 0.12)
})

test_that("a count forest is explained in rates, and exposure is not taken for risk", {
  set.seed(5)
  d <- motor_policies(3000, base = 1)
  by_tenure <- random_forest(cbind(years, claims) ~ ., transform(d, tenure = years), 30L)
  expect_lt(abs(cor(predict(by_tenure), d$years, method = "spearman")), 0.15)
  fit <- random_forest(cbind(years, claims) ~ ., d, 60L, importance = TRUE)
  expect_identical(unname(apply(importance(fit), 2L, which.max)), c(1L, 1L))
  expect_identical(unname(which.min(importance(fit)[, "IncDeviance"])), 3L)
  explained <- shap(fit, d[1:5, ])
  expect_equal(rowSums(explained$values) + explained$baseline, predict(fit, d[1:5, ]))
  dependence <- partial_dependence(fit, d[1:50, ], "age", grid = list(age = 20))
  expect_equal(dependence$estimate, mean(predict(fit, transform(d[1:50, ], age = 20))))
  expect_output(print(rules(get_tree(fit))), "then rate = ")
})

test_that("count forests grow, join, and are the same on any threads or cluster", {
  set.seed(6)
  d <- motor_policies(1000, base = 0.5)
  forest <- function(seed, ...) {
    withr::with_seed(seed, random_forest(cbind(years, claims) ~ ., d, ...))
  }
  whole <- forest(1, ntree = 30, threads = 2)
  part <- forest(1, ntree = 10, threads = 1)
  figures <- c("predicted", "deviance", "events")
  expect_equal(grow(part, d, 20)[figures], whole[figures])
  other <- forest(2, ntree = 30)
  expect_equal(c(whole, other)$deviance[60L], c(whole, other, data = d)$deviance[60L])
  skip_on_cran()
  cluster <- parallel::makeCluster(1L)
  withr::defer(parallel::stopCluster(cluster))
  expect_identical(forest(1, ntree = 30, cluster = cluster)[figures], whole[figures])
})
