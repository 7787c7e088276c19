# Runs every test under R CMD check --as-cran: Rscript tools/check.R [--bare]
# Any error, warning or note is a failure. The logs stay in arboleda.Rcheck.
#
# --bare is for a second version of R. It needs no suggested package, and checks all but the tests
# and the vignettes. Its logs stay in bare.Rcheck.

source("tools/setup.R")
is_bare <- "--bare" %in% commandArgs(trailingOnly = TRUE)
# units needs the system's udunits library, without which its tests are skipped.
install_missing(if (is_bare) build_fields else check_fields, optional = "units")
absent <- missing_packages(check_fields)
if (length(absent) > 0L) message("Checking without these packages: ", toString(absent))

# R CMD check needs both programs for vignettes, and neither is an R package.
has_pandoc <- nzchar(Sys.which("pandoc")) || nzchar(Sys.getenv("RSTUDIO_PANDOC"))
has_qpdf <- nzchar(Sys.which(Sys.getenv("R_QPDF", "qpdf")))
skip_vignettes <- is_bare || !has_pandoc || !has_qpdf
if (skip_vignettes && !is_bare) message("Vignettes are not checked: they need pandoc and qpdf.")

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
  # An old R notes a package of over 5 MB. Code, library and vignettes come to a little more.
  `_R_CHECK_PKG_SIZES_THRESHOLD_` = "6",
  # The checks of a submission want built vignettes, and pandoc.
  `_R_CHECK_CRAN_INCOMING_` = !skip_vignettes,
  `_R_CHECK_FORCE_SUGGESTS_` = length(absent) == 0L,
  # The flags that R itself was configured with are not the package's.
  `_R_CHECK_COMPILATION_FLAGS_KNOWN_` =
    tools::Rcmd(c("config", "--no-user-files", "CXX17FLAGS"), stdout = TRUE),
  `_R_CHECK_TESTS_NLINES_` = "0"
)

#' The number of errors, warnings and notes, or 1 if the check did not finish
#'
#' Only the closing status counts them all: some warnings belong to no "checking" line.
#' @param log The lines of `00check.log`.
count_problems <- function(log) {
  status <- utils::tail(grep("^Status: ", log, value = TRUE), 1L)
  if (length(status) == 0L) {
    return(1L)
  }
  sum(as.integer(regmatches(status, gregexpr("[0-9]+", status))[[1L]]))
}

#' Whether there is a note that only repeats which packages are absent, as before R 4.5
#' @param path The path of `00check.log`.
notes_absence <- function(path) {
  details <- tools::check_packages_in_dir_details(logs = path)
  notes <- details$Output[details$Status == "NOTE"]
  any(grepl("^Packages? suggested but not available", notes) & !grepl("\n\n", notes))
}

#' One of testthat's totals, or 0 if the tests did not finish
#' @param folder The path of R CMD check's output.
#' @param outcome "PASS", "FAIL" or "SKIP".
test_count <- function(folder, outcome) {
  logs <- Sys.glob(file.path(folder, "tests", "testthat.Rout*"))
  totals <- grep("\\[ FAIL \\d+ \\|", unlist(lapply(logs, readLines)), value = TRUE)
  sum(as.integer(sub(sprintf(".*%s (\\d+).*", outcome), "\\1", utils::tail(totals, 1L))))
}

output <- if (is_bare) "bare.Rcheck" else "."
folder <- file.path(output, "arboleda.Rcheck")
unlink(folder, recursive = TRUE)
dir.create(output, showWarnings = FALSE)
tarball <- build_tarball(if (skip_vignettes) "--no-build-vignettes")
status <- tools::Rcmd(c(
  "check", "--as-cran", "--no-manual", "-o", output, if (is_bare) "--no-tests",
  if (skip_vignettes) "--ignore-vignettes", shQuote(tarball)
))

log <- file.path(folder, "00check.log")
problems <- count_problems(readLines(log)) - notes_absence(log)
# Failed tests are one problem to R CMD check, however many they are.
failed <- max(problems + max(test_count(folder, "FAIL") - 1L, 0L), status != 0L)
passed <- test_count(folder, "PASS")
cat(sprintf("%d skipped\n%d passed, %d failed\n", test_count(folder, "SKIP"), passed, failed))
quit(status = as.integer(failed > 0L || (passed == 0L && !is_bare)))
