read_text <- function(text) read_model(y ~ ., data.frame(ratio = text, y = seq_along(text)))

test_that("numbers saved as text are refused with an example", {
  for (form in c("%d,5", "1 2%02d", "%d%%", "$%d.00", "(%d)", "%d \u20ac", "-%de3", " %d")) {
    expect_refusal(read_text(sprintf(form, 1:30)), "`ratio` holds numbers as text")
  }
  expect_refusal(read_text(c(1:30, "n/a")), "\"n/a\".*na.strings")
  expect_refusal(read_model(s ~ a, data.frame(a = 1:30, s = paste0(1:30, ",5"))), "\"1,5\"")
})

test_that("dates saved as text are refused", {
  days <- as.POSIXct("2024-01-01", "UTC") + 86400 * 1:30
  for (form in c("%Y-%m-%d", "%d/%m/%Y", "%d.%m.%y", "%d Jan %Y", "Jan %d, %Y", "%F %H:%M")) {
    expect_refusal(read_text(format(days, form)), "`ratio` holds dates as text")
  }
})

test_that("factors, codes and a few numbers are categories", {
  for (text in list(factor(1:30), paste0("A", 1:30), paste0(1:30, "th"), as.character(1:12))) {
    expect_identical(read_text(text)$predictors$n_levels, length(text))
  }
})

test_that("blank text is missing", {
  input <- expect_silent(read_text(c("u", "", " ", "v", NA)))
  expect_identical(training_matrix(input), matrix(c(1, NA, NA, 2, NA)))
})

test_that("text in an undeclared encoding is still categories", {
  text <- c("caf\xe9", "t\xe9", "caf\xe9")
  expect_identical(training_matrix(read_text(text)), matrix(c(1, 2, 1)))
  expect_identical(as.integer(read_classes(text, "y")), c(1L, 2L, 1L))
})

test_that("classes that differ only in case or spacing are refused", {
  typed <- c("Yes", "yes", "Yes ", "No")
  expect_refusal(read_classes(typed, "y"), "\"Yes \"")
  expect_refusal(read_classes(factor(typed), "y"), "\"yes\"")
  expect_refusal(read_classes(c("Yes", "Yes\u00a0"), "y"), "case or spaces")
  expect_length(levels(read_classes(factor(c("hid", "hId")), "y")), 2L)
})
