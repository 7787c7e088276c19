#' Predict with a forest, bagging or boosting
#'
#' @param object A model from [random_forest()], [bagging()], [adaboost()] or [gradient_boost()].
#' @param newdata A data frame or matrix of predictors: see [arboleda_inputs]. Without it, forests
#'   and bagging give their out-of-bag predictions.
#' @param type What to give for each row:
#'
#'   * `"response"`: the class, the number or the rate. `"class"` is the same for classes.
#'   * `"prob"`: the classes' probabilities. A forest's are the mean of its leaves' class shares,
#'     unless [balance] or [calibrate()] has calibrated them.
#'   * `"vote"`: the classes' shares of the trees' votes, each weighted as its tree is or, with
#'     `weights` or `classwt` in a forest, as its leaf is. Gradient boosting has no votes.
#'   * `"quantile"`: quantiles of a number, from a [quantile_forest].
#'   * `"risk"`, `"survival"`: a relative hazard, or the chance of no event by each of `times`. See
#'     [arboleda_survival].
#'   * `"leaf"`: the number of the row's leaf in each tree.
#' @param ... Must be empty.
#' @param probs For quantiles, their probabilities: a numeric vector.
#' @param interval,level For a number, `"prediction"` adds a range that holds the share `level` of
#'   new responses: see [prediction_intervals].
#' @param times For `type = "survival"`, a numeric vector in the units of the response.
#' @param ntree Use only the first so many trees, or rounds of gradient boosting. A calibration
#'   holds for all the trees, so fewer give raw scores, with a warning; they keep the model's
#'   cut-off, as it stands on that scale.
#' @param cutoff Replaces the model's cut-off: see [random_forest()].
#' @param norm.votes Whether votes are shares rather than totals.
#' @param predict.all Whether to give each tree's prediction too. A tree of [gradient_boost()]
#'   gives the step that it adds to the raw score.
#' @param nodes Whether to attach the leaves as the attribute `nodes`.
#' @param proximity Whether to give a list of the result, `predicted`, and the rows' [proximity()].
#' @inheritParams arboleda_inputs
#'
#' @details The class is decided from the probabilities, so the two never disagree. A tie goes to
#'   the positive class, or else to the first level. No random number is drawn.
#' @return One result for each row of `newdata`, in order and under its name: a factor with the
#'   training levels, a numeric vector, or a matrix with a column for each class or tree. With
#'   `predict.all`, a list of that result, `aggregate`, and of `individual`, a matrix of rows by
#'   trees.
#' @examples
#' fit <- random_forest(cultivar ~ ., wine, ntree = 50)
#' predict(fit, wine[c(1, 60, 178), ])
#' predict(fit, wine[c(1, 60, 178), ], type = "prob", ntree = 10)
#' table(wine$cultivar, out_of_bag = predict(fit))
#' @export
predict.arboleda_ensemble <- function(object, newdata, type = "response", norm.votes = TRUE,
                                      predict.all = FALSE, proximity = FALSE, nodes = FALSE,
                                      cutoff = NULL, ntree = NULL, probs = c(0.1, 0.5, 0.9),
                                      interval = "none", level = 0.9, times = NULL,
                                      threads = getOption("arboleda.threads", 2L), ...) {
  check_dots_empty(...)
  check_format(object)
  fields <- unclass(object) # Each `$` would otherwise look for a method.
  type <- if (missing(type)) "response" else check_choice(type, "type", c(prediction_types, "leaf"))
  check_type_suits(type, outcome_of(fields))
  check_times_suit(times, type)
  level <- if (!missing(interval)) check_interval(interval, level, fields, type, ntree)
  by_tree <- c(check_flag(predict.all, "predict.all"), check_flag(nodes, "nodes"), type == "leaf")
  check_flag(norm.votes, "norm.votes")
  check_flag(proximity, "proximity")
  job <- new_job(threads)
  if (missing(newdata) || is.null(newdata)) {
    if (any(by_tree) || !is.null(ntree)) {
      abort("Results for particular trees need {.arg newdata}: a model keeps no predictors.")
    }
    result <- as_out_of_bag(object, switch(type,
      vote = out_of_bag_votes(object, norm.votes),
      quantile = predict_quantiles(object, NULL, probs, job),
      survival = predict_survival(object, NULL, times, threads),
      present_scores(object, out_of_bag_scores(object), type, cutoff) |>
        with_interval(object, NULL, level, job)
    ))
    if (proximity) {
      result <- list(predicted = result, proximity = kept_proximity(object, "newdata"))
    }
    return(result)
  }
  forest <- kept_trees(fields, ntree)
  predictors <- read_predictors(fields$schema, newdata)
  met <- if (proximity) {
    source <- leaf_source(object, predictors, names_of_rows(newdata), ntree = ntree)
    count_meetings(source, job, with_scores = is.null(forest[["sum"]]))
  }
  result <- switch(type,
    leaf = predict_by_tree(object, forest, predictors, job, leaves = TRUE),
    vote = predict_votes(object, forest, predictors, job, norm.votes),
    quantile = predict_quantiles(object, predictors, probs, job, forest),
    survival = predict_survival(object, predictors, times, threads, ntree),
    {
      scores <- if (length(met$scores) > 0L) met$scores else raw_scores(forest, predictors, job)
      present_scores(object, plus_offset(scores, fields, newdata), type, cutoff, forest)
    }
  )
  row_names <- names_of_rows(newdata)
  result <- with_row_names(with_interval(result, object, predictors, level, job), row_names)
  if (predict.all) {
    individual <- with_row_names(predict_by_tree(object, forest, predictors, job), row_names)
    result <- list(aggregate = result, individual = individual)
  }
  if (nodes) {
    leaves <- predict_by_tree(object, forest, predictors, job, leaves = TRUE)
    attr(result, "nodes") <- with_row_names(leaves, row_names)
  }
  if (proximity) list(predicted = result, proximity = met$proximity) else result
}

#' @param values A vector, a matrix or `NULL`.
#' @param row_names `NULL`, or a vector with an element for each row. Numbers become text only when
#'   they are read.
#' @noRd
with_row_names <- function(values, row_names) {
  if (length(values) == 0L || is.null(row_names)) {
    values
  } else if (is.matrix(values)) {
    `dimnames<-`(values, list(as.character(row_names), dimnames(values)[[2L]]))
  } else {
    `attr<-`(values, "names", as.character(row_names))
  }
}

plus_offset <- function(scores, fit, newdata) {
  if (is.null(fit$schema[["offset"]])) scores else scores + read_offset(fit$schema, newdata)
}

raw_scores <- function(forest, predictors, job) {
  check_fits_in_memory(8 * predictors$n_rows * forest$n_classes, "The matrix of probabilities")
  seen <- seen_by(predictors, forest)
  over_outputs(forest, function(trees) in_core(core_predict(trees, seen, job)))
}

#' @param type One of its outcome's `types`, but not "vote".
#' @param forest The trees that gave the scores.
#' @noRd
present_scores <- function(object, scores, type, cutoff, forest = object[["forest"]]) {
  scores <- apply_link(object, scores, forest)
  object <- unclass(object) # Each `$` would look for a method, which shows in scoring one row.
  is_part <- !is.null(forest) && length(forest$trees) < length(object$forest$trees)
  if (is_part && !is.null(object[["calibration"]])) {
    if (type == "prob" || !is.null(cutoff)) {
      warn("The calibration is for all {object$ntree} trees, so these scores are not calibrated.")
    }
    object <- without_calibration(object)
  }
  if (!is.null(cutoff)) {
    object <- with_rule(object, decision_rule(object$classes, object$positive, cutoff))
  }
  shape_scores(object, scores, type)
}

predict_by_tree <- function(object, forest, predictors, job, leaves = FALSE) {
  check_fits_in_memory(8 * predictors$n_rows * length(forest$trees), "The matrix of rows by trees")
  values <- in_core(core_by_tree(forest, seen_by(predictors, forest), leaves, job))
  if (leaves || forest$n_classes == 0L) values else array(object$classes[values], dim(values))
}

#' Line up a result for the training rows with the data that were given
#' @param result Evaluated only if the model has out-of-bag rows.
#' @noRd
as_out_of_bag <- function(object, result) {
  check_not_slim(object)
  if (!has_bags(object)) {
    abort("Boosting has no out-of-bag predictions, so it needs {.arg newdata}.")
  }
  if (!is.null(object$resampled)) {
    warn(resampled_note)
  }
  stats::napredict(object[["na.action"]], with_row_names(result, object[["row_names"]]))
}

out_of_bag_votes <- function(object, as_shares) {
  if (as_shares == object$options$norm.votes) {
    object$votes
  } else if (as_shares) {
    vote_shares(object)
  } else {
    count_votes(object$votes, object$oob.times, object$rules$with_masses)
  }
}

resampled_note <- paste(
  "This model was fitted to a sampler's output, so its out-of-bag rows are no fair test: they have",
  "copies or offspring in the bags, or are not in their real proportions. For honest figures use",
  "`balance =` on the original data, or cross_validate() with a `sampler`."
)
