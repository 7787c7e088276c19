two_columns <- function(score) cbind(no = 1 - score, yes = score)
as_answers <- function(hit) factor(hit, c(FALSE, TRUE), c("no", "yes"))

calibrated <- function(method, score, hit, at, weights = NULL) {
  calibration <- fit_calibration(two_columns(score), as_answers(hit), weights, method, "yes")
  apply_calibration(calibration, two_columns(at))[, "yes"]
}

for (method in c("logistic", "isotonic")) {
  test_that(paste(method, "calibration undoes a change of prevalence"), {
    set.seed(1)
    log_odds <- rnorm(50000, -3.5, 1.2)
    hit <- runif(50000) < plogis(log_odds)
    score <- round(plogis(log_odds + 3), 2)
    prob <- calibrated(method, score, hit, score)
    expect_lt(mean(abs(prob - plogis(log_odds))), 0.006)
    expect_equal(mean(prob), mean(hit), tolerance = 0.02)
    expect_equal(coef(glm(hit ~ qlogis(prob), binomial))[[2]], 1, tolerance = 0.05)
  })

  test_that(paste(method, "calibration rises strictly inside (0, 1), whatever it is given"), {
    set.seed(2)
    hit <- rep(c(TRUE, FALSE), c(30, 970))
    grid <- sort(c(0:1000 / 1000, 0.5 + 1e-8))
    for (score in list(hit + 0, 1 - hit, runif(1000), rep(0.2, 1000), 0.5 + hit * 1e-4)) {
      prob <- calibrated(method, score, hit, grid)
      expect_true(all(diff(c(0, prob, 1)) > 0))
    }
    expect_true(all(diff(c(0, calibrated(method, 0:1, c(FALSE, TRUE), grid), 1)) > 0))
    separated <- calibrated(method, hit + 0, hit, 0:1)
    expect_true(separated[1] < 0.01 && separated[2] > 0.9 && separated[2] < 0.99)
  })

  test_that(paste(method, "calibration of useless scores gives the prevalence"), {
    set.seed(3)
    hit <- runif(20000) < 0.05
    for (score in list(runif(20000), 1 - hit, rep(0, 20000))) {
      expect_lt(max(abs(calibrated(method, score, hit, 1:9 / 10) - mean(hit))), 0.01)
    }
  })

  test_that(paste(method, "calibration keeps a cut-off's decisions"), {
    set.seed(4)
    score <- round(runif(300), 2)
    truth <- as_answers(runif(300) < score^2)
    calibration <- fit_calibration(two_columns(score), truth, NULL, method, "no")
    prob <- apply_calibration(calibration, two_columns(score))[, "no"]
    for (cutoff in c(-Inf, 1 - score[1:5], 0.505, Inf)) {
      expect_identical(prob >= calibrated_score(calibration, cutoff), 1 - score >= cutoff)
    }
  })

  test_that(paste(method, "calibration follows weights, and passes over unscored rows"), {
    set.seed(5)
    score <- runif(2000)
    hit <- runif(2000) < score
    weights <- ifelse(hit, 0.1, 1)
    prob <- calibrated(method, score, hit, score, weights)
    expect_equal(weighted.mean(prob, weights), weighted.mean(hit, weights), tolerance = 0.03)
    weights <- 50 * c(weights, 1, 0)
    padded <- calibrated(method, c(score, NA, 1), c(hit, TRUE, FALSE), c(score, NA), weights)
    expect_equal(padded, c(prob, NA))
  })

  test_that(paste(method, "calibration takes many classes, and unused levels stay at 0"), {
    set.seed(6)
    odds <- exp(matrix(rnorm(30000), ncol = 3))
    real <- odds * rep(c(1, 0.2, 0.05), each = 10000)
    truth <- factor(max.col(real / rexp(30000)), 0:3)
    scores <- cbind(0, odds / rowSums(odds))
    calibration <- fit_calibration(scores, truth, method = method)
    prob <- apply_calibration(calibration, scores)
    expect_equal(rowSums(prob), rep(1, 10000))
    expect_identical(max(prob[, 1]), 0)
    expect_equal(colSums(prob)[-1] / tabulate(truth)[-1], rep(1, 3), tolerance = 0.005)
    expect_lt(mean(abs(prob[, -1] - real / rowSums(real))), 0.03)
    expect_equal(apply_calibration(calibration, scores[7, , drop = FALSE]), prob[7, , drop = FALSE])
    expect_identical(dim(apply_calibration(calibration, scores[0, ])), c(0L, 4L))
    expect_lt(length(serialize(calibration, NULL)), 5000)
  })
}

test_that("one class is certain if the scores agree, and is otherwise refused", {
  expect_equal(calibrated("logistic", c(1, 1), c(TRUE, TRUE), c(1, 1)), c(1, 1))
  expect_refusal(calibrated("logistic", c(0.2, 0.4), c(FALSE, FALSE), 0.5), "every row is")
  expect_refusal(calibrated("logistic", NA_real_, FALSE, 0.5), "no row")
})

test_that("pooling keeps the totals and the order, and leaves a heavy tie alone", {
  set.seed(7)
  score <- c(runif(5000), numeric(5000))
  pooled <- pool_scores(list(score = score, is_positive = runif(10000) < score, weights = NULL))
  expect_lte(length(pooled$score), 1001)
  expect_false(is.unsorted(pooled$score, strictly = TRUE))
  expect_equal(c(pooled$score[1], pooled$negatives[1]), c(0, 5000))
  expect_equal(sum(pooled$score * (pooled$positives + pooled$negatives)), sum(score))
})
