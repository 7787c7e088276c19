test_that("the metrics equal caret's, whose table is the other way round", {
  skip_without_partners("caret")
  set.seed(1)
  columns <- c("Sensitivity", "Specificity", "Precision", "Neg Pred Value", "F1")
  for (k in c(2, 4)) {
    truth <- factor(sample(letters[1:k], 200, TRUE, prob = 1:k))
    predicted <- replace(truth, 1:120, sample(truth, 120))
    positive <- if (k == 2) "a"
    ours <- confusion(truth, predicted, positive)
    peer <- caret::confusionMatrix(predicted, truth, positive)
    expect_equal(as.vector(ours$table), as.vector(t(peer$table)))
    expect_equal(unname(ours$metrics[1:2]), unname(peer$overall[1:2]))
    by_class <- unname(rbind(peer$byClass)[, columns, drop = FALSE])
    expect_equal(unname(ours$by_class[seq_len(nrow(by_class)), , drop = FALSE]), by_class)
    expect_equal(unname(ours$metrics[3:7]), colMeans(by_class))
  }
})

test_that("MCC is the correlation of the classes' indicators", {
  set.seed(2)
  truth <- sample(3, 100, TRUE)
  predicted <- replace(truth, 1:50, sample(3, 50, TRUE))
  trace <- function(a, b) sum(diag(cov(diag(3)[a, ], diag(3)[b, ])))
  metrics <- confusion(truth, predicted)$metrics
  expected <- trace(truth, predicted) / sqrt(trace(truth, truth) * trace(predicted, predicted))
  expect_equal(metrics[["mcc"]], expected)
  expect_equal(metrics[["balanced_accuracy"]], mean(tapply(truth == predicted, truth, mean)))
})

test_that("known tables give their known figures", {
  kappa <- confusion(rep(c(0, 0, 1, 1), c(3, 4, 4, 3)), rep(c(0, 1, 0, 1), c(3, 4, 4, 3)))
  expect_equal(kappa$metrics[["kappa"]], -1 / 7)
  expect_true(all(confusion(c(0, 0, 1, 1), c(0, 0, 1, 1))$metrics == 1))
  never <- confusion(c(0, 0, 0, 1), c(0, 0, 0, 0))$metrics
  expect_equal(unname(never[c("kappa", "precision", "f1", "mcc")]), c(0, NA, 0, 0))
  expect_equal(confusion(rep(0:1, 1e5), rep(0:1, 1e5))$metrics[["mcc"]], 1)
})

test_that("classes are matched by label, and a logical prediction means positive", {
  truth <- c("No", "No", "No", "Yes", "Yes")
  called <- c(FALSE, FALSE, TRUE, TRUE, TRUE)
  expected <- confusion(truth, c("No", "No", "Yes", "Yes", "Yes"), "Yes")
  expect_equal(expected$table["No", "Yes"], 1)
  expect_equal(confusion(truth, factor(called, c(TRUE, FALSE), c("Yes", "No")), "Yes"), expected)
  expect_equal(confusion(truth, called, "Yes"), expected)
  expect_equal(confusion(truth == "Yes", called + 0)$metrics, expected$metrics)
  expect_equal(confusion((truth == "Yes") + 0, called)$metrics, expected$metrics)
  unused <- factor(truth, c("Maybe", "No", "Yes"))
  expect_equal(confusion(unused, called, "Yes")$metrics, expected$metrics)
  expect_output(print(expected), "truth.*Positive class: Yes")
})

test_that("weights act as repeated rows", {
  truth <- c("a", "b", "c", "a", "c")
  predicted <- c("a", "c", "c", "b", "a")
  expect_equal(
    confusion(truth, predicted, weights = 1:5)$metrics,
    confusion(rep(truth, 1:5), rep(predicted, 1:5))$metrics
  )
})

test_that("predictions in other terms than the truth are refused", {
  expect_refusal(confusion(c("No", "Yes"), c("No", "Yes")), "positive")
  expect_refusal(confusion(c("No", "Yes"), 0:1, "Yes"), "no label in common")
  expect_refusal(confusion(c("No", "Yes"), c("No", "yes"), "Yes"), "alike")
  expect_refusal(confusion(0:1, c(0.2, 0.7)), "not scores")
  expect_refusal(confusion(1:2000, 1:2000), "limit")
})

test_that("no rows are refused in the same words with weights as without", {
  none <- factor(character(), c("a", "b"))
  said <- function(...) tryCatch(confusion(none, none, ...), condition = conditionMessage)
  expect_identical(said(weights = double()), said())
})
