test_that("a count is one whole number within its limits", {
  expect_identical(check_count(3, "ntree"), 3L)
  expect_identical(check_count(0, "depth", min = 0L), 0L)
  for (wrong in list(0, 1.5, NA, NaN, Inf, 2^31, "3", 1:2, NULL, TRUE, factor(1))) {
    expect_refusal(check_count(wrong, "ntree"), "`ntree` must be a whole")
  }
})

test_that("a number is finite and within its limits", {
  expect_identical(check_number(1L, "p", 0, 1), 1)
  expect_error(check_number(0, "p", 0, 1, above = TRUE), "above 0 and up to 1, not 0")
  expect_error(check_number(-1, "cp", 0), "of at least 0, not -1")
  expect_error(check_number(Inf, "cut"), "a finite number, not Inf")
})

test_that("a flag is TRUE or FALSE", {
  expect_identical(check_flag(c(named = TRUE), "replace"), TRUE)
  for (wrong in list(NA, 1, "TRUE", c(TRUE, TRUE))) {
    expect_refusal(check_flag(wrong, "replace"), "TRUE or FALSE")
  }
})

test_that("a choice may be abbreviated or left at its default", {
  choices <- c("prob", "proximity", "class")
  expect_identical(check_choice(choices, "type", choices), "prob")
  expect_identical(check_choice("cl", "type", choices), "class")
  for (wrong in list("pro", "", NA_character_, 1, choices[1:2])) {
    expect_refusal(check_choice(wrong, "type", choices), "one of \"prob\"")
  }
})

test_that("any object has a short description", {
  expect_identical(describe(NULL), "NULL")
  expect_identical(describe("a"), "\"a\"")
  expect_identical(describe(1:3), "an object of class <integer> and length 3")
})

test_that("a function that lacks a required argument gives our error", {
  borrowed <- getNamespaceExports("generics")
  optional <- c("caret_model", "caret_sampler", "cart_control")
  for (name in setdiff(getNamespaceExports("arboleda"), c(borrowed, optional))) {
    expect_error(do.call(name, list()), class = "arboleda_error", info = name)
  }
  expect_refusal(get_tree(), "`fit` must be given")
  expect_refusal((function(scores) auroc(c(0, 1), scores))(), "`score` must be given")
})
