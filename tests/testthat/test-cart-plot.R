test_that("a tree's plot shows its questions, predictions and sizes", {
  fit <- cart(Species ~ ., iris)
  drawn <- plotted_text(plot(fit, main = "Irises"))
  wanted <- c("Irises", "Petal.Length < 2.45", "Petal.Width < 1.75", "versicolor", "0.91", "n=54")
  expect_identical(setdiff(wanted, drawn), character())
  root <- plotted_text(plot(cart(mpg ~ wt, mtcars, cp = 1)))
  expect_identical(root, c("20.09", "n=32", "Leaves: mean mpg, rows"))
})

test_that("an rpart script's plot() and text() draw the same picture as plot() alone", {
  fit <- cart(Species ~ ., iris)
  script <- function() {
    plot(fit, uniform = TRUE, margin = 0.1, branch = 0.5)
    text(fit, use.n = TRUE, cex = 0.8)
  }
  expect_identical(plotted_text(script()), plotted_text(plot(fit)))
  expect_draws(script())
})

test_that("a tree that is drawn in part says so", {
  fit <- cart(mpg ~ ., mtcars, minsplit = 2, cp = 0)
  expect_match(plotted_text(plot(fit, max_leaves = 4)), "Dashed", all = FALSE)
  expect_no_match(plotted_text(plot(cart(mpg ~ ., mtcars))), "Dashed")
})

test_that("the pruning curve marks the tree that prune() chooses", {
  withr::local_seed(1)
  fit <- cart(cultivar ~ ., wine)
  chosen <- sprintf("One-SE rule: %d leaves", n_splits(prune(fit)) + 1L)
  expect_true(chosen %in% plotted_text(plot(fit, type = "cp")))
  expect_no_match(plotted_text(plot(update(fit, xval = 0), type = "cp")), "One-SE")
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

test_that("inner nodes show their rows, and the boxes come back as a data frame", {
  fit <- cart(Species ~ ., iris)
  expect_true(all(c("n=150", "n=100") %in% plotted_text(boxes <- plot(fit))))
  expect_identical(boxes$node, c(1L, 2L, 3L, 6L, 7L))
  expect_identical(boxes$parent, c(NA, 1L, 1L, 3L, 3L))
  expect_identical(boxes$n[boxes$is_leaf], as.vector(table(fit$where)))
  expect_equal(plotted_data(plot(fit, "cp"))$xerror, unname(fit$cptable[, "xerror"]))
})

test_that("amounts in a tree have their thousands marked", {
  d <- data.frame(loan = rep(c(1e6, 4e6), each = 1000L), loss = rep(c(2e6, 3e7), each = 1000L))
  drawn <- plotted_text(plot(cart(loss ~ loan, d, xval = 0)))
  expect_true(all(c("loan < 2,500,000", "n=2,000", "30,000,000") %in% drawn))
})

test_that("a leaf rich in a rare class has its colour, though it predicts the other", {
  d <- data.frame(x = rep(1:3, c(900, 80, 20)), y = factor(rep(
    c("no", "yes", "no", "yes", "no", "yes"), c(898, 2, 64, 16, 8, 12)
  )))
  boxes <- plotted_data(plot(cart(y ~ x, d, cp = 0, xval = 0)))
  leaves <- boxes[boxes$is_leaf, ]
  fills <- grDevices::col2rgb(leaves$fill[order(-leaves$n)])
  expect_identical(fills["red", ] > fills["blue", ], c(FALSE, TRUE, TRUE))
  expect_lt(fills["blue", 3L], fills["blue", 2L])
  expect_match(leaves$label[leaves$n == 80L], "^no\n0.200")
})

test_that("the leaves of a boosted tree are called steps, and not means", {
  tree <- get_tree(seeded(gradient_boost(mpg ~ wt, mtcars, ntree = 1L)))
  expect_match(plotted_text(plot(tree)), "step in the score for mpg", all = FALSE)
})
