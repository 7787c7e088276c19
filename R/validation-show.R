#' @export
print.arboleda_cv <- function(x, digits = 3L, ...) {
  digits <- check_digits(digits)
  say(validation_heading(x))
  if (nrow(x$grid) > 1L) {
    figures <- x$summary[x$summary$metric == x$metric, ]
    table <- c(
      lapply(x$grid, setting_labels), stats::setNames(list(figures$estimate), x$metric),
      list(sd = figures$sd, " " = ifelse(figures$setting == x$best_setting, "best", ""))
    )
    cat("\n")
    print_results(table, digits)
    cat("\nThe best setting's figures are optimistic, since it was chosen by them:")
  }
  cat("\n")
  best <- x$summary[x$summary$setting == x$best_setting, ]
  shown <- c("metric", "estimate", "sd", "training", "optimism")
  print_results(Filter(function(column) !all(is.na(column)), best[shown]), digits)
  if (any(best$pooled)) {
    note <- paste0("From pooled predictions: ", toString(best$metric[best$pooled]), ".")
    say(note)
  }
  invisible(x)
}

validation_heading <- function(x) {
  n <- sum(!is.na(x$folds[, 1L]))
  k <- max(x$folds, na.rm = TRUE)
  c(
    if (!is.null(x$gap)) {
      gap <- if (x$gap > 0) paste(", each after a gap of", format(x$gap))
      paste0("Cross-validation of ", n, " rows in ", count_of(k, "fold"), " in order of time", gap)
    } else {
      paste0(
        if (k == n) "Leave-one-out" else paste0(k, "-fold"), " cross-validation of ", n, " rows",
        if (ncol(x$folds) > 1L) sprintf(", repeated %d times", ncol(x$folds))
      )
    },
    if (x$n_dropped > 0L) sprintf("Rows dropped for a missing response: %d", x$n_dropped),
    if (!is.null(x$positive)) paste("Positive class:", x$positive)
  )
}

#' Short labels for a column of the grid
#' @noRd
setting_labels <- function(values) {
  labels <- vapply(values, function(value) {
    if (is.atomic(value) && length(value) > 0L) toString(format(value)) else deparse1(value)
  }, "", USE.NAMES = FALSE)
  if (is.list(values) && is_named(values)) {
    names(values)
  } else if (is.list(values) && any(nchar(labels) > 30L)) {
    paste0("#", match(labels, unique(labels)))
  } else {
    labels
  }
}

#' Plot a cross-validation
#'
#' Shows a metric for each setting: its estimate, each fold's value behind it, and a ring round the
#' best setting. The first column of the grid runs along the axis, and the others give a line each;
#' of more than eight lines, the six that come nearest to the best setting are coloured.
#' The other types of plot show the best setting's held-out predictions.
#'
#' @param x The result of [cross_validate()].
#' @param type `"settings"`, or a type that [plot.arboleda_assessment()] draws. The default is
#'   `"settings"` if several were tried.
#' @param metric For `"settings"`, the name of the metric to show.
#' @param ... Passed to [plot.arboleda_roc()] or [graphics::plot.default()].
#' @return A data frame of what was drawn, invisibly. For `"settings"` it has the columns of the
#'   grid and the metric's `estimate`.
#' @examples
#' curved <- function(formula, data, degree) lm(mpg ~ poly(hp, degree), data)
#' tuned <- cross_validate(mpg ~ hp, mtcars, curved, folds = 5, grid = list(degree = 1:3))
#' plot(tuned, metric = "mae")
#' plot(tuned, "observed")
#' @export
plot.arboleda_cv <- function(x, type = NULL, metric = x$metric, ...) {
  is_tuned <- nrow(x$grid) > 1L || !missing(metric)
  drawn <- if (identical(type, "settings") || (is.null(type) && is_tuned)) {
    plot_settings(x, check_choice(metric, "metric", unique(x$summary$metric)), ...)
  } else {
    held <- x$predictions[x$predictions$setting == x$best_setting, ]
    columns <- list(truth = held$truth, predicted = held$predicted, prob = held[["prob"]])
    paired <- usable_rows(columns, x$weights[held$row])
    # Each row counts once in all, however often it was held out.
    paired$weights <- (paired$weights %||% rep(1, NROW(paired$truth))) / ncol(x$folds)
    about <- list(positive = x$positive, n = NROW(paired$truth) / ncol(x$folds), level = 0.95)
    plot_outcome(paired, about, type, ...)
  }
  invisible(drawn)
}

plot_settings <- function(x, metric, ...) {
  estimates <- x$summary$estimate[x$summary$metric == metric]
  by_fold <- x$metrics[[metric]]
  if (!any(is.finite(estimates))) {
    abort("{.val {metric}} is undefined for every setting.")
  }
  grid <- if (length(x$grid) > 0L) x$grid else list(setting = 1L)
  labels <- setting_labels(grid[[1L]])
  if (is.numeric(grid[[1L]])) labels <- vapply(grid[[1L]], format, "", scientific = 4L)
  ticks <- unique(if (is.numeric(grid[[1L]])) labels[order(grid[[1L]])] else labels)
  series <- setting_series(grid[-1L], length(labels))
  gaps <- abs(estimates - estimates[x$best_setting])
  picked <- pick_series(levels(series), -tapply(gaps, series, min))
  colours <- picked$colours[series]
  dodge <- (as.integer(series) - 0.5) / nlevels(series) - 0.5
  at <- match(labels, ticks) + 0.3 * dodge

  open_plot(list(
    xlim = c(0.6, length(ticks) + 0.4), ylim = range(estimates, by_fold, finite = TRUE),
    x_levels = ticks, xlab = names(grid)[1L],
    ylab = paste("Cross-validated", gsub("_", " ", metric)),
    key = if (nlevels(series) > 1L) c(picked$key, pch = 19L)
  ), ...)
  setting <- x$metrics$setting
  graphics::points(at[setting], by_fold, pch = 20L, cex = 0.8, col = tint(colours[setting], 0.35))
  for (line in split(order(at), series[order(at)])[picked$order]) {
    graphics::lines(
      at[line], estimates[line], type = if (is.numeric(grid[[1L]])) "o" else "p",
      pch = 19L, lwd = 2, col = colours[line]
    )
  }
  graphics::points(at[x$best_setting], estimates[x$best_setting], cex = 2.4)
  list2DF(c(grid, list(estimate = estimates)))
}

#' A factor that tells apart the settings which differ in these columns
#' @noRd
setting_series <- function(columns, n) {
  pairs <- lapply(names(columns), function(name) paste(name, "=", setting_labels(columns[[name]])))
  labels <- if (length(columns) > 0L) do.call(paste, c(pairs, sep = ", ")) else character(n)
  factor(labels, unique(labels))
}
