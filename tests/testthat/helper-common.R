# What tests of any part of the package use.

seeded <- function(expr, seed = 1L) withr::with_seed(seed, expr)

expect_refusal <- function(code, pattern) {
  expect_error(code, pattern, class = "arboleda_error")
}

expect_draws <- function(code) {
  withr::local_pdf(NULL)
  margins <- par("mar")
  expect_silent(code)
  expect_identical(par("mar"), margins)
}

# The strings that a plot writes, read back from a PDF file.
plotted_text <- function(code) {
  path <- withr::local_tempfile(fileext = ".pdf")
  withr::with_pdf(path, code, compress = FALSE, useKerning = FALSE)
  lines <- grep("\\) Tj$", readLines(path, warn = FALSE), value = TRUE, useBytes = TRUE)
  gsub("\\\\", "", sub("^[^(]*\\((.*)\\) Tj$", "\\1", lines, useBytes = TRUE), useBytes = TRUE)
}

printed <- function(object, ...) {
  gsub("\\s+", " ", paste(capture.output(print(object, ...)), collapse = " "))
}

serialized_size <- function(object) length(serialize(object, NULL))

vector_paths <- c("baseline", "avx2", "avx512")

# Evaluates `code` on this vector path, or on the widest that the processor has.
with_path <- function(path, code) {
  paths <- list(arboleda.baseline = path == "baseline", arboleda.avx512 = path == "avx512")
  withr::with_options(paths, code)
}
