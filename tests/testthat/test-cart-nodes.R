test_that("the shape read from the frame's order is the one that the node numbers give", {
  fit <- cart(mpg ~ ., mtcars, minsplit = 2, cp = 0)
  nodes <- node_table(fit)
  numbers <- node_numbers(fit)
  expect_identical(nodes$parent, match(numbers %/% 2, numbers))
  expect_identical(nodes$left, match(2 * numbers, numbers))
  expect_identical(nodes$right, match(2 * numbers + 1, numbers))
  expect_equal(nodes$depth, floor(log2(numbers)))
})

test_that("an ensemble's trees predict as they do inside it", {
  withr::local_seed(1)
  for (n_classes in c(0, 3)) {
    data <- mixed_data(300, n_classes, missing = 0.1)
    new <- mixed_data(200, n_classes, missing = 0.1)
    for (learner in list(random_forest, bagging, adaboost)) {
      fit <- learner(y ~ ., data, ntree = 3)
      tree <- get_tree(fit, 2)
      own <- predict(fit, new, predict.all = TRUE)$individual[, 2]
      expect_equal(as.vector(predict(tree, new, type = "response")), unname(own))
      leaves <- node_numbers(tree)[resting_nodes(tree, read_predictors(tree$schema, new))]
      expect_equal(leaves, unname(predict(fit, new, type = "leaf")[, 2]))
    }
  }
})

test_that("an ensemble's tree prints, plots and gives rules at any depth", {
  withr::local_seed(2)
  data <- data.frame(x = 1:120, y = gl(2, 1, 120))
  tree <- get_tree(random_forest(y ~ x, data, ntree = 1, replace = FALSE, sampsize = 120))
  expect_gt(max(node_table(tree)$depth), 31)
  expect_false(inherits(tree, "rpart"))
  expect_identical(unname(predict(tree, data, type = "class")), data$y)
  expect_output(print(tree), "number 1 of 1, 120 leaves")
  expect_output(summary(tree), "Depth of the leaves")
  expect_equal(rules(tree)$share, rep(1 / 120, 120))
  expect_draws(plot(tree))
})

test_that("its rules say where missing values go", {
  data <- data.frame(x = c(1:20, rep(NA, 10)), y = rep(c(0, 1), c(10, 20)))
  forest <- random_forest(y ~ x, data, ntree = 1, replace = FALSE, sampsize = 30)
  expect_identical(rules(get_tree(forest))$rule, c("x < 10.5", "(x >= 10.5 or missing)"))
})

test_that("what an ensemble's tree lacks is named", {
  withr::local_seed(3)
  forest <- random_forest(cultivar ~ ., wine, ntree = 2)
  expect_refusal(get_tree(forest, 3), "from 1 to 2")
  expect_refusal(get_tree(cart(cultivar ~ ., wine)), "random_forest")
  expect_refusal(get_tree(update(forest, keep.forest = FALSE)), "keep.forest")
  expect_refusal(prune(get_tree(forest), cp = 0.1), "cannot be pruned")
  expect_refusal(predict(get_tree(forest)), "no training rows")
  expect_refusal(plot(get_tree(forest), type = "cp"), "no pruning sequence")
  expect_refusal(importance(get_tree(forest)), "ensemble")
})
