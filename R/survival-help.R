#' Times to an event
#'
#' A response of `survival::Surv(time, event)` says how long each row was followed, and whether that
#' ended in the event or was *censored*. Times must not be negative, and some row must have the
#' event. Left and interval censoring, and several kinds of event, are errors.
#'
#' @section Predictions:
#' `predict(type = "risk")`, the default, is one number, which is higher for an earlier event. It is
#' a hazard relative to that of the training rows. [importance()], [shap()], [partial_dependence()]
#' and `augment()` speak of it.
#'
#' `predict(type = "survival", times = )` is a matrix with a column for each time, of the chance of
#' no event by then. It is 1 before the first event, never rises, and stays level after the last.
#'
#' @section Metrics:
#' [assess()] and [cross_validate()] give two, for these models and for [survival::coxph()].
#'
#' `concordance` is Harrell's: of the pairs in which one row is seen to outlive the other's event,
#' the share in which that other has the higher risk. Tied risks count half, and a pair weighs the
#' product of its weights, as in [survival::concordance()]. Chance gives 0.5.
#'
#' `brier` is the squared error of the chance of no event by a time, averaged over `times`. Rows
#' that were censored earlier are left out, and the others are weighted by the inverse of their
#' Kaplan-Meier chance of staying uncensored. That assumes that censoring does not depend on the
#' predictors. Rows with start times have no such score. A Cox model's curves are Breslow's.
#'
#' `plot()` of an assessment draws the observed curve of each quarter of the rows by risk, with its
#' mean predictions as points.
#'
#' @references Graf, E., Schmoor, C., Sauerbrei, W. and Schumacher, M. (1999). Assessment and
#'   comparison of prognostic classification schemes for survival data. *Statistics in Medicine*,
#'   18, 2529-2545.
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' patients <- survival::veteran
#' cross_validate(survival::Surv(time, status) ~ karno, patients, survival::coxph, folds = 3)
#' @name arboleda_survival
NULL
