test_that("any number of classes get distinct colours, in a stable order", {
  expect_length(class_colours(0), 0)
  expect_length(unique(class_colours(100)), 100)
  expect_identical(class_colours(100)[1:10], class_colours(10))
  expect_true(all(class_colours(8) %in% grDevices::palette.colors()))
})

test_that("tints run from white to the colour, and text stays legible on them", {
  expect_identical(tint("#0072B2", c(0, 1)), c("#FFFFFF", "#0072B2"))
  expect_identical(unname(text_colour_on(c("white", "#0072B2"))), c("black", "white"))
})

test_that("the user's arguments override a plot's defaults", {
  withr::local_pdf(NULL)
  draw <- function(...) open_plot(list(xlim = c(0, 1), ylim = c(0, 1), xaxs = "i"), ...)
  draw(xlim = c(2, 3))
  expect_equal(graphics::par("usr")[1:2], c(2, 3))
})

test_that("axes have plain numbers at every scale of money", {
  expect_identical(axis_numbers(c(0, 2e-4)), c("0.0000", "0.0002"))
  expect_identical(axis_numbers(c(1e5, 2e5)), c("100,000", "200,000"))
  expect_identical(axis_numbers(c(-5e5, 0, 2.5e6)), c("-0.5M", "0", "2.5M"))
  expect_identical(axis_numbers(c(1e9, 2e9)), c("1B", "2B"))
})

test_that("of many series the most interesting are coloured and drawn last", {
  series <- pick_series(letters, 1:26 %% 20)
  expect_identical(series$key$labels, c(letters[19:14], "20 others"))
  expect_identical(series$colours[19:14], series$key$col[1:6])
  expect_setequal(utils::tail(series$order, 6L), 14:19)
  expect_identical(pick_series(letters[1:8], 1:8)$colours, class_colours(8L))
  expect_identical(pick_series(letters, 1:26, colours = "red")$key$labels, letters)
})
