test_that("the method follows the response unless it is given", {
  data <- transform(mtcars, manual = am == 1)
  expect_identical(cart(am ~ wt, data)$method, "anova")
  expect_identical(cart(am ~ wt, data, method = "class")$classes, c("0", "1"))
  expect_identical(cart(manual ~ wt, data)$method, "class")
  expect_identical(cart(manual ~ wt, data, method = "anova")$frame, cart(am ~ wt, data)$frame)
})

test_that("a user-written method is refused, and so is a response of three columns", {
  expect_refusal(cart(carb ~ wt, mtcars, method = list(eval = identity)), "user-written")
  expect_refusal(cart(cbind(hp, carb, am) ~ wt, mtcars), "cbind")
})

test_that("priors and losses set the probabilities, the class and the risk", {
  root <- function(...) cart(y ~ x, rare_events, parms = list(...), cp = 2)$frame
  expect_equal(root(prior = c(0.3, 0.7))$yval2[c(1, 4, 5)], c(2, 0.3, 0.7))
  expect_equal(root(prior = c(0.3, 0.7))$dev, 0.3 * 500)
  # There are 456 of "no" and 44 of "yes".
  costly <- function(miss) unlist(root(loss = matrix(c(0, miss, 1, 0), 2))[c("yval", "dev")])
  expect_equal(costly(10), c(yval = 1, dev = 440))
  expect_equal(costly(11), c(yval = 2, dev = 456))
})

test_that("priors and losses are matched by name, and a fit's own parms can be reused", {
  loss <- matrix(c(0, 5, 1, 0), 2, dimnames = rep(list(c("no", "yes")), 2))
  frame_for <- function(parms) cart(y ~ x, rare_events, parms = parms)$frame
  fit <- cart(y ~ x, rare_events, parms = list(prior = c(0.8, 0.2), loss = loss, split = "info"))
  reversed <- list(prior = c(yes = 0.2, no = 0.8), loss = loss[2:1, 2:1], split = "entropy")
  expect_equal(frame_for(reversed), fit$frame)
  expect_equal(frame_for(fit$parms), fit$frame)
})

test_that("a cost divides a variable's gains", {
  gains <- function(...) stump(transform(mtcars, y = mpg)[c("wt", "hp", "y")], ...)$splits[, 3]
  expect_equal(gains(cost = c(4, 1)), rev(gains() / c(4, 1)))
  expect_identical(gains(cost = c(hp = 1, wt = 4)), gains(cost = c(4, 1)))
})

test_that("bad parameters are named", {
  refused <- function(parms, text) expect_refusal(cart(y ~ x, rare_events, parms = parms), text)
  refused(list(prior = c(0.5, 0.6)), "add up to 1")
  refused(list(prior = 1), "prior")
  refused(list(loss = diag(2)), "loss")
  refused(list(split = "chi"), "split")
  refused(list(priors = c(0.5, 0.5)), "prior")
  refused("gini", "parms")
  expect_refusal(cart(mpg ~ wt, mtcars, parms = list(split = "gini")), "parms")
  expect_refusal(cart(mpg ~ wt, mtcars, risk = "brier"), "risk")
  expect_refusal(cart(mpg ~ wt, mtcars, cost = 0), "cost")
})
