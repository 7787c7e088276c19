skip_if_not_installed("survival")

# The approximate statistic of survdiff(), for these rows parted so.
log_rank_of <- function(rows, is_left) {
  test <- survival::survdiff(survival::Surv(rows$time, rows$status) ~ is_left)
  sum((test$obs - test$exp)^2 / pmax(test$exp, 1e-300))
}

test_that("every split of a tree has the greatest log-rank statistic at its node", {
  rows <- seeded(followed_rows(90, digits = 1L))
  rows[1:2, c("time", "status")] <- list(0, 0:1)
  rows$time[rows$status == 1] <- rows$time[rows$status == 1] + 0.1
  grown <- function(depth) {
    random_forest(
      by_time, rows, 1L, 3L, minbucket = 8L, maxdepth = depth, replace = FALSE, sampsize = 90L
    )
  }
  nodes <- rep(1L, 90L)
  for (depth in 1:3) {
    leaves <- predict(grown(depth), rows, type = "leaf")[, 1L]
    for (own in split(seq_along(nodes), nodes)) {
      if (length(unique(leaves[own])) == 1L) next
      best <- max(vapply(rows[own, 1:3], function(x) {
        cuts <- sort(x)[8:(length(x) - 8L)]
        max(vapply(cuts, function(cut) log_rank_of(rows[own, ], x <= cut), 0))
      }, 0))
      expect_equal(log_rank_of(rows[own, ], leaves[own] == leaves[own[1L]]), best)
    }
    nodes <- leaves
  }
  expect_gt(length(unique(nodes)), 4L)
})

test_that("a curve is Kaplan and Meier's, under the forest's weights and the rows' own", {
  rows <- seeded(transform(followed_rows(150, digits = 1L), w = runif(150)))
  fit <- seeded(random_forest(by_time, rows, 15L, weights = w, keep.inbag = TRUE))
  leaves <- predict(fit, rows, type = "leaf")
  times <- c(2, 0.3, 0, 0.3, 100)
  expected <- function(row, trees, others) {
    shares <- vapply(trees, function(t) proportions(others & leaves[, t] == leaves[row, t]), rows$w)
    curve_of_rows(rows, times, rowSums(shares) * rows$w)
  }
  fitted <- unname(predict(fit, rows, type = "survival", times = times))
  first <- unname(predict(fit, rows, type = "survival", times = times, ntree = 3L))
  held_out <- unname(predict(fit, type = "survival", times = times))
  for (row in 1:4) {
    expect_equal(fitted[row, ], expected(row, 1:15, TRUE))
    expect_equal(first[row, ], expected(row, 1:3, TRUE))
    expect_equal(held_out[row, ], expected(row, which(fit$inbag[row, ] == 0), 1:150 != row))
  }
})

test_that("curves start at 1, never rise, average to Kaplan-Meier and are near the truth", {
  rows <- seeded(followed_rows(2500))
  training <- rows[1:2000, ]
  new <- rows[-(1:2000), ]
  times <- c(min(training$time[training$status == 1]) / 2, 0.1, 0.5, 1, 2)
  truth <- exp(-outer(true_hazard(new), times))
  overall <- curve_of_rows(training, times)
  fits <- seeded(list(
    random_forest(by_time, training, 60L), bagging(by_time, training, 60L),
    gradient_boost(by_time, training)
  ))
  for (fit in fits) {
    curves <- unname(predict(fit, new, type = "survival", times = times))
    expect_true(all(curves[, 1L] == 1, apply(curves, 1L, diff) <= 0, curves >= 0))
    fitted <- predict(fit, training, type = "survival", times = times)
    expect_lt(max(abs(colMeans(fitted) - overall)), 0.025)
    expect_lt(mean((curves - truth)^2), mean(sweep(truth, 2L, overall)^2) / 3)
    expect_gt(cor(predict(fit, new, type = "risk"), true_hazard(new), method = "spearman"), 0.8)
  }
})

test_that("weights undo the sampling of those who were censored", {
  rows <- seeded(followed_rows(3000))
  kept <- rows[rows$status == 1 | seq_len(3000) %% 8L == 0L, ]
  fit <- seeded(random_forest(by_time, kept, 40L, weights = ifelse(status == 1, 1, 8)))
  curves <- predict(fit, rows, type = "survival", times = c(0.5, 1))
  expect_lt(max(abs(colMeans(curves) - curve_of_rows(rows, c(0.5, 1)))), 0.04)
})

test_that("a forest's size does not depend on the number of distinct times", {
  rows <- seeded(followed_rows(1000))
  size_of <- function(rows) serialized_size(seeded(random_forest(by_time, rows, 20L))$forest)
  expect_equal(size_of(rows), size_of(transform(rows, time = ceiling(4 * time))), tolerance = 0.15)
})

test_that("out-of-bag figures are survival's, and are the same after growing or joining", {
  rows <- seeded(followed_rows(200, digits = 1L))
  fit <- seeded(random_forest(by_time, rows, 30L, threads = 1L))
  theirs <- survival::concordance(fit$y ~ fit$predicted, reverse = TRUE)$concordance
  expect_equal(c(fit$concordance, assess(fit)$estimate[1L]), rep(theirs, 2L))
  expect_output(print(fit), "Concordance: 0")

  curves_of <- function(fit) predict(fit, type = "survival", times = 1:2)
  grown <- grow(seeded(random_forest(by_time, rows, 10L)), rows, 20L)
  expect_identical(curves_of(grown), curves_of(fit))
  other <- random_forest(by_time, rows, 10L)
  joined <- c(fit, other)
  again <- c(fit, other, data = rows)
  expect_equal(curves_of(joined), curves_of(again))
  expect_equal(joined$deviance[40L], again$deviance[40L])
  expect_equal(joined$concordance, again$concordance)
})

test_that("forests explain their risk, with identifiers, many levels and missing values", {
  rows <- seeded({
    rows <- followed_rows(1200)
    region <- sample(30L, 1200L, TRUE)
    transform(rows, time = time / 4^(region %% 2L), region = factor(region), id = factor(1:1200))
  })
  rows$a[1:100] <- NA
  rows$time[101L] <- NA
  fit <- seeded(random_forest(survival::Surv(time, status) ~ ., rows, 60L, importance = TRUE))
  rises <- importance(fit, "permutation", scale = FALSE)[, 1L]
  expect_setequal(names(sort(-rises))[1:2], c("a", "region"))
  expect_adds_up(shap(fit, rows[1:5, ]), predict(fit, rows[1:5, ]))
  expect_output(print(partial_dependence(fit, rows[1:5, ], "b")), "Predicted relative hazard")
  expect_equal(augment(fit, rows[1:5, ])$.pred, unname(predict(fit, rows[1:5, ], type = "risk")))
  expect_identical(dim(predict(fit, rows[0L, ], type = "survival", times = 1:2)), c(0L, 2L))
})

test_that("boosting a two-valued predictor gives Cox's model and Breslow's curves", {
  rows <- seeded(transform(followed_rows(300, digits = 1L), high = +(a > 0), w = runif(300)))
  formula <- survival::Surv(time, status) ~ high
  fit <- gradient_boost(formula, rows, 200L, 0.5, sampsize = 1, weights = w)
  cox <- survival::coxph(formula, rows, weights = w, ties = "breslow", model = TRUE)
  new <- data.frame(high = 0:1)
  expect_equal(unname(diff(log(predict(fit, new)))), unname(coef(cox)), tolerance = 1e-4)
  expect_equal(
    unname(predict(fit, new, type = "survival", times = c(0.2, 1))),
    unname(t(summary(survival::survfit(cox, new), times = c(0.2, 1))$surv)), tolerance = 1e-4
  )
})

test_that("boosting's held-out risks and curves are judged as new rows are", {
  rows <- seeded(followed_rows(4000))
  fit <- seeded(gradient_boost(by_time, rows[1:1000, ]))
  expect_equal(
    assess(fit, times = 1)$estimate, assess(fit, rows[-(1:1000), ], times = 1)$estimate,
    tolerance = 0.08
  )
  errors <- error_curve(fit, rows[-(1:1000), ])$error
  expect_lt(errors[fit$ntree], errors[1L])
  expect_refusal(predict(fit, rows, type = "survival", times = 1, ntree = 1L), "baseline")
})

test_that("what an ensemble cannot give is refused", {
  rows <- seeded(followed_rows(50))
  fit <- random_forest(by_time, rows, 5L)
  expect_refusal(predict(fit, rows, type = "survival"), "needs `times`")
  expect_refusal(predict(fit, rows, type = "survival", times = -1), "not negative")
  expect_refusal(predict(slim(fit), rows, type = "survival", times = 1), "slim")
  expect_identical(assess(slim(fit), rows)$estimate, assess(fit, rows)$estimate[1L])
  expect_refusal(predict(fit, rows, times = 1), "is for `type")
  expect_refusal(predict(bagging(a ~ b, rows, 2L), rows, type = "risk"), "is for survival")
  for (learner in c(random_forest, gradient_boost)) {
    expect_refusal(learner(survival::Surv(time, time + 1, status) ~ a, rows), "start times")
  }
  old <- options(arboleda.max_bytes = 1e4)
  on.exit(options(old))
  expect_refusal(predict(fit, rows, type = "survival", times = 1:100), "would take")
})
