#' Unbalanced classes inside a model
#'
#' With `balance =`, [random_forest()], [bagging()] and [adaboost()] give the classes equal sizes in
#' each tree's own sample, and so does [gradient_boost()], as its page describes. That avoids
#' the two traps of fitting to a sampler's output: no held-out row has a copy or an offspring in the
#' tree that judges it, and the probabilities are not left at the prevalence of the rebalanced rows.
#'
#' | `balance` | Each class of a tree's sample is |
#' |---|---|
#' | `"down"` | cut to the size of the smallest, but not below 10. It is the fastest. |
#' | `"up"` | raised to the size of the largest, by repeating its rows |
#' | `"smote"` | raised likewise by new rows between neighbours, as in [smote()] |
#' | `"rose"` | replaced by an equal share of smoothed rows, as in [rose()] |
#'
#' @section Trees:
#' A forest first draws a tree's bag, by class unless there are `groups` or `strata`, and rebalances
#' that. Rows outside the bag are out of bag, and `$inbag` holds the bags before rebalancing. Case
#' weights count within each class, and all classes then weigh the same. Columns of whole numbers
#' stay whole.
#'
#' AdaBoost starts with all classes weighing the same, and rebalances the weighted rows in every
#' round, as RUSBoost and SMOTEBoost do. Each tree's error is measured on the real rows. A tree no
#' better than chance is drawn again, and after three such the round uses the weighted rows as they
#' are. `validation` rows are judged with their classes weighing the same.
#'
#' @section Defaults:
#' Unless `nodesize`, `minbucket` or `control` is given, forests and bagging choose the least size
#' of a leaf, which `print()` shows. It is \eqn{c (1 - A)^2 m / \sqrt{r}}, where \eqn{A} is the
#' out-of-bag AUC of a pilot forest of 50 down-sampled trees, \eqn{m} the size of a class in a
#' rebalanced sample, and \eqn{r} that of the second largest class in the data. So leaves are large
#' where classes are hard to tell apart. The factor \eqn{c} is 4 for a forest with `"down"` or
#' `"rose"`, 2 with `"up"` or `"smote"`, and 6 for bagging. AdaBoost has a `learning_rate` of 0.3.
#' These values were at or near the best mean AUC on twelve public data sets and two simulations,
#' none of them the data of `vignette("insolvency")`.
#'
#' @section Probabilities and classes:
#' The `"prob"` is calibrated to the real prevalence, by the logistic method of [calibrate()], on
#' held-out scores of real rows. Forests and bagging have them out of bag, and gradient boosting
#' from the rows that it holds out. AdaBoost gets them from a 5-fold cross-validation that keeps
#' `groups` together, and so takes about five times as long.
#'
#' The predicted class is the one whose probability is the greatest multiple of its prevalence,
#' which makes the mean of the classes' error rates least. With two classes, the cut-off is thus the
#' prevalence of the positive one. A `cutoff` or a `loss` replaces this rule, and acts on the
#' calibrated probabilities alone, not on splits. [set_cutoff()] and [calibrate()] change either
#' part later. The errors that the model reports are cross-fitted: see [set_cutoff()].
#'
#' @references
#' Chen, C., Liaw, A. and Breiman, L. (2004). Using random forest to learn imbalanced data.
#' Technical Report 666, Department of Statistics, University of California, Berkeley.
#'
#' Chawla, N. V., Lazarevic, A., Hall, L. O. and Bowyer, K. W. (2003). SMOTEBoost: improving
#' prediction of the minority class in boosting. *Knowledge Discovery in Databases: PKDD 2003*,
#' 107-119.
#'
#' Seiffert, C., Khoshgoftaar, T. M., Van Hulse, J. and Napolitano, A. (2010). RUSBoost: a hybrid
#' approach to alleviating class imbalance. *IEEE Transactions on Systems, Man, and Cybernetics,
#' Part A*, 40, 185-197.
#' @examples
#' set.seed(1)
#' firms <- data.frame(debt = rnorm(600), cash = rnorm(600))
#' firms$failed <- firms$debt - firms$cash + rnorm(600) > 2.5
#' fit <- random_forest(failed ~ ., firms, ntree = 100, balance = "down")
#' fit
#' c(real = mean(firms$failed), predicted = mean(predict(fit, type = "prob")[, "TRUE"]))
#' @name balance
NULL

balance_methods <- c(down = "down-sampling", up = "up-sampling", smote = "SMOTE", rose = "ROSE")

check_balance <- function(balance, input) {
  if (is.null(balance) || identical(balance, "none")) {
    return(NULL)
  }
  choices <- c(names(balance_methods), "none")
  lowered <- if (is.character(balance)) tolower(balance) else balance
  balance <- check_choice(lowered, "balance", choices)
  if (balance == "none") {
    return(NULL)
  }
  check_has_classes(input$y, "balance")
  if (!is.null(input$resampled)) {
    abort("{.arg balance} needs the real rows, but these came from a sampler.")
  }
  sizes <- weighted_class_sizes(input)
  if (sum(sizes > 1L) < 2L) {
    abort("{.arg balance} needs two classes with at least two rows each, to calibrate the model.")
  }
  if (balance == "smote") {
    cells <- as.double(max(sizes)) * length(sizes) * length(input$schema$names)
    check_fits_in_memory(20 * cells, "A tree's rebalanced sample")
  }
  balance
}

#' The number of rows with some weight, in each class that has any
#' @noRd
weighted_class_sizes <- function(input) {
  sizes <- class_totals(if (is.null(input$weights)) input$y else input$y[input$weights > 0])
  sizes[sizes > 0L]
}

#' Strata that put every class in every bag. A class so small that it would then never be out of bag
#' is drawn with the largest.
#' @noRd
class_strata <- function(y) {
  sizes <- class_totals(y)
  replace(y, sizes[y] < 3L, levels(y)[which.max(sizes)])
}

#' What priors and losses do to a forest's trees: under `balance`, which sets the priors, nothing
#' @noRd
tree_costs <- function(input, balance, prior, loss) {
  if (is.null(balance)) {
    return(class_costs(input$y, input$weights, prior, loss))
  }
  if (!is.null(prior)) {
    abort("{.arg balance} and {.arg classwt} both set the classes' weights. Give only one.")
  }
  list()
}

#' Note the steps that `balance` asks for. The user's own rule becomes the last of them.
#' @noRd
ask_for_balance <- function(fit, rule = fit$decision) {
  if (is.null(fit$rules$balance)) {
    return(fit)
  }
  is_given <- !is.null(rule$cutoff %||% rule$loss)
  deciding <- if (is_given) list(value = rule) else list(method = "prevalence")
  fit$balance <- fit$rules$balance
  fit$asked <- list(
    first = decision_rule(fit$classes, fit$positive),
    built_in = list(list(sets = "calibration", method = "logistic"), c(sets = "decision", deciding))
  )
  fit
}
