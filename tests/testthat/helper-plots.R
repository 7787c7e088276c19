# What a plot returns, which must be invisible.
plotted_data <- function(code) {
  withr::local_pdf(NULL)
  expect_invisible(code)
}

# Each string that a plot writes in a PDF file of this size, with the edges of its box in points.
text_boxes <- function(code, inches = c(7, 5)) {
  path <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(path, code, inches[1L], inches[2L], compress = FALSE, useKerning = FALSE)
  lines <- grep(" Tm \\(.*\\) Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
  text <- gsub("\\\\", "", sub("^[^(]*\\((.*)\\) Tj$", "\\1", lines))
  # The text matrix: size times the cosine and the sine of the angle, twice, and then the origin.
  place <- utils::read.table(text = sub(".* Tf (.*) Tm .*", "\\1", lines))
  is_upright <- place[[2L]] != 0
  size <- place[[1L]] + place[[2L]]
  withr::local_pdf(NULL, pointsize = 10)
  long <- 7.2 * size * graphics::strwidth(text, "inches")
  high <- 0.72 * size
  data.frame(
    text, size,
    left = place[[5L]] - is_upright * high, right = place[[5L]] + (!is_upright) * long,
    bottom = place[[6L]], top = place[[6L]] + ifelse(is_upright, long, high)
  )
}

# At 7 by 5 inches and at half that, no text leaves the page, covers other text or is like 1e+06.
expect_legible <- function(code) {
  code <- substitute(code)
  caller <- parent.frame()
  for (inches in list(c(7, 5), c(3.5, 2.5))) {
    boxes <- text_boxes(eval(code, caller), inches)
    is_outside <- pmin(boxes$left, boxes$bottom) < 0 |
      boxes$right > 72 * inches[1L] | boxes$top > 72 * inches[2L]
    meets <- outer(boxes$left + 0.5, boxes$right, "<") & outer(boxes$bottom + 0.5, boxes$top, "<")
    is_faulty <- is_outside | rowSums(meets & t(meets)) > 1L | grepl("[0-9]e[-+][0-9]", boxes$text)
    expect_identical(boxes$text[is_faulty], character(), label = paste(deparse1(code), inches[1L]))
  }
}

# Loans with long names, a factor of 40 levels and amounts in millions, and three responses.
awkward_loans <- function(n = 520L) {
  withr::local_seed(1L)
  sectors <- sprintf("Manufacture of machinery and equipment %02d", 1:40)
  x <- data.frame(
    total_outstanding_exposure_at_reporting_date = stats::rlnorm(n, 15, 0.7),
    earnings_before_interest_and_tax_over_assets = stats::rnorm(n),
    sector_of_principal_economic_activity = factor(rep_len(sectors, n))
  )
  risk <- rank(x[[2L]] + log(x[[1L]]) + stats::rnorm(n, sd = 0.3))
  list(
    x = x, amount = x[[1L]] * (1 + risk / n), many = cut(risk, 26L, sectors[1:26]),
    rare = factor(risk > 0.97 * n, labels = c("Performing after a year", "Defaulted within a year"))
  )
}
