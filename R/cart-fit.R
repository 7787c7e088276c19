#' Classification, regression, Poisson and survival trees
#'
#' Grows a tree by the CART method of Breiman, Friedman, Olshen and Stone, prunes it at `cp`, and
#' cross-validates its subtrees. It takes the arguments of [rpart::rpart()] and returns a valid
#' rpart object, so `printcp()`, `plotcp()`, `path.rpart()`, `snip.rpart()`, `rpart.plot()` and
#' `partykit::as.party()` work on it.
#'
#' @section Criteria:
#' A regression split minimises squared error. For classes, let \eqn{p} be a node's class shares,
#' and \eqn{p_L} and \eqn{p_R} the shares of it that go left and right.
#'
#' | `parms$split` | Impurity |
#' |---|---|
#' | `"gini"`, the default | \eqn{\sum_j p_j (1 - p_j)} |
#' | `"information"` or `"entropy"` | \eqn{-\sum_j p_j \log p_j}{-sum_j p_j log(p_j)} |
#' | `"misclassification"` | \eqn{1 - \max_j p_j}{1 - max_j p_j} |
#' | `"cost_gini"` | \eqn{\sum_{i, j} L_{ij} p_i p_j}, with \eqn{L} the loss |
#'
#' `"twoing"` has no impurity, and scores a split by
#' \eqn{p_L p_R (\sum_j |p_{jL} - p_{jR}|)^2 / 4}{p_L p_R (sum_j |p_jL - p_jR|)^2 / 4}, with
#' \eqn{p_{jL}}{p_jL} and \eqn{p_{jR}}{p_jR} the class shares on each side.
#'
#' Except in `"cost_gini"`, a loss acts on splits through altered priors. With three classes or
#' more, every subset of a factor's levels is tried if it has up to 20 of them, or the node holds
#' up to 10. Beyond that, the levels are ordered by the first principal component of their class
#' shares.
#'
#' @section Counts:
#' `cbind(exposure, events) ~ .` gives a Poisson tree, whose leaves hold a rate: the events to
#' expect in one unit of exposure. With `method = "poisson"` the response may be the events alone,
#' or `Surv(time, event)`, whose time is then the exposure. Splits and pruning go by the Poisson
#' deviance.
#'
#' A node with \eqn{D} events in an exposure of \eqn{T} has the rate \eqn{(D + a) / (T + a / r)},
#' where \eqn{r} is the root's rate and \eqn{a = 1 / shrink^2}. `parms$shrink` is 1 by default, and
#' 0 gives \eqn{D / T}. With `parms$method = "sqrt"`, held-out rows are judged by the squared gap
#' between the square roots of their events and of those expected, and `shrink` defaults to 0.
#'
#' @section Survival:
#' `Surv(time, event) ~ .` or `Surv(start, stop, event) ~ .` gives a survival tree (LeBlanc and
#' Crowley 1992). Each row's exposure is the cumulative hazard of all the rows over the time for
#' which it was followed, and the tree is the Poisson tree of that, with the same `parms`. A node's
#' rate is thus its hazard relative to the root's. A time of 0 counts as half the earliest other
#' time. `predict(type = "survival")` and `plot()` give each leaf's Kaplan-Meier curve. See
#' [arboleda_survival].
#'
#' @section Offsets:
#' A regression tree is grown on the response less any `offset()`, and `predict()` adds the offset
#' of `newdata` back. In a Poisson or survival tree the exposure is multiplied by `exp(offset)`, so
#' `claims ~ age + offset(log(years))` with `method = "poisson"` is `cbind(years, claims) ~ age`;
#' `predict()` gives the leaf's own rate or curve, without the offset. A row that lacks its offset
#' is dropped. Nodes, [rules()], [shap()] and [partial_dependence()] describe the tree alone.
#'
#' @section Differences from rpart:
#' * Pruning is by the exact weakest-link method, so each row of `cptable` is the best subtree for
#'   its range of `cp`. rpart approximates this, and now and then keeps a worse tree.
#' * Splits that are tied to within rounding go to the earlier predictor, whatever the row order.
#' * A row takes the same path in fitting, cross-validation and prediction. One that stops at an
#'   inner node still counts towards the tree's risk.
#' * A factor that agrees perfectly with a split is a surrogate for it.
#' * Cross-validation reads the loss matrix the same way round as fitting does.
#' * Weights are rescaled to mean 1, `Inf` is a value, a row with no predictors is kept, and a
#'   logical response means classification. See [arboleda_inputs].
#' * A regression tree's predictions include the offset.
#' * A Poisson tree has Pearson and deviance residuals. Its `xerror` is relative to the root's under
#'   `"sqrt"` too, and stays finite where a leaf with a rate of 0 meets a held-out event.
#' * A survival tree takes times of 0 and late entry, and refuses left censoring. Weights enter its
#'   cumulative hazard, as they do everything else.
#' * A misspelt argument is an error. There are no user-written methods.
#'
#' `rpart::xpred.rpart()` is an error, since it would grow rpart's trees in place of these.
#' [cross_validate()] gives held-out predictions.
#'
#' @param formula A formula such as `y ~ .`, without interactions. A factor, character or logical
#'   response means classification, a numeric one regression, `cbind(exposure, events)` a Poisson
#'   tree, and [survival::Surv()] a survival tree.
#' @param data A data frame or a matrix with column names.
#' @param weights Case weights, which enter splits, leaves and errors, but not row counts.
#' @param subset The rows to use.
#' @param na.action A function such as [na.omit()]. By default only the rows that lack the response
#'   are dropped, and surrogate splits place those that lack a predictor.
#' @param method `"class"`, `"anova"`, `"poisson"` or `"exp"`; by default, whichever suits the
#'   response.
#' @param parms For classes, a list of any of `prior` (the classes' probabilities, adding up to 1),
#'   `loss` (a matrix with the true classes in rows and zeros on its diagonal) and `split` (see
#'   Criteria). Priors and losses are matched to the classes by name if they have names. For
#'   counts and times, a list of `shrink` and `method`: see Counts.
#' @param control A list of settings, from [cart_control()] or [rpart::rpart.control()].
#' @param cost A positive number for each predictor, by which the gains of its splits are divided.
#' @param ... Settings of [cart_control()], which override those in `control`.
#' @param risk What pruning minimises. `"error"` is the misclassification cost, the squared error or
#'   the deviance. `"brier"` is the Brier score, which gives a class probability tree: it keeps a
#'   split between event rates of 1% and 40%, though both sides predict the same class.
#' @param groups A label for each row. Rows with the same label stay in one fold.
#' @param positive With two classes, the one of interest; by default the rarer.
#' @param monotone A vector of 1 and -1, named by predictor: the prediction may only rise, or only
#'   fall, with each of them. With two classes, it is the positive class's probability that does.
#' @param questions Kinds of split to try besides thresholds and subsets of levels: `"hyperplane"`,
#'   `"ball"` or both. The result is then not an rpart object. `"random"` draws the cuts at
#'   random. See [tree_questions] for these and for `monotone`.
#' @param model,x,y Whether to keep the model frame, the matrix of predictors and the response.
#'   `partykit::as.party()` and `rpart.plot()` need `model = TRUE` unless `data` is a global
#'   variable.
#' @param threads The number of threads on which the tree and its folds grow.
#' @return An object of class `c("arboleda_cart", "rpart")`. It has the components of
#'   [rpart::rpart.object], among them `frame`, `splits`, `where`, `cptable` and
#'   `variable.importance`, and also `classes`, `positive`, `weights` and `risk`.
#' @references Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J. (1984). *Classification
#'   and Regression Trees*. Wadsworth.
#'
#'   LeBlanc, M. and Crowley, J. (1992). Relative risk trees for censored survival data.
#'   *Biometrics*, 48, 411-425.
#' @seealso [prune()], [predict.arboleda_cart()], [plot.arboleda_cart()], [rules()]
#' @examples
#' set.seed(1)
#' fit <- cart(cultivar ~ ., wine)
#' fit
#' fit$cptable
#'
#' # Regression, with surrogate splits for the missing values
#' cart(Temp ~ ., airquality, minsplit = 30)
#'
#' # Deaths of car drivers for each unit of distance driven
#' cart(cbind(kms, DriversKilled) ~ PetrolPrice + law, as.data.frame(Seatbelts))
#' @examplesIf requireNamespace("survival", quietly = TRUE)
#'
#' # Days of survival with lung cancer
#' fit <- cart(survival::Surv(time, status) ~ ., survival::veteran, cp = 0.03)
#' plot(fit)
#' predict(fit, survival::veteran[1:3, ], type = "survival", times = c(90, 365))
#' @export
cart <- function(formula, data, weights, subset, na.action, method = NULL, parms = NULL,
                 control = NULL, cost = NULL, ..., risk = c("error", "brier"), groups = NULL,
                 positive = NULL, monotone = NULL, questions = "threshold", model = FALSE,
                 x = FALSE, y = TRUE, threads = getOption("arboleda.threads", 2L)) {
  control <- read_control(control, list(...), names(formals()))
  method <- check_method(method)
  keep <- c(model = check_flag(model, "model"), x = check_flag(x, "x"), y = check_flag(y, "y"))
  input <- read_training(xy = FALSE, offset = TRUE)
  input <- supervised(apply_method(input, method), positive)
  fitted <- replace(input, "y", list(tree_response(input$y, input$offset, input$weights)))
  parms <- tree_parms(fitted, parms)
  rules <- new_rules(
    control[names(control) != "xval"],
    parms$rules,
    shape_rules(monotone, questions, input),
    list(
      brier = check_risk(risk, input$y) == "brier",
      costs = check_by_class(cost, input$schema$names, "cost"),
      must_gain = TRUE, max_exhaustive_levels = 20L
    )
  )
  rules$seed <- if (isTRUE(rules$random_cuts)) draw_seed()
  folds <- cart_folds(control$xval, input)
  job <- new_job(threads, progress_bar("Growing trees", max(folds + 2L, 1L)))
  grown <- in_core(core_fit_cart(fitted, rules, folds, job))
  new_cart(grown, input, rules, list(
    call = stored_call(match.call()), control = control, parms = parms$stored, y = fitted$y,
    threads = threads, is_validated = length(folds) > 0L, keep = keep
  ))
}
