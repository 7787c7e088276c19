# Everything is installed into bench/library, so that the user's own library is left alone.

#' Install the working copy, the current CRAN release of each R peer, and the workloads' data
#' @param suites A list of `suite()`.
#' @param bench The path of the bench folder.
install_for <- function(suites, bench) {
  start <- setwd(dirname(bench))
  on.exit(setwd(start))
  source("tools/setup.R", local = TRUE)
  library <- file.path(bench, "library")
  dir.create(library, showWarnings = FALSE)
  .libPaths(c(library, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))

  tools <- unlist(lapply(suites, `[[`, "tools"), recursive = FALSE)
  peers <- unlist(lapply(tools, function(tool) if (tool$language == "R") tool$package))
  installed <- utils::installed.packages()
  in_use <- !duplicated(rownames(installed)) & rownames(installed) %in% peers
  old <- utils::old.packages(repos = repositories(), instPkgs = installed[in_use, , drop = FALSE])
  needs <- unlist(lapply(tools, `[[`, "needs"))
  lacking <- setdiff(c(peers, needs, workload_packages, "jsonlite"), rownames(installed))
  wanted <- setdiff(c(lacking, rownames(old)), "arboleda")
  if (length(wanted) > 0L) utils::install.packages(wanted, repos = repositories(), Ncpus = n_cores)

  install_missing(build_fields)
  r_cmd("INSTALL", "-l", library, build_tarball("--no-build-vignettes"), quiet = TRUE)
}
