# Other packages' names for our arguments. Of several meanings, the first that the function has
# is offered.
peer_spellings <- list(
  data = "newdata", new_data = "newdata", newx = "newdata",
  mfinal = "ntree", newmfinal = "ntree", nbagg = "ntree", num.trees = "ntree", n.trees = "ntree",
  trees = "ntree", n_estimators = "ntree", nrounds = "ntree",
  min.node.size = c("nodesize", "minsplit"), min_n = c("nodesize", "minsplit"),
  min.bucket = "minbucket", max.depth = "maxdepth", max_depth = "maxdepth",
  tree_depth = "maxdepth", max_features = "mtry", cost_complexity = "cp",
  case.weights = "weights", class.weights = "classwt", sample.fraction = "sampsize",
  ns = "sampsize", num.threads = "threads", nthread = "threads", n_jobs = "threads",
  local.importance = "localImp", write.forest = "keep.forest", verbose = "do.trace",
  shrinkage = "learning_rate", eta = "learning_rate", learn_rate = "learning_rate",
  interaction.depth = "maxdepth", depth = "maxdepth",
  iterations = "ntree", num_iterations = "ntree",
  n.minobsinnode = "minbucket", min_data_in_leaf = "minbucket", bag.fraction = "sampsize",
  subsample = "sampsize", bagging_fraction = "sampsize", feature_fraction = "mtry",
  colsample_bynode = "mtry", distribution = "objective", family = "objective", alpha = "tau",
  lambda_l2 = "lambda", reg_lambda = "lambda", l2_leaf_reg = "lambda", max_bin = "bins",
  cv.folds = "folds", nfold = "folds", early_stopping_rounds = "patience",
  feature_fraction_bynode = "mtry", tweedie_variance_power = "power",
  quantile_alpha = "tau", splitrule = "questions", quantiles = "probs",
  var.monotone = "monotone", monotone_constraints = "monotone",
  pred.data = "data", x.var = "variables", which.class = "class", n.pt = "n_points",
  fac = "cls", label = "cls",
  over_ratio = "ratio", under_ratio = "ratio", neighbors = "k", K = "k", form = "formula"
)

#' Refuse whatever arrived in `...`, offering the nearest right name
#'
#' @param ... The caller's dots, which are not evaluated.
#' @param .known A character vector of the valid names; by default the caller's own.
#' @noRd
check_dots_empty <- function(..., .known = names(formals(sys.function(sys.parent())))) {
  if (...length() > 0L) {
    abort_unknown_argument(c(...names(), "")[1L], .known)
  }
}

#' Refuse the first of some arguments' names that is not known
#' @param given A character vector, in which an argument without a name is blank.
#' @noRd
check_known_names <- function(given, known) {
  if (!all(given %in% known)) {
    abort_unknown_argument(setdiff(given, known)[1L], known)
  }
}

abort_unknown_argument <- function(name, known) {
  if (is.na(name) || !nzchar(name)) {
    abort("An argument without a name was not expected. Name it, or leave it out.")
  }
  known <- setdiff(known, "...")
  nearest <- nearest_argument(name, known)
  hint <- if (is.null(nearest)) {
    "The arguments are {toString(known)}."
  } else {
    "Did you mean {.arg {nearest}}?"
  }
  abort(c("There is no argument {.arg {name}}.", hint))
}

nearest_argument <- function(name, known) {
  translated <- intersect(peer_spellings[[name]], known)
  if (length(translated) > 0L) {
    return(translated[1L])
  }
  distance <- utils::adist(name, known, ignore.case = TRUE)
  if (min(distance, Inf) <= max(2, nchar(name) / 3)) known[which.min(distance)]
}
