#' Assess a model on rows that it has not seen
#'
#' Computes every metric that suits the model, each with a confidence interval.
#'
#' | Response | Metric | Definition | Interval |
#' |---|---|---|---|
#' | classes | `auc` | [auroc()]; for more classes, Hand and Till's mean over pairs | score |
#' | two classes | `gini` | 2 `auc` - 1, also called the accuracy ratio | from the AUC's |
#' | two classes | `ks` | the Kolmogorov-Smirnov statistic: see [roc_analysis()] | see below |
#' | two classes | `average_precision` | see [roc_analysis()] | binomial, on the positive rows |
#' | classes | `accuracy` to `mcc` | see [confusion()] | see below |
#' | two classes | `brier` | mean squared error of the positive's probability | gamma |
#' | more classes | `brier` | the same, summed over the classes | gamma |
#' | classes | `deviance` | mean of -2 log of the true class's probability | gamma |
#' | with `specificity` | `partial_auc` | see [auroc()] | binomial, at DeLong's variance |
#' | with `cost` | `cost` | a row's mean cost, at the model's own cut-off | gamma |
#' | numeric | `rmse`, `mse`, `mae` | (root) mean squared error, mean absolute error | gamma |
#' | numeric | `r_squared` | 1 - `mse` / the variance of these rows' response | gamma |
#' | counts | `deviance` | mean over the rows of the Poisson deviance of their events | gamma |
#' | survival | `concordance` | Harrell's: see [arboleda_survival] | binomial, of equal variance |
#' | survival | `brier` | censoring-weighted squared error of the curves, at `times` | gamma |
#'
#' A probability of 0 counts as `2.2e-16` in the deviance. A metric that these rows leave undefined
#' is `NA`, and a model that gives no probabilities has no metrics of them.
#'
#' # Intervals
#'
#' The intervals treat the model as fixed, and draw no random numbers.
#'
#' * The AUC has the score interval of [roc_analysis()].
#' * `ks` is the greatest of many gaps, and errs upwards. Its lower limit takes Kolmogorov's bound
#'   on all the cut-offs at once, and its upper one the normal bound on one, so both are cautious.
#' * Accuracy, and the two-class metrics from `sensitivity` to `f1`, get exact binomial intervals.
#'   The others of [confusion()] use the delta method with a continuity correction, after adding two
#'   right and two wrong rows to the table.
#' * A mean of losses gets a gamma interval, whose upper limit allows for one more large loss than
#'   these rows show. For classes that is at least a confident mistake. For numbers it is the
#'   largest error, enlarged by as much as the errors are skewed or heavy-tailed.
#'
#' Rows are taken as independent unless they have `groups`. Then each metric's variance is
#' multiplied by its design effect, if that is over 1: its variance between whole groups over that
#' between rows, with Student's allowance for few groups.
#'
#' `bench/studies/coverage.R` in the package's sources draws 600 samples from each of 28 designs,
#' among them 5 events, skewed errors, weights and groups. The median coverage of a 95% interval was
#' 97%. Each covered at least 93%, except with 30 rows of log-normal errors: 88% for `rmse`. The
#' study leaves out `partial_auc` and `cost`.
#'
#' @param fit A model of this package, or one that was fitted with a formula by [glm()], [lm()],
#'   rpart, randomForest, ranger or any function whose `predict()` method gives classes or numbers.
#'   A named list of models compares them, on the rows that all of them predict. Without `newdata`
#'   they must come from the same data, and are compared on the training rows that they share.
#' @param newdata A data frame with the predictors and the response. Rows without a response are
#'   left out. If it is not given, the model's held-out scores are used, such as a forest's
#'   out-of-bag predictions: see [set_cutoff()].
#' @param positive The class of interest, if there are two. It defaults to the one that the model
#'   stores or, for another package's model, to the rarer in `newdata`.
#' @param weights Weights for the rows of `newdata`: a vector, or a column's name, with or without
#'   quotes. They are taken as sampling weights.
#' @param groups Labels of the rows of `newdata` that belong together, such as the years of one
#'   firm, given like `weights`. Held-out predictions have the training weights and groups.
#' @param specificity `NULL`, or the range of a partial AUC, as in [auroc()].
#' @param cost,alarm_cost `NULL`, or what it costs to miss a positive row, and to flag a negative
#'   one (1 by default): each a number, or a value for each row, given like `weights`. Without
#'   `newdata` those are the training rows.
#' @param times For times to an event, those at which the Brier score is taken and then averaged: by
#'   default the deciles of the events' times.
#' @inheritParams roc_analysis
#' @param ... For `plot()`, passed to [plot.arboleda_roc()] or [graphics::plot.default()].
#' @return A data frame with the columns `metric`, `estimate`, `lower` and `upper`. It also has the
#'   class `arboleda_assessment`, and keeps the predictions for its plots. For several models it
#'   starts with the column `model`, has the class `arboleda_comparison`, prints a row for each
#'   model, and plots a curve for each. `plot()` invisibly returns a data frame of what it drew.
#' @references Fay, M. P. and Feuer, E. J. (1997). Confidence intervals for directly standardized
#'   rates: a method based on the gamma distribution. *Statistics in Medicine*, 16, 791-801.
#'
#'   Hand, D. J. and Till, R. J. (2001). A simple generalisation of the area under the ROC curve
#'   for multiple class classification problems. *Machine Learning*, 45, 171-186.
#' @family metrics
#' @examples
#' flowers <- droplevels(iris[51:150, ])
#' parts <- split_data(flowers, c(train = 0.6, test = 0.4), strata = "Species")
#' fit <- glm(Species ~ Sepal.Length, binomial, parts$train)
#' result <- assess(fit, parts$test)
#' result
#' plot(result, cutoffs = 0.5)
#' plot(result, "confusion")
#'
#' both <- assess(list(logistic = fit, tree = cart(Species ~ ., parts$train)), parts$test)
#' print(both, c("auc", "brier"))
#' plot(both)
#'
#' plot(assess(fit, parts$test, cost = Petal.Length), "cost")
#' @export
assess <- function(fit, newdata, positive = NULL, weights = NULL, level = 0.95, ...,
                   groups = NULL, specificity = NULL, cost = NULL, alarm_cost = NULL,
                   times = NULL) {
  check_dots_empty(...)
  check_given(fit)
  is_several <- is.list(fit) && !is.object(fit)
  lapply(if (is_several) fit else list(fit), check_assessable)
  test <- read_test_rows(if (!missing(newdata)) newdata, environment(), parent.frame())
  asked <- list(
    positive = positive, level = check_level(level), specificity = read_specificity(specificity),
    costs = read_costs(environment(), parent.frame(), test$data), times = times
  )
  if (is_several) {
    return(compare_models(fit, test, asked))
  }
  assess_rows(fit, predicted_rows(fit, test, times), test, asked)
}

#' A model's predictions beside the truth: paired rows, but for missing values and zero weights
#' @param test `NULL` for the model's held-out rows, or a list of the user's `data`, `weights` and
#'   `groups`.
#' @noRd
predicted_rows <- function(fit, test, times = NULL) {
  prediction <- if (is.null(test)) held_out(fit) else predictions_for_assessment(fit, test$data)
  truth <- prediction$truth
  if (!is.null(test$groups)) {
    prediction$groups <- read_groups(test$groups, list(n_rows = NROW(truth)), seq_len(NROW(truth)))
  }
  rows <- align_predictions(prediction, truth)
  rows <- with_curves(rows, fit, test$data, assessed_times(truth, times))
  rows$ranks <- prediction[["ranks"]]
  rows$groups <- prediction[["groups"]]
  rows$weights <- read_weights(test$weights %||% prediction$weights, NROW(truth))
  rows
}

#' @param rows The result of `predicted_rows()`.
#' @param asked A list of `positive`, `level`, `specificity` and `costs`.
#' @param ... Passed to `scorable_rows()`.
#' @noRd
assess_rows <- function(fit, rows, test, asked, ...) {
  paired <- scorable_rows(rows, ...)
  n_rows <- NROW(rows$truth)
  positive <- assessed_positive(fit, paired, asked$positive)
  if (!is.null(asked$specificity) && (is.null(positive) || is.null(paired$prob))) {
    abort("{.arg specificity} needs probabilities of two classes.")
  }
  if (!is.null(asked$costs)) {
    if (is.null(positive)) abort("{.arg cost} needs two classes.")
    costs <- if (is.null(test)) training_costs(asked$costs, fit) else asked$costs
    paired$stakes <- stakes_of(costs, paired$truth == positive, paired$positions, n_rows)
  }
  new_assessment(paired, about_rows(paired, n_rows, positive, asked$level, test), asked$specificity)
}

#' @param about The result of `about_rows()`.
#' @param specificity The result of `read_specificity()`.
#' @noRd
new_assessment <- function(paired, about, specificity = NULL) {
  estimates <- outcome_metrics(paired, about$positive)
  values <- nan_to_na(rbind(
    cbind(estimates, outcome_intervals(estimates, paired, about$positive, about$level)),
    partial_auc = if (!is.null(specificity)) {
      partial_auc_figures(paired, about$positive, specificity, about$level)
    },
    cost = if (!is.null(paired[["stakes"]])) cost_figures(paired, about$level)
  ))
  figures <- data.frame(rownames(values), unname(values))
  names(figures) <- c("metric", "estimate", "lower", "upper")
  class(figures) <- c("arboleda_assessment", "data.frame")
  structure(figures, about = about, outcome = paired)
}

#' The result of `predictions_of()`, with the `truth` that `newdata` holds
#' @noRd
predictions_for_assessment <- function(fit, newdata) {
  if (!is.null(sampler_of(newdata))) {
    warn("{.arg newdata} came from a sampler, so these figures do not describe real rows.")
  }
  if (has_decision(fit)) warn_if_tuned_on(fit, newdata)
  if (is_our_model(fit)) {
    truth <- read_response(fit$schema, newdata, fit$classes)
    return(c(predictions_of(fit, newdata), list(truth = truth)))
  }
  response <- foreign_response(fit, read_table(newdata, "newdata"))
  prediction <- explain_failure(predictions_of(fit, newdata), "predict()")
  prediction$truth <- if (is.factor(prediction$predicted)) {
    match_classes(response$y, levels(prediction$predicted), response$response)
  } else {
    read_outcome(response$y, response$response)
  }
  prediction
}

#' The response of another package's model, as `formula_response()` gives it
#' @noRd
foreign_response <- function(fit, table) {
  formula <- if (!inherits(fit, "ranger")) {
    try_quietly(stats::formula(fit))
  } else if (!is.null(fit$dependent.variable.name)) {
    stats::reformulate(".", as.name(fit$dependent.variable.name))
  }
  if (length(formula) != 3L) {
    abort("{.arg fit} must be a model that was fitted with a formula, which names its response.")
  }
  if (!any(free_names(formula[[2L]]) %in% table$names)) {
    abort("{.arg newdata} must hold the response, {.var {term_label(formula[[2L]])}}.")
  }
  formula_response(formula[[2L]], table, environment(formula) %||% globalenv())
}

assessed_positive <- function(fit, paired, positive) {
  if (has_decision(fit) && is.null(positive)) {
    return(fit$positive)
  }
  # Two of a model's three classes may be all that these rows have.
  if (is.null(positive) && nlevels(paired$truth) > 2L) {
    return(NULL)
  }
  choose_positive(paired$truth, positive, paired$weights)
}

assessment_heading <- function(about) {
  paste(collapse = "", c(
    "Assessed on ", about$n, if (about$out_of_bag) " held-out training", " rows",
    if (about$n_groups > 0L) c(" in ", count_of(about$n_groups, "group")),
    if (about$n_dropped > 0L) sprintf(" (%d more left out)", about$n_dropped),
    ", with ", format(100 * about$level), "% intervals\n",
    if (!is.null(about$positive)) c("Positive class: ", about$positive, "\n"), "\n"
  ))
}

#' @export
print.arboleda_assessment <- function(x, digits = 3L, ...) {
  digits <- check_digits(digits)
  about <- attr(x, "about")
  # Tables that were bound together carry the heading of only the first.
  if (!is.null(about) && !anyDuplicated(x$metric)) {
    cat(assessment_heading(about))
  }
  print_results(x, digits)
  invisible(x)
}

#' @rdname assess
#' @param x The result of `assess()`.
#' @param type For classes, `"roc"` (the default), `"precision_recall"`, `"lift"`, `"calibration"`,
#'   `"confusion"` or, with `cost`, `"cost"` for the mean cost at every cut-off, which it returns as
#'   a data frame. More than two classes get a curve each, against the rest. A numeric response
#'   has one plot, of observed against predicted values. Counts have one too, of observed against
#'   predicted rates in tenths of the exposure, with Poisson intervals. For times to an event, see
#'   [arboleda_survival].
#' @export
plot.arboleda_assessment <- function(x, type = NULL, ...) {
  if (is.null(attr(x, "outcome"))) {
    abort("This part of an assessment has no predictions to plot. Plot the whole.")
  }
  invisible(plot_outcome(attr(x, "outcome"), attr(x, "about"), type, ...))
}
