test_that("a saved model predicts the same in a new session", {
  skip_on_cran()
  skip_if_not_installed("callr")
  withr::local_seed(1L)
  data <- mixed_rows(100L, 3L)
  fits <- c(
    lapply(ensembles, function(learner) learner(y ~ . + scale(whole), data, 5L)),
    lapply(ensembles, function(learner) learner(whole ~ ., data, 5L))
  )
  path <- withr::local_tempfile()
  saveRDS(fits, path)
  score_all <- function(path, data) {
    loadNamespace("arboleda")
    lapply(readRDS(path), function(fit) {
      list(fit$format, predict(fit, data), arboleda::error_curve(fit, data))
    })
  }
  expect_identical(callr::r(score_all, list(path, data)), score_all(path, data))
})

test_that("a model holds no predictor values, and nothing from where it was fitted", {
  for (learner in ensembles) {
    fit <- local({
      data <- data.frame(matrix(seeded(rnorm(1e5)), 200L), y = gl(2L, 100L))
      learner(y ~ ., data, 2L)
    })
    expect_lt(serialized_size(fit), 2e5)
  }
})

test_that("a model from a later format, or a damaged one, is an error", {
  fit <- random_forest(cultivar ~ ., wine, 2L)
  expect_refusal(predict(replace(fit, "format", 99L), wine), "later arboleda")
  tree <- fit$forest$trees[[2L]]
  for (damaged in list(tree[1:3], integer(), as.double(tree), replace(tree, 1L, 1000000L))) {
    fit$forest$trees[[2L]] <- damaged
    expect_refusal(predict(fit, wine), "damaged")
  }
})

test_that("no change to one word of a tree crashes the session", {
  data <- seeded(mixed_rows(40L, 3L))
  fit <- seeded(random_forest(y ~ ., data, 1L, maxdepth = 3L))
  tree <- fit$forest$trees[[1L]]
  outcomes <- outer(seq_along(tree), c(0L, -1L, 77777L), Vectorize(function(word, value) {
    fit$forest$trees[[1L]][word] <- value
    tryCatch(nrow(predict(fit, data, "prob")), arboleda_error = function(error) 0L)
  }))
  expect_setequal(outcomes, c(0L, 40L))
})
