rare_firms <- function(n = 1500L) {
  firms <- data.frame(a = stats::rnorm(n), b = stats::rnorm(n))
  firms$y <- factor(ifelse(stats::runif(n) < stats::plogis(firms$a - 3.4), "Yes", "No"))
  firms
}

printed_auc <- function(fit) as.double(sub(".*AUC[^:]*: ([0-9.]+).*", "\\1", printed(fit)))

test_that("every model names the identifiers that it left out", {
  fits <- list(
    cart(Species ~ ., iris), random_forest(Species ~ ., iris, ntree = 5),
    bagging(Species ~ ., iris, ntree = 5), adaboost(Species ~ ., iris, ntree = 5),
    random_forest(iris[1:4], ntree = 5)
  )
  for (fit in fits) {
    expect_false(grepl("identifier", printed(fit)))
    fit$schema$left_out <- c("tax id", "{name}")
    expect_match(printed(fit), "or copies of the response: tax id, {name}", fixed = TRUE)
  }
})

test_that("a rare class brings the held-out AUC", {
  withr::local_seed(1)
  firms <- rare_firms()
  fit <- random_forest(y ~ ., firms, ntree = 50)
  score <- predict(fit, type = "prob")[, "Yes"]
  gaps <- outer(score[firms$y == "Yes"], score[firms$y == "No"], "-")
  expect_equal(printed_auc(fit), mean((gaps > 0) + (gaps == 0) / 2), tolerance = 1e-3)
  boosted <- adaboost(y ~ ., firms, ntree = 10, balance = "down")
  expect_match(printed(boosted), "Cross-validated AUC")
  expect_false(grepl("AUC", printed(adaboost(y ~ ., firms, ntree = 10))))
  expect_false(grepl("AUC", printed(random_forest(Species ~ ., iris, ntree = 5))))
  few <- random_forest(Species ~ ., iris[1:108, ], ntree = 20)
  expect_match(printed(few), "AUC of virginica against the rest")
})

test_that("every model points to the remedies, only if it neglects a rare class", {
  withr::local_seed(1)
  firms <- rare_firms()
  plain <- transform(firms, y = a > 1.7)
  bagged <- function(...) bagging(..., ntree = 30)
  for (learner in list(cart, random_forest, bagged, adaboost)) {
    expect_match(printed(learner(y ~ ., firms)), "Yes is .*set_cutoff\\(\\) or .*`balance`")
    expect_false(grepl("set_cutoff", printed(learner(y ~ ., plain))))
  }
  balanced <- random_forest(y ~ ., firms, ntree = 50, balance = "down")
  expect_false(grepl("set_cutoff", printed(balanced)))
})
