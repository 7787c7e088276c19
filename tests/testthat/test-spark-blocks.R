withr::local_seed(1)
loans <- known_loans(8000)
unseen <- known_loans(8000)
on_all <- failed ~ . - risk

risk_of <- function(fit, rows = unseen) predict(fit, rows, type = "prob")[, "yes"]
distance <- function(fit, rows = unseen) mean(abs(risk_of(fit, rows) - rows$risk))
last <- function(errors) unname(errors[NROW(errors), ])

test_that("blocks make one forest, nearly as good as a local one, with honest figures", {
  fit <- fit_without_spark(on_all, loans, 4, ntree = 42L, minbucket = 10, importance = TRUE)
  local <- random_forest(on_all, loans, ntree = 42L, minbucket = 10, threads = 1)
  expect_identical(class(fit), class(local))
  expect_identical(fit$schema[c("names", "levels")], local$schema[c("names", "levels")])
  expect_lt(distance(fit), distance(local) + 0.01)

  expect_identical(c(fit$ntree, nrow(fit$err.rate)), c(42L, 42L))
  expect_setequal(fit$oob.times, c(31L, 32L))
  expect_equal(rowSums(fit$confusion[, 1:2]), c(table(loans$failed)))
  expect_equal(last(fit$err.rate), unname(c(mean(fit$predicted != fit$y), fit$confusion[, 3L])))
  expect_false(anyNA(fit$err.rate))
  expect_lt(abs(last(fit$err.rate)[1L] - mean(predict(fit, unseen) != unseen$failed)), 0.02)
  expect_identical(var_imp(fit)$term[1:2], c("debt", "town"))
  expect_match(printed(fit), "8,000 rows.*: id Grown on Spark in 4 blocks.*Out-of-bag error")
})

test_that("the forest is an ordinary model, but for what needs its rows again", {
  fit <- fit_without_spark(on_all, loans[c(1:300, 7701:8000), ], 2, learner = "bagging")
  expect_s3_class(fit, "arboleda_bagging")
  expect_identical(risk_of(unserialize(serialize(fit, NULL))), risk_of(fit))
  expect_s3_class(set_cutoff(calibrate(fit), "youden"), "arboleda_bagging")
  expect_true("auc" %in% assess(fit)$metric)
  expect_identical(dim(shap(fit, unseen[1:2, ])$values)[1:2], c(2L, 4L))
  expect_refusal(grow(fit, loans, 5), "Spark")
  expect_refusal(c(fit, fit), "Spark")
  expect_refusal(assess(list(a = fit, b = fit)), "newdata")
  expect_refusal(augment(fit, data = loans), "Spark")
})

test_that("all blocks share the scores of many levels, which do not leak the response", {
  fit <- fit_without_spark(risk ~ town + debt, loans, 2, ntree = 10L)
  scores <- utils::head(fit$forest$level_scores[[1L]], -1L)
  expect_gt(cor(scores, tapply(qlogis(loans$risk) - 1.5 * loans$debt, loans$town, mean)), 0.95)

  shops <- data.frame(shop = sample(1000, 3000, TRUE), x = rnorm(3000))
  shops$y <- rnorm(1000)[shops$shop] + rnorm(3000)
  # Nothing but the row's own response could bring the error below the noise, which is 1.
  error <- utils::tail(fit_without_spark(y ~ factor(shop) + x, shops, 3, minbucket = 30)$mse, 1L)
  expect_true(error > 1.2 && error < 1.8)
})

test_that("intervals keep their level, and follow the noise", {
  draw <- function(n) transform(data.frame(x = runif(n), z = runif(n)), y = z + x * rnorm(n))
  fit <- fit_without_spark(y ~ ., draw(6000), 3, ntree = 30L, minbucket = 10)
  rows <- draw(4000)
  ends <- predict(fit, rows, interval = "prediction", level = 0.9)
  is_inside <- rows$y >= ends[, "lwr"] & rows$y <= ends[, "upr"]
  expect_equal(mean(is_inside), 0.9, tolerance = 0.03)
  expect_gt(cor(ends[, "upr"] - ends[, "lwr"], rows$x), 0.9)
})

test_that("weights give the population's probabilities and errors", {
  population <- known_loans(40000, intercept = -3.5)
  sample <- population[population$failed == "yes" | runif(40000) < 0.1, ]
  sample$w <- ifelse(sample$failed == "yes", 1, 10)
  fit <- fit_without_spark(on_all, sample, 3, by_row = list(weights = "w"))
  expect_equal(mean(risk_of(fit, population)), mean(population$risk), tolerance = 0.15)
  expect_equal(last(fit$err.rate)[1L], weighted.mean(fit$predicted != fit$y, fit$case_weights))
  expect_equal(sort(unique(fit$case_weights)) * mean(sample$w), c(1, 10))
})

test_that("balance is calibrated for the whole forest, even with two trees to a block", {
  rare <- known_loans(20000, intercept = -4.5)
  fit <- fit_without_spark(on_all, rare, 10, ntree = 20L, balance = "down")
  rare <- known_loans(20000, intercept = -4.5)
  expect_equal(mean(risk_of(fit, rare)), mean(rare$risk), tolerance = 0.15)
  slope <- coef(glm(failed == "yes" ~ qlogis(risk_of(fit, rare)), binomial, rare))[[2L]]
  expect_equal(slope, 1, tolerance = 0.15)
  expect_gt(mean(predict(fit, rare)[rare$failed == "yes"] == "yes"), 0.7)
})

test_that("neither a group nor a copy is judged by trees that saw it", {
  firms <- data.frame(firm = 1:400, a = rnorm(400), b = rnorm(400), y = runif(400) < 0.5)
  copies <- firms[rep(1:400, 6), ]
  years <- transform(copies, a = a + rnorm(2400, sd = 1e-4))
  grouped <- fit_without_spark(y ~ a + b, years, 3, by_row = list(groups = "firm"))
  for (fit in list(grouped, fit_without_spark(y ~ a + b, copies, 3))) {
    expect_gt(last(fit$err.rate)[1L], 0.4)
    expect_identical(tabulate(fit$sampling$groups), rep(6L, 400))
  }
  expect_lt(last(fit_without_spark(y ~ a + b, years, 3)$err.rate)[1L], 0.2)
})

test_that("what only some blocks hold is known to the model", {
  rows <- loans[c(1:300, 7701:8000), ]
  rows$sector[1L] <- "mining"
  rows$failed[2:4] <- c("fraud", NA, NA)
  fit <- fit_without_spark(on_all, rows, 4)
  expect_identical(fit$classes, c("fraud", "no", "yes"))
  expect_null(fit$positive)
  expect_silent(predict(fit, rows[1L, ]))
  expect_match(printed(fit), "598 rows.*missing values: 2 rows")
})

test_that("the positive class is the rarer in the table, whichever is rarer in a block", {
  rows <- data.frame(x = rnorm(801), y = rep(c("a", "b"), c(400, 401)))
  for (attempt in 1:5) {
    fit <- fit_without_spark(y ~ x, rows, 4, ntree = 4L, cutoff = 0.2)
    expect_identical(predict(fit, rows) == "a", unname(predict(fit, rows, "prob")[, "a"] >= 0.2))
  }
})

test_that("a large table is judged on a sample, which a rare class makes larger", {
  plan <- plan_deal(10, 1e8, 11, 10)
  rows_for <- function(n_rare) {
    facts <- list(class_rows = rep(c(1e8 - n_rare, n_rare) / 10, 10))
    n_judged_slots(plan, facts) / plan$n_slots * 1e8
  }
  expect_equal(vapply(c(5e7, 1e5, 10), rows_for, 0), c(250000, 1e6, 5e6), tolerance = 0.1)
})

test_that("blocks that are empty, or cannot be pooled, are refused", {
  rows <- transform(loans[c(1:100, 7901:8000), ], bank = "one", w = c(5, rep(1, 199)))
  refuses <- function(by_row, pattern) {
    expect_refusal(fit_without_spark(failed ~ debt, rows, 3, by_row = by_row), pattern)
  }
  refuses(list(groups = "bank"), "too few rows or groups")
  refuses(list(weights = "w"), "all the weights are equal")
})
