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
  expect_equal(unname(limits), mean(rates) + c(-1, 1) * qnorm(0.975) * error, tolerance = 1e-5)
})
