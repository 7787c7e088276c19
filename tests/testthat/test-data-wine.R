test_that("the wine data are as their source describes them", {
  expect_identical(dim(wine), c(178L, 14L))
  expect_identical(c(table(wine$cultivar)), c(`1` = 59L, `2` = 71L, `3` = 48L))
  expect_false(anyNA(wine))
})
