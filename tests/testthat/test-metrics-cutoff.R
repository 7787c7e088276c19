test_that("each method finds the optimum that a full search finds", {
  set.seed(1)
  for (trial in 1:10) {
    d <- random_scores(60)
    all <- as.data.frame(t(vapply(c(d$score, Inf), rates_at, numeric(5), d$truth, d$score)))
    chosen <- function(...) as.list(rates_at(best_cutoff(d$truth, d$score, ...), d$truth, d$score))
    expect_best <- function(merit, ...) expect_equal(merit(chosen(...)), max(merit(all)))
    expect_best(function(r) r$sensitivity + r$specificity)
    expect_best(function(r) -(1 - r$sensitivity)^2 - (1 - r$specificity)^2, method = "topleft")
    expect_best(function(r) r$f1, method = "f1")
    expect_best(function(r) -3 * r$missed - r$alarms, method = "cost", cost = 3)
    expect_best(function(r) r$specificity * (r$sensitivity >= 0.8), method = "sens", target = 0.8)
    expect_best(function(r) r$sensitivity * (r$specificity >= 0.9), method = "spec", target = 0.9)
  }
})

test_that("cut-offs equal pROC's, or the lowest of its tied ones", {
  skip_if_not_installed("pROC")
  set.seed(2)
  d <- random_scores(200)
  peer <- pROC::roc(d$truth, d$score, direction = "<", quiet = TRUE)
  best <- function(method) min(pROC::coords(peer, "best", best.method = method)$threshold)
  expect_equal(best_cutoff(d$truth, d$score), best("youden"))
  expect_equal(best_cutoff(d$truth, d$score, method = "topleft"), best("closest.topleft"))
})

test_that("ties go to more positives found, then to fewer false alarms", {
  expect_equal(best_cutoff(c(0, 1, 0, 1), 1:4), 1.5)
  expect_equal(best_cutoff(c(0, 0, 0, 1), 1:4, method = "specificity", target = 0.1), 3.5)
  expect_equal(best_cutoff(c(0, 1, 1, 1), 1:4, method = "sensitivity", target = 0.1), 1.5)
  expect_identical(best_cutoff(0:1, c(1, 1)), -Inf)
})

test_that("weights act as repeated rows", {
  set.seed(3)
  d <- random_scores(50)
  times <- sample(4, 50, replace = TRUE)
  expect_equal(
    best_cutoff(d$truth, d$score, method = "f1", weights = times),
    best_cutoff(rep(d$truth, times), rep(d$score, times), method = "f1")
  )
})

test_that("a method's settings are neither assumed nor ignored", {
  expect_refusal(best_cutoff(0:1, 1:2, method = "sensitivity"), "target")
  expect_refusal(best_cutoff(0:1, 1:2, method = "sensitivity", target = 90), "up to 1")
  expect_refusal(best_cutoff(0:1, 1:2, target = 0.9), "target")
  expect_refusal(best_cutoff(0:1, 1:2, method = "cost"), "cost")
  expect_refusal(best_cutoff(0:1, 1:2, cost = 2), "cost")
  expect_refusal(best_cutoff(0:1, c(Inf, 1), method = "specificity", target = 1), "infinite")
})

test_that("the cut-off of an ordered rating is the lowest rating to call positive", {
  rating <- ordered(rep(c(10, 20, 40, 50), 5L), c(10, 20, 30, 40, 50))
  truth <- rating >= "40"
  expect_identical(best_cutoff(truth, rating), rating[3L])
  expect_identical(rating >= best_cutoff(truth, rating), truth)
  expect_identical(best_cutoff(!truth, rating, method = "sensitivity", target = 1), rating[1L])
  expect_refusal(best_cutoff(!truth, rating, method = "specificity", target = 1), "no rating")
})
