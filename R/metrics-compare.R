# Several models assessed side by side, on the same rows.

#' @param fits What the user passed as `fit`, a plain list.
#' @param assess_one A function from a model to its assessment.
#' @noRd
compare_models <- function(fits, assess_one) {
  if (length(fits) == 0L || !is_named(fits)) {
    abort("A list as {.arg fit} must hold models, each with a name of its own.")
  }
  parts <- lapply(fits, assess_one)
  if (length(unique(lapply(parts, function(part) attr(part, "about")$positive))) > 1L) {
    abort("The models differ in their positive class. Give one as {.arg positive}.")
  }
  structure(stack_by_model(parts), class = c("arboleda_comparison", "data.frame"), parts = parts)
}

#' @rdname assess
#' @param metrics The metrics to print for several models, a character vector; by default a few.
#' @param digits The number of decimals.
#' @export
print.arboleda_comparison <- function(x, metrics = NULL, digits = 3L, ...) {
  digits <- check_digits(digits)
  if (!all(c("model", "metric", "estimate", "lower", "upper") %in% names(x)) || nrow(x) == 0L) {
    return(NextMethod())
  }
  leading <- c("auc", "sensitivity", "specificity", "kappa", "rmse", "mae", "r_squared")
  usual <- intersect(leading, x$metric)
  metrics <- metrics %||% if (length(usual) > 0L) usual else unique(x$metric)
  metrics <- vapply(metrics, check_choice, "", "metrics", unique(x$metric), USE.NAMES = FALSE)
  headings <- unique(lapply(lapply(attr(x, "parts"), attr, "about"), assessment_heading))
  if (length(headings) == 1L) {
    cat(headings[[1L]])
  }
  # Only errors in the response's units can be too small or too large for fixed decimals.
  has_units <- x$metric %in% c("rmse", "mse", "mae")
  shown <- function(values) {
    ifelse(has_units, vapply(values, format_figure, "", digits), sprintf("%.*f", digits, values))
  }
  cells <- sprintf("%s (%s, %s)", shown(x$estimate), shown(x$lower), shown(x$upper))
  table <- tapply(cells, list(droplevels(x$model), factor(x$metric, unique(metrics))), toString)
  print(table, quote = FALSE, na.print = "")
  invisible(x)
}

#' @rdname assess
#' @export
plot.arboleda_comparison <- function(x, type = NULL, ...) {
  parts <- attr(x, "parts")[unique(as.character(x$model))]
  parts <- Filter(function(part) !is.null(attr(part, "outcome")$prob), parts)
  about <- if (length(parts) > 0L) attr(parts[[1L]], "about")
  if (is.null(about$positive)) {
    abort("Models share a plot only if they give probabilities of two classes. Assess one alone.")
  }
  type <- check_choice(type %||% curve_types, "type", curve_types)
  curves <- lapply(parts, function(part) {
    outcome_curves(attr(part, "outcome"), about$positive, type)[[1L]]
  })
  plot_curves(curves, type, about, ...)
  invisible(x)
}
