test_that("the interval covers the area with five events", {
  set.seed(1)
  truth <- rep(0:1, c(100, 5))
  for (gap in c(1, 2.3)) {
    limits <- replicate(400, roc_analysis(truth, rnorm(105, gap * truth))$ci)
    area <- pnorm(gap / sqrt(2))
    expect_gt(mean(limits["lower", ] <= area & area <= limits["upper", ]), 0.92)
  }
})

test_that("with many events the interval is DeLong's, whatever the classes' spreads", {
  set.seed(2)
  negatives <- rnorm(3000)
  positives <- rnorm(1000, 2, sd = 3)
  wins <- outer(positives, negatives, ">")
  reach <- qnorm(0.975) * sqrt(var(rowMeans(wins)) / 1000 + var(colMeans(wins)) / 3000)
  limits <- roc_analysis(rep(0:1, c(3000, 1000)), c(negatives, positives))$ci
  expect_equal(unname(limits), mean(wins) + c(-reach, reach), tolerance = 0.002)
})

test_that("a perfect score has a width, which weights of rounding size do not change", {
  truth <- rep(0:1, c(200, 5))
  limits <- roc_analysis(truth, 1:205)$ci
  expect_lt(limits[["lower"]], 0.9)
  expect_identical(limits[["upper"]], 1)
  expect_equal(unname(roc_analysis(truth, 205:1)$ci), unname(1 - rev(limits)))
  expect_equal(roc_analysis(truth, 1:205, weights = 0.1 + 1:205 / 1e12)$ci, limits)
})

test_that("events that tie at the top do not borrow certainty from the other class", {
  score <- rep(c(0, 1, 1), c(900, 100, 5))
  expect_lt(roc_analysis(rep(0:1, c(1000, 5)), score)$ci[["lower"]], 0.8)
})
