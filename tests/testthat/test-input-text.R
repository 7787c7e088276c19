read_text <- function(text) read_model(y ~ ratio, data.frame(ratio = text, y = seq_along(text)))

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

test_that("a category is found again behind accents and hyphens", {
  alike <- list(
    c("Bogot\u00e1", "BOGOTA"), c("caf\u00e9", "cafe\u0301"), c("real estate", "real-estate"),
    c("self_employed", "Self employed")
  )
  for (pair in alike) expect_refusal(text_categories(c(pair, "other"), "town"), "`town` has")
  distinct <- c("A-", "A", "A_1", "A-1", "a\u00f1o", "ano")
  expect_setequal(text_categories(distinct, "town"), distinct)
})

test_that("classes that differ only in case or spacing are refused", {
  typed <- c("Yes", "yes", "Yes ", "No")
  expect_refusal(read_classes(typed, "y"), "\"Yes \"")
  expect_refusal(read_classes(factor(typed), "y"), "\"yes\"")
  expect_refusal(read_classes(c("Yes", "Yes\u00a0"), "y"), "case or spaces")
  expect_length(levels(read_classes(factor(c("hid", "hId")), "y")), 2L)
})

test_that("amounts with units are refused, also where each occurs once", {
  forms <- c("%d EUR", "USD %d.50", "R$ %d", "%d kg", "%dkg", "%d,5 m\u00b2", "%d sq ft", "%d.5k",
             "<%d", "%d employees", "%dEUR")
  for (form in forms) {
    data <- data.frame(a = 1:30, typed = sprintf(form, 1:30), y = sqrt(1:30))
    expect_refusal(read_model(y ~ ., data), "`typed` holds numbers as text")
  }
})

test_that("months, quarters, weeks and times are refused", {
  years <- rep(2011:2016, each = 4L)
  periods <- list(
    paste0(month.abb, "-", years - 2000L), paste(month.name, years), paste(years, month.abb),
    paste0(c("ene", "abr", "ago", "dic"), ".-", years), paste0(years, "Q", 1:4),
    paste0("Q", 1:4, " ", years), paste0(1:4, "Q", years - 2000L), paste0(years, "-W", 11:14),
    paste0(years, "M0", 1:4), paste0("0", 1:4, "-", years), paste0(0:23, ":30"),
    paste0("Monday, ", 1:24, " March 2020"), paste0("March ", 4:20, "th, 2020")
  )
  for (text in periods) expect_refusal(read_text(text), "`ratio` holds dates as text")
})

test_that("real categories are not refused", {
  categories <- list(
    paste("Market", 10:30), paste(1:20, state.name[1:20]), paste0(1:20, c("A", "B")),
    sprintf("%05d", 1:30 * 997), paste0(0:19 * 5, "-", 1:20 * 5), paste("Civic", 2000:2020),
    paste0("Q", 101:130), c("AA", "Aa", "aa"), c(letters, LETTERS), factor(c("Retail", "retail"))
  )
  for (text in categories) expect_identical(read_text(text)$predictors$n_levels, length(text))
})

test_that("one category in two spellings is refused in fitting, and matched in new data", {
  for (other in c("Retail", "retail ", "RETAIL", "retail\u00a0")) {
    expect_refusal(read_text(c("retail", "mining", other)), "`ratio` has .*case or spaces")
    new <- expect_silent(new_matrix(read_text(c("retail", "mining")), data.frame(ratio = other)))
    expect_identical(new, matrix(2))
  }
  firms <- input_firms()
  expect_refusal(read_model(y ~ a, firms, groups = replace(firms$s, 1L, "Retail")), "`groups`")
  ambiguous <- read_text(factor(c("retail", "Retail")))
  expect_warning(new_matrix(ambiguous, data.frame(ratio = "RETAIL")), "never saw")
})
