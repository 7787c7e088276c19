# What the adapters to other packages share. They translate names, and hold no statistics.

sampler_names <- c("smote", "rose", "upsample", "downsample", "rebalance")

check_partner <- function(package) {
  if (!requireNamespace(package, quietly = TRUE)) {
    abort("This needs the package {.pkg {package}}. Install it first.")
  }
}

#' Call one of our models or samplers, so that the call that it keeps has its name and no data
#' @noRd
call_ours <- function(name, formula, data, arguments) {
  eval(as.call(c(as.name(name), formula, data = quote(data), arguments)))
}

#' A formula for one column on all the others but some
#' @noRd
formula_on_rest <- function(response, left_out = character()) {
  side <- Reduce(function(side, name) call("-", side, as.name(name)), left_out, quote(.))
  stats::as.formula(call("~", as.name(response), side), baseenv())
}

#' Refuse a sampler's settings before any data arrive
#' @noRd
check_sampler_settings <- function(method, settings) {
  if (!is.list(settings) || !is_named(settings)) {
    abort("The sampler's settings must be a list in which each has a name of its own.")
  }
  known <- setdiff(names(formals(method)), c("formula", "data", "..."))
  check_known_names(names(settings), known)
  settings
}

matrix_columns <- function(values) {
  columns <- lapply(seq_len(ncol(values)), function(j) as.vector(values[, j]))
  stats::setNames(columns, colnames(values))
}

#' A data frame with no other class or attribute, and with distinct names
#' @param columns A named list, whose `NULL` elements are left out.
#' @noRd
plain_table <- function(columns) {
  columns <- Filter(Negate(is.null), lapply(columns, identity))
  list2DF(stats::setNames(columns, make.unique(names(columns))))
}
