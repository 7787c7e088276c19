test_that("probabilities are calibrated, and more of the rare class is caught", {
  set.seed(1)
  train <- rare_rows(4000)
  test <- rare_rows(20000)
  plain <- caught(random_forest(y ~ ., train, ntree = 60), test)
  for (model in ensembles) {
    for (balance in balances) {
      ntree <- if (identical(model, adaboost)) 15 else 60
      fit <- model(y ~ ., train, ntree = ntree, balance = balance)
      risk <- risk_of(fit, test)
      slope <- coef(glm(test$y ~ qlogis(risk), family = binomial))[[2]]
      expect_lt(abs(slope - 1), 0.2)
      expect_lt(abs(mean(risk) - mean(train$y == "Yes")), 0.01)
      expect_gt(caught(fit, test), plain + 0.3)
      expect_equal(fit$cutoff, mean(train$y == "Yes"))
      expect_class_follows_cutoff(fit, test)
    }
  }
})

test_that("with shuffled labels, held-out rows find nothing", {
  set.seed(2)
  rows <- rare_rows(2000, -2.5)
  rows$y <- sample(rows$y)
  for (model in ensembles) {
    for (balance in balances) {
      figures <- assess(model(y ~ ., rows, ntree = 30, balance = balance))
      found <- figures$estimate[figures$metric %in% c("auc", "balanced_accuracy")]
      expect_lt(max(abs(found - 0.5)), 0.08)
    }
  }
})

test_that("a tree does not depend on the rows outside its bag", {
  set.seed(3)
  rows <- rare_rows(400, -2)
  for (balance in balances) {
    grow_one <- function(rows) {
      set.seed(4)
      random_forest(y ~ ., rows, ntree = 1, minbucket = 1, balance = balance, keep.inbag = TRUE)
    }
    fit <- grow_one(rows)
    out <- fit$inbag[, 1] == 0
    moved <- rows
    moved[out, c("a", "b")] <- rnorm(2 * sum(out), 3)
    expect_identical(grow_one(moved)$forest$trees, fit$forest$trees)
    expect_equal(c(tapply(fit$inbag[, 1], rows$y, sum)), c(table(rows$y)))
  }
})

test_that("every class weighs the same in a tree's root, whatever the case weights", {
  set.seed(5)
  rows <- three_class_rows(600)
  for (balance in balances) {
    fit <- random_forest(y ~ ., rows, 20, maxnodes = 1, weights = rexp(600), balance = balance)
    expect_equal(range(out_of_bag_scores(fit), na.rm = TRUE), c(1, 1) / 3, tolerance = 1e-4)
  }
})

test_that("groups stay together, so copies of a row cannot vouch for it", {
  set.seed(6)
  firms <- rare_rows(400, -1.5)
  firms$y <- sample(firms$y)
  rows <- cbind(firms[rep(1:400, each = 4), ], firm = rep(1:400, each = 4))
  for (model in ensembles) {
    fit <- model(y ~ ., rows, ntree = 30, maxdepth = 12, groups = firm, balance = "smote")
    expect_lt(assess(fit)$estimate[1], 0.62)
  }
})

test_that("awkward data fit, and the same for any number of threads", {
  set.seed(7)
  rows <- three_class_rows(300)
  rows$y <- factor(replace(as.character(rows$y), 1, "lone"), c("unused", "lone", levels(rows$y)))
  rows$a[2:20] <- c(NA, Inf, -Inf, rep(NA, 16))
  rows$f <- sample(c(letters[1:4], NA), 300, TRUE)
  rows$flag <- runif(300) < 0.3
  rows$w <- c(1, rpois(299, 2))
  for (model in ensembles) {
    for (balance in balances) {
      probabilities <- lapply(c(1, 3), function(threads) {
        set.seed(8)
        fit <- model(y ~ ., rows, ntree = 8, weights = w, balance = balance, threads = threads)
        predict(fit, rows, type = "prob")
      })
      expect_identical(probabilities[[1]], probabilities[[2]])
      expect_equal(unname(rowSums(probabilities[[1]])), rep(1, 300))
      expect_true(all(probabilities[[1]][, "unused"] == 0))
    }
  }
})

test_that("of many classes, the greatest probability over prevalence is chosen", {
  set.seed(9)
  train <- three_class_rows(2000)
  test <- three_class_rows(4000)
  fit <- random_forest(y ~ ., train, ntree = 60, balance = "up")
  prevalence <- c(proportions(table(train$y)))
  prob <- predict(fit, test, type = "prob")
  expect_equal(fit$cutoff, prevalence)
  expect_equal(colMeans(prob), prevalence, tolerance = 0.04)
  expect_identical(as.integer(predict(fit, test)), max.col(t(t(prob) / prevalence), "first"))
  expect_gt(caught(fit, test, "small"), 0.5)
})

test_that("a cut-off or a loss acts on the calibrated probabilities", {
  set.seed(10)
  rows <- rare_rows(800)
  for (model in ensembles) {
    fit <- model(y ~ ., rows, ntree = 20, balance = "down", cutoff = 0.3)
    expect_identical(class_of(fit, rows) == "Yes", risk_of(fit, rows) >= 0.3)
    fit <- model(y ~ ., rows, ntree = 20, balance = "down", loss = matrix(c(0, 3, 1, 0), 2))
    expect_identical(class_of(fit, rows) == "Yes", risk_of(fit, rows) >= 0.25)
  }
})

test_that("rebalanced boosting runs its rounds in every variant", {
  set.seed(11)
  rows <- rare_rows(600)
  for (balance in balances) {
    for (variant in list(list(), list(boos = TRUE), list(algorithm = "M2"))) {
      fit <- do.call(adaboost, c(list(y ~ ., rows, ntree = 30, balance = balance), variant))
      expect_identical(fit$ntree, 30L)
    }
  }
  other <- rare_rows(600)
  fit <- adaboost(y ~ ., rows, balance = "down", validation = other)
  votes <- predict(fit, other, type = "vote")
  wrong <- (votes[, "Yes"] >= 0.5) != (other$y == "Yes")
  expect_equal(fit$validation.error[fit$ntree], mean(tapply(wrong, other$y, mean)))
})

test_that("pruned bagging keeps the splits that find the rare class", {
  set.seed(12)
  fit <- bagging(y ~ ., rare_rows(1500), ntree = 70, balance = "down", prune = TRUE)
  expect_gt(assess(fit)$estimate[1], 0.72)
})

test_that("what cannot be balanced honestly is refused", {
  set.seed(13)
  rows <- rare_rows(200, -1)
  refused <- function(code, text) expect_error(code, text, class = "arboleda_error")
  refused(random_forest(a ~ ., rows, balance = "down"), "for classification")
  refused(random_forest(y ~ ., rows, balance = TRUE), "must be one of")
  refused(random_forest(y ~ ., upsample(y ~ ., rows), balance = "down"), "real rows")
  refused(random_forest(y ~ ., rows, balance = "up", classwt = 1:2), "only one")
  refused(adaboost(y ~ ., rows[rows$y == "No", ], balance = "up"), "two classes")
  refused(bagging(y ~ ., rows, balance = "up", replace = FALSE, sampsize = 200), "every tree")
  refused(adaboost(y ~ ., rows, balance = "up", groups = rows$y), "two groups")
})

test_that("print() shows the balance, the calibration and the cut-off", {
  set.seed(14)
  for (model in ensembles) {
    fit <- model(y ~ ., rare_rows(300), ntree = 20, balance = "smote")
    expect_output(print(fit), "Balance: SMOTE.*logistic calibration.*Cut-off: .*Cross-fitted")
  }
})
