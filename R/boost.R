#' Gradient boosting
#'
#' Adds small trees one after another, each a step of Newton's method on the loss of those before
#' it. It is usually the most accurate model for a table, and needs no tuning: without `ntree`, it
#' finds its own length by cross-validation.
#'
#' @inheritParams random_forest
#' @param ntree The number of rounds, up to a million. A round adds one tree, or one for each of
#'   three classes or more. With `folds` or `validation`, it is the most that may be kept.
#' @param learning_rate The part of each step that is taken, from 0 to 1.
#' @param maxdepth The most splits on the way to a leaf. A tree has at most 256 leaves.
#' @param minbucket The least number of rows in a leaf, among those drawn for its tree. A leaf
#'   must also have more curvature than one row fewer would, at its parent's mean.
#' @param mtry The number of predictors drawn as candidates at each node.
#' @param sampsize The share of the rows, or their number, that a round draws on average, without
#'   replacement.
#' @param objective The loss to minimise. By default the response chooses it: see below.
#' @param strata Labels of the strata that each fold has in proportion: by default the classes, or
#'   the quarters of a numeric response.
#' @param loss A matrix of the cost of each mistake, with the true classes in rows and zeros on the
#'   diagonal, matched to the classes by name if it has names. It weighs the classes in fitting, and
#'   the predicted class is the one of least expected loss. Probabilities stay those of the data.
#' @param monotone Predictors in which the prediction may only rise (1) or only fall (-1), as in
#'   `c(cash = -1)`. It holds under every objective, but is refused with more than two classes.
#' @param lambda The penalty on the square of a leaf's value. It is added to the leaf's curvature,
#'   which under squared error is its number of rows.
#' @param bins The most ranges into which a predictor's values are cut, from 2 to 255.
#' @param tau The probability of the quantile that `objective = "quantile"` predicts.
#' @param delta The size of residual beyond which `objective = "huber"` is linear: by default, the
#'   response's median distance from its median.
#' @param power The power of the mean that the variance follows, for `objective = "tweedie"`.
#' @param folds The number of folds that choose the number of rounds.
#' @param validation Instead of `folds`, a share of the rows that is set aside to choose it.
#' @param patience Boosting stops once this many rounds have not lowered the held-out loss.
#'
#' @section Objectives:
#'
#' | Response | `objective` | Loss | `predict()` gives |
#' |---|---|---|---|
#' | Classes | `"logistic"` | Log loss | Classes, or probabilities |
#' | Numbers | `"gaussian"`, the default | Squared error | The mean |
#' | | `"huber"` | Squared up to `delta`, then linear | A mean that resists outliers |
#' | | `"quantile"` | Pinball loss | The quantile `tau` |
#' | Not negative | `"poisson"`, `"tweedie"` | Deviance, with a log link | The mean |
#' | Positive | `"gamma"` | Deviance, with a log link | The mean |
#' | `cbind(exposure, events)` | `"poisson"` | Deviance | The rate for one unit of exposure |
#' | `Surv(time, event)` | `"cox"` | Cox's partial likelihood | Risks, or survival curves |
#'
#' A numeric response may have an `offset()` in its formula, on the scale of the link. `predict()`
#' includes that of `newdata`; [shap()] and [partial_dependence()] take it as zero.
#'
#' @section Finding the length:
#' The rows are dealt into five folds, by `strata` and keeping `groups` together. Five models grow
#' side by side, each without one fold, until their pooled held-out loss stops falling. The result
#' is the mean of the five, at the best round. From 30,000 rows, if the rarest class has 3,000, one
#' model with a tenth of the rows set aside is enough.
#'
#' The held-out scores serve [assess()], [set_cutoff()] and [calibrate()] without new data. Each
#' fold is scored by the recipe and length that the *other* folds would have chosen, so they do not
#' flatter. They are a little pessimistic, as each comes from one model and not from the mean.
#'
#' @section Defaults:
#' Some tables need sharp interactions and others smooth effects. So under 30,000 rows, unless
#' `maxdepth` is given, two recipes are boosted on the same folds, and the better is kept.
#'
#' | Recipe | `maxdepth` | `minbucket` | `mtry` | `sampsize` | Window |
#' |---|---|---|---|---|---|
#' | Smooth | 4 | 5 | 40% | 0.6 | 15% |
#' | Deep | 7 | 3 | 50% | 0.9 | 30% |
#' | Where only one is tried | 6 | 5 | 50% | 0.9 | 40% |
#' | With `ntree` | 6 | 5 | 50% | 0.8 | All |
#'
#' For a quantile, `minbucket` is enough to expect five rows beyond it, up to an eighth of the rows.
#' Too many rounds draw a quantile towards the median, so let the model find its own length.
#'
#' At each node, a predictor of more than 16 bins may be cut only within a window, a random stretch
#' of that share of the node's rows, which smooths the sum of the trees. With \eqn{n} rows there are
#' \eqn{3 \sqrt{n}} `bins`, from 32 to 255, and the `learning_rate` is \eqn{\sqrt{n} / 1000}, from
#' 0.05 to 0.1. With `ntree` they are 255 and 0.1. `vignette("performance")` has the tables on which
#' all this was chosen.
#'
#' @section How trees are grown:
#' Each predictor is cut once into bins of about equal size, and splits lie between bins. A factor
#' of up to 32 levels is parted one level from the rest, and one with more, or whose eleven or more
#' levels show no effect, becomes a number as in [random_forest()].
#' Rows that lack a split's predictor go to the side that gains more.
#'
#' Under [balance], the classes weigh the same. `"down"` draws the larger classes less often in each
#' round, and `"smote"` and `"rose"` make their rows once for each fold, from its own training rows.
#'
#' [set.seed()] fixes the model, whatever the number of threads. Folds share the threads out, and a
#' single model shares each large node among them.
#'
#' @return A list of class `arboleda_boost`, with [predict()][predict.arboleda_ensemble], [print()],
#'   [summary()], [plot()][plot.arboleda_ensemble], [update()] and [grow()] methods.
#'
#' | Field | Holds |
#' |---|---|
#' | `ntree`, `objective` | The number of rounds, and what they minimised |
#' | `train.loss` | The mean loss on the training rows, after every round that was run |
#' | `validation.loss` | The same on held-out rows, if there were any |
#' | `stopped` | `"ntree"` or `"validation"` |
#' | `importance` | Each predictor's percentage of the fall in loss: see [importance()] |
#'
#' @references
#' Friedman, J. H. (2001). Greedy function approximation: a gradient boosting machine. *The Annals
#' of Statistics*, 29, 1189-1232.
#'
#' Chen, T. and Guestrin, C. (2016). XGBoost: a scalable tree boosting system. *Proceedings of the
#' 22nd ACM SIGKDD Conference*, 785-794.
#' @examples
#' set.seed(1)
#' fit <- gradient_boost(mag ~ ., quakes)
#' fit
#' plot(fit)
#' assess(fit)
#'
#' upper <- gradient_boost(mag ~ ., quakes, objective = "quantile", tau = 0.9)
#' mean(quakes$mag <= predict(upper, quakes))
#' @export
gradient_boost <- function(formula, data, ntree = NULL, learning_rate = NULL, maxdepth = NULL,
                           minbucket = NULL, mtry = NULL, sampsize = NULL, objective = NULL, ...,
                           x, y, weights, subset, na.action, groups, strata, loss = NULL,
                           cutoff = NULL, positive = NULL, balance = NULL, monotone = NULL,
                           lambda = 1, bins = NULL, tau = NULL, delta = NULL, power = NULL,
                           folds = NULL, validation = NULL, patience = 40L,
                           threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  input <- read_training(offset = TRUE)
  input <- supervised(input, positive)
  loss <- check_loss(loss, input$y)
  balance <- check_balance(balance, input)
  decision <- decision_rule(levels(input$y), input$positive, cutoff, loss)
  objective <- choose_objective(objective, list(tau = tau, delta = delta, power = power), input)
  shares <- held_out_shares(input, folds, validation, is.null(ntree) || !is.null(balance))
  stops_early <- is.null(ntree) || !is.null(folds %||% validation)
  settings <- list(
    learning_rate = learning_rate, maxdepth = maxdepth, minbucket = minbucket, mtry = mtry,
    sampsize = sampsize, bins = bins
  )
  common <- list(
    ntree = check_count(ntree %||% max_rounds, "ntree", max = max_trees),
    patience = if (stops_early) check_count(patience, "patience"),
    lambda = check_number(lambda, "lambda", 0, 1e12), balance = balance,
    directions = monotone_directions(monotone, input),
    class_factors = first_factors(input, balance, loss)
  )
  plan <- list(
    objective = objective, seed = draw_seed(), folds = boosting_folds(as_people(input), shares),
    recipes = boosting_recipes(settings, input, objective, is.null(ntree)) |>
      lapply(new_rules, common)
  )
  fit_boost(input, plan, decision, stored_call(match.call()), threads)
}

# The most rounds of a model that finds its own length.
max_rounds <- 5000L

# The help's table of defaults. `mtry` is a share of the predictors.
default_recipes <- list(
  smooth = list(maxdepth = 4L, minbucket = 5L, mtry = 0.4, sampsize = 0.6, window = 0.15),
  deep = list(maxdepth = 7L, minbucket = 3L, mtry = 0.5, sampsize = 0.9, window = 0.3),
  middle = list(maxdepth = 6L, minbucket = 5L, mtry = 0.5, sampsize = 0.9, window = 0.4),
  plain = list(maxdepth = 6L, minbucket = 5L, mtry = 0.5, sampsize = 0.8, window = 1)
)

#' A leaf that expects few rows beyond the quantile chases them, and the model drifts to the median
#' @noRd
quantile_leaf <- function(tau, n_rows) min(round(5 / min(tau, 1 - tau)), n_rows %/% 8L)

#' A list of the trees' rules, for each recipe that is to be tried
#' @param given A list of the user's settings, `NULL` where there are none.
#' @param is_automatic Whether the model finds its own length, a logical.
#' @noRd
boosting_recipes <- function(given, input, objective, is_automatic) {
  n_rows <- sum(input$people %||% input$predictors$n_rows)
  n_predictors <- length(input$schema$names)
  least_leaf <- if (objective$name == "quantile") quantile_leaf(objective$parameter, n_rows)
  tries_two <- n_rows < 30000L && is.null(given$maxdepth)
  tried <- if (!is_automatic) "plain" else if (tries_two) c("smooth", "deep") else "middle"
  lapply(unname(default_recipes[tried]), function(recipe) {
    recipe$learning_rate <- if (is_automatic) clamp(sqrt(n_rows) / 1000, 0.05, 0.1) else 0.1
    recipe$bins <- if (is_automatic) clamp(round(3 * sqrt(n_rows)), 32L, 255L) else 255L
    recipe$minbucket <- max(clamp(n_rows %/% 20L, 1L, recipe$minbucket), least_leaf)
    recipe$mtry <- if (n_predictors > 2L) recipe$mtry * n_predictors + 0.01 else n_predictors
    settings <- utils::modifyList(recipe, Filter(Negate(is.null), given))
    drawn <- check_number(settings$sampsize, "sampsize", 0, n_rows, above = TRUE)
    maxdepth <- check_count(settings$maxdepth, "maxdepth")
    list(
      learning_rate = check_number(settings$learning_rate, "learning_rate", 0, 1, above = TRUE),
      maxdepth = maxdepth, maxnodes = if (maxdepth > 8L) 256L,
      minbucket = check_count(settings$minbucket, "minbucket"),
      mtry = choose_mtry(settings$mtry, n_predictors, outcome_for(input$y)),
      chances = if (drawn <= 1) drawn else drawn / n_rows,
      bins = check_count(settings$bins, "bins", 2L, 255L), window = settings$window
    )
  })
}
