# Runs the tests under the sanitizers, on Linux: Rscript tools/sanitize.R [address | thread]
# "address" runs every test, and also looks for leaks and undefined behaviour; "thread" runs the
# tests of the threaded core. The default is both. Any report or failed test is a failure.
# ARBOLEDA_TESTS, a regular expression, chooses other test files.

source("tools/setup.R")
install_missing(check_fields)

# Each has the compiler whose runtime can be loaded into an R that was built without it. The shell
# that starts a child R does not survive the thread sanitizer, so those tests are skipped there.
sanitizers <- list(
  address = list(
    compiler = "clang++", flags = "-fsanitize=address,undefined -shared-libsan",
    runtime = sprintf("libclang_rt.asan-%s.so", R.version$arch), children = TRUE, tests = "."
  ),
  thread = list(
    compiler = "g++", flags = "-fsanitize=thread", runtime = "libtsan.so", children = FALSE,
    tests = paste0(
      "^(adaboost|bagging|boost|cart-(counts|fit|survival)|ensemble|explain|forest|impute|",
      "input-sparse|prox|sampling|survival|tree)"
    )
  )
)

#' Install a sanitized build
#' @param tarball The package's path.
#' @param sanitizer An element of `sanitizers`.
#' @return The path of a new, temporary library.
install_sanitized <- function(tarball, sanitizer) {
  library <- tempfile("library")
  dir.create(library)
  makevars <- tempfile()
  writeLines(con = makevars, c(
    paste("CXX17 =", sanitizer$compiler, sanitizer$flags),
    "CXX17FLAGS = -O1 -g1 -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS"
  ))
  withr::local_envvar(R_MAKEVARS_USER = makevars)
  r_cmd("INSTALL", "--no-test-load", "--install-tests", "-l", library, tarball, quiet = TRUE)
  library
}

#' Run the tests in an R that loads the sanitizer first, since R itself was built without it
#' @param library The library from `install_sanitized()`.
#' @inheritParams install_sanitized
#' @param logs A folder for the reports.
#' @return Whether the tests passed.
run_tests <- function(library, sanitizer, logs) {
  runtime <- system2(sanitizer$compiler, paste0("-print-file-name=", sanitizer$runtime), TRUE)
  # The C++ library comes next, or the sanitizer could not find the functions that it wraps.
  preload <- paste(runtime, "libstdc++.so.6")
  options <- paste0("exitcode=0:print_stacktrace=1:log_path=", file.path(logs, "report"))
  tests <- file.path(library, "arboleda", "tests", "testthat")
  script <- tempfile()
  finished <- tempfile()
  writeLines(con = script, deparse(bquote({
    if (!.(sanitizer$children)) Sys.unsetenv("LD_PRELOAD")
    testthat::test_dir(.(tests), .(Sys.getenv("ARBOLEDA_TESTS", sanitizer$tests)), "summary",
      package = "arboleda", load_package = "installed"
    )
    invisible(file.create(.(finished)))
  })))
  withr::local_envvar(
    R_LIBS = paste(c(library, .libPaths()), collapse = .Platform$path.sep),
    NOT_CRAN = tolower(sanitizer$children), ARBOLEDA_SANITIZER = sanitizer$runtime,
    ASAN_OPTIONS = options, UBSAN_OPTIONS = options, TSAN_OPTIONS = options
  )
  r <- file.path(R.home("bin"), "exec", "R")
  system2("env", shQuote(c(paste0("LD_PRELOAD=", preload), r, "--no-echo", "-f", script)))
  file.exists(finished)
}

#' The sanitizers' reports, less the leaks of R and other packages, which keep memory until exit
#' @inheritParams run_tests
#' @return A character vector with an element for each report.
read_reports <- function(logs) {
  text <- vapply(list.files(logs, full.names = TRUE), function(log) {
    paste(readLines(log), collapse = "\n")
  }, "")
  reports <- unlist(strsplit(text, "\n\n(?=\\w+ leak of|={10})", perl = TRUE), use.names = FALSE)
  is_leak <- grepl("^\\w+ leak of|ERROR: LeakSanitizer: detected", reports)
  reports[grepl("\\S", reports) & (!is_leak | grepl("arboleda", reports, fixed = TRUE))]
}

chosen <- commandArgs(trailingOnly = TRUE)
chosen <- match.arg(if (length(chosen) > 0L) chosen else names(sanitizers), names(sanitizers), TRUE)
tarball <- build_tarball("--no-build-vignettes")
is_clean <- vapply(chosen, function(name) {
  logs <- tempfile("logs")
  dir.create(logs)
  passed <- run_tests(install_sanitized(tarball, sanitizers[[name]]), sanitizers[[name]], logs)
  reports <- read_reports(logs)
  writeLines(as.character(reports))
  cat(sprintf("%s: tests %s, %d reports\n", name, if (passed) "pass" else "fail", length(reports)))
  passed && length(reports) == 0L
}, NA)
quit(status = as.integer(!all(is_clean)))
