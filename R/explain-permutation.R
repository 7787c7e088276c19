#' Permutation importance on held-out rows
#'
#' How much a model's loss on `newdata` rises when a predictor is shuffled among the rows. Any model
#' that [assess()] takes will do, a single tree and a [glm()] included.
#'
#' Correlated predictors hide each other: shuffle one, and the model still has the rest. The columns
#' of a set are shuffled together, so they keep their relation to each other, and the rise is what
#' the model draws from all of them.
#'
#' With `weights`, a row and the row whose values it is given count as the product of their weights.
#' So both are as the population has them.
#'
#' The interval treats the model as fixed. It allows for the chance in the shuffles and in the
#' choice of rows, each of which both takes values and gives them. It is a normal interval, and can
#' be too narrow if a few events carry the whole rise. `set.seed()` governs the shuffles. The rows
#' are predicted once, and then `repeats` times for each predictor or set.
#'
#' @param x A model. For `plot()`, a result.
#' @param newdata A data frame of rows that the model was not fitted to, with the response.
#' @param sets A named list, each element of which holds the names of some columns that the model
#'   reads. Columns that are in no set are shuffled alone.
#' @param ... For `plot()`, graphical parameters such as `main`. Otherwise it must be empty.
#' @param metric The loss, as [assess()] defines it: `"brier"` (the default) or `"deviance"` for
#'   classes, `"mse"` (the default) or `"mae"` for numbers, and `"deviance"` for counts. Times to an
#'   event have the `"deviance"` of their risks, taken as relative hazards.
#' @param repeats How many shuffles to average.
#' @inheritParams assess
#' @return A data frame of class `arboleda_permutation` with a row for each `variable` or set, the
#'   most important first: the `estimate` of the rise, and its `lower` and `upper` limits. `plot()`
#'   returns the rows that it drew, invisibly.
#' @references Fisher, A., Rudin, C. and Dominici, F. (2019). All models are wrong, but many are
#'   useful. *Journal of Machine Learning Research*, 20(177), 1-81.
#' @seealso [importance()] for the measures that a model makes as it is fitted.
#' @examples
#' set.seed(1)
#' parts <- split_data(iris, 0.5, strata = "Species")
#' fit <- random_forest(Species ~ ., parts$train, ntree = 100)
#' importance(fit, newdata = parts$test)
#' petal <- c("Petal.Length", "Petal.Width")
#' plot(importance(fit, newdata = parts$test, sets = list(petal = petal)))
#' @name permutation_importance
#' @export
importance.default <- function(x, newdata = NULL, sets = NULL, ..., metric = NULL, repeats = 5L,
                               weights = NULL, groups = NULL, level = 0.95) {
  check_dots_empty(...)
  check_given(x)
  if (is.null(newdata)) {
    abort_argument(x, "x", "a tree or an ensemble, or come with `newdata`")
  }
  check_assessable(x, "x")
  repeats <- check_count(repeats, "repeats")
  level <- check_level(level)
  table <- read_filled_table(newdata, "newdata")
  sets <- read_sets(sets, columns_read_by(x, table))
  if (is_our_model(x) && identical(fingerprint_of(x, newdata), x[["fingerprint"]])) {
    warn("{.arg newdata} holds the training rows, so what the model learnt by heart counts too.")
  }
  rows <- predicted_rows(x, read_test_rows(newdata, environment(), parent.frame()))
  paired <- scorable_rows(rows)
  positive <- assessed_positive(x, paired, NULL)
  losses <- row_losses(paired, positive)
  if (length(losses) == 0L) {
    abort("A proper loss of classes needs probabilities, and this model gives none.")
  }
  metric <- check_choice(metric %||% names(losses), "metric", names(losses))
  if (length(paired$positions) < 2L) {
    abort("Shuffling needs at least two rows.")
  }
  data <- rows_of_columns(table_columns(table, unique(table$names)), paired$positions)
  shuffles <- replicate(repeats, sample.int(length(paired$positions)), simplify = FALSE)
  progress <- progress_bar("Shuffling predictors", length(sets))
  figures <- vapply(seq_along(sets), function(i) {
    rises <- lapply(shuffles, function(donors) {
      data[sets[[i]]] <- rows_of_columns(data[sets[[i]]], donors)
      # Whatever the rows call for was said when they were first predicted.
      prediction <- suppressWarnings(predictions_of(x, as_data_frame(data)), "arboleda_warning")
      # The paired truth already has any exposure that an offset gives.
      shuffled <- align_predictions(replace(prediction, "exposure", NULL), paired$truth)
      shuffled$weights <- paired$weights
      row_losses(shuffled, positive)[[metric]] - losses[[metric]]
    })
    if (!is.null(progress)) progress(i)
    mean_rise(rises, shuffles, paired, level)
  }, c(estimate = 0, lower = 0, upper = 0))
  result <- data.frame(variable = names(sets), t(figures))
  structure(
    result[order(-result$estimate), ],
    row.names = seq_along(sets), metric = metric, class = c("arboleda_permutation", "data.frame"),
    loss = weighted_mean(losses[[metric]], paired$weights), level = level
  )
}

#' The user's sets, and then each other column as a set of its own
#' @param columns A character vector, the columns that the model reads.
#' @noRd
read_sets <- function(sets, columns) {
  is_set <- function(set) is.character(set) && length(set) > 0L
  if (!is.null(sets) && (!is.list(sets) || !is_named(sets) || !all(vapply(sets, is_set, NA)))) {
    abort_argument(sets, "sets", "a list of columns' names, with a distinct name for each set")
  }
  unknown <- setdiff(unlist(sets), columns)
  if (length(unknown) > 0L) {
    abort(c(
      "{.arg sets} has {.var {some(unknown)}}, which the model does not read.",
      "It reads {.var {some(columns)}}."
    ))
  }
  alone <- setdiff(columns, unlist(sets))
  if (any(names(sets) %in% alone)) {
    abort("The set {.val {intersect(names(sets), alone)[1L]}} has the name of another predictor.")
  }
  c(lapply(sets, unique), as.list(stats::setNames(nm = alone)))
}

#' The mean rise in loss, with its limits
#'
#' It is a mean over pairs of rows, so a row's part in its error is that of the pairs in which it
#' takes values, plus that of those in which it gives them (Hoeffding, 1948).
#' @param rises,shuffles Lists with a vector for each shuffle: each row's rise, and its donor.
#' @noRd
mean_rise <- function(rises, shuffles, paired, level) {
  # A model may have no prediction for a new mixture of values, such as the log of a negative one.
  pair_weights <- Map(function(rise, donors) {
    is.finite(rise) * if (is.null(paired$weights)) 1 else paired$weights * paired$weights[donors]
  }, rises, shuffles)
  rises <- lapply(rises, function(rise) replace(rise, !is.finite(rise), 0))
  total <- sum(vapply(pair_weights, sum, 0))
  estimate <- sum(mapply(crossprod, rises, pair_weights)) / total
  terms <- 0
  for (i in seq_along(rises)) {
    taken <- (rises[[i]] - estimate) * pair_weights[[i]] / total
    terms <- terms + taken + replace(taken, shuffles[[i]], taken)
  }
  variance <- variance_of_sum(terms) * design_effect(terms, paired[["groups"]], level)
  estimate + c(0, -1, 1) * stats::qt((1 + level) / 2, length(terms) - 1L) * sqrt(variance)
}

#' @export
print.arboleda_permutation <- function(x, digits = 4L, ...) {
  digits <- check_digits(digits)
  if (!is.null(attr(x, "metric"))) {
    say(sprintf(
      "Rise in %s from %s when shuffled, with %s%% intervals",
      attr(x, "metric"), format_figure(attr(x, "loss"), digits), format(100 * attr(x, "level"))
    ), "")
  }
  print_results(x, digits)
  invisible(x)
}

#' The generics of randomForest and ranger, which may mask ours, have no default
#' @noRd
#' @rawNamespace S3method(randomForest::importance, lm)
#' @rawNamespace S3method(ranger::importance, lm)
#' @export
importance.lm <- function(x, ...) importance.default(x, ...) # nolint: object_name_linter.
