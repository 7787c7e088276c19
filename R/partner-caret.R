#' Models and samplers for caret
#'
#' `caret_model()` describes one of this package's models for `caret::train(method = )`, with class
#' probabilities, case weights and `caret::varImp()`. `caret_sampler()` describes one of its
#' samplers for `caret::trainControl(sampling = )`, where it serves any model.
#'
#' | `model` | Tuned by `tuneGrid` or `tuneLength` |
#' |---|---|
#' | `"cart"` | `cp` |
#' | `"random_forest"` | `mtry` |
#' | `"bagging"` | nothing |
#' | `"adaboost"` | `ntree`, `maxdepth` |
#' | `"gradient_boost"` | `maxdepth`; it finds its own `ntree`, unless you give one |
#'
#' Other arguments of the model, such as `balance` or a forest's `ntree`, are given to `train()`.
#' Forests and bagging also work under `trainControl(method = "oob")`. A single tree has `xval = 0`
#' unless you give another, as caret does the validating.
#'
#' Given a formula, caret turns factors into indicators. Give it `x` and `y` to keep them whole.
#' It does not resample case weights along with the rows, so these models refuse weights under any
#' `sampling`; [balance] takes both.
#'
#' The `finalModel` knows its response by the name in the formula or the recipe, or in `y = d$name`,
#' so [assess()], [calibrate()] and the rest take it with rows as it saw them. Where `y` has no such
#' name, put the response in a column `.outcome`.
#'
#' @param model The name of one of the models in the table.
#' @param method The sampler: `"smote"`, `"rose"`, `"upsample"`, `"downsample"` or `"rebalance"`.
#' @param ... The sampler's settings, by name, such as `ratio`. For `caret_model()` it must be
#'   empty.
#' @param first Whether to resample before caret's `preProcess`, rather than after.
#' @return A list, in the form that caret takes.
#' @references Kuhn, M. (2008). Building predictive models in R using the caret package. *Journal of
#'   Statistical Software*, 28(5).
#' @seealso `vignette("ecosystem", package = "arboleda")`
#' @examplesIf requireNamespace("caret", quietly = TRUE)
#' control <- caret::trainControl("cv", number = 3, sampling = caret_sampler("smote", k = 3))
#' caret::train(wine[names(wine) != "cultivar"], wine$cultivar, caret_model("random_forest"),
#'   trControl = control, tuneLength = 2, ntree = 50
#' )
#' @export
caret_model <- function(model = "random_forest", ...) {
  check_dots_empty(...)
  model <- check_choice(model, "model", names(caret_tuning))
  tuning <- caret_tuning[[model]]
  list(
    label = paste(tuning$label, "(arboleda)"),
    library = "arboleda",
    type = c("Classification", "Regression"),
    parameters = data.frame(
      parameter = names(tuning$parameters),
      class = if (model == "bagging") "character" else "numeric",
      label = unname(tuning$parameters)
    ),
    grid = function(x, y, len = 3L, search = "grid") {
      unique(tuning$grid(NCOL(x), len, random = search != "grid"))
    },
    sort = function(x) x[do.call(order, unname(tuning$complexity(x))), , drop = FALSE],
    fit = function(x, y, wts, param, lev, last, classProbs, ...) {
      # caret passes on no word of its sampling, and its preprocessing strips a sampler's mark.
      sampler <- get0("sampling", parent.frame(), inherits = FALSE)$name
      positive <- if (!is.null(sampler)) choose_positive(response_in_caret())
      arguments <- c(param[names(param) != "parameter"], list(...))
      fit_for_caret(model, x, y, wts, sampler, positive, arguments)
    },
    predict = function(modelFit, newdata, submodels = NULL) {
      unname(stats::predict(modelFit, newdata, type = "response"))
    },
    prob = function(modelFit, newdata, submodels = NULL) {
      as.data.frame(stats::predict(modelFit, newdata, type = "prob"))
    },
    oob = if (model %in% c("random_forest", "bagging")) caret_out_of_bag,
    varImp = function(object, ...) {
      values <- var_imp(object, ...)
      data.frame(Overall = values$value, row.names = values$term)
    },
    predictors = function(x, ...) {
      gains <- importance(x)
      rownames(gains)[gains[, ncol(gains)] > 0]
    },
    levels = function(x) x$classes
  )
}

# For each model: its `parameters` and their labels; a `grid` of `n` values of each, or of `n`
# random settings; and the keys that order settings by `complexity`, for caret's choice among them.
caret_tuning <- list(
  cart = list(
    label = "CART",
    parameters = c(cp = "Complexity parameter"),
    grid = function(n_predictors, n, random) data.frame(cp = 10^spread_over(-3, -1, n, random)),
    complexity = function(grid) list(-grid$cp)
  ),
  random_forest = list(
    label = "Random forest",
    parameters = c(mtry = "Predictors tried at each split"),
    grid = function(n_predictors, n, random) {
      data.frame(mtry = round(n_predictors^spread_over(0.2, 0.8, n, random)))
    },
    complexity = function(grid) list(grid$mtry)
  ),
  bagging = list(
    label = "Bagging",
    parameters = c(parameter = "parameter"),
    grid = function(n_predictors, n, random) data.frame(parameter = "none"),
    complexity = function(grid) list(grid$parameter)
  ),
  adaboost = list(
    label = "AdaBoost",
    parameters = c(ntree = "Trees", maxdepth = "Depth of each tree"),
    grid = function(n_predictors, n, random) {
      combine <- if (random) data.frame else expand.grid
      combine(
        ntree = round(100 * 2^spread_over(-1, 1, n, random)),
        maxdepth = round(spread_over(1, 5, n, random))
      )
    },
    complexity = function(grid) list(grid$ntree, grid$maxdepth)
  ),
  gradient_boost = list(
    label = "Gradient boosting",
    parameters = c(maxdepth = "Depth of each tree"),
    grid = function(n_predictors, n, random) {
      data.frame(maxdepth = round(spread_over(2, 7, n, random)))
    },
    complexity = function(grid) list(grid$maxdepth)
  )
)

#' Numbers between two limits, evenly or at random; one even number is in the middle
#' @noRd
spread_over <- function(from, to, n, random) {
  if (random) {
    stats::runif(n, from, to)
  } else if (n == 1L) {
    (from + to) / 2
  } else {
    seq(from, to, length.out = n)
  }
}

#' @param x A data frame or a matrix of predictors.
#' @param weights `NULL`, or case weights.
#' @param sampler `NULL`, or the name of the sampler that made these rows.
#' @param positive `NULL`, or the class that was the rarer before it.
#' @param arguments A named list of the model's other arguments.
#' @noRd
fit_for_caret <- function(model, x, y, weights, sampler, positive, arguments) {
  if (!is.null(sampler) && !is.null(weights)) {
    abort("caret does not resample {.arg weights} with the rows. Use {.arg balance} instead.")
  }
  for (name in names(arguments)[duplicated(names(arguments))]) {
    abort("caret tunes {.arg {name}} for this model, so give it in {.arg tuneGrid}.")
  }
  if (model == "cart" && !any(c("xval", "control") %in% names(arguments))) {
    arguments$xval <- 0L
  }
  arguments$weights <- weights
  data <- with_outcome(x, y, caret_response_name())
  data <- mark_resampled(data, sampler %||% sampler_of(x), positive %||% read_mark(x)$positive)
  call_ours(model, formula_on_rest(names(data)[ncol(data)]), data, arguments)
}

#' A data frame of the predictors and then the response, under a name that none of them has
#' @noRd
with_outcome <- function(x, y, name = NULL) {
  data <- as.data.frame(x)
  data[[c(setdiff(name, names(data)), unused_name(".outcome", names(data)))[1L]]] <- y
  data
}

#' The response's name in the call of `caret::train()` that is running, or `NULL`
#'
#' caret hands a model only the response's values.
#' @noRd
caret_response_name <- function() {
  frame <- Find(function(frame) identical(frame[[".Generic"]], "train"), sys.frames())
  if (is.null(frame)) {
    NULL
  } else if (!is.null(frame[["form"]])) {
    term_label(frame$form[[2L]])
  } else if (inherits(frame$x, "recipe")) {
    roles <- summary(frame$x)
    roles$variable[roles$role %in% "outcome"]
  } else {
    last_name(argument_expression("y", frame))
  }
}

#' A model's out-of-bag figures, under the names of caret's own summary
#' @noRd
caret_out_of_bag <- function(x) {
  rows <- held_out(x)
  metrics <- outcome_metrics(usable_rows(rows[c("truth", "predicted")], rows$weights), x$positive)
  wanted <- outcome_of(x)$caret_metrics
  stats::setNames(metrics[wanted], names(wanted))
}

#' @rdname caret_model
#' @export
caret_sampler <- function(method = "smote", ..., first = TRUE) {
  method <- check_choice(method, "method", sampler_names)
  settings <- check_sampler_settings(method, list(...))
  resample <- function(x, y) {
    data <- with_outcome(x, y)
    last <- ncol(data)
    sampled <- call_ours(method, formula_on_rest(names(data)[last]), data, settings)
    list(x = if (is.matrix(x)) as.matrix(sampled[-last]) else sampled[-last], y = sampled[[last]])
  }
  list(name = method, func = resample, first = check_flag(first, "first"))
}

#' The response that `caret::train()` was given, before any sampling; `NULL` on a remote worker
#' @noRd
response_in_caret <- function() {
  frame_of(utils::getS3method("train", "default", envir = asNamespace("caret")))$y
}
