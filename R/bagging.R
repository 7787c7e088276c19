#' Bagged trees
#'
#' Breiman's bagging for classes, numbers, counts and [times to an event][arboleda_survival]: the
#' mean of trees grown on bootstrap samples. It is a [random_forest()] that tries every predictor at
#' each split, and has the same out-of-bag figures and importance. The `data` may be a
#' [Spark table][arboleda_spark].
#'
#' @inheritParams random_forest
#' @param control Limits on each tree, from [cart_control()] or rpart's own list: `minsplit`,
#'   `minbucket`, `maxdepth` and `cp` apply, and sizes count draws. By default trees grow until
#'   their leaves are pure, or as small as [balance] or counts allow, and are not pruned.
#' @param maxdepth The most splits on the way to a leaf. It overrides `control`.
#' @param prune Whether each tree is pruned to the subtree of its cost-complexity sequence with the
#'   least error on out-of-bag rows. A random half of them prune it, and the other half give the
#'   out-of-bag figures, which so stay honest.
#' @param proximity Whether to keep the rows' [proximity()] matrix.
#' @inheritSection random_forest Counts
#' @inheritSection random_forest Out-of-bag figures
#' @return A list of class `arboleda_bagging`, with the fields and methods of a [random_forest()].
#' @references Breiman, L. (1996). Bagging predictors. *Machine Learning*, 24, 123-140.
#' @examples
#' set.seed(1)
#' bagging(cultivar ~ ., wine)
#' bagging(mpg ~ ., mtcars, control = cart_control(minsplit = 5))
#' @export
bagging <- function(formula, data, ntree = 100L, control = NULL, ..., x, y, xtest = NULL,
                    ytest = NULL, weights, subset, na.action, groups, strata, replace = TRUE,
                    sampsize = NULL, classwt = NULL, cutoff = NULL, loss = NULL, positive = NULL,
                    balance = NULL, maxdepth = NULL, prune = FALSE, monotone = NULL,
                    questions = "threshold", importance = FALSE, localImp = FALSE, nPerm = 1L,
                    norm.votes = TRUE, proximity = FALSE, oob.prox = proximity,
                    do.trace = FALSE, keep.forest = TRUE, keep.inbag = FALSE,
                    cluster = NULL, threads = getOption("arboleda.threads", 2L)) {
  if (is_on_spark()) return(fit_on_spark("bagging", match.call(), ...))
  check_dots_empty(...)
  input <- read_training()
  input <- ensemble_input(input, positive)
  balance <- check_balance(balance, input)
  shapes <- shape_rules(monotone, questions, input)
  rules <- new_rules(shapes, control_rules(control, maxdepth), list(
    mtry = length(input$schema$names), balance = balance,
    chooses_leaves = is.null(control[["minbucket"]]),
    leaf_factor = if (!is.null(balance) && is.null(control)) bagging_leaf_factor
  ))
  sampling <- new_sampling(input, sampsize, replace, check_flag(prune, "prune"), balance)
  call <- stored_call(match.call())
  fit_forest(input, rules, sampling, mget(forest_options), call, "arboleda_bagging")
}
