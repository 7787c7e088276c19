test_that("held-out predictions, metrics and optimism equal a loop written by hand", {
  set.seed(1)
  d <- rare_event_data()
  cv <- cross_validate(y ~ a * b + s, d, glm, folds = 4, repeats = 2, family = binomial)
  expect_lte(diff(range(table(cv$folds[d$y == "Yes", 1]))), 1)
  areas <- mapply(function(repetition, fold) {
    held <- cv$folds[, repetition] == fold
    score <- unname(predict(glm(y ~ a * b + s, binomial, d[!held, ]), d, type = "response"))
    ours <- cv$predictions$prob[cv$predictions$repetition == repetition, "Yes"]
    expect_equal(ours[held], score[held])
    hit <- d$y == "Yes"
    c(pairwise_auc(hit[held], score[held]), pairwise_auc(hit[!held], score[!held]))
  }, cv$metrics$repetition, cv$metrics$fold)
  expect_equal(cv$metrics$auc, areas[1, ])
  expect_equal(
    unlist(cv$summary[1, c("estimate", "sd", "optimism")], use.names = FALSE),
    c(mean(areas[1, ]), sd(areas[1, ]), mean(areas[2, ] - areas[1, ]))
  )
  expect_equal(cross_validate(y ~ a * b + s, d, "glm", cv$folds, family = binomial), cv)
})

test_that("a grid's settings share folds and random draws, and the best is reported", {
  noisy <- function(formula, data, degree, noise = 0) {
    lm(mpg ~ poly(hp, degree), transform(data, mpg = mpg + noise * rnorm(nrow(data))))
  }
  set.seed(2)
  tuned <- cross_validate(mpg ~ hp, mtcars, noisy, 4, grid = list(degree = 1:2, noise = c(30, 0.1)))
  after_grid <- runif(1)
  rmse <- tuned$summary$estimate[tuned$summary$metric == "rmse"]
  expect_identical(tuned$best_setting, which.min(rmse))
  expect_identical(tuned$best, list(degree = 2L, noise = 0.1))
  set.seed(2)
  alone <- cross_validate(mpg ~ hp, mtcars, noisy, 4, degree = 2L, noise = 0.1)
  expect_identical(alone$metrics$mse, tuned$metrics$mse[tuned$metrics$setting == 4])
  expect_identical(runif(1), after_grid)
})

test_that("a grid may hold strings and lists, and any metric may choose", {
  set.seed(3)
  d <- rare_event_data()
  grid <- expand.grid(family = c("binomial", "quasibinomial"))
  cv <- cross_validate(y ~ a, d, glm, 3, grid = grid, metric = "brier")
  expect_identical(cv$best, list(family = "binomial"))
  links <- list(family = list(logit = binomial(), cloglog = binomial("cloglog")))
  expect_output(print(cross_validate(y ~ a, d, glm, 3, grid = links)), "cloglog")
})

test_that("mistakes are named before anything is fitted", {
  unfit <- function(formula, data, depth) stop("fitted")
  validate <- function(...) cross_validate(mpg ~ wt, mtcars, unfit, ...)
  expect_refusal(validate(dept = 1), "Did you mean `depth`")
  expect_refusal(validate(nfolds = 3), "Did you mean `folds`")
  expect_refusal(validate(depth = 1, grid = list(depth = 1:2)), "also be set")
  expect_refusal(validate(grid = list(1:2)), "grid")
  expect_refusal(validate(sampler = "smite"), "smite")
  expect_refusal(validate(metric = "area"), "metric")
  expect_refusal(validate(positive = "a"), "two classes")
  expect_refusal(cross_validate(mpg ~ wt, mtcars), "learner")
  expect_refusal(validate(), "Fold 1 of repetition 1.*\nfitted")
})
