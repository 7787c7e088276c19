# Each row's expected rise in the first tree's error: every out-of-bag row lends it its value.
expected_rises <- function(fit, data, variable) {
  out <- data[fit$inbag[, 1L] == 0L, ]
  error <- function(rows) {
    predicted <- predict(fit, rows, predict.all = TRUE)$individual[, 1L]
    if (is.factor(rows$y)) predicted != rows$y else (predicted - rows$y)^2
  }
  pairs <- out[rep(seq_len(nrow(out)), nrow(out)), ]
  pairs[[variable]] <- rep(out[[variable]], each = nrow(out))
  rowMeans(matrix(error(pairs), nrow(out))) - error(out)
}

test_that("permutation importance tends to its expectation: overall, by class and by row", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 3L)) {
    data <- mixed_rows(120L, n_classes)
    weights <- runif(120L, 0.2, 2)
    fit <- bagging(y ~ ., data, 1L,
      maxdepth = 4L, weights = weights, localImp = TRUE, nPerm = 1000L, keep.inbag = TRUE
    )
    out <- fit$inbag[, 1L] == 0L
    rises <- t(vapply(names(data)[-7L], expected_rises, numeric(sum(out)), fit = fit, data = data))
    expect_equal(fit$localImportance[, out], rises, tolerance = 0.08, ignore_attr = TRUE)
    expect_true(all(is.na(importance(fit, "local")[, !out])))
    shares <- cbind(if (n_classes > 0L) weights[out] * response_matrix(data$y[out]), weights[out])
    expect_equal(
      fit$importance[, seq_len(n_classes + 1L), drop = FALSE],
      fit$localImportance[, out] %*% proportions(shares, 2L),
      ignore_attr = TRUE
    )
  }
})

test_that("the standard error is that of the trees' own rises, and scales the importance", {
  data <- seeded(mixed_rows(1100L, 2L))
  fits <- lapply(1:4, function(ntree) seeded(random_forest(y ~ ., data, ntree, importance = TRUE)))
  totals <- vapply(fits, function(fit) fit$ntree * fit$importance[, 3L], numeric(6L))
  rises <- totals - cbind(0, totals[, -4L])
  fit <- fits[[4L]]
  expect_equal(fit$importanceSD[, 3L], sqrt((rowMeans(rises^2) - rowMeans(rises)^2) / 4))
  expect_equal(importance(fit, 1)[, 1L], rowMeans(rises) / fit$importanceSD[, 3L])
  expect_equal(importance(fit, class = "c2", scale = FALSE)[, 1L], fit$importance[, "c2"])
  expect_equal(importance(fit, 2)[, 1L], fit$importance[, "MeanDecreaseGini"])
  expect_identical(fit$forest, seeded(random_forest(y ~ ., data, 4L))$forest)
})
