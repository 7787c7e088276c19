loans <- seeded(loan_data())
later <- seeded(loan_data(500L), 2L)
later$margin <- 0.05 * later$size
models <- seeded(loan_models(loans))
failed <- later$default == "Yes"

cost_at <- function(cutoff, score, weights = rep(1, 500L)) {
  flagged <- score >= cutoff
  weighted.mean(later$size * (failed & !flagged) + later$margin * (!failed & flagged), weights)
}

test_that("no cut-off is cheaper than the best", {
  for (score in lapply(models, loan_risk, later)) {
    best <- best_cutoff(
      failed, score, method = "cost", cost = later$size, alarm_cost = later$margin,
      weights = later$month
    )
    costs <- sapply(c(unique(score), Inf), cost_at, score, later$month)
    expect_equal(cost_at(best, score, later$month), min(costs))
  }
})

test_that("only the ratio of costs matters, and only the costs that a row could incur", {
  best <- function(...) best_cutoff(failed, later$risk, method = "cost", ...)
  expect_identical(best(cost = rep(8, 500L)), best(cost = 8))
  expect_identical(best(cost = 8e6, alarm_cost = 1e6), best(cost = 8))
  expect_identical(best(cost = ifelse(failed, 8, NA)), best(cost = 8))
  expect_refusal(best(cost = ifelse(failed, NA, 8)), sprintf("row %d has NA", which(failed)[1L]))
  expect_refusal(best(cost = -later$size), "not negative")
  expect_refusal(best(cost = 1:3), "one for each of 500 rows")
  expect_refusal(best(cost = 0 * later$size), "Nothing is at stake in any positive row")
  expect_refusal(best(alarm_cost = 2), "`alarm_cost` needs `cost`")
})

test_that("set_cutoff() takes the costs from new data, or by training row", {
  fit <- set_cutoff(models$tree, "cost", later, cost = size, alarm_cost = "margin")
  score <- loan_risk(fit, later)
  expect_equal(cost_at(fit$cutoff, score), min(sapply(c(score, Inf), cost_at, score)))

  loans$default[1:3] <- NA
  forest <- seeded(random_forest(loan_formula, loans, ntree = 50L))
  fit <- set_cutoff(forest, "cost", cost = loans$size, alarm_cost = 1e4)
  expect_equal(fit$cutoff, best_cutoff(
    forest$y, predict(forest, type = "prob"), "Yes", "cost",
    cost = loans$size[-(1:3)], alarm_cost = 1e4
  ))
  expect_identical(set_cutoff(forest, "cost", cost = loans$size[-(1:3)], alarm_cost = 1e4), fit)
  by_row <- set_cutoff(forest, "cost", cost = rep(5, 2000L))
  expect_identical(by_row$confusion, set_cutoff(forest, "cost", cost = 5)$confusion)
})

test_that("assess() gives the mean cost of the model's own classes, and plots every cut-off's", {
  fit <- set_cutoff(models$forest, 0.1)
  score <- loan_risk(fit, later)
  result <- assess(fit, later, cost = size, alarm_cost = 0.05 * size, weights = month)
  cost <- result[result$metric == "cost", ]
  expect_equal(cost$estimate, cost_at(0.1, score, later$month))
  expect_true(cost$lower < cost$estimate && cost$estimate < cost$upper)
  expect_draws(curve <- plot(result, "cost"))
  expect_equal(curve$cost, sapply(curve$cutoff, cost_at, score, later$month))

  both <- assess(models[c("tree", "logistic")], later, cost = size, alarm_cost = margin)
  at_half <- cost_at(0.5, loan_risk(models$logistic, later))
  expect_equal(both$estimate[both$metric == "cost"][2L], at_half)
  expect_draws(curves <- plot(both, "cost"))
  expect_named(curves, c("model", "cutoff", "cost"))

  missed <- loans$default == "Yes" & predict(fit) == "No"
  held_out <- estimates_of(assess(fit, cost = loans$size, alarm_cost = 1e-9))
  expect_equal(held_out[["cost"]], mean(loans$size * missed))
})

test_that("costs need two classes", {
  expect_refusal(assess(cart(Species ~ ., iris), iris, cost = 2), "`cost` needs two classes")
  expect_refusal(plot(assess(models$tree, later), "cost"), "`cost` in the call")
})

test_that("a slim model keeps its cut-off, and no row's cost", {
  fit <- set_cutoff(models$forest, "cost", cost = loans$size, alarm_cost = 1e4)
  small <- slim(fit)
  expect_identical(predict(small, later), predict(fit, later))
  expect_false(any(loans$size %in% rapply(unclass(small), c, "numeric")))
})
