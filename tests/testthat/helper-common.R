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

known_paths <- c("baseline", "avx2", "avx512")

path_in_use <- function() known_paths[core_vector_path(new_job()) + 1L]

# The paths that this processor has. Tests loop over these, as a skip would end the whole loop.
vector_paths <- known_paths[seq_len(match(path_in_use(), known_paths))]

# Evaluates `code` on this vector path, and skips the test if the processor lacks it.
with_path <- function(path, code) {
  skip_if_not(path %in% vector_paths, paste("The processor has no", path))
  paths <- list(arboleda.baseline = path == "baseline", arboleda.avx512 = path == "avx512")
  withr::with_options(paths, code)
}
