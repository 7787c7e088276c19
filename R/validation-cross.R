#' Cross-validate any learner
#'
#' Fits a learner without each fold in turn, and scores it on that fold. A sampler only ever sees
#' training rows, and every setting of a grid is tried on the same folds. `set.seed()` governs it.
#'
#' The metrics are those of [assess()]. An estimate is the mean over the folds, weighted by their
#' sizes. Where a fold leaves a metric undefined, as one row or a missing class does the AUC, it is
#' computed from each repetition's *pooled* predictions instead; so are `rmse` and `r_squared`
#' always. A pooled AUC compares the scores of different fits and errs low, most of all with
#' leave-one-out and weak predictors.
#'
#' The *optimism* is how much better a metric looks on each fit's real training rows, before any
#' sampler, than on the held-out ones.
#'
#' With `time`, the rows are cut into `folds + 1` blocks that follow each other, as [split_data()]
#' cuts them. Each block but the first is a fold, and is predicted by a fit to all the rows more
#' than `gap` before it.
#'
#' The best setting's score is itself optimistic, as it was chosen for being the best. Assess the
#' chosen setting on rows that took no part in the choice.
#'
#' @param formula A formula, whose variables must be columns of `data`. Rows without a response are
#'   dropped.
#' @param data A data frame or a matrix of real rows; a sampler's output is refused.
#' @param learner A function of a formula and `data`, or its name, whose result [assess()] can use:
#'   one of this package's, [glm()], [lm()], rpart, randomForest, ranger, or your own.
#' @param folds The number of folds; `"loo"` to leave out one row, or group, at a time; or your own
#'   folds, as a label for each row, a matrix with a column of these for each repetition, or a list
#'   of each fold's held-out row numbers. With `time` it is a number, or `"loo"` for a fold for each
#'   time; the default falls to that if there are few times.
#' @param repeats How many times the folds are drawn.
#' @param sampler `NULL`, or a function of a formula and data that returns a data frame, or its
#'   name, such as `"smote"`.
#' @param grid Settings to compare: a data frame with a row for each, or a named list whose values
#'   are tried in all combinations. A column `sampler` compares samplers by name, with `"none"` for
#'   the data as they are.
#' @param strata As in [split_data()]. It defaults to the classes; `FALSE` draws unstratified folds.
#' @param groups As in [split_data()]. They are also passed to a learner that has this argument, and
#'   their column is left out of `.`. Without them, rows that are copies share a fold; your own
#'   `folds` are altered for that only if copies make up 15% of a class, or of all rows.
#' @param ... Settings for every fit, by name. Here and in `grid`, one that the sampler names and
#'   the learner does not, such as `ratio`, goes to the sampler. A vector with a value for each row,
#'   such as an `offset`, is cut down to the training rows.
#' @param weights Case weights: a vector, or a column's name, with or without quotes. They weigh the
#'   metrics, and go to a learner that has `weights`, `case.weights` or `...`. Their column is left
#'   out of `.`. A row that a sampler adds takes the weight and group of the row it was made from.
#' @param subset The rows to use: a condition, which may name columns, or row numbers or names.
#' @param positive The class of interest, if there are two. It defaults to the rarer in all the
#'   data, and is passed to a learner that has this argument.
#' @param metric The metric that chooses the best setting; the first wins a tie. It defaults to
#'   `"auc"` for two classes with probabilities, else to `"accuracy"`, `"rmse"`, `"deviance"` for
#'   counts or `"concordance"` for times to an event. It may be a function of your own that returns
#'   one number, and gets those of these arguments that it names: a fold's `truth` and `predicted`
#'   values, its matrix `prob`, its `weights`, and its `rows` in `data`. It is reported under the
#'   function's name, or as `"custom"`. Settings of a model of a quantile need such a function.
#' @param maximize Whether more of your own `metric` is better. It is needed to compare settings,
#'   and for the optimism.
#' @param time,gap As in [split_data()]. The column of times is left out of `.`.
#' @param refit Whether to fit the best setting to all the rows afterwards, a logical.
#' @param optimism Whether to score the training rows too, a logical.
#' @param cluster `NULL`, or a cluster whose workers share the fits: see [arboleda_clusters].
#' @return A list of class `arboleda_cv`. Its data frames start with the number of the `setting` and
#'   the columns of the grid.
#' * `summary`: a row for each setting and `metric`, with the `estimate`, its `sd` between folds,
#'   the `training` value, the `optimism`, and whether it was `pooled`.
#' * `metrics`: a row for each setting, `repetition` and `fold`, with its size `n` and a column for
#'   each metric.
#' * `predictions`: a row for each setting, repetition and `row` of `data`, with its `fold`, `truth`
#'   and held-out `predicted` value; `prob` is a matrix column with a column for each class.
#' * `best`: the best setting, a named list; `best_setting` is its number in `grid`.
#' * `folds`: a matrix of each row's fold in each repetition, which `folds =` accepts; it is `NA`
#'   for rows that were never held out.
#' * `fit`: with `refit`, the best setting's model.
#' * `grid`, `metric`, `positive` and, with `time`, `gap`.
#' @references Hastie, T., Tibshirani, R. and Friedman, J. (2009). *The Elements of Statistical
#'   Learning*, 2nd edition, chapter 7. Springer.
#' @seealso [split_data()], [plot.arboleda_cv()]
#' @examples
#' cross_validate(am ~ qsec, mtcars, glm, family = binomial, folds = 3)
#'
#' curved <- function(formula, data, degree) lm(mpg ~ poly(hp, degree), data)
#' tuned <- cross_validate(mpg ~ hp, mtcars, curved, folds = "loo", grid = list(degree = 1:3))
#' tuned
#' plot(tuned)
#'
#' worst <- function(truth, predicted) max(abs(truth - predicted))
#' cross_validate(Ozone ~ Wind + Temp, airquality, cart,
#'   time = Month, grid = list(maxdepth = 1:2), metric = worst, maximize = FALSE, refit = TRUE
#' )$fit
#' @export
cross_validate <- function(formula, data, learner, folds = 10L, repeats = 1L, sampler = NULL,
                           grid = NULL, strata = NULL, groups = NULL, ..., weights = NULL,
                           subset = NULL, positive = NULL, metric = NULL, maximize = NULL,
                           time = NULL, gap = 0, refit = FALSE, optimism = TRUE, cluster = NULL) {
  caller <- parent.frame()
  check_cluster(cluster)
  sample <- read_validation_data(environment(), caller)
  learner <- find_function(if (!missing(learner)) learner, "learner", caller)
  grid <- read_grid(grid)
  plan <- new_plan(sample, learner, positive, check_flag(optimism, "optimism"))
  settings <- read_settings(list(...), grid, sampler, plan, caller)
  check_flag(refit, "refit")
  if (is.null(metric)) check_default_metric_suits(settings)
  plan$own_metric <- read_own_metric(metric, substitute(metric), maximize, nrow(grid))
  if (!is.null(metric)) {
    metric <- plan$own_metric$name %||% check_choice(metric, "metric", of_outcomes("metrics"))
  }
  folds <- if (is.null(sample$timeline)) {
    make_folds(folds, repeats, sample)
  } else {
    folds_in_time(sample$timeline, folds, repeats, missing(folds))
  }
  tasks <- new_tasks(settings, folds)
  results <- run_tasks(tasks, plan, cluster)
  result <- new_validation(tasks, results, plan, folds, grid, metric)
  if (refit) {
    best <- settings[[result$best_setting]]
    result$fit <- explain_failure(fit_task(best, plan, plan$rows), "refit")
  }
  result
}

#' A function, or the name of one, which is looked for among ours first
#' @noRd
find_function <- function(value, name, caller) {
  if (is.character(value) && length(value) == 1L && !is_blank(value)) {
    home <- if (value %in% getNamespaceExports(topenv())) topenv() else caller
    value <- get0(value, home, mode = "function", ifnotfound = value)
  }
  if (!is.function(value)) {
    abort_argument(value, name, "a function or the name of one")
  }
  value
}

#' A data frame with a row for each setting; without a grid, one row and no columns
#' @noRd
read_grid <- function(grid) {
  if (is.null(grid)) {
    return(list2DF(nrow = 1L))
  }
  if (!is.list(grid) || !is_named(grid) || length(grid) == 0L || any(lengths(grid) == 0L)) {
    abort_argument(grid, "grid", "a data frame, or a list of values with distinct names")
  }
  if (!is.data.frame(grid)) {
    check_fits_in_memory(8 * length(grid) * prod(lengths(grid)), "The grid")
    grid <- expand.grid(grid, stringsAsFactors = FALSE)
  }
  # expand.grid() makes factors of strings unless it is told not to.
  list2DF(lapply(grid, function(values) if (is.factor(values)) as.character(values) else values))
}

#' For each row of the grid, its `sampler` and the arguments `for_sampler` and `for_learner`
#' @param fixed A list, the arguments in `...`.
#' @noRd
read_settings <- function(fixed, grid, sampler, plan, caller) {
  if (!is_named(fixed)) {
    abort("Each setting in {.arg ...} must have a name of its own.")
  }
  taken <- c(names(fixed), if (!is.null(sampler)) "sampler", names(plan$arguments), "data")
  if (any(names(grid) %in% taken)) {
    abort("{.arg {intersect(names(grid), taken)}} cannot also be set in {.arg grid}.")
  }
  samplers <- lapply(grid[["sampler"]] %||% list(sampler), function(sampler) {
    if (!is.null(sampler) && !identical(sampler, "none")) find_function(sampler, "sampler", caller)
  })
  names_of <- function(sampler) if (!is.null(sampler)) setdiff(accepted_by(sampler), plan$accepted)
  for_samplers <- c("sampler", unlist(lapply(samplers, names_of)))
  unknown <- setdiff(c(names(fixed), names(grid)), c(for_samplers, plan$accepted))
  if (length(unknown) > 0L && !"..." %in% plan$accepted) {
    abort_unknown_argument(unknown[1L], c(plan$accepted, names(formals(cross_validate))))
  }
  Map(function(row, sampler) {
    values <- c(fixed, lapply(grid, `[[`, row))
    list(
      sampler = sampler, for_sampler = values[names(values) %in% names_of(sampler)],
      for_learner = values[!names(values) %in% for_samplers]
    )
  }, seq_len(nrow(grid)), samplers)
}

#' The squared error would choose whichever model of a quantile strays nearest to the mean
#' @param settings A list from `read_settings()`.
#' @noRd
check_default_metric_suits <- function(settings) {
  is_quantile <- function(setting) identical(setting$for_learner[["objective"]], "quantile")
  if (length(settings) > 1L && any(vapply(settings, is_quantile, NA))) {
    abort(c(
      "The RMSE cannot choose among models of a quantile, so give a {.arg metric}.",
      "For {.code tau = 0.9}, with {.code maximize = FALSE}: {.code function(truth, predicted)
       mean((truth - predicted) * (0.9 - (truth < predicted)))}."
    ))
  }
}
