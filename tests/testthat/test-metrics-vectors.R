test_that("every coding of the classes and the score gives the same area", {
  truth <- c(0, 0, 1, 0, 1, 1)
  score <- c(1, 2, 3, 4, 5, 6) / 10
  labels <- c("no", "s\u00ed")[truth + 1]
  prob <- cbind(score, 1 - score)
  colnames(prob) <- c("s\u00ed", "no")
  areas <- c(
    auroc(truth, score), auroc(truth == 1, 1:6), auroc(factor(truth, 1:0), cbind(score)),
    auroc(truth + 1, ordered(score), 2), auroc(labels, prob, "s\u00ed"),
    auroc(labels, as.data.frame(prob), "no"), auroc(data.frame(truth), score),
    auroc(iconv(labels, "UTF-8", "latin1"), score, "s\u00ed"),
    auroc(factor(labels, c("unused", "s\u00ed", "no")), score, "s\u00ed")
  )
  expect_equal(areas, rep(8 / 9, 9))
})

test_that("the positive class is never guessed", {
  expect_refusal(auroc(c("a", "b"), 1:2), "positive")
  expect_refusal(auroc(1:2, 1:2), "positive")
  expect_refusal(auroc(c("a", "b"), 1:2, "c"), '"a" or "b"')
})

test_that("incomplete rows are left out aloud, and weightless ones quietly", {
  expect_warning(area <- auroc(c(0, 1, NA, 1), c(1, 2, 3, NaN)), "2 of 4")
  expect_equal(area, 1)
  expect_warning(auroc(c("a", "b", ""), 1:3, "b"), "1 of 3")
  expect_equal(expect_silent(auroc(c(0, 1, 0), 1:3, weights = c(1, 1, 0))), 1)
})

test_that("bad vectors are refused with their cause", {
  expect_refusal(auroc(c(0.2, 0.9), 0:1), "not scores such as 0.2")
  expect_refusal(auroc(0:1, 1:3), "has 2 values")
  expect_refusal(auroc(0:1, c("1,5", "2")), "numeric")
  expect_refusal(auroc(0:1, factor(0:1)), "numeric")
  expect_refusal(auroc(0:1, diag(2)), "column")
  expect_refusal(auroc(list(0, 1), 1:2), "truth")
  expect_refusal(auroc(c(1, 1), 1:2), 'no row is "0"')
  expect_refusal(auroc(logical(), numeric()), "No row")
  expect_refusal(auroc(iris$Species, iris$Petal.Width, "setosa"), "two classes, not 3")
  expect_refusal(auroc(c("Yes", "yes ", "No"), 1:3, "Yes"), "alike")
  expect_refusal(auroc(0:1, 1:2, postive = 1), "Did you mean")
  for (weights in list(c(-1, 1), c(0, 0), c(NA, 1), 1)) {
    expect_refusal(auroc(0:1, 1:2, weights = weights), "weights")
  }
})
