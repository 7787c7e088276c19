test_that("weights and other arguments by row follow the rows", {
  cv <- cross_validate(mpg ~ wt, mtcars, lm, "loo", weights = hp)
  fit <- lm(mpg ~ wt, mtcars, weights = hp)
  errors <- unname(resid(fit) / (1 - hatvalues(fit)))
  expect_equal(cv$predictions$truth - cv$predictions$predicted, errors)
  expect_equal(estimates_of(cv$summary)[["mse"]], weighted.mean(errors^2, mtcars$hp))

  d <- data.frame(y = rnorm(12), id = 1:12, w = 12:1, firm = rep(1:4, 3))
  spy <- function(formula, data, weights, groups, extra) {
    expect_named(data, c("y", "id"))
    expect_equal(list(weights, groups, extra), list(d$w[data$id], d$firm[data$id], -data$id))
    expect_length(unique(groups), 2)
    lm(formula, data)
  }
  cross_validate(y ~ ., d, spy, 2, weights = w, groups = "firm", extra = -d$id)
})

test_that("a sampler sees only training rows, gets its settings, and cannot move the positive", {
  set.seed(1)
  d <- cbind(rare_event_data(), id = 1:200)
  seen <- list()
  flood <- function(formula, data, times) {
    seen[[length(seen) + 1]] <<- data$id
    data[rep(seq_len(nrow(data)), ifelse(data$y == "Yes", times, 1)), ]
  }
  learner <- function(formula, data, positive) {
    expect_gt(mean(data$y == "Yes"), 0.5)
    expect_identical(positive, "Yes")
    glm(formula, binomial, data)
  }
  cv <- cross_validate(y ~ a, d, learner, 3, sampler = "flood", times = 20)
  expect_identical(seen, lapply(1:3, function(fold) which(cv$folds != fold)))
  # On the flooded rows, training accuracy would be far higher than on real ones.
  expect_lt(abs(cv$summary$optimism[cv$summary$metric == "accuracy"]), 0.05)
  expect_refusal(cross_validate(y ~ a, d, glm, sampler = function(f, d) list(d)), "data frame")
  expect_refusal(cross_validate(y ~ a, d, glm, sampler = \(f, d) d[1:4], weights = b), "copies")
})

test_that("a task gives the same result alone, in any order", {
  skip_if_not_installed("randomForest")
  read <- function(formula, data, gap = 0) read_validation_data(environment(), parent.frame())
  plan <- new_plan(read(Species ~ ., iris), randomForest::randomForest, NULL, TRUE)
  settings <- read_settings(list(ntree = 5), read_grid(NULL), NULL, plan, environment())
  tasks <- new_tasks(settings, matrix(rep(1:3, 50)))
  expect_identical(rev(lapply(rev(tasks), run_task, plan)), run_tasks(tasks, plan))
})

test_that("with shuffled labels, no sampler beats chance", {
  set.seed(2)
  d <- transform(rare_event_data(1000), y = sample(y))
  grid <- list(sampler = c("none", "upsample", "downsample", "rebalance", "smote", "rose"))
  cv <- cross_validate(y ~ ., d, random_forest, 4, grid = grid, ntree = 20, optimism = FALSE)
  expect_lt(max(abs(cv$summary$estimate[cv$summary$metric == "auc"] - 0.5)), 0.08)
  expect_refusal(cross_validate(y ~ ., smote(y ~ ., d), random_forest), "came from a sampler")
  expect_refusal(split_data(upsample(y ~ ., d)), "came from a sampler")
})

test_that("a sampler's new rows take their source's weights, whatever terms the formula has", {
  set.seed(3)
  d <- transform(rare_event_data(), w = ifelse(y == "Yes", 2, 1))
  spy <- function(formula, data, weights) {
    expect_named(data, c("a", "b", "s", "y"))
    expect_identical(weights, ifelse(data$y == "Yes", 2, 1))
    expect_equal(mean(data$y == "Yes"), 1 / 3, tolerance = 0.02)
    glm(formula, binomial, data)
  }
  for (formula in c(y ~ ., y ~ a * b)) {
    cross_validate(formula, d, spy, 2, sampler = "smote", ratio = 0.5, weights = w)
  }
})
