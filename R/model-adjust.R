#' Choose a model's cut-off
#'
#' Sets the least probability at which a model of two classes predicts the positive one. The model
#' carries it, so [predict()][predict.arboleda_ensemble], `print()` and [assess()] all use it.
#'
#' @param fit A tree or an ensemble that predicts classes, or a binomial [glm()].
#' @param method One of the methods of [best_cutoff()], or the cut-off itself, from 0 to 1.
#' @param newdata Real rows that the model was not fitted to, with the response. Without them, the
#'   model's held-out scores are used.
#' @param ... Must be empty.
#' @inheritParams best_cutoff
#' @param cost,alarm_cost As in [best_cutoff()], or columns of `newdata`. Without `newdata`, values
#'   by row are those of the training rows, and the model keeps them.
#' @param y The response, if `newdata` lacks it.
#' @param weights Weights for the rows of `newdata`: a vector, or a column's name. Held-out scores
#'   have the training weights.
#'
#' @section Held-out scores:
#' Forests and bagging have their out-of-bag scores, [gradient_boost()] those of the rows that chose
#' its length, and AdaBoost with [balance] those of its inner cross-validation. A single tree and
#' boosting that held no rows out have none, and need `newdata`. So does a [glm()], which may be
#' given its own training rows if it has few coefficients for its events.
#'
#' When the held-out scores chose the cut-off or the calibration, the model's error is cross-fitted:
#' the rows are dealt into five folds, keeping `groups` together, and each fold is judged by what
#' the other four would have chosen. That holds for `print()`, [assess()], `$confusion` and the last
#' row of `$err.rate`, whose earlier rows stay as the trees were grown. `$predicted` and `predict()`
#' use the model's own cut-off, so they may differ a little from `$confusion`.
#'
#' [grow()] and `c()` choose again from the new out-of-bag scores. What was chosen on `newdata` is
#' dropped then, with a warning, as it is by [prune()].
#' @return The model. With two classes, `$cutoff` is one number, and a row is positive exactly when
#'   its `"prob"` for the positive class is at least that. A [glm()] comes back as the field `glm`
#'   of a model of class `arboleda_glm`, whose positive class is the rarer.
#' @seealso [calibrate()], [balance]
#' @examples
#' set.seed(1)
#' firms <- data.frame(debt = rnorm(600), cash = rnorm(600))
#' firms$failed <- firms$debt - firms$cash + rnorm(600) > 2.5
#' fit <- random_forest(failed ~ ., firms, ntree = 100)
#' set_cutoff(fit, "youden")
#' set_cutoff(fit, "sensitivity", target = 0.9)$cutoff
#' loan <- rlnorm(600, 10)
#' set_cutoff(fit, "cost", cost = 0.6 * loan, alarm_cost = 0.05 * loan)$cutoff
#' set_cutoff(fit, 0.2)$confusion
#' @export
set_cutoff <- function(fit, method = "youden", newdata = NULL, ..., target = NULL, cost = NULL,
                       alarm_cost = NULL, y = NULL, weights = NULL) {
  check_dots_empty(...)
  check_given(fit)
  fit <- as_classifier(fit)
  if (is.null(fit$positive)) {
    abort(c(
      "A cut-off needs two classes, but this model does not have exactly two.",
      "For more, give {.arg loss} or {.arg cutoff} when fitting."
    ))
  }
  rows <- read_tuning_rows(fit, newdata, y, environment(), parent.frame())
  costs <- read_costs(environment(), parent.frame(), newdata)
  if (!is.numeric(method)) {
    step <- c(sets = "decision", cutoff_rule(method, target, costs), step_costs(fit, costs, rows))
    return(add_learnt_step(fit, step, rows))
  }
  if (!is.null(rows %||% target %||% costs)) {
    abort("A cut-off given as a number takes no {.arg newdata}, {.arg target} or {.arg cost}.")
  }
  rule <- threshold_rule(fit, check_number(method, "method", 0, 1))
  add_step(fit, list(sets = "decision", value = rule))
}

#' What a step keeps of the costs: their ratio, `cost`, or else each row's `stakes`
#' @param costs The result of `read_costs()`.
#' @param rows The result of `read_tuning_rows()`.
#' @noRd
step_costs <- function(fit, costs, rows) {
  if (is.null(costs)) {
    return(NULL)
  }
  if (all(lengths(costs) <= 1L)) {
    stakes <- stakes_of(costs, c(TRUE, FALSE))
    return(list(cost = stakes[1L] / stakes[2L]))
  }
  if (is.null(rows)) {
    rows <- held_out_rows(fit)
    costs <- training_costs(costs, fit)
  }
  list(stakes = stakes_of(costs, rows$truth == fit$positive))
}

#' Calibrate a model's probabilities
#'
#' Maps a model's raw scores to probabilities that can be taken at their word: of the rows that get
#' 10%, about one in ten is of that class. The predicted classes stay as they were, so with two
#' classes the cut-off moves with the probabilities.
#'
#' `"logistic"` fits a logistic curve to the log-odds of the score (Platt 1999), and suits few rows.
#' `"isotonic"` fits any rising curve (Zadrozny and Elkan 2002), and needs some hundreds of rows of
#' each class. With two classes, neither changes the order of the rows. With more, each class gets a
#' curve against the rest, and each row is scaled to sum to 1; the predicted class then need not be
#' the likeliest.
#'
#' `rate` then multiplies the odds by one factor, so that the mean probability of those rows is the
#' rate: a portfolio's long-run share of defaults, say, where the rows come from good years or were
#' sampled by class. A cut-off that [set_cutoff()] chooses still goes by the rows as they are.
#'
#' A calibration always starts from the raw scores, and so replaces any earlier one.
#'
#' @inheritParams set_cutoff
#' @param method `"logistic"` or `"isotonic"`.
#' @param rate `NULL`, or the mean probability that the positive one of two classes should have.
#' @inheritSection set_cutoff Held-out scores
#' @return The model, whose `"prob"` is now calibrated. Its `"vote"` is unchanged.
#' @references
#' Platt, J. (1999). Probabilistic outputs for support vector machines and comparisons to
#' regularized likelihood methods. In *Advances in Large Margin Classifiers*, 61-74.
#'
#' Zadrozny, B. and Elkan, C. (2002). Transforming classifier scores into accurate multiclass
#' probability estimates. *Proceedings of the 8th ACM SIGKDD Conference*, 694-699.
#' @seealso [set_cutoff()], [balance]
#' @examples
#' set.seed(1)
#' fit <- calibrate(random_forest(cultivar ~ ., wine, ntree = 100))
#' predict(fit, wine[c(1, 60, 178), ], type = "prob")
#'
#' parts <- split_data(wine, c(train = 0.6, validation = 0.4), strata = "cultivar")
#' calibrate(adaboost(cultivar ~ ., parts$train, maxdepth = 1), parts$validation)
#'
#' calibrate(random_forest(factor(am) ~ ., mtcars, ntree = 100), rate = 0.02)
#' @export
calibrate <- function(fit, newdata = NULL, method = c("logistic", "isotonic"), ..., rate = NULL,
                      y = NULL, weights = NULL) {
  check_dots_empty(...)
  check_given(fit)
  fit <- as_classifier(fit)
  if (is.character(newdata)) {
    abort("{.arg newdata} must be a data frame. Give the method by name, as {.arg method}.")
  }
  method <- check_choice(method, "method", c("logistic", "isotonic"))
  rows <- read_tuning_rows(fit, newdata, y, environment(), parent.frame())
  step <- list(sets = "calibration", method = method)
  if (!is.null(rate)) {
    if (is.null(fit$positive)) abort("{.arg rate} needs a model of two classes.")
    step$rate <- check_number(rate, "rate", least_rate, 1 - least_rate)
  }
  add_learnt_step(fit, step, rows)
}

check_classifier <- function(fit) {
  check_model(fit)
  if (is_member(fit)) {
    abort("A tree from an ensemble has no cut-off or calibration of its own. Give the ensemble.")
  }
  check_predicts_classes(fit, "A cut-off or a calibration")
}

add_learnt_step <- function(fit, step, rows) {
  if (!is.null(rows)) {
    step$value <- learn_step(fit, step, rows)
    step$fingerprint <- rows$fingerprint
    step$stakes <- NULL
  }
  add_step(fit, step)
}

#' @return `NULL` without `newdata`, or a list of its raw `scores`, `truth`, `weights`,
#'   `positions` and `fingerprint`.
#' @noRd
read_tuning_rows <- function(fit, newdata, y, frame, caller) {
  if (is.null(newdata)) {
    if (!is.null(y %||% substitute(weights, frame))) {
      abort("{.arg y} and {.arg weights} need {.arg newdata}.")
    }
    return(NULL)
  }
  table <- read_table(newdata, "newdata")
  if (!is.null(sampler_of(newdata))) {
    abort("{.arg newdata} came from a sampler. Give real rows, in their real proportions.")
  }
  weights <- read_row_argument("weights", frame, caller, table)$value
  rows <- list(
    scores = unname(stats::predict(with_calibration(fit, NULL), newdata, type = "prob")),
    truth = truth_in(fit, newdata, y),
    weights = read_weights(weights, table$n_rows), positions = seq_len(table$n_rows),
    fingerprint = fingerprint_of(fit, newdata)
  )
  if (identical(rows$fingerprint, fit[["fingerprint"]])) {
    abort(c(
      "{.arg newdata} holds the training rows, which the model fits too well to learn from.",
      "Give other rows or, for a forest or bagging, leave {.arg newdata} out."
    ))
  }
  if (!is.null(fit$positive)) {
    # A level that training never saw is, to this model, simply not the positive class.
    rows$truth[which(rows$truth != fit$positive)] <- fit$negative
  }
  if (sum(class_totals(rows$truth[is_usable(rows)]) > 0L) < 2L) {
    abort("{.arg newdata} must have rows of at least two of the model's classes.")
  }
  rows
}

# The classes of the rows of `newdata`: its response, unless `y` is given.
truth_in <- function(fit, newdata, y) UseMethod("truth_in")

#' @export
truth_in.default <- function(fit, newdata, y) read_truth(fit$schema, fit$classes, newdata, y, "y")

# A hash of the predictors in `newdata`.
fingerprint_of <- function(fit, newdata) UseMethod("fingerprint_of")

#' @export
fingerprint_of.default <- function(fit, newdata) {
  # Whatever the data call for is said when they are predicted.
  fingerprint(suppressWarnings(read_predictors(fit$schema, newdata), "arboleda_warning"))
}

#' Warn that a model is being judged on the rows that chose its cut-off or calibration
#' @noRd
warn_if_tuned_on <- function(fit, newdata) {
  seen <- unlist(lapply(steps_of(fit), `[[`, "fingerprint"))
  if (length(seen) > 0L && fingerprint_of(fit, newdata) %in% seen) {
    warn("These rows chose the model's cut-off or calibration, so these figures are too good.")
  }
}
