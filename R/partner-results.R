#' Results as data frames
#'
#' `tidy()` gives the detail of a result as a plain data frame, and `glance()` its main figures in
#' one row, or a row for each `model` where several were compared. For a model itself,
#' see [tidy.arboleda_ensemble()].
#'
#' | Result of | `tidy()` has a row for each | `glance()` has |
#' |---|---|---|
#' | [assess()] | `metric`, with `estimate`, `conf.low` and `conf.high` | the estimates |
#' | [confusion()] | cell: `truth`, `predicted`, `n` | the metrics |
#' | [roc_analysis()] | point of the curve | the AUC, its interval, and more |
#' | [cross_validate()] | setting and `metric` | the best setting's estimates |
#' | [importance()] | predictor, `term` | |
#' | [shap()] | `row`, `term` and `class`, with its `contribution` | |
#' | [partial_dependence()] | point of the grid, and `class` | |
#'
#' @param x A result.
#' @param ... Must be empty.
#' @return A data frame.
#' @examples
#' tuned <- cross_validate(cultivar ~ ., wine, cart, folds = 3, grid = list(maxdepth = 1:3))
#' glance(tuned)
#' head(tidy(tuned))
#' tidy(roc_analysis(mtcars$am, mtcars$mpg))
#' @export
tidy.arboleda_cv <- function(x, ...) {
  check_dots_empty(...)
  plain_table(x$summary)
}

#' @rdname tidy.arboleda_cv
#' @export
glance.arboleda_cv <- function(x, ...) {
  check_dots_empty(...)
  best <- x$summary[x$summary$setting == x$best_setting, ]
  plain_table(c(lapply(x$grid, `[`, x$best_setting), stats::setNames(best$estimate, best$metric)))
}

#' @rdname tidy.arboleda_cv
#' @export
tidy.arboleda_assessment <- function(x, ...) {
  check_dots_empty(...)
  plain_table(list(
    model = x[["model"]], metric = x$metric, estimate = x$estimate,
    conf.low = x$lower, conf.high = x$upper
  ))
}

#' @rdname tidy.arboleda_cv
#' @export
tidy.arboleda_comparison <- tidy.arboleda_assessment

#' @rdname tidy.arboleda_cv
#' @export
glance.arboleda_comparison <- function(x, ...) {
  check_dots_empty(...)
  models <- droplevels(x$model)
  estimates <- tapply(x$estimate, list(models, factor(x$metric, unique(x$metric))), identity)
  plain_table(c(list(model = unique(sort(models))), matrix_columns(estimates)))
}

#' @rdname tidy.arboleda_cv
#' @export
glance.arboleda_assessment <- function(x, ...) {
  check_dots_empty(...)
  plain_table(c(as.list(stats::setNames(x$estimate, x$metric)), nobs = attr(x, "about")$n))
}

#' @rdname tidy.arboleda_cv
#' @export
tidy.arboleda_confusion <- function(x, ...) {
  check_dots_empty(...)
  stats::setNames(as.data.frame(x$table), c("truth", "predicted", "n"))
}

#' @rdname tidy.arboleda_cv
#' @export
glance.arboleda_confusion <- function(x, ...) {
  check_dots_empty(...)
  plain_table(x$metrics)
}

#' @rdname tidy.arboleda_cv
#' @export
tidy.arboleda_roc <- function(x, ...) {
  check_dots_empty(...)
  plain_table(x$curve)
}

#' @rdname tidy.arboleda_cv
#' @export
glance.arboleda_roc <- function(x, ...) {
  check_dots_empty(...)
  limits <- rbind(x$ci)
  figures <- list(
    model = unique(x$curve[["model"]]), auc = x$auc, conf.low = limits[, 1L],
    conf.high = limits[, 2L], average_precision = x$average_precision, ks = x$ks,
    positive = rep(x$positive, nrow(limits)), nobs = rep(x$n, nrow(limits))
  )
  plain_table(lapply(figures, unname))
}

#' @rdname tidy.arboleda_cv
#' @export
tidy.arboleda_importance <- function(x, ...) {
  check_dots_empty(...)
  plain_table(c(list(term = rownames(x)), matrix_columns(x)))
}

#' @rdname tidy.arboleda_cv
#' @export
tidy.arboleda_shap <- function(x, ...) {
  check_dots_empty(...)
  place <- function(dimension) as.vector(slice.index(x$values, dimension))
  plain_table(list(
    row = place(1L), term = colnames(x$values)[place(2L)],
    class = if (length(dim(x$values)) == 3L) new_factor(place(3L), x$classes),
    contribution = as.vector(x$values)
  ))
}

#' @rdname tidy.arboleda_cv
#' @export
tidy.arboleda_dependence <- function(x, ...) {
  check_dots_empty(...)
  as.data.frame(x)
}
