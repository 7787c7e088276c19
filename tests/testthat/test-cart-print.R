test_that("a tree prints a line for each node", {
  expect_snapshot(cart(Species ~ ., iris))
  expect_snapshot(print(cart(Ozone ~ ., airquality), cp = 0.05, digits = 4))
})

test_that("a summary gives the sequence, importance, competitors and surrogates", {
  fit <- cart(Temp ~ ., airquality, cp = 0.2, maxcompete = 1, maxsurrogate = 2, xval = 0)
  expect_snapshot(summary(fit, digits = 4))
  path <- withr::local_tempfile()
  summary(fit, file = path)
  expect_identical(readLines(path), capture.output(summary(fit)))
  expect_output(summary(fit, cp = 1), "Node 1: 153 rows.*a leaf")
})

test_that("a bare root says why, and what to try", {
  expect_match(printed(cart(y ~ x, rare_events)), "only a root.*risk = \"brier\"")
  expect_match(printed(cart(mpg ~ ., mtcars[1:10, ])), "too few rows.*minsplit")
  expect_match(printed(cart(mpg ~ ., mtcars, cp = 0.9)), "smaller cp")
  expect_match(printed(cart(Species ~ ., iris[1:50, ])), "nothing to explain")
  expect_match(printed(cart(mpg ~ ., mtcars), cp = 0.9), "pruned away")
  expect_no_match(printed(cart(mpg ~ ., mtcars)), "only a root")
})

test_that("a tree of resampled rows does not vouch for its errors", {
  withr::local_seed(1)
  expect_match(printed(cart(y ~ x, upsample(y ~ x, rare_events))), "came from a sampler")
})

test_that("a long tree is cut short at max.print", {
  withr::local_options(max.print = 30)
  expect_match(printed(cart(Species ~ ., iris)), "and 2 more nodes")
})

test_that("print() and summary() show the class that a cut-off gives each node", {
  fit <- set_cutoff(cart(y ~ x, rare_events, risk = "brier"), "youden", rare_events[-1, ])
  expect_match(printed(fit), "x >= 0.5: 100 48 yes")
  expect_output(summary(fit), "Node 3: [^\n]*\n  predicted class=yes")
})
