skip_if_not_installed("survival")

# Times whose hazard doubles with `a` and is threefold in two levels of `f`; the response is `y`.
random_lives <- function(n, digits = 8L) {
  d <- data.frame(a = rnorm(n), b = runif(n), f = factor(sample(letters[1:5], n, TRUE)))
  failure <- rweibull(n, 2, sqrt(2^-d$a / (1 + 2 * d$f %in% c("b", "e"))))
  leaving <- rexp(n, 0.5)
  d$a[runif(n) < 0.05] <- NA
  d$y <- survival::Surv(round(pmin(failure, leaving), digits) + 0.1, failure < leaving)
  d
}

test_that("a survival tree is rpart's, with tied times and with over a thousand", {
  skip_if_not_installed("rpart")
  set.seed(1)
  for (data in list(random_lives(300L, 1L), random_lives(300L), random_lives(2500L))) {
    arguments <- list(formula = y ~ ., data = data, xval = 0)
    ours <- fit_cart(arguments)
    theirs <- fit_rpart(arguments)
    expect_equal(ours$y, theirs$y, ignore_attr = TRUE)
    expect_false(any(grepl("unexplained", fit_differences(ours, theirs, data))))
  }
  formula <- survival::Surv(pgtime, pgstat) ~ age + eet + grade + ploidy + offset(age / 100)
  both <- lapply(list(cart, rpart::rpart), function(grow) {
    grow(formula, rpart::stagec, xval = rep_len(1:5, 146L), cp = 0.04)
  })
  for (part in c("cptable", "where", "method", "numresp")) {
    expect_equal(both[[1L]][[part]], both[[2L]][[part]], label = part)
  }
  expect_equal(predict(both[[1L]], type = "risk"), predict(both[[2L]]))
  expect_equal(unname(residuals(both[[1L]])), unname(residuals(both[[2L]])))
})

test_that("a row's curve is survfit()'s for its node, after pruning and slimming too", {
  set.seed(2)
  d <- random_lives(400L, 1L)
  w <- runif(400L)
  whole <- cart(y ~ ., d, w, xval = 0, usesurrogate = 0)
  times <- c(2, 0, 0.7, 50)
  for (fit in list(whole, prune(whole, 0.04))) {
    curves <- predict(fit, d, "survival", times = times)
    expected <- t(vapply(node_numbers(fit), function(node) {
      rows <- rows_through(fit, node)
      peer <- survival::survfit(d$y[rows] ~ 1, weights = w[rows])
      summary(peer, sort(times), extend = TRUE)$surv[rank(times)]
    }, times))
    expect_equal(unname(curves), expected[fit$where, ])
    expect_identical(dimnames(curves), list(rownames(d), c("2", "0", "0.7", "50")))
    expect_identical(predict(fit, type = "survival", times = times), curves)
    expect_identical(predict(slim(fit), d, "survival", times = times), curves)
  }
  expect_identical(dim(predict(whole, d[0L, ], "survival", times = 1)), 0:1)
})

test_that("cutting each life into spells changes no rate and no curve", {
  set.seed(3)
  d <- na.omit(random_lives(300L))
  d <- cbind(d[1:3], stop = d$y[, 1L], event = d$y[, 2L])
  spells <- survival::survSplit(d, cut = 1:3 / 4, end = "stop", event = "event", start = "start")
  grow <- function(formula, data) cart(formula, data, xval = 0, cp = 0, maxdepth = 1L)
  whole <- grow(survival::Surv(stop, event) ~ ., d)
  cut <- grow(survival::Surv(start, stop, event) ~ ., spells)
  expect_equal(predict(cut, d), predict(whole, d))
  expect_equal(predict(cut, d, "survival", times = 1), predict(whole, d, "survival", times = 1))
})

test_that("late entry is not counted as survival", {
  set.seed(4)
  d <- data.frame(late = runif(6000L) < 0.5, stop = rexp(6000L))
  d <- subset(transform(d, start = late * runif(6000L, 0, 2)), start < stop)
  fit <- cart(survival::Surv(start, stop, stop > 0) ~ late, d, cp = 0, xval = 0)
  expect_equal(range(predict(fit)), c(1, 1), tolerance = 0.1)
})

test_that("time 0 counts as half the earliest other time", {
  set.seed(5)
  d <- random_lives(200L, 1L)
  at <- function(first) {
    d$y <- survival::Surv(replace(d$y[, 1L], 1:8, first), c(rep(0:1, 4L), d$y[-(1:8), 2L]))
    cart(y ~ ., d, xval = rep_len(1:4, 200L))
  }
  expect_equal(at(0)[c("frame", "cptable")], at(min(d$y[-(1:8), 1L]) / 2)[c("frame", "cptable")])
  expect_equal(cart(survival::Surv(0 * b, b > 0.5) ~ f, d)$frame$yval[1L], 1)
})

test_that("a weight stands for so many rows, in the hazard too", {
  set.seed(6)
  d <- random_lives(200L)
  w <- sample(0:3, 200L, TRUE)
  weighted <- cart(y ~ b + f, d, w, parms = list(shrink = 0), xval = 0, maxdepth = 1L)
  repeated <- update(weighted, data = d[rep(1:200, w), ], weights = NULL)
  expect_equal(predict(weighted, d), predict(repeated, d))
})

test_that("a survival tree is assessed, cross-validated and pruned on new rows", {
  set.seed(7)
  d <- random_lives(600L)
  held <- random_lives(600L)
  fit <- cart(y ~ ., d, cp = 0.002, xval = 0)
  pruned <- prune(fit, newdata = held)
  expect_lt(nrow(pruned$frame), nrow(fit$frame) / 2)
  result <- assess(pruned, held)
  by_peer <- survival::concordance(y ~ predict(pruned, held, "risk"), held, reverse = TRUE)
  expect_equal(result$estimate[1L], by_peer$concordance)
  expect_gt(by_peer$concordance, 0.65)
  expect_lt(result$estimate[2L], assess(prune(fit, 1), held)$estimate[2L])
  expect_gt(cross_validate(y ~ ., d, cart, 3L, xval = 0)$summary$estimate[1L], 0.62)
  expect_equal(prune(fit, newdata = d)$frame, fit$frame)
})

test_that("a survival tree prints, draws its curves and suits other packages", {
  set.seed(8)
  d <- random_lives(300L)
  fit <- cart(y ~ ., d, model = TRUE, y = FALSE, cp = 0.03)
  expect_output(print(fit), "Survival tree.*relative hazard")
  expect_equal(sum(rules(fit)$events), sum(d$y[, 2L]))
  expect_equal(residuals(fit, "deviance"), residuals(update(fit, y = TRUE), "deviance"))
  explained <- shap(fit, d[1:5, ])
  expect_equal(rowSums(explained$values) + explained$baseline, predict(fit, d[1:5, ]))
  expect_legible(plot(fit))
  expect_equal(sum(text_boxes(plot(fit))$text == "0"), nrow(rules(fit)) + 1L)
  skip_if_not_installed("rpart.plot")
  skip_if_not_installed("partykit")
  draw_to_nowhere()
  expect_no_error(rpart.plot::rpart.plot(fit))
  party <- partykit::as.party(fit)
  expect_no_error(plot(party))
  expect_equal(unname(predict(party, type = "node")), unname(fit$where))
})

test_that("times and methods that do not suit are refused", {
  d <- transform(mtcars, y = survival::Surv(hp, am))
  fit <- cart(y ~ wt, d, method = "exp")
  expect_refusal(predict(fit, d, "survival"), "needs `times`")
  expect_refusal(predict(fit, d, times = 100), "type = \"survival\"")
  expect_refusal(predict(cart(mpg ~ wt, d), d, "risk"), "survival")
  expect_refusal(cart(hp ~ wt, d, method = "exp"), "needs a Surv")
  expect_refusal(cart(y ~ wt, d, method = "anova"), "needs numbers")
  expect_refusal(cart(y ~ wt, d, subset = am == 0), "no event")
  expect_refusal(prune(slim(fit), newdata = d), "slim")
})

test_that("a Poisson tree takes the time to an event for its exposure", {
  skip_if_not_installed("survival")
  d <- survival::heart
  timed <- cart(survival::Surv(start, stop, event) ~ age + year, d, method = "poisson", xval = 0L)
  counted <- cart(cbind(stop - start, event) ~ age + year, d, xval = 0L)
  expect_gt(nrow(timed$frame), 1L)
  expect_equal(timed$frame, counted$frame)
  expect_equal(assess(timed, d)$estimate, assess(counted, d)$estimate)
  expect_equal(prune(timed, newdata = d[1:80, ])$frame, prune(counted, newdata = d[1:80, ])$frame)
})
