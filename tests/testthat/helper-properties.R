# Every use of the package, and the one rule that all obey: a valid result, or an error of ours.

# ARBOLEDA_SEEDS=500 runs a longer search than the quick one.
property_seeds <- function(n) seq_len(as.integer(Sys.getenv("ARBOLEDA_SEEDS", n)))

has_nan <- function(value) {
  if (is.list(value)) {
    return(any(vapply(unclass(value), has_nan, NA)))
  }
  is.double(value) && any(is.nan(value))
}

# The function whose arguments a call may name: the method, for a generic.
definition_of <- function(name, first) {
  methods <- mget(paste0(name, ".", class(first)), asNamespace("arboleda"), ifnotfound = list(NULL))
  c(Filter(is.function, methods), get(name))[[1L]]
}

# Returns `call(name, ...)`, which runs a function with more arguments at random and gives its
# result or NULL; `faults()`, which lists what broke the rule; and `n_answered()`, which counts the
# calls that were not refused.
new_caller <- function(data, vary = TRUE) {
  faults <- character()
  n_answered <- 0L
  call <- function(name, ..., valid = function(result, arguments) !has_nan(result)) {
    arguments <- list(...)
    if (vary) arguments <- random_arguments(definition_of(name, ..1), arguments, data)
    note <- function(what) {
      shown <- paste(names(arguments), strtrim(vapply(arguments, function(value) {
        if (is.object(value)) class(value)[1L] else deparse(value, nlines = 1L)
      }, ""), 24L), collapse = ", ")
      faults <<- c(faults, sprintf("%s: %s [%s]", name, what, shown))
      NULL
    }
    foreign <- function(condition) {
      note(paste(conditionMessage(condition), "in", deparse(conditionCall(condition), nlines = 1L)))
    }
    tryCatch(
      withCallingHandlers(
        {
          printed <- utils::capture.output(result <- do.call(name, arguments))
          n_answered <<- n_answered + 1L
          if (any(grepl("NaN", printed, fixed = TRUE))) note("prints NaN")
          if (valid(result, arguments)) result else note("invalid result")
        },
        warning = function(warning) {
          # R itself remarks on an axis whose range is below 1e-308.
          is_axis <- grepl("pretty()", conditionMessage(warning), fixed = TRUE)
          if (!inherits(warning, "arboleda_warning") && !is_axis) foreign(warning)
          invokeRestart("muffleWarning")
        }
      ),
      arboleda_error = function(error) NULL,
      error = foreign
    )
  }
  list(call = call, faults = function() faults, n_answered = function() n_answered)
}

# Each method that the package has for looking at this result.
look_at <- function(result, call) {
  for (generic in c("print", "summary", "plot", "tidy", "glance", "as.data.frame", "as.matrix")) {
    if (!identical(definition_of(generic, result), get(generic))) call(generic, result)
  }
}

is_prediction <- function(result, arguments) {
  if (is.list(result)) {
    return(!has_nan(result))
  }
  is_shares <- !identical(arguments$type, "prob") ||
    (all(result >= 0) && all(abs(rowSums(result) - 1) < 1e-6))
  !is.data.frame(arguments$newdata) || !is.null(arguments$na.action) ||
    (NROW(result) == nrow(arguments$newdata) && !anyNA(result) && is_shares)
}

# Everything that takes a model. `rows()` gives new data; `data` are those of training.
model_uses <- function(fit, data, rows, call) {
  seen <- function(...) look_at(call(...), call)
  used <- function(changed) {
    if (!is.null(changed)) {
      call("predict", changed, newdata = rows(), type = "response", valid = is_prediction)
      call("print", changed)
    }
  }
  predicted <- function(...) {
    call("predict", fit, ...)
    call("predict", fit, newdata = rows(), ..., valid = is_prediction)
  }
  is_tree <- inherits(fit, "arboleda_cart")
  list(
    look = function() look_at(fit, call),
    predict = function() call("predict", fit, newdata = rows(), valid = is_prediction),
    prob = function() call("predict", fit, newdata = rows(), type = "prob", valid = is_prediction),
    fitted = function() call("predict", fit),
    augment = function() {
      is_valid <- function(result, arguments) !has_nan(result[startsWith(names(result), ".")])
      if (!inherits(fit, "arboleda_unsupervised")) {
        call("augment", fit, newdata = rows(), valid = is_valid)
      }
    },
    assess = function() seen("assess", fit, newdata = rows()),
    assess_held_out = function() seen("assess", fit),
    calibrate = function() used(call("calibrate", fit, newdata = one_of(NULL, rows()))),
    set_cutoff = function() used(call("set_cutoff", fit, newdata = one_of(NULL, rows()))),
    importance = function() seen("importance", fit),
    var_imp = function() call("var_imp", fit),
    shap = function() seen("shap", fit, newdata = rows()),
    dependence = function() {
      variables <- utils::head(names(data), one_of(1L, 2L))
      seen("partial_dependence", fit, data = rows(), variables = variables, n_points = 3L)
    },
    rules = function() seen("rules", if (is_tree) fit else call("get_tree", fit)),
    prune = function() {
      if (is_tree) used(call("prune", fit, rule = "min", newdata = one_of(NULL, rows())))
    },
    residuals = function() if (is_tree) call("residuals", fit, type = "usual"),
    get_tree = function() if (!is_tree) seen("get_tree", fit),
    error_curve = function() seen("error_curve", fit, newdata = one_of(NULL, rows())),
    margins = function() seen("margins", fit, newdata = one_of(NULL, rows())),
    grow = function() used(call("grow", fit, data = data, how.many = 2L)),
    join = function() if (!is_tree) used(call("c", fit, fit, data = data)),
    proximity = function() call("proximity", fit, data = rows()),
    outliers = function() seen("outliers", fit, data = data),
    prototypes = function() seen("prototypes", fit, data = data),
    mds = function() seen("mds", fit, data = data),
    interval = function() predicted(interval = "prediction"),
    quantiles = function() predicted(type = "quantile"),
    curves = function() predicted(type = "survival", times = c(1, 0, 3)),
    permutation = function() seen("importance", fit, newdata = rows()),
    reasons = function() call("reason_codes", fit, newdata = rows()),
    gains = function() seen("gains_table", fit, newdata = one_of(NULL, rows())),
    stability = function() seen("stability", fit, reference = data, newdata = rows()),
    slim = function() used(call("slim", fit)),
    onnx = function() call("to_onnx", fit, file = withr::local_tempfile())
  )
}

# A small model with arguments at random, or NULL if three such calls are all refused.
random_fit <- function(learner, formula, data, call, ...) {
  size <- if (learner == "cart") list(minsplit = 4L) else list(ntree = one_of(1L, 4L, 15L))
  if (learner == "gradient_boost" && happens(0.5)) size <- list(patience = 2L)
  fit <- NULL
  for (attempt in 1:3) {
    fit <- fit %||% do.call(call, c(learner, formula = formula, list(data = data, ...), size))
  }
  fit
}

use_in_every_way <- function(fit, data, call) {
  if (!is.null(fit)) {
    for (use in model_uses(fit, data, function() random_rows(data), call)) use()
    # A call keeps no data, so it can be run again only if these are the only ones it had.
    given <- intersect(names(fit$call), c(data_arguments, "validation"))
    if (identical(given, "data")) call("update", fit, data = data)
  }
}

# Runs `scenario(data, call)` on random data for each seed, with plots going nowhere. A refusal is
# no fault, but a scenario that meets nothing else has tested nothing.
expect_no_faults <- function(seeds, scenario, response = random_response) {
  withr::local_pdf(NULL)
  faults <- character()
  n_answered <- 0L
  for (seed in seeds) {
    withr::local_seed(seed)
    data <- random_frame(response)
    caller <- new_caller(data)
    scenario(data, caller$call)
    faults <- c(faults, sprintf("seed %d, %s", seed, caller$faults()))
    n_answered <- n_answered + caller$n_answered()
  }
  expect_identical(c(faults, if (n_answered == 0L) "Every call was refused."), character())
}
