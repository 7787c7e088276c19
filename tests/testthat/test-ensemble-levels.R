withr::local_seed(1L)

# Rows of a branch, whose `effects` on the log-odds are known.
branch_rows <- function(n, effects) {
  rows <- data.frame(a = rnorm(n), b = rnorm(n), branch = factor(sample(length(effects), n, TRUE)))
  rows$score <- rows$a + effects[rows$branch] + rlogis(n)
  rows$y <- factor(ifelse(rows$score > 1.5, "Yes", "No"))
  rows
}

auc_on <- function(fit, rows) auroc(rows$y, risk_of(fit, rows), "Yes")

effects <- rnorm(100L, sd = 1.5)
telling <- split(branch_rows(6000L, effects), rep(c("train", "test"), 3000L))
train <- telling$train

test_each(ensembles, "is neither spoilt by meaningless levels nor proud of them", function(learn) {
  for (n_levels in c(25L, 300L)) {
    rows <- branch_rows(8000L, double(n_levels))
    fit <- learn(y ~ a + b + branch, rows[1:3000, ], 50L)
    without <- learn(y ~ a + b, rows[1:3000, ], 50L)
    new <- rows[3001:8000, ]
    expect_gt(allowing_new_levels(auc_on(fit, new)), auc_on(without, new) - 0.02)
    expect_identical(rownames(importance(fit))[which.min(importance(fit))], "branch")
  }
})

test_each(ensembles, "learns many levels that matter", function(learn) {
  test <- telling$test
  best <- auroc(test$y, test$a + effects[test$branch], "Yes")
  for (weights in list(NULL, ifelse(train$y == "Yes", 1, 3))) {
    fit <- learn(y ~ . - score, train, 50L, weights = weights)
    expect_gt(auc_on(fit, test), best - 0.06)
    expect_gt(cor(c(partial_dependence(fit, test[1:20, ], "branch")$estimate), effects), 0.75)
  }
  numbers <- learn(score ~ . - y, train, 30L)
  expect_gt(cor(predict(numbers, test), test$a + effects[test$branch]), 0.85)
})

test_each(ensembles, "holds a row's response out of its level's mean", function(learn) {
  fit <- learn(y ~ . - score, train, 40L, balance = "down")
  expect_lt(abs(assess(fit)$estimate[1L] - auc_on(fit, telling$test)), 0.03)
})

test_that("a level's number is its mean, shrunk as the variances within and between levels say", {
  codes <- rep(1:400, 5L)
  y <- rnorm(400L)[codes] + rnorm(2000L, sd = 2)
  numbers <- number_levels(codes, 401L, y, NULL, NULL)
  centred <- (y - mean(y)) / sqrt(mean((y - mean(y))^2))
  sums <- c(rowsum(centred, codes))
  prior <- sums[1L] / numbers$scores[1L] - 5
  expect_equal(prior, 2^2 / 1^2, tolerance = 0.3)
  expect_equal(numbers$scores, c(sums / (5 + prior), 0))
  expect_equal(numbers$held_out, (sums[codes] - centred) / (4 + prior))
  expect_equal(sum(numbers$fitting == 0), 400L)
})

test_each(ensembles, "shows, and follows, the levels themselves", function(learn) {
  rows <- train[1:1000, ]
  rows$branch[1:50] <- NA
  fit <- learn(y ~ . - score, rows, 4L)
  tree <- get_tree(fit, 2L)
  expect_match(rules(tree)$rule, "branch in \\{", all = FALSE)
  by_tree <- predict(fit, rows, predict.all = TRUE)$individual
  expect_identical(as.character(class_of(tree, rows)), unname(by_tree[, 2L]))
  expect_matches_prediction(fit, rows[45:55, ], "branch", class = levels(rows$y))
  expect_adds_up(shap(fit, rows[41:60, ]), risk_of(fit, rows[41:60, ]))
  unseen <- transform(rows[1:5, ], branch = "new")
  expect_identical(allowing_new_levels(risk_of(fit, unseen)), risk_of(fit, rows[1:5, ]))
})

test_that("forests with many levels are grown and joined", {
  fit_with <- function(ntree, seed = 1L) seeded(random_forest(y ~ . - score, train, ntree), seed)
  fit <- fit_with(6L)
  figures <- c("forest", "votes", "err.rate")
  expect_equal(grow(fit_with(2L), train, 4L)[figures], fit[figures])
  other <- fit_with(6L, 2L)
  expect_equal(risk_of(c(fit, other), train), (risk_of(fit, train) + risk_of(other, train)) / 2)
  expect_equal(c(fit, other)$votes, c(fit, other, data = train)$votes)
})

test_that("impute() fills in with a factor of many levels, and fills that factor in", {
  rows <- transform(train[1:1500, ], b = effects[branch] + rnorm(1500L, sd = 0.3))
  holes <- transform(rows, b = replace(b, 1:80, NA), branch = replace(branch, 81:160, NA))
  filled <- impute(score ~ a + b + branch, holes, iter = 3L, ntree = 40L)
  expect_gt(cor(filled$b[1:80], rows$b[1:80]), 0.6)
  expect_gt(cor(effects[filled$branch[81:160]], effects[rows$branch[81:160]]), 0.6)
})
