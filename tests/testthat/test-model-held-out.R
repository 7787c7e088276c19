set.seed(4)
rows <- rare_rows(500, -2)
fit <- random_forest(y ~ ., rows,
  ntree = 60, xtest = rows[1:100, ], ytest = rows$y[1:100], keep.forest = TRUE
)

test_that("a plain forest is assessed on its out-of-bag predictions", {
  figures <- assess(fit)
  expect_equal(figures$estimate[1], auroc(rows$y, risk_of(fit), "Yes"))
  expect_equal(figures$estimate[figures$metric == "accuracy"], mean(fit$predicted == rows$y))
  numbers <- bagging(a ~ ., rows, ntree = 40)
  expect_equal(assess(numbers)$estimate[2], numbers$mse[40])
})

test_that("errors are cross-fitted when the out-of-bag rows chose the cut-off", {
  state <- .Random.seed
  tuned <- set_cutoff(fit, "f1")
  figures <- assess(tuned)
  expect_identical(.Random.seed, state)

  folds <- deal_folds(held_out_rows(fit))
  risk <- risk_of(fit)
  cutoffs <- sapply(1:5, function(k) best_cutoff(rows$y[folds != k], risk[folds != k], "Yes", "f1"))
  called <- risk >= cutoffs[folds]
  error <- mean(called != (rows$y == "Yes"))
  expect_equal(c(tuned$confusion[, 1:2]), c(table(rows$y, called)))
  expect_equal(tuned$err.rate[[60, "OOB"]], error)
  expect_equal(figures$estimate[figures$metric == "accuracy"], 1 - error)
  expect_identical(tuned$predicted, predict(tuned))
})

test_that("cross-fitting a calibration leaves the AUC alone", {
  calibrated <- calibrate(fit, method = "isotonic")
  expect_equal(assess(calibrated)[1, ], assess(fit)[1, ], ignore_attr = TRUE)
})

test_that("a test set follows the model's cut-off", {
  tuned <- set_cutoff(fit, 0.9)
  expect_identical(tuned$test$predicted, predict(tuned, rows[1:100, ]))
  expect_equal(tuned$test$err.rate[[60, "Test"]], mean(tuned$test$predicted != rows$y[1:100]))
})

test_that("folds share out each class, and keep groups whole", {
  counts <- table(deal_folds(list(truth = rows$y)), rows$y)
  expect_lte(max(apply(counts, 2, function(n) diff(range(n)))), 1)
  groups <- sample(60, 500, TRUE)
  folds <- deal_folds(list(truth = rows$y, groups = groups))
  expect_true(all(rowSums(table(groups, folds) > 0) == 1))
})

test_that("rows that were never out of bag are owned up to", {
  few <- random_forest(y ~ ., rows, ntree = 3, balance = "down")
  expect_identical(unname(is.na(few$predicted)), few$oob.times == 0)
  expect_output(print(few), "never out of bag")
  expect_warning(assess(few), "left out", class = "arboleda_warning")
})
