# The words in which a suite is written. bench/README.md shows them in use.

#' @param workloads A list, named after workloads, of lists of further variables for the tools.
#' @param tools A named list of `r_tool()` and `python_tool()`; ours is named `arboleda`.
#' @param targets A list of `target()`.
#' @param settings A function of a workload's variables that returns a list of yet more.
suite <- function(workloads, tools, targets, settings = function(data) list()) {
  list(workloads = workloads, tools = tools, targets = targets, settings = settings)
}

#' @param package The package to attach, a string.
#' @param setup Code that is run first and not timed.
#' @param timed An `alist()` of named steps. A step named `fit` or `fit.variant` leaves its value
#'   in `fit` for the code that follows.
#' @param figures An `alist()` of named expressions, each giving one number.
#' @param skip A character vector of the workloads on which the tool is too slow to run.
#' @param needs A character vector of other packages that its code calls.
r_tool <- function(package, timed, setup = NULL, figures = list(), skip = NULL, needs = NULL) {
  list(language = "R", package = package, setup = substitute(setup), timed = timed,
       figures = figures, skip = skip, needs = needs)
}

#' The same with the code in strings; `package` is the name of the Python distribution
python_tool <- function(package, timed, setup = "", figures = list(), skip = NULL) {
  list(language = "Python", package = package, setup = paste(setup, collapse = "\n"),
       timed = as.list(timed), figures = as.list(figures), skip = skip)
}

#' Ask that the peer's figure be at least `ratio` times ours
#' @param measure The name of a step or figure, or `"peak_mb"`. It covers all of our variants, each
#'   against the peer's best.
#' @param peer The name of a tool, or `"best"` for whichever peer has the lowest figure.
#' @param on A character vector of workloads, or `NULL` for all.
target <- function(measure, peer, ratio, on = NULL) {
  list(measure = measure, peer = peer, ratio = ratio, on = on)
}

#' randomForest's default `mtry`, as a suite's `settings`
#' @param data A list of the predictors `x` and the response `y`.
forest_settings <- function(data) {
  list(mtry = as.integer(if (is.factor(data$y)) sqrt(ncol(data$x)) else ncol(data$x) / 3))
}
