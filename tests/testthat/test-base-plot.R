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
  open_plot(list(xlim = c(0, 1), ylim = c(0, 1), xaxs = "i"), xlim = c(2, 3))
  expect_equal(graphics::par("usr")[1:2], c(2, 3))
})
