costly_rows <- function(n_classes) {
  withr::local_seed(1L)
  data <- mixed_rows(150L, n_classes)
  data[data$y != "c1" | runif(150L) < 0.4, ]
}

test_that("classwt gives the classes their priors, in splits and in leaves", {
  for (prior in list(c(1, 1), c(5, 1, 2))) {
    data <- costly_rows(length(prior))
    fit <- seeded(bagging(y ~ ., data, 1L, classwt = prior, maxdepth = 3L, keep.inbag = TRUE))
    weights <- c(prior / table(data$y))[data$y]
    expect_best_splits(fit, data, weights, fit$rules$minbucket)
    expected <- scores_by_tree(fit, data, weights)[[1L]]
    expect_equal(unname(predict(fit, data, "prob")), expected, tolerance = 1e-6)
    named <- seeded(update(fit, classwt = rev(setNames(10 * prior, levels(data$y)))))
    expect_equal(predict(named, data, "prob"), predict(fit, data, "prob"))
  }
})

test_that("a loss acts on splits through altered priors, and on classes, but not on shares", {
  for (loss in list(rbind(c(0, 4.3), c(1, 0)), rbind(c(0, 7.1, 2), c(1, 0, 1.3), c(3.7, 1, 0)))) {
    data <- costly_rows(nrow(loss))
    fit <- seeded(bagging(y ~ ., data, 5L, loss = loss, maxdepth = 3L, keep.inbag = TRUE))
    expect_best_splits(fit, data, rowSums(loss)[data$y])
    by_tree <- scores_by_tree(fit, data)
    shares <- running_means(by_tree)[[5L]]
    expect_equal(unname(predict(fit, data, "prob")), shares, tolerance = 1e-6)
    cheapest <- function(scores) leaders(-scores %*% loss)
    expect_identical(as.integer(predict(fit, data)), cheapest(shares))
    out_of_bag <- running_means(by_tree, fit$inbag == 0L)
    expect_equal(unname(fit$err.rate), plain_curve(out_of_bag, data$y, decide = cheapest))

    dimnames(loss) <- list(levels(data$y), levels(data$y))
    turned <- loss[rev(rownames(loss)), ]
    expect_identical(predict(seeded(update(fit, loss = turned)), data), predict(fit, data))
  }
})

test_that("the scale of the weights changes nothing", {
  data <- costly_rows(3L)
  weights <- seeded(runif(nrow(data)))
  for (learner in ensembles) {
    scores <- function(w) predict(seeded(learner(y ~ ., data, 5L, weights = w)), data, "prob")
    expect_equal(scores(1000 * weights), scores(weights), tolerance = 1e-6)
    expect_equal(scores(rep(1 / nrow(data), nrow(data))), scores(NULL))
  }
})

test_that("a row of zero weight shapes no tree and enters no error", {
  data <- costly_rows(3L)
  weights <- rep(0:1, c(20L, nrow(data) - 20L))
  fit <- seeded(random_forest(y ~ ., data, 9L, weights = weights))
  changed <- data
  changed$y[1:20] <- "c2"
  refit <- seeded(update(fit, data = changed))
  expect_identical(refit[c("forest", "err.rate")], fit[c("forest", "err.rate")])
})

test_that("bad losses and priors are refused", {
  fit <- function(...) random_forest(cultivar ~ ., wine, 1L, ...)
  expect_refusal(fit(loss = 1 - diag(2L)), "3 x 3")
  expect_refusal(fit(loss = matrix(1, 3L, 3L)), "diagonal")
  expect_refusal(fit(loss = diag(3L) - 1), "negative")
  expect_refusal(fit(loss = rbind(0, c(1, 0, 1), c(1, 1, 0))), "free")
  expect_refusal(fit(loss = `rownames<-`(1 - diag(3L), letters[1:3])), "names")
  expect_refusal(fit(classwt = c(0, 1, 1)), "prior of zero")
  expect_refusal(random_forest(mpg ~ ., mtcars, loss = 1 - diag(2L)), "for classification")
})
