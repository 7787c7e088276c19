test_that("the positive class is the rarer one, and the second on a tie", {
  expect_identical(choose_positive(factor(c("a", "b", "b"))), "a")
  expect_identical(choose_positive(factor(c("a", "a", "b", NA))), "b")
  expect_identical(choose_positive(factor(c("a", "b"), c("b", "a"))), "a")
  expect_identical(choose_positive(factor("b", c("a", "b"))), "a")
})

test_that("weights decide which class is rarer, whatever their scale", {
  expect_identical(choose_positive(factor(c("a", "b", "b")), weights = c(5, 1, 1)), "b")
  expect_identical(choose_positive(factor(c("a", "b", "b")), weights = c(0.3, 0.1, 0.2)), "b")
})

test_that("only two classes have a positive one", {
  expect_identical(choose_positive(iris$Species[c(1, 101, 102)]), "setosa")
  expect_null(choose_positive(iris$Species))
  expect_null(choose_positive(factor("a")))
  expect_null(choose_positive(c(0, 1)))
  expect_refusal(choose_positive(iris$Species, "setosa"), "there are 3")
  expect_refusal(choose_positive(c(0, 1), 1), "numeric")
})

test_that("the user's choice is a label of any type", {
  expect_identical(choose_positive(factor(c(0, 1, 1)), 1), "1")
  expect_identical(choose_positive(factor(c(TRUE, FALSE)), FALSE), "FALSE")
  y <- factor(c("No", "Yes"))
  expect_identical(choose_positive(y, y[1]), "No")
  for (wrong in list("yes", 2, NA, c("No", "Yes"), list("No"))) {
    expect_error(choose_positive(y, wrong), '"No" or "Yes"', class = "arboleda_error")
  }
})
