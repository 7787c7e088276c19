# The rules by which trees grow, as they cross the bridge. One that is absent or NULL has the core's
# default, and a model keeps its own so that grow() can go on by them.

rule_names <- c(
  # When to stop.
  "minsplit", "minbucket", "maxdepth", "maxnodes", "cp", "must_gain", "always_try_root",
  "size_counts_draws",
  # Which splits to try, and which to keep beside the best.
  "mtry", "hyperplanes", "balls", "stands_alone", "directions", "max_exhaustive_levels", "costs",
  "random_cuts", "seed", "maxcompete", "maxsurrogate", "usesurrogate", "surrogatestyle",
  # What a split gains, and what an error costs.
  "impurity", "brier", "prior_factors", "mass_factors", "loss",
  # How a rate is shrunk, and judged.
  "prior_events", "towards_root", "by_square_roots",
  # The rows of a forest's tree, and how its leaves are pooled.
  "balance", "unsupervised", "with_masses", "class_masses", "keeps_rows",
  # The rounds of AdaBoost.
  "scheme", "ntree", "boos", "learning_rate", "residual_loss", "class_factors", "softmax",
  # Those of gradient boosting, besides.
  "lambda", "window", "bins", "chances", "patience",
  # How R chooses `minbucket`.
  "chooses_leaves", "leaf_factor", "tried_leaves"
)

#' The core would pass over a rule that is misspelt or given twice, so neither gets this far
#' @param ... Named lists of rules, or `NULL`.
#' @noRd
new_rules <- function(...) {
  rules <- c(...)
  stopifnot(all(names(rules) %in% rule_names), is_named(rules))
  rules
}

#' The core's rules for the trees of bagging and boosting
#'
#' Of a control list, only the settings that limit growth apply: ensembles learn a side for missing
#' values, and keep no competitors, surrogates or cross-validation.
#' @param control `NULL`, or a list of `cart_control()`'s settings.
#' @param maxdepth `NULL`, or a depth that overrides the list's.
#' @noRd
control_rules <- function(control, maxdepth = NULL, default = list()) {
  rules <- default
  if (!is.null(control)) {
    rules <- read_control(control)[c("minsplit", "minbucket", "maxdepth", "cp")]
    # As in rpart, a negative cp keeps even the splits that lower no risk.
    rules$cp <- if (rules$cp >= 0) rules$cp
  }
  if (!is.null(maxdepth)) {
    rules$maxdepth <- check_count(maxdepth, "maxdepth")
  }
  rules
}
