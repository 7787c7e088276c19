# Several models assessed side by side, on the same rows.

compare_models <- function(fits, test, asked) {
  if (length(fits) == 0L || !is_named(fits)) {
    abort("A list as {.arg fit} must hold models, each with a name of its own.")
  }
  rows <- lapply(fits, predicted_rows, test, asked$times)
  places <- if (is.null(test)) {
    shared_training_rows(fits)
  } else {
    lapply(rows, function(rows) seq_len(NROW(rows$truth)))
  }
  in_all <- function(has) Reduce(`&`, Map(function(rows, at) has(rows)[at], rows, places))
  is_known <- in_all(function(rows) has_response(rows$truth))
  is_kept <- is_known & in_all(is_predicted)
  if (any(is_kept) && any(is_known & !is_kept)) {
    warn("{sum(is_known & !is_kept)} of {sum(is_known)} rows lack a prediction from some model,
          and were left out for all.")
  }
  is_kept <- is_kept & in_all(function(rows) (rows$weights %||% rep(1, NROW(rows$truth))) > 0)
  parts <- Map(function(fit, rows, at) {
    assess_rows(fit, rows, test, asked, at[is_kept])
  }, fits, rows, places)
  if (length(unique(lapply(parts, function(part) attr(part, "about")$positive))) > 1L) {
    abort("The models differ in their positive class. Give one as {.arg positive}.")
  }
  structure(stack_by_model(parts), class = c("arboleda_comparison", "data.frame"), parts = parts)
}

#' For each model, the positions in its training rows of those that all the models have
#' @noRd
shared_training_rows <- function(fits) {
  positions <- lapply(fits, function(fit) unpack_rows(fit$used_rows))
  labels <- Map(function(fit, positions) fit[["row_names"]] %||% positions, fits, positions)
  # Of the same data, a tibble or a matrix may lack the row names that a data frame has.
  some_unnamed <- any(mapply(identical, labels, positions))
  for (keys in c(list(labels), if (some_unnamed) list(positions))) {
    keys <- lapply(keys, function(key) if (anyDuplicated(key)) make.unique(paste(key)) else key)
    places <- lapply(keys, match, x = Reduce(intersect, keys))
    truths <- Map(function(fit, at) as.vector(take_rows(fit$y, at)), fits, places)
    if (length(places[[1L]]) > 0L && all(vapply(truths, identical, NA, truths[[1L]]))) {
      return(places)
    }
  }
  abort(c(
    "The models were fitted to different data, so their held-out figures cannot be compared.",
    "Give {.arg newdata}, or assess each model alone."
  ))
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
  usual <- intersect(c(of_outcomes("leading_metrics"), "partial_auc", "cost"), x$metric)
  metrics <- metrics %||% if (length(usual) > 0L) usual else unique(x$metric)
  metrics <- vapply(metrics, check_choice, "", "metrics", unique(x$metric), USE.NAMES = FALSE)
  headings <- unique(lapply(lapply(attr(x, "parts"), attr, "about"), assessment_heading))
  if (length(headings) == 1L) {
    cat(headings[[1L]])
  }
  # Only errors in the response's units can be too small or too large for fixed decimals.
  has_units <- x$metric %in% c(of_outcomes("metrics_in_units"), "cost")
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
  type <- check_choice(type %||% "roc", "type", c(curve_types, "cost"))
  if (type == "cost") {
    return(invisible(plot_costs(lapply(parts, attr, "outcome"), about$positive, ...)))
  }
  curves <- lapply(parts, function(part) {
    outcome_curves(attr(part, "outcome"), about$positive, type)[[1L]]
  })
  invisible(plot_curves(curves, type, about, ...))
}
