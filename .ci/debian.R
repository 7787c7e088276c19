# Installs the programs that CI needs, and Debian's builds of the missing R packages and of their
# dependencies, which saves compiling them. CRAN supplies what Debian lacks or has too old.

source("tools/setup.R")

#' @param ... Arguments for apt-get, strings.
apt_get <- function(...) {
  as_root <- if (Sys.info()[["effective_user"]] != "root") "sudo"
  command <- c(as_root, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", ...)
  if (system2(command[1L], command[-1L]) != 0L) {
    stop("apt-get ", ..1, " failed.", call. = FALSE)
  }
}

#' @param packages A character vector of Debian packages.
apt_install <- function(packages) {
  if (length(packages) > 0L) apt_get("install", "-y", "--no-install-recommends", packages)
}

#' @param packages A character vector of R packages.
#' @return The names of the Debian packages that exist for them.
debian_builds <- function(packages) {
  known <- system2("apt-cache", c("pkgnames", "r-cran-"), stdout = TRUE)
  intersect(paste0("r-cran-", tolower(packages)), known)
}

fields <- unique(c(check_fields, lint_fields, "Config/Needs/ci"))
programs <- c("clang-format", "clang-tidy", "pandoc", "qpdf")
programs <- c(
  programs[!nzchar(Sys.which(programs))],
  if (!nzchar(Sys.which("java"))) "default-jre-headless",
  if (length(Sys.glob("/usr/lib/postgresql/*/bin/initdb")) == 0L) "postgresql"
)

if (length(c(programs, missing_packages(fields))) > 0L) {
  apt_get("update")
  apt_install(c(programs, debian_builds(missing_packages(fields))))
}

from_cran <- missing_packages(fields)
if (length(from_cran) > 0L) {
  index <- utils::available.packages(repos = repositories())
  needed <- unlist(tools::package_dependencies(from_cran, index, recursive = TRUE))
  apt_install(debian_builds(setdiff(needed, rownames(utils::installed.packages()))))
  install_missing(fields)
}
