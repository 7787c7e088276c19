loans <- seeded(loan_data())
later <- seeded(loan_data(1000L), 2L)
models <- seeded(loan_models(loans))

test_that("bands of distinct scores are the deciles, with exact intervals", {
  gains <- gains_table(models$logistic, later)
  score <- loan_risk(models$logistic, later)
  band <- ceiling(rank(-score) / 100)
  events <- as.vector(tapply(later$default == "Yes", band, sum))
  expect_equal(gains$n, rep(100, 10L))
  expect_equal(gains$events, events)
  expect_equal(gains$from, as.vector(tapply(score, band, min)))
  expect_equal(gains$predicted, as.vector(tapply(score, band, mean)))
  expect_equal(gains$captured, cumsum(events) / sum(events))
  expect_equal(gains$lift, events / mean(events))
  limits <- sapply(events, function(count) binom.test(count, 100L)$conf.int)
  expect_equal(rbind(gains$lower, gains$upper), limits)
})

test_that("a tie goes to the band of its middle row", {
  seeded(for (trial in 1:50) {
    values <- sample(sample(2:30, 1L), 60L, TRUE)^2
    n_bands <- sample(2:12, 1L)
    expected <- floor((rank(-values) - 0.5) * n_bands / 60 + 1e-9)
    band <- band_of(values, band_edges(values, NULL, n_bands))
    expect_identical(max(band) + 1L - band, as.integer(factor(expected)))
  })
})

test_that("every kind of model gets bands that part no scores", {
  for (fit in models) {
    gains <- gains_table(fit, later, bands = 20L)
    score <- loan_risk(fit, later)
    expect_equal(cumsum(gains$n), sapply(gains$from, function(from) sum(score >= from)))
    expect_false(anyNA(gains))
  }
  root <- gains_table(cart(loan_formula, loans, cp = 1), later)
  expect_equal(unlist(root[c("n", "captured", "lift")]), c(n = 1000, captured = 1, lift = 1))
})

test_that("a weight stands for so many rows, at any scale", {
  later$w <- rep(c(0L, 1L, 4L, 2L), 250L)
  weighted <- gains_table(models$forest, later, weights = w)
  repeated <- gains_table(models$forest, later[rep(1:1000, later$w), ])
  same <- c("from", "predicted", "observed", "captured", "lift")
  expect_equal(weighted[same], repeated[same])
  expect_equal(gains_table(models$forest, later, weights = w / 1000), weighted)
})

test_that("intervals know what sampling the sound rows and copying rows are worth", {
  rows <- loans[loans$default == "Yes" | seq_len(2000L) %% 5L == 0L, ]
  rows$w <- ifelse(rows$default == "Yes", 1, 5)
  top <- gains_table(models$logistic, rows, 2L, weights = w)[1L, ]
  rows <- rows[loan_risk(models$logistic, rows) >= top$from, ]
  error <- sqrt(sum((rows$w * ((rows$default == "Yes") - top$observed))^2)) / sum(rows$w)
  expect_equal((top$upper - top$lower) / error, 2 * qnorm(0.975), tolerance = 0.05)

  once <- gains_table(models$logistic, later, 2L)
  copied <- gains_table(models$logistic, later[rep(1:1000, 5L), ], 2L, groups = rep(1:1000, 5L))
  expect_equal(copied$upper, once$upper, tolerance = 0.01)
})

test_that("held-out scores are used without newdata, and any class can be the event", {
  expect_equal(sum(gains_table(models$forest)$events), sum(loans$default == "Yes"))
  expect_match(printed(gains_table(models$forest)), "held-out training rows.*Positive class: Yes")
  sound <- gains_table(models$logistic, later, positive = "No")
  expect_equal(sound$observed, 1 - rev(gains_table(models$logistic, later)$observed))
  fit <- cart(Species ~ ., iris)
  expect_equal(gains_table(fit, iris, positive = "setosa")$events, c(50, 0))
  expect_refusal(gains_table(fit, iris), "Name the class that is the event")
})

test_that("what has no gains is refused", {
  expect_refusal(gains_table(models$tree, later[later$default == "No", ]), "no row is \"Yes\"")
  expect_refusal(gains_table(lm(mpg ~ wt, mtcars), mtcars), "counts events")
  expect_refusal(gains_table(models$tree, later, bands = 1), "bands")
  expect_refusal(gains_table(models$tree), "needs `newdata`")
  expect_refusal(gains_table(later), "a fitted model")
})

test_that("the plots return the table", {
  gains <- gains_table(models$forest, later)
  expect_draws(drawn <- plot(gains))
  expect_identical(drawn, gains)
  expect_true(all(c("Observed", "Predicted") %in% plotted_text(plot(gains, "calibration"))))
  expect_refusal(plot(gains[1:3]), "Plot the whole")
})
