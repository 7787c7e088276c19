test_that("figures of any size keep their leading digits", {
  figures <- vapply(c(0, 0.12345, -0.00012345, 1234567.8, NA), format_figure, "")
  expect_identical(figures, c("0.000", "0.123", "-0.00012", "1234568", "NA"))
})
