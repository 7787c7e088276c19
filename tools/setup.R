# What the scripts in this folder share. They run from the package's root, and use only base R
# until they have installed the rest.

build_fields <- c("Depends", "Imports", "LinkingTo")
check_fields <- c(build_fields, "Suggests")
lint_fields <- c(build_fields, "Config/Needs/lint")

n_cores <- max(1L, parallel::detectCores(), na.rm = TRUE)
if (!nzchar(Sys.getenv("MAKEFLAGS"))) {
  Sys.setenv(MAKEFLAGS = paste0("-j", n_cores))
}

#' The packages in some fields of DESCRIPTION that are not installed, or are too old
#' @param fields A character vector.
missing_packages <- function(fields) {
  declared <- read.dcf("DESCRIPTION", fields)
  entries <- trimws(unlist(strsplit(declared[!is.na(declared)], ",")))
  packages <- sub("[ (].*", "", entries)
  floors <- ifelse(grepl(">=", entries), gsub(".*>=|[ )]", "", entries), "0.0")
  is_met <- mapply(function(package, floor) {
    nzchar(system.file(package = package)) && utils::packageVersion(package) >= floor
  }, packages, floors)
  setdiff(packages[!is_met], "R")
}

#' The configured repositories, with R's first listed mirror for CRAN if none is chosen
repositories <- function() {
  repos <- getOption("repos", "@CRAN@")
  replace(repos, repos == "@CRAN@", utils::getCRANmirrors(local.only = TRUE)$URL[1L])
}

#' Put the user's own library first if the first one cannot be written to
use_writable_library <- function() {
  if (file.access(.libPaths()[1L], 2L) != 0L) {
    personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1L]][1L]
    dir.create(personal, recursive = TRUE, showWarnings = FALSE)
    .libPaths(c(personal, .libPaths()))
  }
}

#' Install what is missing from CRAN, which also updates any dependency that is too old for it
#' @inheritParams missing_packages
#' @param optional The packages that may fail to install, a character vector.
install_missing <- function(fields, optional = NULL) {
  use_writable_library()
  wanted <- missing_packages(fields)
  if (length(wanted) > 0L) {
    utils::install.packages(wanted, repos = repositories(), Ncpus = n_cores)
  }
  failed <- setdiff(missing_packages(fields), optional)
  if (length(failed) > 0L) {
    stop("These packages could not be installed: ", toString(failed), call. = FALSE)
  }
}

#' Run `R CMD`
#' @param ... Its arguments, strings.
#' @param quiet Whether to show the output only after a failure, a logical.
r_cmd <- function(..., quiet = FALSE) {
  log <- if (quiet) tempfile() else ""
  if (tools::Rcmd(shQuote(c(...)), stdout = log, stderr = log) != 0L) {
    if (quiet) writeLines(readLines(log))
    stop("R CMD ", ..1, " failed.", call. = FALSE)
  }
}

#' Build the package in a temporary folder, so that no object file is left in `src` or taken from it
#' @param ... Arguments for `R CMD build`, strings.
#' @return The tarball's path.
build_tarball <- function(...) {
  folder <- tempfile("build")
  dir.create(folder)
  root <- setwd(folder)
  on.exit(setwd(root))
  r_cmd("build", ..., root, quiet = TRUE)
  list.files(folder, full.names = TRUE)
}
