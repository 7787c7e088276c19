#' Random forests
#'
#' Breiman's random forest for classes, numbers, counts and [times to an event][arboleda_survival],
#' with the arguments and fields of the randomForest package. Every split is the exact best among
#' the candidates drawn. Factors with any number of levels and missing values need no preparation.
#' The `data` may be a [Spark table][arboleda_spark].
#'
#' @inheritParams arboleda_inputs
#' @param ntree The number of trees, up to a million.
#' @param mtry The number of predictors drawn as candidates at each node. By default, the square
#'   root of their number for classes and a third of it for numbers, rounded down. For other
#'   responses, see Counts and [arboleda_survival].
#' @param nodesize A node of this size or less is not split, unless it is the root: by default 1
#'   for classes and 5 for numbers. Size counts distinct rows for classes, and draws for numbers.
#' @param ... Must be empty.
#' @param xtest,ytest A test set, whose figures go in `$test`: predictors, and perhaps the response.
#'   `random_forest()` also takes them third and fourth, as randomForest does.
#' @param strata Labels of the strata from which samples are drawn: a vector or a column's name.
#' @param replace Whether samples are drawn with replacement.
#' @param sampsize The size of each tree's sample, in rows or, given `groups`, in groups: by default
#'   all of them with replacement and 63.2% without. One number is shared among the strata in
#'   proportion. A vector gives the size for each stratum or, without `strata`, for each class.
#' @param classwt The classes' prior probabilities, on any scale, in level order or by name. They
#'   act on splits and on the leaves' probabilities, so equal values balance the classes.
#' @param cutoff One number for each class, adding up to at most 1: the predicted class is the one
#'   whose probability is the greatest multiple of its cut-off. With two classes, a single number is
#'   the least probability at which the positive class is predicted.
#' @param loss A matrix of the cost of each mistake, with the true classes in rows and zeros on the
#'   diagonal, matched to the classes by name if it has names. It acts on splits, through altered
#'   priors, and on the predicted class, which is the one of least expected loss unless there is a
#'   `cutoff`.
#' @param balance `"down"`, `"up"`, `"smote"` or `"rose"`, to give the classes equal sizes in each
#'   tree's own sample. Probabilities are then calibrated, and the predicted class weighs all
#'   classes alike: see [balance].
#' @param positive With two classes, the class of interest: by default the rarer.
#' @param maxnodes The most leaves that a tree may have. Trees then grow level by level.
#' @param maxdepth The most splits on the way to a leaf.
#' @param minbucket The least size of a leaf: by default 1, unless [balance], the weights, or a
#'   response of counts or times choose it.
#' @param monotone Predictors in which the prediction may only rise (1) or only fall (-1), as in
#'   `c(cash = -1)`. With two classes, the prediction is the positive class's probability.
#' @param questions Kinds of split to try besides thresholds and subsets of levels: `"hyperplane"`,
#'   `"ball"` or both. `"random"` draws the cuts at random, for extra trees. See [tree_questions],
#'   which also describes `monotone`.
#' @param quantreg Whether the leaves keep their rows, so that the forest can predict quantiles of a
#'   number: see [quantile_forest].
#' @param importance Whether to measure importance by permutation too. See [importance()].
#' @param localImp Whether to measure it for each row as well.
#' @param nPerm The number of permutations for each tree and predictor.
#' @param proximity Whether to keep the rows' [proximity()] matrix. By default only a forest without
#'   a response does: see [unsupervised_forest].
#' @param oob.prox Whether that matrix judges a pair only by the trees that left out both rows.
#' @param norm.votes Whether `$votes` holds shares rather than counts.
#' @param do.trace A period, or `TRUE` for 1: the errors at every so many trees are printed.
#' @param keep.forest Whether to keep the trees, which prediction needs. As in randomForest,
#'   `random_forest()` given `xtest` drops them unless asked.
#' @param keep.inbag Whether to keep how often each tree drew each row.
#' @param cluster `NULL`, or a cluster whose workers share the trees: see [arboleda_clusters].
#'
#' @section How trees are grown:
#' Each tree is grown on its own sample of the rows. A node takes the split that most lowers the
#' Gini index, or the squared error, among `mtry` predictors, and is a leaf if none of them can
#' split it. A cut lies midway between two neighbouring values, to single precision.
#'
#' A factor of up to ten levels is parted in the best of all ways. One with more would then fit
#' noise, so its levels are ordered once, by their mean response (with many classes, by the scores
#' of the classes that differ most between levels). The means are shrunk as far as their spread is
#' chance, and in fitting a row sees only the rows before it in a random order, as in CatBoost. If
#' the levels differ no more than by chance, the factor is not used or, with 30 rows or more a
#' level, gets an arbitrary order, in which trees can still find interactions.
#'
#' Rows that lack a split's predictor go together to the side that gains more. Where training had
#' none, they follow the heavier child, and so does a level that did not reach the node.
#'
#' Weights enter splits, leaves and errors. A row of zero weight shapes no tree. Leaves are pooled
#' by the mean weight of their rows, so the forest estimates what it would in the population that
#' the weights describe. Where weights follow the response, as when one class was sampled, a few
#' light rows must not make a leaf of their own. The default `minbucket` is then the ratio of the
#' greatest to the least mean weight, among the classes or the quarters of a numeric response, but
#' at most the square root of the smallest one's size. A `monotone` forest of numbers must count its
#' leaves alike, so it still leans towards the light rows, the less the larger its `minbucket`.
#'
#' [set.seed()] fixes the forest, whatever the number of threads.
#'
#' @section Counts:
#' `cbind(exposure, events) ~ .` gives a forest that predicts a rate: the events to expect in one
#' unit of exposure. Splits and errors go by the Poisson deviance. A node's rate is its events over
#' its exposure, drawn towards its parent's by a tenth of an event so that it is never 0.
#'
#' Rare claims need leaves of hundreds of rows, and rates that differ widely need small ones. So
#' unless `minbucket` is given, pilot forests of 50 trees try sizes a factor of 3 apart, and the one
#' with the least out-of-bag deviance is used, and kept in `$rules$minbucket`. The default
#' `mtry` is half the predictors, rounded up.
#'
#' Rates are noisy where exposure is short, so a predictor that follows the exposure can seem
#' important by permutation without being so.
#'
#' @section Out-of-bag figures:
#' Each row is predicted by the trees whose sample left it out, and is `NA` if there are none. If
#' the sampling keeps some rows in every sample, the overall error is `NA`, as it could not speak
#' for them.
#'
#' Without `groups`, rows that are copies of each other are drawn together, so that none is judged
#' by a tree that saw its copy. Rows that coincide by chance, as those of a few categories do, are
#' drawn one by one. From a table of counts, with one weighted row for each response in each
#' combination of the predictors, samples draw the people that it counts.
#'
#' @return A list of class `arboleda_forest`, with [predict()][predict.arboleda_ensemble],
#'   [print()], [summary()], [plot()][plot.arboleda_ensemble] and [update()] methods. It is plain
#'   data, holds no predictor values, and can be kept with [saveRDS()].
#'
#' | Field | Holds |
#' |---|---|
#' | `predicted`, `oob.times` | Each row's out-of-bag prediction, and from how many trees |
#' | `votes` | The classes' out-of-bag votes |
#' | `confusion` | Counts of rows, with true classes down, and each class's weighted error |
#' | `err.rate` | The error of the first 1, 2, ... trees: overall (`OOB`), then by class |
#' | `mse`, `rsq` | The same in regression: mean squared error, and share of variance explained |
#' | `deviance` | The same for counts: mean Poisson deviance |
#' | `null.deviance`, `events` | That of one rate for all; the observed and expected totals |
#' | `concordance` | For times to an event, beside `deviance`: see [arboleda_survival] |
#' | `importance`, `importanceSD`, `localImportance` | See [importance()] |
#' | `test` | `predicted` and `votes` for `xtest`; with `ytest`, the errors too |
#' | `proximity` | Rows by rows. `$test$proximity` is test rows by test and then training rows |
#' | `inbag` | Rows by trees, with `keep.inbag` |
#' | `type`, `classes`, `positive`, `ntree`, `mtry`, `y`, `call` | What was fitted |
#'
#' @references Breiman, L. (2001). Random forests. *Machine Learning*, 45, 5-32.
#' @examples
#' set.seed(1)
#' fit <- random_forest(cultivar ~ ., wine, importance = TRUE)
#' fit
#' predict(fit, wine[c(1, 60, 178), ], type = "prob")
#' plot(importance(fit))
#'
#' random_forest(mtcars[-1], mtcars$mpg, ntree = 100)
#' @export
random_forest <- function(formula, data, ntree = 500L, mtry = NULL, nodesize = NULL,
                          xtest = NULL, ytest = NULL, x, y, weights, subset, na.action, groups,
                          strata, replace = TRUE, sampsize = NULL, classwt = NULL, cutoff = NULL,
                          loss = NULL, positive = NULL, balance = NULL, maxnodes = NULL,
                          maxdepth = NULL, minbucket = NULL, monotone = NULL,
                          questions = "threshold", quantreg = FALSE,
                          importance = FALSE, localImp = FALSE, nPerm = 1L, norm.votes = TRUE,
                          proximity = NULL, oob.prox = proximity,
                          do.trace = FALSE, keep.forest = is.null(xtest), keep.inbag = FALSE,
                          cluster = NULL, threads = getOption("arboleda.threads", 2L), ...) {
  if (is_on_spark()) return(fit_on_spark("random_forest", match.call(), ...))
  check_dots_empty(...)
  call <- place_test_set(match.call())
  input <- read_training()
  unsupervised <- is.null(input$y)
  proximity <- proximity %||% unsupervised
  input <- if (unsupervised) with_synthetic_rows(input) else ensemble_input(input, positive)
  outcome <- outcome_for(input$y)
  balance <- check_balance(balance, input)
  chooses_leaves <- !is.null(balance) && is.null(nodesize %||% minbucket)
  nodesize <- check_count(nodesize %||% outcome$nodesize, "nodesize")
  rules <- new_rules(shape_rules(monotone, questions, input), list(
    mtry = choose_mtry(mtry, length(input$schema$names), outcome),
    balance = balance,
    minsplit = nodesize + 1,
    always_try_root = TRUE,
    unsupervised = unsupervised,
    keeps_rows = quantile_rule(quantreg, outcome),
    size_counts_draws = outcome$size_counts_draws,
    minbucket = check_count(minbucket %||% 1L, "minbucket"),
    chooses_leaves = is.null(minbucket),
    leaf_factor = if (chooses_leaves) forest_leaf_factors[[balance]],
    maxnodes = if (!is.null(maxnodes)) check_count(maxnodes, "maxnodes"),
    maxdepth = if (!is.null(maxdepth)) check_count(maxdepth, "maxdepth")
  ))
  sampling <- new_sampling(input, sampsize, replace, balance = balance)
  call <- stored_call(call)
  fit <- fit_forest(input, rules, sampling, mget(forest_options), call, "arboleda_forest")
  if (unsupervised) as_unsupervised(fit, input) else fit
}

#' Read unnamed arguments in randomForest's order, if the first after the data is a test set
#' @param call The result of `match.call()` in `random_forest()`, whose arguments are moved.
#' @return The call, with their new names.
#' @noRd
place_test_set <- function(call, frame = parent.frame(), caller = parent.frame(2L)) {
  defaults <- formals(random_forest)
  written <- match.call(function(...) NULL, sys.call(sys.parent()), envir = caller)
  named <- names(defaults)[pmatch(names(written), names(defaults))]
  sizes <- setdiff(c("ntree", "mtry", "nodesize"), named)
  test <- setdiff(c("xtest", "ytest"), named)
  from <- intersect(c(sizes, test), names(call))
  if (length(from) > 0L && !"xtest" %in% named && length(dim(frame[[from[1L]]])) == 2L) {
    to <- c(test, sizes)[seq_along(from)]
    values <- stats::setNames(mget(from, frame), to)
    list2env(c(defaults[setdiff(from, to)], values), frame)
    names(call)[match(from, names(call))] <- to
  }
  call
}

choose_mtry <- function(mtry, n_predictors, outcome) {
  if (is.null(mtry)) {
    return(as.integer(outcome$mtry(n_predictors)))
  }
  # Scripts often pass sqrt(p) or p / 3 as it is.
  wanted <- round(check_number(mtry, "mtry", min = 0))
  mtry <- min(max(wanted, 1), n_predictors)
  if (mtry != wanted) {
    warn("{.arg mtry} must be from 1 to {n_predictors}, the number of predictors, so it is {mtry}.")
  }
  as.integer(mtry)
}
