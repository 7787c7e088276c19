both_kinds <- c("hyperplane", "ball")

test_that("a tree is monotone however it places missing values, and however it is pruned", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 2L)) {
    d <- mixed_data(400L, n_classes, missing = 0.15)
    grow_tree <- function(...) cart(y ~ ., d, cp = 0, minsplit = 6L, xval = 0L, ...)
    expect_lt(least_step(grow_tree()), 0)
    for (usesurrogate in 0:2) {
      fit <- grow_tree(monotone = mixed_directions, usesurrogate = usesurrogate)
      expect_gte(least_step(fit), 0)
      expect_gte(least_step(prune(fit, 0.005)), 0)
    }
    fit <- grow_tree(monotone = mixed_directions, questions = both_kinds, weights = runif(400L))
    expect_gte(least_step(fit), 0)
  }
  for (positive in c("A", "B")) {
    d$y <- factor(ifelse(d$y == "B", positive, setdiff(c("A", "B"), positive)))
    parms <- list(prior = c(0.7, 0.3), loss = matrix(c(0, 3, 1, 0), 2L), split = "information")
    fit <- grow_tree(
      monotone = mixed_directions, positive = positive, parms = parms, risk = "brier"
    )
    expect_gte(least_step(fit), 0)
    d$y <- factor(ifelse(d$y == positive, "B", "A"))
  }
})

test_that("forests and bagging are monotone, rebalanced and calibrated too", {
  withr::local_seed(1L)
  for (n_classes in c(0L, 2L)) {
    d <- mixed_data(300L, n_classes, missing = 0.15)
    positive <- if (n_classes > 0L) "B"
    fit_with <- function(learner, ...) {
      learner(y ~ ., d, ntree = 10L, monotone = mixed_directions, positive = positive, ...)
    }
    expect_gte(least_step(fit_with(random_forest)), 0)
    expect_gte(least_step(fit_with(random_forest, questions = both_kinds)), 0)
    expect_gte(least_step(fit_with(bagging, prune = TRUE)), 0)
    expect_gte(least_step(fit_with(bagging, control = cart_control(cp = 0.002))), 0)
  }
  d <- d[d$y == "A" | runif(300L) < 0.4, ]
  for (balance in c("down", "smote", "rose")) {
    expect_gte(least_step(fit_with(random_forest, balance = balance)), 0)
  }
  expect_gte(least_step(calibrate(fit_with(random_forest, classwt = c(1, 2)))), 0)
})

test_that("a monotone tree's risks are those of the values that it predicts", {
  withr::local_seed(1L)
  d <- mixed_data(400L)
  fit <- cart(y ~ ., d, cp = 0, monotone = mixed_directions)
  expect_gt(max(abs(predict(fit) - ave(d$y, fit$where))), 0.01)
  for (row in seq_len(nrow(fit$cptable))) {
    pruned <- prune(fit, fit$cptable[row, "CP"] * (1 + 1e-9))
    expect_equal(sum(residuals(pruned)^2) / fit$frame$dev[1L], fit$cptable[[row, "rel error"]])
  }
})

test_that("a constraint that the data already obey changes nothing", {
  d <- data.frame(a = 1:60, y = sqrt(1:60))
  expect_identical(cart(y ~ a, d, monotone = c(a = 1))$frame, cart(y ~ a, d)$frame)
  expect_identical(nrow(cart(y ~ a, d, monotone = c(a = -1))$frame), 1L)
})

test_that("constraints and questions that cannot be met are refused", {
  d <- withr::with_seed(1L, mixed_data(50L))
  expect_refusal(cart(y ~ ., d, monotone = 1), "as in c\\(cash = -1\\)")
  expect_refusal(cart(y ~ ., d, monotone = c(a = 2)), "1 or -1")
  expect_refusal(cart(y ~ ., d, monotone = c(a = NA_real_)), "1 or -1")
  expect_refusal(cart(y ~ ., d, monotone = c(z = 1)), "not a predictor")
  expect_refusal(bagging(y ~ ., d, monotone = c(g = 1)), "no order")
  expect_refusal(random_forest(g ~ ., d, monotone = c(a = 1)), "needs two classes")
  expect_refusal(cart(y ~ a + I(a^2), d, monotone = c(a = 1)), "I\\(a\\^2\\)` depends on it")
  expect_refusal(cart(y ~ ., d, questions = "plane"), "hyperplane")
  expect_refusal(adaboost(y ~ ., d, questions = TRUE), "any of")
})

test_that("a hyperplane is the ridge regression on the standardised predictors", {
  withr::local_seed(1L)
  x <- matrix(rnorm(600L), ncol = 3L) %*% matrix(c(1, 0, 0, 5, 10, 0, 0.01, 0.02, 0.03), 3L)
  z <- scale(x) * sqrt(200 / 199)
  d <- data.frame(x, y = drop(z %*% c(2, -3, 1)) + rnorm(200L, sd = 0.2))
  slopes <- drop(solve(crossprod(z) + diag(4, 3L), crossprod(z, d$y)))
  fit <- cart(y ~ ., d, questions = "hyperplane", maxdepth = 1L, maxsurrogate = 0L)
  plane <- fit$projections[[1L]]
  expect_identical(plane$variable, c(2L, 1L, 3L))
  expect_equal(plane$centre, colMeans(x)[plane$variable])
  expect_equal(plane$share, proportions(abs(slopes))[plane$variable])
  expected <- (slopes / apply(x, 2L, sd))[plane$variable]
  expect_equal(proportions(plane$coefficient), proportions(expected))

  gains <- proportions(abs(slopes)) * (fit$frame$dev[1L] - sum(fit$frame$dev[2:3]))
  whole <- bagging(y ~ ., d, 1L,
    replace = FALSE, sampsize = 200L, maxdepth = 1L, questions = "hyperplane"
  )
  expect_equal(as.vector(importance(fit)), gains)
  expect_equal(as.vector(importance(whole)), gains)
})

test_that("one split finds a plane or a ball, and leaves noise out of it", {
  withr::local_seed(1L)
  for (kind in both_kinds) {
    d <- shaped_data(2000L, kind)
    new <- shaped_data(1000L, kind)
    fit <- cart(y ~ ., d, questions = kind, maxdepth = 1L, xval = 0L)
    expect_lt(mean(predict(fit, new, "class") != new$y), 0.05)
    expect_setequal(fit$projections[[1L]]$variable, 1:2)
    expect_false(inherits(fit, "rpart"))
    for (learner in list(random_forest, bagging, adaboost)) {
      fit <- learner(y ~ ., d, ntree = 10L, maxdepth = 2L, questions = kind)
      expect_lt(mean(predict(fit, new) != new$y), 0.08)
    }
  }
})

test_that("rows follow the documented formulas, in a tree and in an ensemble's members", {
  withr::local_seed(1L)
  d <- data.frame(wine[names(wine) != "cultivar"], y = wine$cultivar)
  for (kind in both_kinds) {
    fit <- cart(y ~ ., d, questions = kind, minsplit = 5L, cp = 0)
    expect_identical(unname(fit$where), walk_projections(fit, d))
    expect_identical(tabulate(fit$where)[sort(unique(fit$where))], rules(fit)$n)
    forest <- random_forest(y ~ ., d, ntree = 2L, questions = kind)
    tree <- get_tree(forest, 2L)
    expect_identical(
      node_numbers(tree)[walk_projections(tree, d)], unname(predict(forest, d, "leaf")[, 2L])
    )
  }
})

test_that("a missing value stands at its term's centre, unless all are missing", {
  withr::local_seed(1L)
  for (kind in both_kinds) {
    d <- shaped_data(1000L, kind)
    d$a[1:100] <- NA
    fit <- cart(y ~ a + b, d, questions = kind, maxdepth = 1L)
    expect_identical(unname(fit$where), walk_projections(fit, d))
    heavier <- 1L + which.max(fit$frame$n[2:3])
    expect_equal(
      predict(fit, data.frame(a = NA, b = NA))[1L, ], node_probabilities(fit)[heavier, ]
    )
    forest <- random_forest(y ~ ., d, ntree = 1L, questions = kind)
    d[101:150, c("a", "b")] <- list(c(NA, Inf), c(NA, -Inf))
    expect_equal(unname(predict(get_tree(forest), d)), unname(predict(forest, d, "prob")))
  }
})

test_that("units, threads and constant columns change no oblique forest", {
  withr::local_seed(1L)
  d <- shaped_data(200L, "ball")
  d$same <- 0.1
  scores <- function(data, threads) {
    withr::local_seed(1L)
    random_forest(y ~ ., data, ntree = 20L, questions = both_kinds, threads = threads)$votes
  }
  expect_identical(scores(d, 1L), scores(d, 2L))
  expect_identical(scores(transform(d, a = a * 2^40, b = b / 2^40, same = 7), 2L), scores(d, 2L))
})

test_that("a wide table gives questions of bounded length, and extreme values do no harm", {
  withr::local_seed(1L)
  x <- matrix(rnorm(60L * 3000L), 60L)
  wide <- cart(y ~ ., data.frame(x, y = rnorm(60L)), questions = both_kinds, xval = 0L)
  expect_identical(max(vapply(wide$projections, function(p) length(p$variable), 0L)), 32L)

  d <- shaped_data(200L, "hyperplane")
  d$a[1:4] <- c(Inf, -Inf, 1e308, -1e308)
  d$b[1:4] <- c(-Inf, -Inf, NA, 1e-320)
  for (learner in list(cart, bagging)) {
    fit <- learner(y ~ ., d, questions = both_kinds, weights = rep(0:3, 50L))
    expect_gt(mean(predict(fit, d, type = "class") == d$y), 0.85)
  }
})

test_that("oblique trees are cross-validated and pruned like any other", {
  withr::local_seed(1L)
  d <- mixed_data(200L, missing = 0.1)
  arguments <- list(formula = y ~ ., data = d, questions = both_kinds, xval = rep(1:4, 50L))
  fit <- do.call(cart, arguments)
  expect_equal(unname(fit$cptable[, 4:5]), unname(slow_validation(fit, arguments)))
  for (row in seq_len(nrow(fit$cptable))) {
    pruned <- prune(fit, fit$cptable[row, "CP"] * (1 + 1e-9))
    risk <- sum((d$y - predict(pruned, d))^2)
    expect_equal(risk / fit$frame$dev[1L], fit$cptable[[row, "rel error"]])
    expect_length(pruned$projections, NROW(pruned$splits))
  }
})

test_that("oblique trees print, plot and give rules, and what cannot serve them says so", {
  withr::local_seed(1L)
  draw_to_nowhere()
  term <- "[0-9.]+ \\([ab] [-+] [0-9.e-]+\\)"
  patterns <- c(
    hyperplane = paste(term, "[-+]", term), ball = sprintf("norm\\(%s, %s\\)", term, term)
  )
  for (kind in both_kinds) {
    d <- shaped_data(300L, kind)
    fit <- cart(y ~ a + b, d, questions = kind)
    expect_output(summary(fit), patterns[[kind]])
    for (tree in list(fit, get_tree(bagging(y ~ a + b, d, ntree = 1L, questions = kind)))) {
      expect_output(print(tree), patterns[[kind]])
      expect_match(rules(tree)$rule, patterns[[kind]])
      expect_silent(plot(tree))
      expect_refusal(shap(tree, d), "hyperplane or ball")
    }
  }
  skip_if_not_installed("partykit")
  expect_refusal(partykit::as.party(fit), "ordinary splits")
})

test_that("a conjunction in the formula is one question", {
  withr::local_seed(1L)
  d <- data.frame(a = rnorm(200L), s = sample(c("retail", "farm"), 200L, TRUE))
  d$y <- d$a < 1 & d$s == "retail"
  fit <- cart(y ~ . + I(a < 1 & s == "retail"), d)
  expect_identical(rules(fit)$rule, paste("I(a < 1 & s == \"retail\") is", c(FALSE, TRUE)))
  new <- data.frame(a = c(0, 2, NA), s = c("retail", "retail", "farm"))
  expect_identical(as.character(predict(fit, new, "class")), c("TRUE", "FALSE", "FALSE"))
})
