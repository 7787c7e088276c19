test_that("curves are labelled with their names, areas and cut-offs", {
  roc <- roc_analysis(c(0, 1, 0, 1), list(`a/b` = 1:4 / 5, flat = rep(0.5, 4)))
  expected <- c("a/b (AUC 0.750)", "Cut-off: youden", "0.3", "Positive class: 1", "Title")
  expect_true(all(expected %in% plotted_text(plot(roc, cutoffs = "youden", main = "Title"))))
  expect_true("flat (average precision 0.500)" %in% plotted_text(plot(roc, "pr")))
  expect_true("Cut-off: mine" %in% plotted_text(plot(roc, "lift", cutoffs = c(mine = 0.5, 2))))
  expect_true("Observed share" %in% plotted_text(plot(roc, "calibration")))
})

test_that("a marked cut-off sits at the rates that it gives", {
  set.seed(1)
  d <- random_scores(50)
  curve <- roc_analysis(d$truth, d$score)$curve
  cutoffs <- c(d$score[1:5], 0.123, -99, 99)
  expected <- vapply(cutoffs, rates_at, numeric(5), d$truth, d$score)["specificity", ]
  expect_equal(curve$specificity[marked_points(curve, cutoffs)$row], expected)
})

test_that("calibration bins hold equal numbers of rows", {
  set.seed(2)
  score <- sort(runif(100), decreasing = TRUE)
  truth <- runif(100) < score
  bins <- calibration_bins(roc_analysis(truth, score)$curve, 5, 100, 0.95)
  expect_equal(bins$x, colMeans(matrix(score, 20)))
  expect_equal(bins$y, colMeans(matrix(truth, 20)))
  expect_refusal(plot(roc_analysis(truth, 2 * score), "calibration"), "needs probabilities")
})
