# A weighted model estimates what it would in the population that its weights describe.

withr::local_seed(1L)
population <- rare_rows(30000L, -4)
new <- population[1:4000, ]
cases <- population[population$y == "Yes" | runif(30000L) < 0.05, ]
cases$w <- ifelse(cases$y == "Yes", 1, 20)
bagged <- ensembles[c("forest", "bagging")]

test_each(c(ensembles, cart = function(..., ntree) cart(...)), "undoes sampling", function(learn) {
  fit <- learn(y ~ ., cases, weights = w, ntree = 40L)
  expect_gt(mean(cases$y == "Yes"), 0.4)
  expect_lt(abs(mean(risk_of(fit, new)) - mean(population$y == "Yes")), 0.015)
})

test_that("so does a forest that is monotone, pruned or rebalanced", {
  for (setting in list(list(monotone = c(a = 1)), list(prune = TRUE), list(balance = "down"))) {
    fit <- do.call(bagging, c(list(y ~ ., cases, 30L, weights = cases$w), setting))
    expect_lt(abs(mean(risk_of(fit, new)) - mean(population$y == "Yes")), 0.01)
  }
})

test_each(bagged, "has the population's out-of-bag error", function(learn) {
  fit <- learn(y ~ ., cases, 40L, weights = w)
  expect_lt(abs(fit$err.rate[40L, "OOB"] - mean(predict(fit, new) != new$y)), 0.015)
})

test_each(ensembles, "undoes sampling by a numeric response", function(learn) {
  rows <- transform(population, y = a + rnorm(30000L))
  rows$w <- ifelse(rows$y > 1.5, 1, 20)
  rows <- rows[runif(30000L) < 0.5 / rows$w, ]
  expect_gt(mean(rows$y), 1.5)
  expect_lt(abs(mean(predict(learn(y ~ ., rows, 30L, weights = w), new))), 0.25)
})

test_each(ensembles, "finds far more of a class that weighs or costs more", function(learn) {
  rows <- population[4001:7000, ]
  found <- function(...) caught(learn(y ~ ., rows, 40L, ...), new)
  least <- found() + 0.3
  expect_gt(found(weights = ifelse(rows$y == "Yes", 20, 1)), least)
  expect_gt(found(loss = rbind(0:1, c(20, 0))), least)
  if (!identical(learn, adaboost)) expect_gt(found(classwt = c(1, 1)), least)
})

test_that("leaves are pooled by the mean weight of their rows", {
  for (n_classes in c(0L, 3L)) {
    data <- mixed_rows(150L, n_classes)
    weights <- rexp(150L)
    fit <- random_forest(y ~ ., data, 5L, weights = weights, keep.inbag = TRUE)
    pooled <- running_means(scores_by_tree(fit, data, weights), leaf_masses(fit, data, weights))
    found <- predict(fit, data, if (n_classes > 0L) "prob" else "response")
    expect_equal(as.matrix(found), pooled[[5L]], tolerance = 1e-6, ignore_attr = TRUE)
  }
})

test_that("the default leaf is as large as the classes' weights are apart, up to a limit", {
  leaf_of <- function(...) random_forest(y ~ ., cases, 1L, ...)$rules$minbucket
  expect_identical(leaf_of(weights = w), 20L)
  expect_identical(leaf_of(weights = w^3), as.integer(sqrt(min(table(cases$y)))))
  expect_identical(leaf_of(weights = runif(nrow(cases))), 1L)
  expect_identical(leaf_of(weights = w, minbucket = 2L), 2L)
  rising <- random_forest(a ~ b, cases, 1L, weights = 1 + 9 * (a < median(a)), monotone = c(b = 1))
  expect_identical(rising$rules$minbucket, 10L)
})

test_that("a list of other limits, as parsnip gives, leaves the size of a leaf to the weights", {
  leaf_of <- function(...) bagging(y ~ ., cases, 1L, list(...), weights = w)$rules$minbucket
  expect_identical(leaf_of(minsplit = 2L, cp = 0), 20L)
  expect_identical(leaf_of(minsplit = 90L), 30L)
  expect_identical(leaf_of(minbucket = 2L), 2L)
})

test_each(bagged, "gives a table of counts the error of its people", function(learn) {
  counts <- subset(as.data.frame(UCBAdmissions), Freq > 0)
  people <- counts[rep(seq_len(nrow(counts)), counts$Freq), 1:3]
  error_of <- function(...) learn(Admit ~ ., ..., ntree = 100L)$err.rate[[100L, "OOB"]]
  expect_lt(abs(error_of(counts, weights = Freq) - error_of(people)), 0.03)
})

test_each(bagged, "is grown, joined and explained with its weights", function(learn) {
  rows <- cases[1:400, ]
  fit_with <- function(ntree, seed = 1L) seeded(learn(y ~ ., rows, ntree, weights = w), seed)
  fit <- fit_with(8L)
  figures <- c("forest", "votes", "predicted", "err.rate")
  expect_equal(grow(fit_with(3L), rows, 5L)[figures], fit[figures])
  other <- fit_with(6L, 2L)
  expect_equal(risk_of(c(fit, other)), risk_of(c(fit, other, data = rows)))
  expect_matches_prediction(fit, rows[1:20, ], "a", class = levels(rows$y))
  expect_equal(risk_of(get_tree(fit, 1L), rows), risk_of(fit, rows, ntree = 1L), tolerance = 1e-6)
})
