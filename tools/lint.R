# Runs the linters: Rscript tools/lint.R [file ...]
# Without files it takes all the code, and also checks that generated files are up to date and that
# no name is defined twice.

source("tools/setup.R")
install_missing(lint_fields)

generated <- c("R/RcppExports.R", "src/RcppExports.cpp")
warning_flags <- c("-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror")

# Each linter returns its complaints as lines of text, and none if it is content.

#' @param command A program's name.
#' @param arguments A character vector.
run_tool <- function(command, arguments) {
  output <- suppressWarnings(system2(command, shQuote(arguments), stdout = TRUE, stderr = TRUE))
  if (!is.null(attr(output, "status"))) c(output, paste(command, "failed."))
}

#' @param file A path from the package's root.
lint_r <- function(file) {
  lints <- as.data.frame(lintr::lint(file))
  with(lints, sprintf("%s:%d:%d: %s [%s]", file, line_number, column_number, message, linter))
}

#' A header is compiled and tidied as part of the files that include it
#' @inheritParams lint_r
lint_cpp <- function(file) {
  c(
    run_tool("clang-format", c("--dry-run", "--Werror", file)),
    if (endsWith(file, ".cpp")) {
      c(
        run_tool(compiler[1L], c(compiler[-1L], cpp_flags, "-fsyntax-only", file)),
        run_tool("clang-tidy", c("--quiet", file, "--", cpp_flags))
      )
    }
  )
}

#' Of two top-level definitions of one name in the package or its test helpers, R keeps the later
lint_names <- function() {
  files <- Sys.glob(c("R/*.R", "tests/testthat/helper-*.R"))
  names <- lapply(files, function(file) {
    assignments <- Filter(function(code) inherits(code, "<-"), parse(file))
    vapply(assignments, function(code) deparse1(code[[2L]]), "")
  })
  homes <- split(rep(files, lengths(names)), unlist(names))
  homes <- homes[lengths(homes) > 1L]
  sprintf("`%s` is defined more than once: %s.", names(homes), vapply(homes, toString, ""))
}

#' Generate the bindings and the help in a copy of the package, and compare
lint_generated <- function() {
  copy <- file.path(tempfile(), "arboleda")
  library <- tempfile()
  lapply(c(copy, library), dir.create, recursive = TRUE)
  parts <- c("DESCRIPTION", "NAMESPACE", "R", "data", "inst", "man", "src")
  file.copy(parts[file.exists(parts)], copy, recursive = TRUE)
  unlink(file.path(copy, generated))
  Rcpp::compileAttributes(copy)
  r_cmd("INSTALL", "--fake", "--no-docs", "--no-byte-compile", "-l", library, copy, quiet = TRUE)
  .libPaths(c(library, .libPaths()))
  warnings <- NULL
  withCallingHandlers(
    suppressMessages(roxygen2::roxygenise(copy, load_code = "installed")),
    warning = function(warning) warnings <<- c(warnings, conditionMessage(warning))
  )
  pages <- file.path("man", list.files(c("man", file.path(copy, "man")), "\\.Rd$"))
  files <- unique(c(generated, "NAMESPACE", pages))
  is_fresh <- tools::md5sum(files) == tools::md5sum(file.path(copy, files))
  stale <- files[!is_fresh %in% TRUE]
  advice <- "run Rcpp::compileAttributes() and roxygen2::roxygenise()"
  c(warnings, sprintf("%s is stale: %s.", stale, advice))
}

compiler <- strsplit(trimws(tools::Rcmd(c("config", "CXX17"), stdout = TRUE)), " +")[[1L]]
linked <- tools::package_dependencies("arboleda", read.dcf("DESCRIPTION"), "LinkingTo")[[1L]]
headers <- c(R.home("include"), file.path(find.package(linked), "include"))
cpp_flags <- c("-std=c++17", "-Isrc", rbind("-isystem", headers), warning_flags)

files <- commandArgs(trailingOnly = TRUE)
jobs <- list()
if (length(files) == 0L) {
  folders <- c("src", "R", "tests", "tools", "bench", "inst", "vignettes", ".ci")
  files <- list.files(folders, "\\.(R|Rmd|cpp|h)$", recursive = TRUE, full.names = TRUE)
  jobs <- list(lint_generated, lint_names)
}
files <- setdiff(files, generated)
is_cpp <- grepl("\\.(cpp|h)$", files)
job_for <- function(file, linter) {
  force(file)
  function() linter(file)
}
jobs <- c(jobs, lapply(files[is_cpp], job_for, lint_cpp), lapply(files[!is_cpp], job_for, lint_r))

invisible(loadNamespace("lintr")) # Once, rather than in every forked worker.
complaints <- unlist(parallel::mclapply(
  jobs, function(job) tryCatch(job(), error = conditionMessage),
  mc.cores = if (.Platform$OS.type == "unix") n_cores else 1L, mc.preschedule = FALSE
))
writeLines(c(complaints, if (length(complaints) == 0L) "The linters found nothing."))
quit(status = as.integer(length(complaints) > 0L))
