test_that("the area counts pairs, with ties as halves and with weights", {
  set.seed(1)
  for (n in c(5, 30, 400)) {
    for (digits in c(0, 1, 15)) {
      d <- random_scores(n, digits)
      weights <- rexp(n)
      expect_equal(auroc(d$truth, d$score), pairwise_auc(d$truth, d$score))
      expected <- pairwise_auc(d$truth, d$score, weights)
      expect_equal(auroc(d$truth, d$score, weights = weights), expected)
      expect_equal(roc_analysis(d$truth, d$score, weights = 1000 * weights)$auc, expected)
    }
  }
})

test_that("a perfectly wrong score has area 0, and a constant one is chance", {
  expect_identical(auroc(c(0, 0, 1, 1), 4:1), 0)
  constant <- roc_analysis(rep(0:1, c(8, 2)), rep(0.3, 10))
  expect_equal(c(constant$auc, constant$average_precision, constant$ks), c(0.5, 0.2, 0))
})

test_that("a million rows overflow nothing", {
  truth <- rep(0:1, 5e5)
  expect_equal(auroc(truth, seq_along(truth)), 0.5 + 1e-6, tolerance = 1e-12)
  expect_identical(auroc(truth, truth), 1)
})

test_that("the curve has every distinct score, and its cut-offs give its rates", {
  set.seed(2)
  extremes <- c(-Inf, -1.7e308, -1e308, -0, 0, 5e-324, 1, 1 + 2^-52, 1e308, 1.7e308)
  for (d in list(random_scores(300, 15), list(truth = rep(c(TRUE, FALSE), 5), score = extremes))) {
    curve <- roc_analysis(d$truth, d$score)$curve
    expect_equal(nrow(curve), length(unique(d$score)) + 1)
    rates <- vapply(curve$cutoff, rates_at, numeric(5), d$truth, d$score)
    expect_equal(curve$sensitivity, rates["sensitivity", ])
    expect_equal(curve$specificity, rates["specificity", ])
  }
})

test_that("average precision and KS follow their definitions", {
  set.seed(3)
  d <- random_scores(200)
  roc <- roc_analysis(d$truth, d$score)
  precisions <- vapply(d$score[d$truth], function(score) mean(d$truth[d$score >= score]), 0)
  expect_equal(roc$average_precision, mean(precisions))
  ks <- suppressWarnings(ks.test(d$score[d$truth], d$score[!d$truth], exact = FALSE))
  expect_equal(roc$ks, unname(ks$statistic))
})

test_that("intervals, cut-offs and paired tests equal pROC's", {
  skip_if_not_installed("pROC")
  set.seed(4)
  d <- random_scores(150)
  scores <- data.frame(one = d$score, other = round(d$score + rnorm(150), 1))
  peers <- lapply(scores, function(score) pROC::roc(d$truth, score, direction = "<", quiet = TRUE))
  one <- roc_analysis(d$truth, d$score, level = 0.9)
  delong <- as.vector(pROC::ci.auc(peers$one, conf.level = 0.9))[c(1, 3)]
  expect_equal(unname(one$ci), delong, tolerance = 0.02)
  expect_equal(one$curve$cutoff, rev(peers$one$thresholds))

  both <- roc_analysis(d$truth, scores)
  test <- pROC::roc.test(peers$one, peers$other, method = "delong", paired = TRUE)
  expect_equal(both$auc, vapply(peers, function(peer) as.vector(peer$auc), 0))
  expect_equal(both$comparison$p_value, test$p.value)
  expect_equal(c(both$comparison$lower, both$comparison$upper), as.vector(test$conf.int))
})

test_that("several scores are compared in all pairs, on the rows that all have", {
  truth <- c(0, 1, 0, 1, 0, 1)
  expect_warning(roc <- roc_analysis(truth, list(a = 1:6, 1:6, c = c(NA, 5:1))), "1 of 6")
  expect_named(roc$auc, c("a", "score 2", "c"))
  expect_equal(roc$comparison$p_value[1], 1)
  expect_equal(as.vector(table(roc$curve$model)), rep(6, 3))
  expect_output(print(roc), "5 rows.*Positive class: 1.*Paired")
})

test_that("one positive row leaves the interval undefined", {
  expect_true(all(is.na(roc_analysis(c(0, 0, 1), 1:3)$ci)))
  expect_refusal(roc_analysis(0:1, 1:2, level = 95), "between 0 and 1")
})

test_that("a comparison with few events is their paired t test, if the other rows tell nothing", {
  one <- c(1:100, 90.5, 70.5, 99.5, 60.5, 80.5)
  other <- c(1:100, 50.5, 60.5, 70.5, 65.5, 30.5)
  # Copies of the negative rows take their part in the variance towards 0.
  rows <- c(rep(1:100, 200), 101:105)
  compared <- roc_analysis(rows > 100, list(one[rows], other[rows]))$comparison
  expected <- t.test((one - other)[101:105] / 100)
  expect_equal(c(compared$lower, compared$upper), expected$conf.int[1:2], tolerance = 1e-3)
  expect_equal(compared$p_value, expected$p.value, tolerance = 1e-3)
})
