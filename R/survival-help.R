#' Times to an event
#'
#' A response of `survival::Surv(time, event)` says how long each row was followed, and whether that
#' ended in the event or was *censored*. Times must not be negative, and some row must have the
#' event. Left and interval censoring, and several kinds of event, are errors. [cart()],
#' [random_forest()], [bagging()] and [gradient_boost()] all take it; only `cart()` takes
#' `Surv(start, stop, event)`.
#'
#' @section Predictions:
#' `predict(type = "risk")`, the default, is one number, which is higher for an earlier event. It is
#' a hazard relative to that of the training rows. [importance()], [shap()], [partial_dependence()]
#' and `augment()` speak of it.
#'
#' `predict(type = "survival", times = )` is a matrix with a column for each time, of the chance of
#' no event by then. It is 1 before the first event, never rises, and stays level after the last.
#'
#' @section Forests and bagging:
#' A node takes the split with the greatest log-rank statistic, \eqn{U^2 (1 / E_l + 1 / E_r)}. There
#' \eqn{E_l} and \eqn{E_r} are the events that each side would expect at the node's own Nelson-Aalen
#' hazard, and \eqn{U} is the excess of events on the left. It is the approximate statistic that
#' [survival::survdiff()] prints as `(O-E)^2/E`, and is found in the time of a split for numbers.
#'
#' `mtry` is by default the square root of the number of predictors, or a third of it if that is
#' more. For a sample of \eqn{n} rows with \eqn{d} events, `minbucket` is \eqn{n / (5 \sqrt d)} and
#' at least 3. Where the predictors say much about the time, smaller leaves can do better.
#'
#' A leaf's risk is its events over those that the hazard of all the training rows leads one to
#' expect, drawn towards its parent's by two events. The forest's is the mean over its trees.
#' `$deviance` holds the out-of-bag Poisson deviance of those counts by number of trees, and
#' `$concordance` the out-of-bag concordance. Permutation importance is the rise in that deviance.
#'
#' A row's curve is Kaplan and Meier's, of the training rows weighted by how often they share its
#' leaf, as in a [quantile_forest]. So curves may cross, and `monotone` binds only the risk. Leaves
#' keep row numbers and no curves, so a model's size does not depend on the number of distinct
#' times. Without `newdata`, risks and curves are out of bag.
#'
#' @section Gradient boosting:
#' It minimises Cox's loss, with Breslow's treatment of ties, so hazards are proportional. The curve
#' is \eqn{\exp(-risk \times H(t))}, where \eqn{H} is Breslow's baseline hazard, kept in
#' `$baseline`. That comes from the held-out risks if folds gave every row one, and from the
#' model's own otherwise, which leaves the curves of an overfitted model too low.
#'
#' [slim()] removes what an ensemble's curves need, and [to_sql()] and [to_onnx()] export the risk.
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
#'
#'   Sverdrup, E., Yang, J. and LeBlanc, M. (2025). Efficient log-rank updates for random survival
#'   forests. arXiv:2510.03665.
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#' set.seed(1)
#' patients <- survival::veteran
#' fit <- random_forest(survival::Surv(time, status) ~ ., patients, ntree = 200)
#' fit
#' predict(fit, patients[1:3, ], type = "survival", times = c(30, 90, 365))
#' assess(fit, times = 90)
#' plot(assess(fit))
#' @name arboleda_survival
NULL
