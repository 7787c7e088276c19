#' Engines for parsnip
#'
#' Once arboleda is loaded, four of parsnip's models have the engine `"arboleda"`, for
#' classification and regression. `boost_tree()` also has `"arboleda_gradient"`, for gradient
#' boosting, which finds its own number of `trees` if it is given none. All take case weights,
#' factors and missing values as they are.
#'
#' | parsnip | Fits | Its arguments become |
#' |---|---|---|
#' | `decision_tree()` | [cart()] | `cost_complexity`: `cp` |
#' | | | `tree_depth`: `maxdepth`; `min_n`: `minsplit` |
#' | `bag_tree()` | [bagging()] | the same three; `class_cost`: a `loss` |
#' | `rand_forest()` | [random_forest()] | `mtry`; `trees`: `ntree`; `min_n`: `nodesize` |
#' | `boost_tree()` | [adaboost()] | `trees`: `ntree`; `learn_rate`: `learning_rate` |
#' | | | `tree_depth`: `maxdepth`; `min_n`: `minsplit` |
#' | | | `stop_iter`: `patience` |
#' | `boost_tree()` | [gradient_boost()] | the same, but `min_n`: `minbucket` |
#' | | | `mtry`; `sample_size`: `sampsize` |
#'
#' `class_cost` is the cost of missing the first of two classes, that of missing the second being 1.
#' AdaBoost has no `mtry`, `loss_reduction` or `sample_size`, and they are errors. A single tree has
#' `xval = 0` unless you give another, as tune does the validating. `stop_iter` watches a fifth of
#' the training rows, unless the engine's `validation` gives another share, or other rows.
#'
#' `rand_forest()` also has the mode `"quantile regression"`: see [quantile_forest]. In regression,
#' forests, bagging and gradient boosting give [prediction_intervals] as `type = "pred_int"`.
#'
#' All but AdaBoost have the mode `"censored regression"`, with the types `"survival"` and `"time"`:
#' see [arboleda_survival]. The time is the area under the curve up to the last training event, in
#' at most 100 steps. To tune in this mode, tune asks for the censored package.
#'
#' A model from `extract_fit_engine()` knows its response by name, so [assess()], [calibrate()] and
#' the rest take it with rows as it saw them: after the recipe, if there is one. Only a bare vector
#' given to `fit_xy()` has no name; put that response in a column `..y`.
#'
#' Any other argument of the function goes in `set_engine()`. Of these, `tune()` knows the range of
#' `balance` in every ensemble, of bagging's `ntree` and of a forest's `maxnodes`.
#'
#' @param formula,data,weights The training rows.
#' @param learner The name of one of the five functions.
#' @param ... Its arguments, and those in the table.
#' @return `parsnip_fit()`, which parsnip calls and you need not, returns the model.
#' @seealso [step_rebalance()], `vignette("ecosystem", package = "arboleda")`
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' forest <- parsnip::rand_forest("classification", trees = 100) |>
#'   parsnip::set_engine("arboleda", balance = "down") |>
#'   parsnip::fit(cultivar ~ ., wine)
#' predict(forest, wine[c(1, 60, 178), ], type = "prob")
#' @name arboleda_engines
#' @export
parsnip_fit <- function(formula, data, weights = NULL, learner, ...) {
  check_given(learner)
  learner <- check_choice(learner, "learner", vapply(parsnip_models, `[[`, "", "fits"))
  arguments <- Filter(Negate(is.null), list(..., weights = weights))
  is_watched <- learner == "gradient_boost" && is.null(arguments[["ntree"]])
  if (!is.null(arguments[["patience"]]) && !is_watched) {
    arguments[["validation"]] <- arguments[["validation"]] %||% 0.2
  }
  # A workflow's response arrives as `..y`, and its own name stays in parsnip's frame.
  response <- if (is_formula(formula) && identical(formula[[2L]], quote(..y))) {
    get0("y_var", parent.frame())
  }
  if (length(response) == 1L) {
    names(data)[names(data) == "..y"] <- response
    formula[[2L]] <- as.name(response)
  }
  if (!is.null(arguments[["class_cost"]])) {
    arguments <- class_cost_as_loss(arguments, eval(formula[[2L]], data, environment(formula)))
  }
  if (learner %in% c("bagging", "adaboost")) {
    arguments <- limits_as_control(arguments, learner, nrow(data))
  }
  mark <- workflow_mark()
  call_ours(learner, formula, mark_resampled(data, mark$sampler, mark$positive), arguments)
}

class_cost_as_loss <- function(arguments, response) {
  if (nlevels(response) != 2L || !is.null(arguments[["loss"]])) {
    abort("{.arg class_cost} needs a factor of two classes, and no {.arg loss}.")
  }
  cost <- check_number(arguments$class_cost, "class_cost", min = 0, above = TRUE)
  c(arguments[names(arguments) != "class_cost"], list(loss = rbind(c(0, cost), c(1, 0))))
}

#' Move `minsplit` and `cp` into `control`, where they change no other default
#' @noRd
limits_as_control <- function(arguments, learner, n_rows) {
  is_limit <- names(arguments) %in% c("minsplit", "cp")
  if (!any(is_limit)) {
    return(arguments)
  }
  defaults <- c(list(minsplit = 2L, cp = -1), if (learner == "adaboost") weak_tree_rules(n_rows))
  control <- utils::modifyList(arguments[["control"]] %||% defaults, arguments[is_limit])
  replace(arguments[!is_limit], "control", list(control))
}

#' One of a model's arguments, as parsnip registers it
#' @param original Our name for it, a string.
#' @param dial The name of the function of dials that gives its range.
#' @param ... A `range` or `values` to use instead of that function's own.
#' @noRd
tunable_as <- function(original, dial, ...) {
  list(original = original, func = list(pkg = "dials", fun = dial, ...))
}

parsnip_models <- local({
  trees <- tunable_as("ntree", "trees")
  size <- list(
    tree_depth = tunable_as("maxdepth", "tree_depth"), min_n = tunable_as("minsplit", "min_n")
  )
  tree <- c(size, list(cost_complexity = tunable_as("cp", "cost_complexity")))
  balance <- tunable_as("balance", "new_qual_param", values = c("none", names(balance_methods)))
  boosting <- list(
    trees = trees, learn_rate = tunable_as("learning_rate", "learn_rate", range = c(-2, 0)),
    stop_iter = tunable_as("patience", "stop_iter"), balance = balance,
    mtry = tunable_as("mtry", "mtry"),
    # parsnip drops without a word what is not registered; this reaches the model, which objects.
    loss_reduction = tunable_as("loss_reduction", "loss_reduction")
  )
  list(
    decision_tree = list(fits = "cart", arguments = tree, defaults = list(xval = 0L)),
    bag_tree = list(fits = "bagging", arguments = c(tree, list(
      class_cost = tunable_as("class_cost", "scale_pos_weight", range = c(0.2, 5)),
      ntree = tunable_as("ntree", "trees", range = c(10L, 500L)), balance = balance
    ))),
    rand_forest = list(fits = "random_forest", arguments = list(
      mtry = tunable_as("mtry", "mtry"), trees = trees, min_n = tunable_as("nodesize", "min_n"),
      maxnodes = tunable_as("maxnodes", "max_nodes"), balance = balance
    ), modes = list(`quantile regression` = list(quantreg = TRUE))),
    boost_tree = list(fits = "adaboost", arguments = c(size, boosting, list(
      sample_size = tunable_as("sample_size", "sample_prop")
    ))),
    gradient = list(
      fits = "gradient_boost", spec = "boost_tree", engine = "arboleda_gradient",
      arguments = c(size["tree_depth"], boosting, list(
        min_n = tunable_as("minbucket", "min_n"),
        sample_size = tunable_as("sampsize", "sample_prop")
      ))
    )
  )
})

.onLoad <- function(libname, pkgname) {
  setHook(packageEvent("parsnip", "onLoad"), function(...) register_engines())
  if (isNamespaceLoaded("parsnip")) {
    register_engines()
  }
}

register_engines <- function() {
  Map(function(name, model) {
    name <- model$spec %||% name
    engine <- model$engine %||% "arboleda"
    # parsnip keeps its engines when this package is unloaded, and refuses them a second time.
    if (!engine %in% parsnip::get_from_env(name)$engine) {
      register_engine(name, engine, model)
    }
  }, names(parsnip_models), parsnip_models)
}

register_engine <- function(name, engine, model) {
  # By mode, the arguments that it needs.
  modes <- c(list(classification = list(), regression = list()), model$modes)
  if (model$fits != "adaboost") {
    modes$`censored regression` <- list()
  }
  for (mode in names(modes)) {
    parsnip::set_model_engine(name, mode, engine)
    parsnip::set_fit(name, mode, engine, list(
      # With any other interface, parsnip drops the rows that have a missing predictor.
      interface = "formula", protect = c("formula", "data", "weights"),
      func = c(pkg = "arboleda", fun = "parsnip_fit"),
      defaults = c(list(learner = model$fits), model$defaults, modes[[mode]])
    ))
    parsnip::set_encoding(name, mode, engine, list(
      predictor_indicators = "none", compute_intercept = FALSE, remove_intercept = FALSE,
      allow_sparse_x = FALSE
    ))
    register_prediction(name, engine, mode, "raw")
  }
  parsnip::set_dependency(name, engine, "arboleda")
  unnamed <- function(values, object) unname(values)
  register_prediction(name, engine, "classification", "class", list(type = "class"), unnamed)
  as_table <- function(prob, object) plain_table(matrix_columns(prob))
  register_prediction(name, engine, "classification", "prob", list(type = "prob"), as_table)
  register_prediction(name, engine, "regression", "numeric", post = unnamed)
  if (!model$fits %in% c("cart", "adaboost")) {
    interval <- list(interval = "prediction", level = quote(level))
    register_prediction(name, engine, "regression", "pred_int", interval, function(ends, object) {
      plain_table(list(.pred_lower = unname(ends[, "lwr"]), .pred_upper = unname(ends[, "upr"])))
    })
  }
  if ("quantile regression" %in% names(modes)) {
    quantiles <- list(type = "quantile", probs = quote(object$spec$quantile_levels))
    register_prediction(
      name, engine, "quantile regression", "quantile", quantiles, parsnip::matrix_to_quantile_pred
    )
  }
  if ("censored regression" %in% names(modes)) {
    register_curves(name, engine)
  }
  for (argument in names(model$arguments)) {
    known <- model$arguments[[argument]]
    parsnip::set_model_arg(name, engine, argument, known$original, known$func, FALSE)
  }
}

register_prediction <- function(name, engine, mode, type, arguments = list(), post = NULL) {
  parsnip::set_pred(name, mode, engine, type, list(
    pre = NULL, post = post, func = c(fun = "predict"),
    args = c(list(object = quote(object$fit), newdata = quote(new_data)), arguments)
  ))
}

# parsnip can name only exported functions, so these are handed to do.call().
register_curves <- function(name, engine) {
  calls <- list(
    survival = list(curves_by_row, quote(list(object$fit, new_data, eval_time))),
    time = list(restricted_mean_time, quote(list(object$fit, new_data)))
  )
  for (type in names(calls)) {
    parsnip::set_pred(name, "censored regression", engine, type, list(
      pre = NULL, post = NULL, func = c(fun = "do.call"), args = calls[[type]]
    ))
  }
}

curves_by_row <- function(fit, newdata, times) {
  curves <- unname(stats::predict(fit, newdata, type = "survival", times = times))
  tibble::tibble(.pred = lapply(seq_len(nrow(curves)), function(row) {
    tibble::new_tibble(list(.eval_time = times, .pred_survival = curves[row, ]))
  }))
}
