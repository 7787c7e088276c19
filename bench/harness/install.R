# Everything is installed into bench/library, so that the user's own library is left alone.

#' Install the working copy, the current CRAN release of each R peer, and the workloads' data
#' @param suites A list of `suite()`.
#' @param bench The path of the bench folder.
install_for <- function(suites, bench) {
  library <- file.path(bench, "library")
  dir.create(library, showWarnings = FALSE)
  .libPaths(c(library, .libPaths()))
  if (identical(unname(getOption("repos")), "@CRAN@")) {
    options(repos = "https://cloud.r-project.org")
  }

  tools <- unlist(lapply(suites, `[[`, "tools"), recursive = FALSE)
  peers <- unlist(lapply(tools, function(tool) if (tool$language == "R") tool$package))
  installed <- utils::installed.packages()
  installed <- installed[!duplicated(rownames(installed)), ]
  old <- rownames(utils::old.packages(instPkgs = installed[rownames(installed) %in% peers, ,
                                                           drop = FALSE]))
  fields <- read.dcf(file.path(dirname(bench), "DESCRIPTION"), c("Imports", "LinkingTo"))
  ours <- sub("\\s*\\(.*", "", trimws(unlist(strsplit(fields, ","))))
  lacking <- setdiff(c(ours, peers, workload_packages, "jsonlite"), rownames(installed))
  wanted <- setdiff(c(lacking, old), "arboleda")
  if (length(wanted) > 0L) utils::install.packages(wanted, lib = library)

  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
  arguments <- c("INSTALL", "--preclean", "--clean", "-l", shQuote(c(library, dirname(bench))))
  if (tools::Rcmd(arguments) != 0L) stop("arboleda could not be installed.", call. = FALSE)
}
