#' Add trees to a forest, or join forests
#'
#' `grow()` adds trees to a forest, bagging or gradient boosting, and `c()` joins forests that were
#' fitted apart. The out-of-bag figures and the importance then describe all the trees, and the
#' model's calibration and cut-off are learnt again: see [set_cutoff()].
#'
#' @section Growing:
#' The new trees continue the model's own random streams. So 100 trees grown by 400 are the forest
#' that `ntree = 500` gives from the same seed, and R's generator is left alone.
#'
#' A model from [gradient_boost()] gets so many more rounds. It keeps its folds and its seed but not
#' its rows' margins, so its first rounds are run again.
#'
#' `grow()` also works on randomForest's models, whichever package was attached last.
#'
#' @section Joining:
#' The forests must have the same training rows and the same settings, but for their sizes. A tree
#' that is in two of them, as when they were fitted from one seed, is an error.
#'
#' Votes, out-of-bag predictions, errors, importance and proximities follow from what the forests
#' store. The errors *between* the end of the first forest and the last tree do not, and are `NA` in
#' `$err.rate`, `$mse` and `$rsq` unless `data` is given. Without `data`, too, a measure such as
#' permutation importance is dropped, with a warning, if some of the forests lack it.
#'
#' The result has the first forest's call and options, and what was asked of its cut-off and
#' calibration. Without `data`, [prediction_intervals] go by the first forest's measure of where the
#' noise is greater, and by the residuals of all.
#'
#' @param x A model from [random_forest()] or [bagging()], with a response. `grow()` also takes one
#'   from [gradient_boost()].
#' @param data The data, or the `x`, on which the model was fitted; a fingerprint checks that they
#'   are. By default `grow()` looks for those that the model's call names, as [update()] does.
#' @param how.many The number of trees to add. It may take the place of `data`: `grow(fit, 50)`.
#' @param ... For `c()`, the models to join. For `grow()` it must be empty.
#' @inheritParams random_forest
#' @return A model of the same kind. A `$test` described other trees, and is dropped with a warning.
#' @inherit random_forest references
#' @examples
#' set.seed(1)
#' fit <- random_forest(cultivar ~ ., wine, ntree = 50)
#' grow(fit, wine, 100)
#' c(fit, update(fit))
#' @export
grow <- function(x, ...) {
  UseMethod("grow")
}

#' @export
grow.default <- function(x, ...) {
  check_given(x)
  if (!inherits(x, "randomForest")) {
    check_extensible(x, "x")
  }
  randomForest::grow(x, ...)
}

#' @rdname grow
#' @rawNamespace S3method(randomForest::grow, arboleda_ensemble)
#' @export
grow.arboleda_ensemble <- function(x, data = NULL, how.many = NULL, ..., cluster = NULL,
                                   threads = getOption("arboleda.threads", 2L)) {
  check_dots_empty(...)
  check_extensible(x, "x")
  check_cluster(cluster)
  asked <- read_growth(x, data, how.many, parent.frame())
  input <- asked$input
  how.many <- asked$how.many
  seed <- x$forest$seed[x$ntree]
  streams <- list(
    seed = rep(seed, how.many),
    index = max(x$forest$index[x$forest$seed == seed]) + seq_len(how.many)
  )
  grown <- grow_trees(input, x$rules, x$sampling, streams, threads, cluster)
  added <- list(
    ntree = how.many, forest = c(grown, streams),
    importance = impurity_importance(grown, input, rep(1 / how.many, how.many))
  )
  add_bag_figures(join_trees(list(x, added)), input, threads)
}

#' The training `input`, and `how.many` trees to add, which may have been given in place of the data
#' @noRd
read_growth <- function(fit, data, how.many, caller) {
  if (is.null(how.many) && is.numeric(data) && length(data) == 1L) {
    how.many <- data
    data <- NULL
  }
  how.many <- check_count(how.many, "how.many", max = max_trees - fit$ntree)
  list(input = read_training_again(fit, data %||% data_in_call(fit, caller)), how.many = how.many)
}

#' @rawNamespace S3method(randomForest::grow, arboleda_unsupervised)
#' @export
grow.arboleda_unsupervised <- grow.arboleda_ensemble

data_in_call <- function(fit, caller) {
  try_quietly(eval(fit$call[["data"]] %||% fit$call[["x"]], caller))
}

#' The first forest with the trees of all, their impurity importance, and its other figures stale
#' @param fits A list of forests. Later ones need only `ntree`, `forest` and `importance`.
#' @noRd
join_trees <- function(fits) {
  fit <- fits[[1L]]
  for (field in fields_by_tree) {
    fit$forest[[field]] <- do.call(c, lapply(fits, function(part) part$forest[[field]]))
  }
  fit$ntree <- length(fit$forest$trees)
  fit$call$ntree <- fit$ntree
  check_forest_size(fit)
  fit$importance <- mean_over_trees(fits, function(part) {
    part$importance[, ncol(part$importance), drop = FALSE]
  })
  if (!is.null(fit[["test"]])) {
    warn("{.code $test} described fewer trees, and was dropped. Use {.fn assess} on the test set.")
    fit$test <- NULL
  }
  fit
}

check_forest_size <- function(fit) {
  if (fit$ntree > max_trees) {
    abort("A forest may have {max_trees} trees, but these have {fit$ntree} together.")
  }
  n_cells <- as.double(NROW(fit$y)) * fit$ntree
  check_fits_in_memory(4 * n_cells * fit$options$keep.inbag, "The matrix of bags")
}

#' The mean over all trees, from its value in each forest
#' @noRd
mean_over_trees <- function(fits, mean_in) {
  sum_over(fits, function(fit) fit$ntree * mean_in(fit)) / sum_over(fits, function(fit) fit$ntree)
}

#' @param term A function of a forest, whose results can be added.
#' @noRd
sum_over <- function(fits, term) {
  Reduce(function(total, fit) total + term(fit), fits[-1L], term(fits[[1L]]))
}
