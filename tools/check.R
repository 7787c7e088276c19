# Runs every test under R CMD check --as-cran: Rscript tools/check.R
# Any error, warning or note is a failure. The logs stay in arboleda.Rcheck.

source("tools/setup.R")
install_missing(check_fields)

# Debugging symbols would be most of the installed size, and much of the time to compile.
makevars <- tempfile()
writeLines(c(unlist(lapply(tools::makevars_user(), readLines)), "CXX17FLAGS += -g0"), makevars)

Sys.setenv(
  NOT_CRAN = "true",
  R_MAKEVARS_USER = makevars,
  # Partners look for the time zone as they load, and the search is noisy in a container.
  TZ = "UTC",
  # These two ask servers whether the package is published and what time it is.
  `_R_CHECK_CRAN_INCOMING_REMOTE_` = "false",
  `_R_CHECK_SYSTEM_CLOCK_` = "false",
  `_R_CHECK_TESTS_NLINES_` = "0"
)

#' The checks that did not pass
#' @param folder The path of R CMD check's output.
check_problems <- function(folder) {
  details <- tools::check_packages_in_dir_details(logs = file.path(folder, "00check.log"))
  details[details$Status %in% c("NOTE", "WARNING", "ERROR", "FAILURE"), ]
}

#' One of testthat's totals, or 0 if the tests did not finish
#' @inheritParams check_problems
#' @param outcome "PASS", "FAIL" or "SKIP".
test_count <- function(folder, outcome) {
  logs <- Sys.glob(file.path(folder, "tests", "testthat.Rout*"))
  totals <- grep("\\[ FAIL \\d+ \\|", unlist(lapply(logs, readLines)), value = TRUE)
  sum(as.integer(sub(sprintf(".*%s (\\d+).*", outcome), "\\1", utils::tail(totals, 1L))))
}

folder <- "arboleda.Rcheck"
unlink(folder, recursive = TRUE)
# Vignettes cannot be built without pandoc, which is no R package.
has_pandoc <- nzchar(Sys.which("pandoc")) || nzchar(Sys.getenv("RSTUDIO_PANDOC"))
skip_vignettes <- dir.exists("vignettes") && !has_pandoc
if (skip_vignettes) message("Vignettes are not checked, as pandoc is not installed.")
tarball <- build_tarball(if (skip_vignettes) "--no-build-vignettes")
status <- tools::Rcmd(
  c("check", "--as-cran", "--no-manual", if (skip_vignettes) "--ignore-vignettes", shQuote(tarball))
)

problems <- check_problems(folder)
if (nrow(problems) > 0L) print(problems)
failed_tests <- test_count(folder, "FAIL")
failed_checks <- sum(problems$Check != "tests" | failed_tests == 0L)
failed <- max(failed_tests + failed_checks, status != 0L)
passed <- test_count(folder, "PASS")
cat(sprintf("%d skipped\n%d passed, %d failed\n", test_count(folder, "SKIP"), passed, failed))
quit(status = as.integer(failed > 0L || passed == 0L))
