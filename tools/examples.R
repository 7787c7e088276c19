# Runs every example of the installed package in a library that holds only its declared imports:
#
#   R_LIBS=arboleda.Rcheck Rscript tools/examples.R

installed <- utils::installed.packages()
installed <- installed[!duplicated(rownames(installed)), ]
base <- rownames(installed)[installed[, "Priority"] %in% "base"]
needed <- tools::package_dependencies("arboleda", installed, c("Depends", "Imports"), TRUE)[[1L]]
declared <- setdiff(c("arboleda", needed), base)

library <- tempfile("library")
dir.create(library)
stopifnot(file.copy(find.package(declared), library, recursive = TRUE))
.libPaths(library, include.site = FALSE)
# For the examples that start workers.
Sys.setenv(R_LIBS = library, R_LIBS_SITE = library, R_LIBS_USER = library)

# Progress bars are drawn at once, as they would be in a long job.
options(warn = 2L, cli.progress_show_after = 0)
grDevices::pdf(NULL)
library(arboleda)
# R's own library cannot be hidden, and holds the recommended packages too. An example that asks for
# one of them is told that it is absent.
asking <- list2env(list(requireNamespace = function(package, ...) package %in% c(base, declared)))
pages <- tools::Rd_db("arboleda")
for (name in names(pages)) {
  script <- tempfile()
  tools::Rd2ex(pages[[name]], script)
  if (file.exists(script)) {
    withCallingHandlers(
      utils::capture.output(source(script, new.env(parent = asking), print.eval = TRUE)),
      error = function(error) message("The examples of ", name, " failed.")
    )
  }
}

undeclared <- setdiff(loadedNamespaces(), c(base, declared))
if (length(undeclared) > 0L) {
  stop("The examples need undeclared packages: ", toString(undeclared), call. = FALSE)
}
message("The examples ran with only these packages: ", toString(declared))
