withr::local_seed(1)
firms <- seeded(firms_for_partners())

test_that("a grown forest is the one that its seed gives at the full size", {
  for (fit_with in forest_variants(firms)) {
    grown <- grow(grow(seeded(fit_with(ntree = 12)), firms, 1), firms, how.many = 17)
    whole <- seeded(fit_with(ntree = 30))
    expect_identical(but_for(grown, "importance"), but_for(whole, "importance"))
    expect_equal(grown$importance, whole$importance)
  }
})

test_that("the cut-off and the calibration are learnt again", {
  tuned <- function(ntree) {
    set_cutoff(calibrate(seeded(random_forest(failed ~ . - risk, firms, ntree))), "f1")
  }
  expect_equal(but_for(grow(tuned(15), firms, 25)), but_for(tuned(40)))

  fit <- random_forest(failed ~ . - risk, firms[1:160, ], 20) |> calibrate(firms[161:240, ])
  expect_warning(grown <- grow(fit, firms[1:160, ], 5), "dropped", class = "arboleda_warning")
  expect_null(grown$calibration)
})

test_that("randomForest's form finds the data in the call, and draws no random number", {
  local_rows <- firms[1:100, ]
  fit <- seeded(random_forest(failed ~ debt + cash, local_rows, ntree = 10))
  withr::local_seed(2)
  before <- .Random.seed
  expect_identical(grow(fit, 5), grow(fit, local_rows, 5))
  expect_identical(.Random.seed, before)
  expect_identical(update(grow(fit, how.many = 5))$ntree, 15L)
  expect_identical(grow(bagging(firms[1:4], firms$risk, 3), 2)$ntree, 5L)

  local_rows$debt[1L] <- 99
  expect_refusal(grow(fit, 5), "predictors differ")
  rm(local_rows)
  expect_refusal(grow(fit, 5), "needs the `data`")
})

test_that("figures of a test set do not outlive the trees that they describe", {
  fit <- bagging(firms[1:4], firms$risk, 5, xtest = firms[1:9, 1:4], ytest = firms$risk[1:9])
  expect_warning(grown <- grow(fit, firms, 5), "test", class = "arboleda_warning")
  expect_null(grown$test)
})

test_that("what cannot be grown says why", {
  refused <- function(expr, cause) expect_error(expr, cause, class = "arboleda_error")
  fit <- random_forest(failed ~ debt, firms, 5)
  refused(grow(fit, firms), "how.many")
  refused(grow(fit, firms, 1e6), "how.many")
  refused(grow(fit, firms, 5, thread = 1), "threads")
  refused(grow(update(fit, keep.forest = FALSE), firms, 5), "keep.forest")
  refused(grow(adaboost(failed ~ debt, firms, 2), firms, 5), "Boosting")
  refused(grow(random_forest(firms[1:3], ntree = 2), firms, 5), "unsupervised")
  refused(grow(cart(failed ~ debt, firms), firms, 5), "random_forest")
})
