set.seed(3)
rows <- rare_rows(600, -2)
fit <- random_forest(y ~ ., rows, ntree = 40)
chosen <- function(fit) fit[c("calibration", "decision", "cutoff", "predicted", "confusion")]

test_that("steps are taken again from a forest's present out-of-bag scores", {
  other <- random_forest(y ~ ., rows, ntree = 60)
  adjust <- function(fit) calibrate(set_cutoff(calibrate(fit), 0.3), method = "isotonic")
  other$asked <- adjust(fit)$asked
  expect_identical(chosen(refit_decision(other)), chosen(adjust(`[[<-`(other, "asked", NULL))))
  expect_identical(refit_decision(fit), fit)
})

test_that("what new data chose is dropped when the trees change, and `balance` returns", {
  fresh <- rare_rows(400, -2)
  for (fit in list(fit, update(fit, balance = "down"))) {
    tuned <- set_cutoff(calibrate(fit, fresh), "f1", fresh)
    expect_warning(again <- refit_decision(tuned), "dropped", class = "arboleda_warning")
    expect_identical(again$cutoff, fit$cutoff)
    expect_identical(again$confusion, fit$confusion)
    expect_identical(risk_of(again, fresh), risk_of(fit, fresh))
  }
  tree <- calibrate(cart(y ~ ., rows, cp = 0), fresh)
  expect_warning(expect_null(prune(tree, 0.05)$calibration), "dropped")
})

test_that("a step replaces those that it makes idle", {
  once <- set_cutoff(calibrate(fit), 0.3)
  twice <- set_cutoff(calibrate(set_cutoff(calibrate(fit, method = "isotonic"), "f1")), 0.3)
  expect_identical(twice, once)
})

test_that("scores that tell nothing are still cut in the middle", {
  scored <- list(score = 0.2 + 1e-7 * (1:9))
  expect_equal(balanced_cutoff(scored, 0.19), scored$score[5])
})
