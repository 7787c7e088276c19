#' The core's rules for the trees of bagging and boosting
#'
#' Of a control list, only the settings that limit growth apply: ensembles learn a side for missing
#' values, and keep no competitors, surrogates or cross-validation.
#' @param control `NULL`, or a list of `cart_control()`'s settings.
#' @param maxdepth `NULL`, or a depth that overrides the list's.
#' @param default The rules without `control`.
#' @noRd
control_rules <- function(control, maxdepth = NULL, default = list()) {
  rules <- default
  if (!is.null(control)) {
    rules <- read_control(control)[c("minsplit", "minbucket", "maxdepth", "cp")]
    # As in rpart, a negative cp keeps even the splits that lower no risk.
    rules$cp <- if (rules$cp >= 0) rules$cp
  }
  if (!is.null(maxdepth)) {
    rules$maxdepth <- check_count(maxdepth, "maxdepth")
  }
  rules
}
