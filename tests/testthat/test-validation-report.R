knit_report <- function(...) {
  skip_on_cran()
  skip_if_not_installed("rmarkdown")
  skip_if_not(rmarkdown::pandoc_available())
  path <- file.path(withr::local_tempdir(), "report.Rmd")
  rmarkdown::draft(path, "validation", "arboleda", edit = FALSE)
  page <- rmarkdown::render(
    path, params = list(...), envir = new.env(), quiet = TRUE,
    output_options = list(theme = NULL, highlight = NULL, self_contained = FALSE)
  )
  gsub("\\s+", " ", paste(readLines(page, encoding = "UTF-8"), collapse = " "))
}

test_that("the template knits as it stands", {
  skip_if_not_installed("survival")
  page <- knit_report()
  expect_match(page, "Moved to a long-run rate of 5.0%")
  expect_no_match(page, "Warning|NaN|\\bNA\\b")
})

test_that("it reports the user's model, whose names and levels stay text", {
  loans <- seeded(loan_data(1500L))
  loans$debt <- loans$debt + loans$month / 12
  levels(loans$default) <- c("no", "<b>*yes*</b>")
  levels(loans$sector) <- c("[a](b)", "$x$ | `y`", "<i>")
  names(loans)[2L] <- "<u>debt</u> _a_"
  parts <- split_data(loans[names(loans) != "risk"], time = month)
  fit <- glm(default ~ . - month - size, binomial, parts$train)
  page <- knit_report(
    model = fit, development = parts$train, later = parts$test, cost = "size", alarm_cost = 2000,
    weights = "month", rate = 0.02
  )
  gini <- estimates_of(assess(fit, parts$test, weights = month))[["gini"]]
  expect_match(page, sprintf("Gini coefficient is %.3f", gini))
  expect_match(page, "predicts events in 2.0% of the later rows")
  for (text in c("&lt;b&gt;*yes*&lt;/b&gt;", "&lt;u&gt;debt&lt;/u&gt; _a_", "$x$ | `y`")) {
    expect_match(page, text, fixed = TRUE)
  }
  expect_no_match(page, "<[biu]>")
})
