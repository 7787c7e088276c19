# The metrics of a cross-validation: those of the outcome, and perhaps one that the user wrote.

# What the user's function may ask for, by the names of its arguments.
metric_arguments <- c("truth", "predicted", "prob", "weights", "rows")

#' @param written The expression that was written for `metric`.
#' @return `NULL` unless `metric` is a function; then a list of its `name`, the function `score`,
#'   and its `direction`, which is `NA` if the user need not give it and did not.
#' @noRd
read_own_metric <- function(metric, written, maximize, n_settings) {
  if (!is.function(metric)) {
    if (!is.null(maximize)) abort("{.arg maximize} is for a {.arg metric} that is a function.")
    return(NULL)
  }
  arguments <- formals(metric)
  is_needed <- vapply(arguments, identical, NA, substitute()) & names(arguments) != "..."
  if (!any(names(arguments) %in% metric_arguments) ||
        !all(names(arguments)[is_needed] %in% metric_arguments)) {
    abort("The arguments of {.arg metric} must be among {.arg {metric_arguments}}.")
  }
  if (is.null(maximize) && n_settings > 1L) {
    abort("Say whether more of {.arg metric} is better, with {.arg maximize}.")
  }
  name <- if (is.name(written)) as.character(written) else "custom"
  list(
    name = unused_name(name, c(of_outcomes("metrics"), "setting", "repetition", "fold", "n")),
    score = metric,
    direction = if (is.null(maximize)) NA else if (check_flag(maximize, "maximize")) 1 else -1
  )
}

#' Every metric of some paired rows, as a named vector
#' @param paired Paired rows, with their `rows` in the data.
#' @param plan The result of `new_plan()`.
#' @param is_partial Whether they lack a class or are one row, and so can give only means.
#' @noRd
fold_metrics <- function(paired, plan, is_partial = FALSE) {
  metrics <- outcome_metrics(paired, plan$positive)
  metrics[is_partial & !names(metrics) %in% of_outcomes("mean_metrics")] <- NA
  own <- plan[["own_metric"]]
  if (!is.null(own)) {
    metrics[[own$name]] <- if (is_partial) NA else own_figure(own$score, paired)
  }
  metrics
}

#' @param score The user's function.
#' @noRd
own_figure <- function(score, paired) {
  paired$weights <- paired$weights %||% rep(1, length(paired$rows))
  asked <- stats::setNames(nm = intersect(names(formals(score)), metric_arguments))
  figure <- explain_failure(do.call(score, lapply(asked, function(name) paired[[name]])), "metric")
  if (length(figure) != 1L || !(is.numeric(figure) || identical(figure, NA))) {
    abort("{.arg metric} must return one number, not {describe(figure)}.")
  }
  nan_to_na(as.double(figure))
}

#' 1 where more is better, and -1 where less is
#' @param metric A character vector.
#' @param own The result of `read_own_metric()`.
#' @noRd
direction_of <- function(metric, own = NULL) {
  directions <- ifelse(metric %in% of_outcomes("loss_metrics"), -1, 1)
  replace(directions, metric %in% own$name, own$direction)
}
