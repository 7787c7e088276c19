#' Gains table: events by band of risk
#'
#' Sorts rows into bands of equal size by their predicted risk, and sets each band's events beside
#' the prediction. It shows how well a model ranks, and whether its probabilities are right.
#'
#' Rows with equal scores stay in one band, that in which the middle one of them falls. So a model
#' with few distinct scores, such as a single tree, may give fewer and unequal bands.
#'
#' The interval is Clopper and Pearson's. With `weights` or `groups` it is for the number of
#' independent rows that would tell as much. If the model is calibrated, it holds `predicted` in
#' about that share `level` of the bands, or more.
#'
#' @param fit A model that [assess()] takes and that gives probabilities of classes.
#' @inheritParams assess
#' @param bands The most bands to make, from 2 to 1,000.
#' @param ... For `plot()`, graphical parameters such as `main`. Otherwise it must be empty.
#' @param positive The class that is the event, as in [assess()]. Of more than two classes it must
#'   be given, and is set against the rest.
#' @return A data frame of class `arboleda_gains`, with a row for each `band`, the riskiest first.
#'   Weights are rescaled to mean 1. `plot()` returns it, invisibly.
#'
#' | Column | Holds |
#' |---|---|
#' | `from` | The band's least score |
#' | `n`, `events` | Its rows, and those of the positive class |
#' | `predicted` | Their mean probability |
#' | `observed`, `lower`, `upper` | `events / n`, and its interval |
#' | `captured` | The share of all events that are in this band or a riskier one |
#' | `lift` | `observed`, over the share of events in all rows |
#' @family metrics
#' @examples
#' set.seed(1)
#' firms <- data.frame(debt = rnorm(2000), cash = rnorm(2000))
#' firms$failed <- firms$debt - firms$cash + rlogis(2000) > 3
#' parts <- split_data(firms, 0.5, strata = "failed")
#' gains <- gains_table(glm(failed ~ ., binomial, parts$train), parts$test, bands = 5)
#' gains
#' plot(gains)
#' plot(gains, "calibration")
#' @export
gains_table <- function(fit, newdata, bands = 10L, ..., positive = NULL, weights = NULL,
                        groups = NULL, level = 0.95) {
  check_dots_empty(...)
  check_given(fit)
  check_assessable(fit)
  bands <- check_bands(bands)
  level <- check_level(level)
  test <- read_test_rows(if (!missing(newdata)) newdata, environment(), parent.frame())
  rows <- predicted_rows(fit, test)
  paired <- scorable_rows(rows)
  if (!is.factor(paired$truth) || is.null(paired$prob)) {
    abort(c(
      "A gains table counts events, so it needs a model that gives probabilities of classes.",
      "For numbers, counts or times, {.code plot(assess())} sets the observed beside the predicted."
    ))
  }
  positive <- event_class(fit, paired, positive)
  scored <- against_rest(positive, paired)
  if (!any(scored$is_positive)) {
    abort("A gains table needs events, but no row is {.val {positive}}.")
  }
  ranks <- against_rest(positive, as_ranked(paired))$score
  table <- tabulate_gains(scored, ranks, bands, paired[["groups"]], level)
  about <- about_rows(paired, length(rows$truth), positive, level, test)
  structure(table, about = about, class = c("arboleda_gains", "data.frame"))
}

event_class <- function(fit, paired, positive) {
  if (!is.null(positive)) {
    return(check_positive(positive, levels(paired$truth)))
  }
  assessed_positive(fit, paired, NULL) %||%
    abort("Name the class that is the event in {.arg positive}: one of
           {.val {some(levels(paired$truth))}}.")
}

#' @param scored The result of `against_rest()`.
#' @param ranks The scores by which its rows are banded.
#' @noRd
tabulate_gains <- function(scored, ranks, n_bands, groups, level) {
  edges <- band_edges(ranks, scored$weights, n_bands)
  numbers <- seq_len(length(edges) + 1L)
  band <- new_factor(length(numbers) + 1L - band_of(ranks, edges), as.character(numbers))
  members <- unname(split(seq_along(band), band))
  row_weights <- class_row_weights(list(
    truth = new_factor(scored$is_positive + 1L, c("other", "event")), weights = scored$weights
  ))
  table <- list2DF(bind_fields(lapply(members, function(rows) {
    weights <- scored$weights[rows]
    is_event <- scored$is_positive[rows]
    n <- if (is.null(weights)) length(rows) else sum(weights)
    events <- sum(is_event * (weights %||% 1L))
    size <- band_size(is_event, weights, row_weights)
    if (!is.null(groups)) {
      size <- size / design_effect(mean_terms(is_event, weights), groups[rows], level)
    }
    limits <- binomial_interval(events / n, size, level)
    list(
      from = min(ranks[rows]), n = n, events = events,
      predicted = weighted_mean(scored$score[rows], weights), observed = events / n,
      lower = limits[[1L]], upper = limits[[2L]]
    )
  })))
  table$captured <- cumsum(table$events) / sum(table$events)
  table$lift <- table$observed / (sum(table$events) / sum(table$n))
  cbind(band = numbers, table)
}

#' The number of unweighted rows whose share of events would vary as much as this band's does
#' @param is_event A logical vector.
#' @param usual The `class_row_weights()` of the other rows and of events, in all the bands. They
#'   stand in for a class that this band lacks.
#' @noRd
band_size <- function(is_event, weights, usual) {
  if (is.null(weights)) {
    return(length(is_event))
  }
  totals <- c(sum(weights[!is_event]), sum(weights[is_event]))
  squares <- c(sum(weights[!is_event]^2), sum(weights[is_event]^2))
  sum(totals) / sum(ifelse(totals > 0, squares / totals, usual) * rev(proportions(totals)))
}

#' @export
print.arboleda_gains <- function(x, digits = 3L, ...) {
  digits <- check_digits(digits)
  if (!is.null(attr(x, "about"))) {
    cat(assessment_heading(attr(x, "about")))
  }
  print_results(x, digits)
  invisible(x)
}
