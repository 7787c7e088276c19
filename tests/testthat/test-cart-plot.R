# The strings that a plot writes.
drawn_text <- function(code) {
  path <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(path, code, compress = FALSE, useKerning = FALSE)
  lines <- grep("\\) Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
  sub("^[^(]*\\((.*)\\) Tj$", "\\1", lines)
}

test_that("a tree's plot shows its questions, predictions and sizes", {
  fit <- cart(Species ~ ., iris)
  drawn <- drawn_text(plot(fit, main = "Irises"))
  wanted <- c("Irises", "Petal.Length < 2.45", "Petal.Width < 1.75", "versicolor", "0.91", "n=54")
  expect_identical(setdiff(wanted, drawn), character())
  root <- drawn_text(plot(cart(mpg ~ wt, mtcars, cp = 1)))
  expect_identical(root, c("20.09", "n=32", "Leaves: mean mpg, rows"))
})

test_that("an rpart script's plot() and text() draw the same picture as plot() alone", {
  fit <- cart(Species ~ ., iris)
  script <- function() {
    plot(fit, uniform = TRUE, margin = 0.1, branch = 0.5)
    text(fit, use.n = TRUE, cex = 0.8)
  }
  expect_identical(drawn_text(script()), drawn_text(plot(fit)))
  expect_draws(script())
})

test_that("a tree that is drawn in part says so", {
  fit <- cart(mpg ~ ., mtcars, minsplit = 2, cp = 0)
  expect_match(drawn_text(plot(fit, max_leaves = 4)), "Dashed", all = FALSE)
  expect_no_match(drawn_text(plot(cart(mpg ~ ., mtcars))), "Dashed")
})

test_that("the pruning curve marks the tree that prune() chooses", {
  withr::local_seed(1)
  fit <- cart(cultivar ~ ., wine)
  chosen <- sprintf("One-SE rule: %d leaves", n_splits(prune(fit)) + 1L)
  expect_true(chosen %in% drawn_text(plot(fit, type = "cp")))
  expect_no_match(drawn_text(plot(update(fit, xval = 0), type = "cp")), "One-SE")
})

test_that("roots, oblique trees and constant responses can be drawn", {
  withr::local_seed(2)
  fits <- list(
    cart(y ~ x, rare_events), cart(Species ~ ., iris, questions = c("hyperplane", "ball")),
    cart(y ~ x, data.frame(x = 1:30, y = 1))
  )
  for (fit in fits) {
    expect_draws(plot(fit))
    expect_draws(plot(fit, type = "cp"))
  }
  expect_refusal(plot(fits[[1]], type = "pie"), "type")
})
