# Knits a vignette that cannot be run where the package is built:
#
#   Rscript tools/precompute.R NAME [FOLDER] [--installed]
#
# vignettes/NAME.Rmd.orig becomes FOLDER/NAME.Rmd, with its figures in FOLDER/figures. FOLDER is
# vignettes by default. The code runs in the package's root, with the working copy of the package
# or, given --installed, the one that R already finds.

source("tools/setup.R")

arguments <- commandArgs(trailingOnly = TRUE)
positional <- setdiff(arguments, "--installed")
name <- positional[1L]
original <- file.path("vignettes", paste0(name, ".Rmd.orig"))
if (!file.exists(original) || length(positional) > 2L) {
  known <- sub("\\.Rmd\\.orig$", "", list.files("vignettes", "\\.Rmd\\.orig$"))
  stop("Give NAME [FOLDER] [--installed], where NAME is one of: ", toString(known), call. = FALSE)
}
folder <- c(positional[-1L], "vignettes")[1L]

if (!"--installed" %in% arguments) {
  install_missing(c(build_fields, "VignetteBuilder"))
  library <- tempfile("library")
  dir.create(library)
  r_cmd("INSTALL", "-l", library, build_tarball("--no-build-vignettes"), quiet = TRUE)
  .libPaths(c(library, .libPaths()))
}

# Nothing in FOLDER is replaced until the whole vignette has run.
draft <- tempfile("draft")
dir.create(draft)
knitr::opts_knit$set(root.dir = getwd(), base.dir = draft)
knitr::opts_chunk$set(
  error = FALSE, collapse = TRUE, comment = "#>",
  fig.path = paste0("figures/", name, "-"), fig.width = 6, fig.height = 4.2, dpi = 96
)
knitted <- knitr::knit(original, file.path(draft, paste0(name, ".Rmd")), quiet = TRUE)

dir.create(folder, showWarnings = FALSE, recursive = TRUE)
unlink(Sys.glob(file.path(folder, "figures", paste0(name, "-*"))))
stopifnot(file.copy(list.files(draft, full.names = TRUE), folder, recursive = TRUE))
message("Wrote ", file.path(folder, basename(knitted)))
