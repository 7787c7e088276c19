#' Prediction intervals
#'
#' `predict(fit, newdata, interval = "prediction", level = 0.9)` gives a range that should hold that
#' share of new responses, as a matrix with the columns `fit`, `lwr` and `upr`. It is wider where
#' the noise is greater. Without `newdata`, forests and bagging give their out-of-bag intervals.
#'
#' It takes a model of a number that has held-out scores: a [random_forest()] or [bagging()], or a
#' [gradient_boost()] that held rows out. [cart()] and [adaboost()] hold none out, so have no honest
#' measure of their errors.
#'
#' @section Method:
#' In fitting, a few shallow trees learn the size of the held-out residuals from the predictors and
#' the prediction, on up to 10,000 rows. They count only as far as they predict that size for rows
#' that they did not see, so constant noise gives intervals of about one width. So do fewer than 50
#' rows, and a model saved by arboleda 0.1.0, which has no such trees.
#'
#' Each training row's residual is divided by its expected size. A new row's interval is its
#' prediction plus its own expected size times two quantiles of those ratios, under the case
#' weights. Each side then misses equally often, so skewed noise gives a skewed interval. An
#' interval always holds the prediction, and stops at zero if no training response was negative.
#'
#' This is locally weighted conformal prediction, on held-out scores in place of a second sample.
#'
#' @section Coverage:
#' Cross-validated on seven real data sets, the 90% intervals of the three models held 89% to 92% of
#' the responses. A [quantile_forest]'s range from 5% to 95% held 92% to 97%. The script is
#' `bench/studies/intervals.R` in the package's repository.
#'
#' The level holds on average over new rows that are drawn as the training rows were, and not for
#' each row. It does not hold after a drift, or beyond the range of the predictors. With `groups`,
#' it holds for rows of new groups. A forest of few trees has wider intervals than it needs, as each
#' out-of-bag prediction comes from about a third of them.
#'
#' With `n` held-out rows, no level above `(n - 1) / (n + 1)` can be assured. A higher one gives the
#' widest interval that they support, with a warning.
#'
#' @references Lei, J., G'Sell, M., Rinaldo, A., Tibshirani, R. J. and Wasserman, L. (2018).
#'   Distribution-free predictive inference for regression. *Journal of the American Statistical
#'   Association*, 113, 1094-1111.
#' @seealso [quantile_forest]
#' @examples
#' set.seed(1)
#' fit <- random_forest(Ozone ~ ., airquality[!is.na(airquality$Ozone), ])
#' predict(fit, airquality[c(5, 55, 102), ], interval = "prediction", level = 0.8)
#' @name prediction_intervals
NULL

# The trees that learn the noise are kept to a small part of the cost of any fit.
noise_rows <- c(least = 50L, most = 10000L)
noise_trees <- c(least = 6L, most = 24L)

#' A model's `noise`: what it takes to tell the size of a row's residual
#' @param input The training rows, with their factors as they were given.
#' @param scores A matrix of their held-out scores, missing where they have none.
#' @param effort About how many trees of bagging would cost as much as the model.
#' @return `NULL`, or a list of a `forest`, the `centre` and `slope` for `noise_sizes()`, and the
#'   `sizes` of the training rows, from trees that did not see them.
#' @noRd
learn_noise <- function(input, scores, effort, threads) {
  if (!isTRUE(outcome_for(input$y)$has_intervals)) {
    return(NULL)
  }
  # The roots of residuals are near enough symmetric that a few large ones do not steer the trees.
  roots <- sqrt(abs(input$y - scores[, 1L]))
  rows <- which(!is.na(roots) & (input$weights %||% 1) > 0)
  rows <- rows[is_spread_share(length(rows), noise_rows[["most"]] / length(rows))]
  groups <- if (!is.null(input$groups)) number_by_appearance(input$groups[rows])
  if (length(rows) < noise_rows[["least"]] || max(groups %||% Inf) == 1L) {
    return(NULL)
  }
  predictors <- with_prediction(input$predictors, scores[, 1L])
  sample <- list(
    predictors = predictor_rows(predictors, rows), y = roots[rows], weights = input$weights[rows],
    groups = groups
  )
  ntree <- clamp(effort %/% 6, noise_trees[["least"]], noise_trees[["most"]])
  grown <- grow_noise_trees(with_level_numbers(sample), ntree, threads)
  centre <- weighted_mean(sample$y, sample$weights)
  guesses <- replace(grown$held_out, is.na(grown$held_out), centre) - centre
  slope <- weighted_mean(guesses * (sample$y - centre), sample$weights) /
    weighted_mean(guesses^2, sample$weights)
  if (!isTRUE(slope > 0)) {
    return(NULL)
  }
  noise <- list(forest = grown$forest, centre = centre, slope = min(slope, 1.25))
  if (length(rows) < length(roots)) {
    roots <- raw_scores(noise$forest, predictors, new_job(threads))[, 1L]
  }
  c(noise, list(sizes = noise_sizes(noise, replace(roots, rows, centre + guesses))))
}

#' Whether each of `n` rows is among a share of them that follows no period in their order
#' @noRd
is_spread_share <- function(n, share) {
  golden_turns <- seq_len(n) * (sqrt(5) - 1) / 2
  golden_turns - floor(golden_turns) < share
}

with_prediction <- function(predictors, predicted) {
  predictor_columns(predictors, extra = predicted)
}

#' Trees on halves of the rows. Their seed is fixed, so that they leave R's generator alone.
#' @return A list of the `forest`, and of its `held_out` prediction for each row.
#' @noRd
grow_noise_trees <- function(sample, ntree, threads) {
  n_rows <- sample$predictors$n_rows
  sampling <- new_sampling(sample, max(sample$groups %||% n_rows) %/% 2L, replace = FALSE)
  rules <- new_rules(list(
    mtry = ceiling(length(sample$predictors$n_levels) / 2), minbucket = ceiling(sqrt(n_rows)),
    maxdepth = 6L
  ))
  streams <- list(seed = numeric(ntree), index = seq_len(ntree))
  trees <- grow_trees(sample, rules, sampling, streams, threads)$trees
  forest <- c(list(trees = trees, pooling = "mean", n_classes = 0L), streams)
  forest$level_scores <- sample$level_numbers$scores
  rows <- seen_as(sample, "held_out")
  scores <- in_core(core_evaluate(forest, rows, sampling, list(), new_job(threads)))$scores
  list(forest = forest, held_out = scores[, 1L])
}

#' The expected sizes of residuals, relative to a typical one
#' @param roots A numeric vector, the predictions of the noise's forest.
#' @noRd
noise_sizes <- function(noise, roots) {
  pmax(1 + noise$slope * (roots / noise$centre - 1), 0.1)^2
}

#' `noise_sizes()` of rows that the noise's forest did not learn from
#' @param predicted A numeric vector, the model's predictions for them.
#' @noRd
predict_noise <- function(noise, predictors, predicted, job) {
  noise_sizes(noise, raw_scores(noise$forest, with_prediction(predictors, predicted), job)[, 1L])
}

#' The `level` of the interval that predict() was asked for, or `NULL` if there is none
#' @noRd
check_interval <- function(interval, level, fit, type, ntree) {
  if (check_choice(interval, "interval", c("none", "prediction")) == "none") {
    return(NULL)
  }
  if (!isTRUE(outcome_of(fit)$has_intervals)) {
    abort_outcome("A prediction interval", numbers_outcome, outcome_of(fit))
  }
  if (type != "response" || !isTRUE(all(ntree == fit$ntree))) {
    abort("An interval is for all the trees' response, so takes no {.arg type} or {.arg ntree}.")
  }
  check_level(level)
}

#' A model's predictions with the ends of their intervals, or as they are if `level` is `NULL`
#' @param predictors Their rows, or `NULL` for the training rows.
#' @noRd
with_interval <- function(predicted, fit, predictors, level, job) {
  if (is.null(level)) {
    return(predicted)
  }
  check_kept_rows(fit)
  spread <- fit[["spread"]] %||% residual_spread(fit, level)
  ends <- ends_for(spread, level)
  noise <- fit[["noise"]]
  sizes <- noise$sizes %||% 1
  if (!is.null(noise) && !is.null(predictors)) {
    sizes <- predict_noise(noise, predictors, predicted, job)
  }
  least <- if (spread$has_negatives) -Inf else pmin(predicted, 0)
  cbind(
    fit = predicted, lwr = pmax(predicted + sizes * min(ends[1L], 0), least),
    upr = predicted + sizes * max(ends[2L], 0)
  )
}

#' All that intervals of some `levels` need of the held-out rows. A slim model keeps it as `spread`.
#' @return `NULL` if there are no such rows. Otherwise a list from `conformal_ends()`, with the
#'   `levels`, and whether the response `has_negatives`.
#' @noRd
residual_spread <- function(fit, levels) {
  rows <- tryCatch(held_out_rows(fit), arboleda_error = function(error) NULL)
  is_held <- if (!is.null(rows)) is_usable(rows)
  if (any(is_held)) {
    ratios <- (rows$truth - rows$scores[, 1L]) / (fit[["noise"]]$sizes %||% 1)
    ends <- conformal_ends(ratios[is_held], rows$weights[is_held], levels)
    c(ends, list(levels = levels, has_negatives = min(rows$truth) < 0))
  }
}

ends_for <- function(spread, level) {
  if (is.null(spread)) {
    abort(c(
      "An interval rests on a fair sample of held-out rows, and this model has none.",
      "Forests and bagging keep those left out of their bags; {.fn gradient_boost}, its folds."
    ))
  }
  at <- match(TRUE, abs(spread$levels - level) < 1e-12)
  if (is.na(at)) {
    abort("This {.arg level} needs what {.fn slim} removed. Its help lists those that it keeps.")
  }
  if (level > spread$assured + 1e-9) {
    warn(
      "{spread$n} held-out row{?s} assure{?s/} a {.arg level} of only {signif(spread$assured, 3L)}."
    )
  }
  spread$ends[at, ]
}

#' The two values between which one more draw falls, with each chance in `levels`
#'
#' Of `n` values, the k-th least is above one more with the chance k / (n + 1). Under weights, the
#' new draw weighs as much as a row that was drawn by its weight.
#' @return A list of the `ends`, with a row for each level; `n`; and the greatest level `assured`.
#' @noRd
conformal_ends <- function(values, weights, levels) {
  rising <- order(values)
  weights <- (weights %||% rep(1, length(values)))[rising]
  weights <- weights / sum(weights)
  own <- sum(weights^2)
  chances <- (cumsum(weights) - weights / 2 + own / 2) / (1 + own)
  ends <- stats::approx(
    c(0, chances, 1), c(min(values), values[rising], max(values)), (1 + c(-levels, levels)) / 2,
    ties = "ordered"
  )$y
  list(
    ends = matrix(ends, ncol = 2L), n = length(values),
    assured = 1 - 2 * max(chances[1L], 1 - chances[length(chances)])
  )
}
