# What the studies share. They run from the package's root, with arboleda installed.

library(arboleda)

balances <- c("down", "up", "smote", "rose")
ensembles <- c("random_forest", "bagging", "adaboost")

#' A package's data set as a plain data frame
#' @param name,package Strings.
package_data <- function(name, package) {
  as.data.frame(get(utils::data(list = name, package = package, envir = environment())))
}

#' Print a study's table, and save it in bench/results
#' @param figures A data frame.
#' @param name The file's name without its extension, a string.
report <- function(figures, name) {
  measured <- vapply(figures, is.double, NA)
  figures[measured] <- round(figures[measured], 4L)
  print(figures, row.names = FALSE)
  utils::write.csv(figures, file.path("bench", "results", paste0(name, ".csv")), row.names = FALSE)
}
