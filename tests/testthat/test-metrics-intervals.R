test_that("binomial intervals are the exact ones", {
  for (hits in c(0, 7, 20)) {
    expected <- binom.test(hits, 20, conf.level = 0.9)$conf.int
    expect_equal(as.vector(binomial_interval(hits / 20, 20, 0.9)), as.vector(expected))
  }
})

test_that("the delta method gives Agresti and Caffo's interval for balanced accuracy", {
  outcome <- list(
    truth = factor(rep(c("a", "b"), c(40, 10))),
    predicted = factor(rep(c("a", "b", "a", "b"), c(30, 10, 4, 6)))
  )
  rates <- c(31 / 42, 7 / 12)
  error <- sqrt(sum(rates * (1 - rates) / c(42, 12))) / 2
  limits <- table_intervals(outcome, "b", 0.95)["balanced_accuracy", ]
  reach <- qnorm(0.975) * error + (7 / 12) / 12 / 2 / 2 # Half the effect of one more miss.
  expect_equal(unname(limits), mean(rates) + c(-1, 1) * reach, tolerance = 1e-5)
})

test_that("copies of a row in one group tell no more than the row", {
  set.seed(1)
  tasks <- list(rare_rows(600, -1), three_class_rows(600), transform(rare_rows(600), y = a + b))
  for (rows in tasks) {
    fit <- random_forest(y ~ a, rows[1:200, ], ntree = 20)
    test <- cbind(rows[-(1:200), ], firm = 1:400)
    alone <- assess(fit, test)
    expect_equal(assess(fit, test, groups = firm)[3:4], alone[3:4], tolerance = 1e-3)
    grouped <- assess(fit, test[rep(1:400, 5), ], groups = firm)
    expect_equal(grouped$upper - grouped$lower, alone$upper - alone$lower, tolerance = 0.03)
    expect_output(print(grouped), "2000 rows in 400 groups")
  }
})

test_that("out-of-bag intervals use the training groups", {
  set.seed(2)
  rows <- cbind(rare_rows(200, -1), firm = 1:200)[rep(1:200, 4), ]
  fit <- random_forest(y ~ ., rows, ntree = 40, groups = firm)
  first <- !duplicated(rows$firm)
  expected <- roc_analysis(rows$y[first], risk_of(fit)[first], "Yes")$ci
  expect_equal(unlist(assess(fit)[1, c("lower", "upper")]), expected, tolerance = 0.01)
})

test_that("precision allows for a heavy false alarm that the sample lacks", {
  truth <- factor(rep(c("no", "yes"), c(100, 20)))
  outcome <- list(truth = truth, predicted = truth, weights = rep(c(10, 1), c(100, 20)))
  limits <- share_intervals(outcome_metrics(outcome, "yes"), outcome, "yes", 0.95)
  expect_equal(limits["precision", "lower"], binom.test(2, 2)$conf.int[1])
  expect_equal(limits["sensitivity", "lower"], binom.test(20, 20)$conf.int[1])
})
