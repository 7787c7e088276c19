# A task fits one setting without one fold. It depends only on itself and on the plan, which all
# tasks share, so tasks can run in any order and in any process.

# Settings that are by class or by predictor, even when there happen to be as many rows.
never_by_row <- c("classwt", "class.weights", "cost", "cutoff", "prior", "sampsize")

#' @return `sample`, with the `learner`, the names that it has `accepted`, and the `arguments` that
#'   it gets besides the user's settings. Its `weights` are rescaled, for the metrics.
#' @noRd
new_plan <- function(sample, learner, positive, optimism) {
  accepted <- accepted_by(learner)
  y <- sample$y
  weights <- read_weights(sample$weights, NROW(y))
  # Whether a 0/1 response holds classes is the learner's choice, which is known only later.
  positive <- choose_positive(if (is_indicator(y)) read_labels(y, "y") else y, positive, weights)
  in_data <- match(seq_len(sample$n_rows), sample$rows)
  arguments <- list(
    weights = if (any(c("weights", "case.weights", "...") %in% accepted)) sample$weights[in_data],
    groups = if ("groups" %in% accepted) sample$groups[in_data],
    positive = if ("positive" %in% accepted && is.factor(y)) positive
  )
  if ("case.weights" %in% accepted) {
    names(arguments)[1L] <- "case.weights"
  }
  sample$weights <- weights
  c(sample, list(
    learner = learner, accepted = accepted, arguments = Filter(Negate(is.null), arguments),
    positive = positive, optimism = optimism, times = assessed_times(y)
  ))
}

#' The names of a function's arguments, and of its formula method's if it is a generic
#' @noRd
accepted_by <- function(fun) {
  generic <- if (is.call(body(fun))) names(try_quietly(utils::isS3stdGeneric(fun)))
  method <- if (!is.null(generic)) {
    utils::getS3method(generic, "formula", optional = TRUE, envir = environment(fun))
  }
  union(names(formals(fun)), if (!is.null(method)) names(formals(method)))
}

#' One task for each setting, repetition and fold, in that order of precedence
#'
#' The settings share each fold's seed, so that they are compared on the same random draws too, and
#' a setting's result does not depend on what else is in the grid.
#' @noRd
new_tasks <- function(settings, folds) {
  check_fits_in_memory(64 * length(folds) * length(settings), "The held-out predictions")
  splits <- unlist(recursive = FALSE, lapply(seq_len(ncol(folds)), function(repetition) {
    held <- unname(split(seq_len(nrow(folds)), folds[, repetition]))
    Map(list, repetition = repetition, fold = seq_along(held), held = held, seed = r_seeds(held))
  }))
  unlist(recursive = FALSE, lapply(seq_along(settings), function(setting) {
    lapply(splits, c, setting = setting, settings[[setting]])
  }))
}

#' A seed for `set.seed()` for each element of `along`
#' @noRd
r_seeds <- function(along) {
  sample.int(.Machine$integer.max, length(along))
}

run_tasks <- function(tasks, plan, cluster = NULL) {
  # What the user draws next must not depend on where the tasks ran, or repeat the last one's draws.
  next_seed <- r_seeds(1L)
  on.exit(set.seed(next_seed))
  if (!is.null(cluster)) {
    return(run_tasks_on(cluster, tasks, plan))
  }
  progress <- progress_bar("Cross-validating", length(tasks))
  # As in the core, a job that is over in a moment does not pay for a bar.
  shown_from <- proc.time()[["elapsed"]] + 0.1
  lapply(seq_along(tasks), function(i) {
    result <- run_task(tasks[[i]], plan)
    if (!is.null(progress) && proc.time()[["elapsed"]] > shown_from) progress(i)
    result
  })
}

#' @param task An element of the result of `new_tasks()`.
#' @return A list of the `held` rows' aligned predictions, and the `training` rows' metrics.
#' @noRd
run_task <- function(task, plan) {
  set.seed(task$seed)
  training <- rows_to_train(plan$timeline, task$held, length(plan$rows))
  withCallingHandlers(
    {
      fit <- fit_task(task, plan, plan$rows[training])
      predict_rows <- function(rows) {
        data <- data_rows(plan$data, plan$rows[rows])
        aligned <- align_predictions(predictions_of(fit, data), take_rows(plan$y, rows))
        with_curves(aligned, fit, data, plan$times)
      }
      list(
        held = predict_rows(task$held),
        training = if (plan$optimism) {
          fitted <- c(predict_rows(training), list(rows = plan$rows[training]))
          fold_metrics(suppressWarnings(usable_rows(fitted, plan$weights[training])), plan)
        }
      )
    },
    error = function(error) {
      abort(c(
        "Fold {task$fold} of repetition {task$repetition} failed with setting {task$setting}.",
        "{conditionMessage(error)}"
      ))
    }
  )
}

fit_task <- function(task, plan, rows) {
  data <- data_rows(plan$data, rows)
  arguments <- c(task$for_learner, plan$arguments)
  by_row <- !names(arguments) %in% never_by_row &
    vapply(arguments, function(value) is.atomic(value) && NROW(value) == plan$n_rows, NA)
  if (!is.null(task$sampler)) {
    sampled <- resample_rows(task, plan$formula, data, if (any(by_row)) rows)
    data <- sampled$data
    rows <- sampled$rows
  }
  arguments[by_row] <- lapply(arguments[by_row], take_rows, rows)
  call_on_data(plan$learner, plan$formula, data, arguments)
}

#' Apply a task's sampler, following the rows through it in a column that is no predictor
#' @param rows A number for each row of `data`, or `NULL` if they need not be followed.
#' @return A list of the new `data`, and the `rows` that each was copied or made from.
#' @noRd
resample_rows <- function(task, formula, data, rows) {
  # Samplers refuse terms such as interactions, and need only the columns in them.
  if (is.null(try_quietly(signed_terms(formula[[3L]])))) {
    columns <- intersect(all.vars(formula[[3L]]), c(".", names(data)))
    formula[[3L]] <- sum_of(lapply(columns, as.name))
  }
  tracer <- unused_name(".row", names(data))
  if (!is.null(rows)) {
    data[[tracer]] <- rows
    formula[[3L]] <- call("-", formula[[3L]], as.name(tracer))
  }
  sampled <- call_on_data(task$sampler, formula, data, task$for_sampler)
  if (!is.data.frame(sampled)) {
    abort("{.arg sampler} must return a data frame, not {describe(sampled)}.")
  }
  sources <- sampled[[tracer]]
  if (!is.null(rows) && (is.null(sources) || !all(sources %in% rows))) {
    abort("Weights and groups need a {.arg sampler} that copies the columns outside its formula.")
  }
  sampled[[tracer]] <- NULL
  list(data = sampled, rows = sources)
}

#' Call a learner or a sampler
#'
#' Settings go in as values, since model functions evaluate `weights` and the like among the data's
#' columns. The data go by name, which keeps them out of the call that a model stores.
#' @noRd
call_on_data <- function(fun, formula, data, arguments) {
  first <- list(quote(fun), formula, data = quote(data))
  takes <- names(formals(fun))
  if (!"data" %in% takes && !"..." %in% takes[1:2]) {
    names(first) <- NULL
  }
  eval(as.call(c(first, arguments)))
}

data_rows <- function(data, rows) {
  as_data_frame(rows_of_columns(data, rows))
}
