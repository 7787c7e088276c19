layout_of <- function(fit, size, max_leaves = NULL) {
  draw_to_nowhere(size[1], size[2])
  tree_layout(fit, node_table(fit), size, max_leaves, 4L, NULL)
}

test_that("boxes stay on the page, legible and apart, whatever the tree and the page", {
  withr::local_seed(1)
  data <- mixed_data(1000, 3)
  long <- setNames(data, c(paste("a long name for the predictor called", names(data)[1:6]), "y"))
  levels(long$y) <- paste("a class with a long name", 1:3)
  fits <- list(
    cart(y ~ ., data, cp = 1), cart(y ~ ., data), cart(y ~ ., long),
    cart(y ~ ., data, cp = 0, minsplit = 2), cart(mpg ~ ., mtcars, minsplit = 2, cp = 0)
  )
  for (fit in fits) {
    for (size in list(c(7, 5), c(3, 3), c(20, 4))) {
      boxes <- layout_of(fit, size)
      overlaps <- function(at, extent) abs(outer(at, at, "-")) < outer(extent, extent, "+") / 2
      expect_identical(
        sum(overlaps(boxes$x, boxes$width) & overlaps(boxes$y, boxes$height)), length(boxes$x)
      )
      expect_lte(max(abs(boxes$x - size[1] / 2) + boxes$width / 2), size[1] / 2 + 1e-9)
      expect_lte(max(abs(boxes$y - size[2] / 2) + boxes$height / 2), size[2] / 2 + 1e-9)
      expect_gte(boxes$cex, 0.6 - 1e-9)
    }
  }
})

test_that("a large tree is drawn as pruning would leave it, and accounts for every leaf", {
  fit <- cart(mpg ~ ., mtcars, minsplit = 2, cp = 0)
  boxes <- layout_of(fit, c(7, 7), max_leaves = fit$cptable[4, "nsplit"] + 1)
  expect_identical(node_numbers(fit)[boxes$rows], node_numbers(prune(fit, fit$cptable[4, "CP"])))
  hidden <- as.integer(sub("(?s).*\n(\\d+) lvs", "\\1", boxes$label[boxes$is_cut], perl = TRUE))
  expect_identical(sum(hidden, boxes$is_end & !boxes$is_cut), n_splits(fit) + 1L)
})

test_that("a question that does not fit loses its middle and keeps its cut", {
  draw_to_nowhere()
  label <- "a_very_long_name_of_a_predictor < 0.25"
  expect_identical(wrap_label(label, 10, 1L), label)
  expect_identical(wrap_label(label, 2.7, 2L), "a_very_long_name_of_a_predictor\n< 0.25")
  expect_match(wrap_label(label, 1.5, 1L), "^a_very.*\\.\\..*< 0.25$")
})
