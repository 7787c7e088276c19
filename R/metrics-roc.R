#' Area under the ROC curve
#'
#' The chance that a positive row has a higher score than a negative one, ties counting half. The
#' direction is never guessed: a score that is high for the negative class has an area under 0.5.
#'
#' The *partial* area is that over a range of specificity, for when only few false alarms can be
#' borne. It is at most the width of the range. Standardised, it is 0.5 for a useless score and 1
#' for a perfect one, as the whole area is (McClish, 1989).
#'
#' Rows with a missing class or score are left out, with a warning. Time and memory are linear in
#' the number of rows, which must be under \eqn{2^{31}}.
#'
#' @param truth The true classes, two in all: a factor, or a character, logical or 0/1 vector.
#' @param score A numeric vector that is higher for the positive class, or a matrix or data frame of
#'   class probabilities, from which the positive class's column is taken.
#' @param positive The label of the class of interest. It is needed for two classes, unless they are
#'   logical or 0/1, where it defaults to `TRUE` or 1.
#' @param weights `NULL`, or a non-negative number for each row. Their scale changes nothing.
#' @param ... Must be empty.
#' @param specificity `NULL` for the whole area; or the range of a partial one, such as `c(0.9, 1)`,
#'   or just its lower end.
#' @param standardize Whether to standardise a partial area.
#' @return One number, at most 1.
#' @references Hanley, J. A. and McNeil, B. J. (1982). The meaning and use of the area under a
#'   receiver operating characteristic (ROC) curve. *Radiology*, 143, 29-36.
#'
#'   McClish, D. K. (1989). Analyzing a portion of the ROC curve. *Medical Decision Making*, 9,
#'   190-195.
#' @family metrics
#' @examples
#' auroc(mtcars$am, mtcars$mpg)
#' auroc(mtcars$am, mtcars$mpg, specificity = c(0.9, 1))
#' auroc(iris$Species[51:150], iris$Sepal.Length[51:150], positive = "virginica")
#' @export
auroc <- function(truth, score, positive = NULL, weights = NULL, ..., specificity = NULL,
                  standardize = FALSE) {
  check_dots_empty(...)
  check_given(truth)
  check_given(score)
  range <- read_specificity(specificity)
  check_flag(standardize, "standardize")
  scored <- read_scored(truth, score, positive, weights)[[1L]]
  if (is.null(range)) {
    return(in_core(core_auc(scored)))
  }
  area <- partial_area(roc_curve(scored), range)
  useless <- diff(range) * (1 - mean(range))
  if (standardize) (1 + (area - useless) / (diff(range) - useless)) / 2 else area
}

#' ROC analysis of one score or several
#'
#' The ROC curve, its area with a score interval, average precision and the Kolmogorov-Smirnov
#' statistic. Several scores of the same rows are also compared in pairs.
#'
#' A row's *placement* is the share of the other class that its score is rightly ordered against.
#' DeLong's variance of the area is \eqn{s_+^2 / n_+ + s_-^2 / n_-}, where \eqn{s^2} is the variance
#' of the placements in a class. Where few rows carry an \eqn{s^2}, it is raised towards the value
#' that is usual at that area (Newcombe, 2006). The interval holds each area from which the estimate
#' is within \eqn{z} standard errors, the variance changing with the area as the usual value does.
#' So it is close to DeLong's with many events, reaches further towards 0.5 with few, and has a
#' width at an area of 1. It needs two rows of each class. [assess()] gives its measured coverage.
#'
#' A comparison is DeLong's test of each row's difference in placement, with Student's distribution
#' if a class has under 30 rows. With 10 or fewer, its interval can still be too narrow. Its
#' p-values are two-sided, and not adjusted for the number of pairs. Weights are taken as sampling
#' weights, not as counts of rows.
#'
#' Average precision is the sum, over the distinct scores, of precision times the rise in
#' sensitivity, so a constant score gets the prevalence. The Kolmogorov-Smirnov statistic is the
#' largest gap between the two classes' distribution functions.
#'
#' @inheritParams auroc
#' @param score As in [auroc()], or a named list or data frame of several such scores. A row that
#'   lacks one of them is left out of all.
#' @param level The confidence level, a number between 0 and 1.
#' @return A list of class `arboleda_roc`, with a [plot][plot.arboleda_roc] method:
#' * `auc`, `average_precision`, `ks`: one number for each score.
#' * `ci`: the `lower` and `upper` limits of the area; for several scores, a matrix with a row each.
#' * `curve`: a data frame with a row for each way to cut the scores, from no positives to all.
#'   Rows are positive when their score is at least `cutoff`, which lies halfway between `score`,
#'   the lowest of them, and the next one down. `flagged` is their share of all rows, and
#'   `sensitivity`, `specificity` and `precision` are as in [confusion()]. For several scores, the
#'   column `model` names each.
#' * `comparison`: for several scores, a data frame with each pair's `difference` in area (`first`
#'   less `second`), its limits and its `p_value`.
#' * `positive`, `level`, and `n`, the number of rows.
#' @references DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988). Comparing the areas
#'   under two or more correlated receiver operating characteristic curves. *Biometrics*, 44,
#'   837-845.
#'
#'   Newcombe, R. G. (2006). Confidence intervals for an effect size measure based on the
#'   Mann-Whitney statistic. Part 2. *Statistics in Medicine*, 25, 559-573.
#' @family metrics
#' @examples
#' roc_analysis(mtcars$am, mtcars$mpg)
#' roc_analysis(mtcars$am, list(economy = mtcars$mpg, lightness = -mtcars$wt))
#' @export
roc_analysis <- function(truth, score, positive = NULL, weights = NULL, level = 0.95, ...) {
  check_dots_empty(...)
  check_given(truth)
  check_given(score)
  level <- check_level(level)
  scored <- read_scored(truth, score, positive, weights, several = TRUE)
  traced <- in_core(lapply(scored, core_roc, TRUE))
  placements <- lapply(traced, `[[`, "placements")
  curves <- lapply(traced, `[[`, "curve")
  rows <- scored[[1L]]
  members <- list(which(rows$is_positive), which(!rows$is_positive))
  error_of <- function(placements) {
    sqrt(sum(delong_variances(placement_terms(placements, members, rows$weights), members)))
  }
  positives <- members[[1L]]
  auc <- vapply(placements, function(of) weighted_mean(of[positives], rows$weights[positives]), 0)
  ci <- do.call(rbind, Map(function(auc, placements) {
    area_interval(auc, placements, members, rows$weights, NULL, level)
  }, auc, placements))
  several <- length(scored) > 1L
  n_rare <- min(lengths(members))
  result <- list(
    auc = auc,
    ci = if (several) ci else ci[1L, ],
    average_precision = vapply(curves, average_precision, 0),
    ks = vapply(curves, greatest_gap, 0),
    curve = if (several) stack_by_model(curves) else list2DF(curves[[1L]]),
    comparison = if (several) compare_areas(auc, placements, error_of, n_rare, level),
    positive = rows$positive, level = level, n = length(rows$score)
  )
  structure(result, class = "arboleda_roc")
}

#' The `curve` of [roc_analysis()]
#' @noRd
roc_curve <- function(scored) {
  list2DF(in_core(core_roc(scored, FALSE))$curve)
}

area_under <- function(curve) {
  sum(diff(curve$sensitivity) * (curve$specificity[-1L] + curve$specificity[-nrow(curve)])) / 2
}

average_precision <- function(curve) {
  sum(diff(curve$sensitivity) * curve$precision[-1L])
}

#' DeLong's paired test for every pair of scores
#' @param placements A list with a numeric vector for each score.
#' @param error_of A function that gives the standard error of some placements' area.
#' @noRd
compare_areas <- function(auc, placements, error_of, n_rare, level) {
  # Most of the variance is estimated from the rarer class's rows alone.
  degrees <- if (n_rare < 30L) max(n_rare - 1, 1) else Inf
  first <- rep(seq_along(auc), rev(seq_along(auc)) - 1L)
  second <- first + sequence(rev(seq_along(auc)) - 1L)
  difference <- unname(auc[first] - auc[second])
  errors <- vapply(seq_along(first), function(pair) {
    error_of(placements[[first[pair]]] - placements[[second[pair]]])
  }, 0)
  reach <- stats::qt((1 + level) / 2, degrees) * errors
  list2DF(list(
    first = names(auc)[first], second = names(auc)[second], difference = difference,
    lower = clamp(difference - reach, -1, 1), upper = clamp(difference + reach, -1, 1),
    p_value = ifelse(difference == 0, 1, 2 * stats::pt(-abs(difference) / errors, degrees))
  ))
}

#' @export
print.arboleda_roc <- function(x, digits = 3L, ...) {
  digits <- check_digits(digits)
  cat(sprintf("ROC analysis of %d rows, with %s%% intervals\n", x$n, format(100 * x$level)))
  cat("Positive class: ", x$positive, "\n\n", sep = "")
  figures <- cbind(auc = x$auc, rbind(x$ci), average_precision = x$average_precision, ks = x$ks)
  rownames(figures) <- names(x$auc) %||% ""
  print(round(figures, digits))
  if (!is.null(x$comparison)) {
    cat("\nPaired differences in AUC:\n")
    print_results(x$comparison, digits)
  }
  invisible(x)
}
