#' Rebalance the classes in a recipe
#'
#' A step of a recipe that applies one of this package's samplers to the training rows, and is
#' skipped for new data. Under `tune::tune_grid()` it sees only each resample's training part.
#'
#' The sampler works on the columns whose role is `"predictor"`, which may be factors and may have
#' missing values. A new row takes its other columns, case weights among them, from the row that it
#' was made from. `method`, `ratio` and `neighbors` can be marked with `tune()`.
#'
#' In a workflow, a model with the engine `"arboleda"` knows that its rows were resampled, and does
#' not present its out-of-bag error as honest. Its positive class is the one that was the rarer
#' before the step. A model that you fit to the result of `bake()` cannot know either.
#'
#' @param recipe A recipe.
#' @param ... A selector of one column, the classes.
#' @param method The sampler: `"smote"`, `"rose"`, `"upsample"`, `"downsample"` or `"rebalance"`.
#'   See [smote()], [rose()] and [upsample()].
#' @param ratio The minority's size over the majority's afterwards. For `"rose"` and `"rebalance"`
#'   it sets `p` to `ratio / (1 + ratio)`. By default, the sampler's own.
#' @param neighbors SMOTE's `k`. Other methods have no use for it.
#' @param options A list of the sampler's other arguments, such as `variant`.
#' @param role Not used, as the step makes no column.
#' @param trained,column Set by `recipes::prep()`.
#' @param skip Whether to leave new data alone. Keep it `TRUE`, or predictions lose their rows.
#' @param seed The seed of the step's draws, so that it always makes the same rows from the same
#'   data, under any [RNGkind()]. The session's own random numbers are not moved by them.
#' @param id A name for the step.
#' @return The recipe, with the step added. `tidy()` of the step gives its `terms`, `method`
#'   and `id`.
#' @seealso [arboleda_engines], and [balance], which rebalances inside each tree and keeps the
#'   probabilities at the real prevalence.
#' @examplesIf requireNamespace("recipes", quietly = TRUE)
#' balanced <- recipes::recipe(cultivar ~ ., wine) |>
#'   step_rebalance(cultivar, method = "smote") |>
#'   recipes::prep()
#' table(recipes::bake(balanced, new_data = NULL)$cultivar)
#' table(recipes::bake(balanced, new_data = wine)$cultivar)
#' @export
step_rebalance <- function(recipe, ..., method = "smote", ratio = NULL, neighbors = 5L,
                           options = list(), role = NA, trained = FALSE, column = NULL, skip = TRUE,
                           seed = sample.int(100000L, 1L), id = recipes::rand_id("rebalance")) {
  check_given(recipe)
  check_partner("recipes")
  if (!inherits(recipe, "recipe")) {
    abort_argument(recipe, "recipe", "a recipe, from recipes::recipe()")
  }
  check_known_names(setdiff(...names(), c("", NA)), names(formals()))
  # A call stands for a value that is yet to be tuned.
  if (!is.null(ratio) && !is.call(ratio)) check_number(ratio, "ratio", min = 0, above = TRUE)
  if (!is.call(neighbors)) check_count(neighbors, "neighbors")
  if (!is.null(column)) check_string(column, "column")
  if (!identical(role, NA) && !identical(role, NA_character_)) check_string(role, "role")
  recipes::add_step(recipe, recipes::step(
    subclass = "rebalance", terms = rlang::enquos(...), method = method, ratio = ratio,
    neighbors = neighbors, options = options, role = role, trained = check_flag(trained, "trained"),
    column = column, others = NULL, positive = NULL, skip = check_flag(skip, "skip"),
    seed = check_count(seed, "seed", min = 0L), id = check_string(id, "id")
  ))
}

#' @exportS3Method recipes::prep
prep.step_rebalance <- function(x, training, info = NULL, ...) { # nolint: object_name_linter.
  column <- unname(recipes::recipes_eval_select(x$terms, training, info))
  if (length(column) > 1L) {
    abort("{.fn step_rebalance} takes one column, the classes, but got {.var {some(column)}}.")
  }
  x$method <- check_choice(x$method, "method", sampler_names)
  check_sampler_settings(x$method, step_settings(x))
  others <- setdiff(names(training), c(column, info$variable[info$role %in% "predictor"]))
  classes <- if (length(column) > 0L) read_classes(training[[column]], column)
  learnt <- list(column = column, others = others, positive = choose_positive(classes))
  replace(x, c(names(learnt), "trained"), c(learnt, TRUE))
}

#' The step's settings, under the names of its sampler's arguments
#' @noRd
step_settings <- function(step) {
  settings <- c(step$options, if (step$method == "smote") list(k = step$neighbors))
  if (is.null(step$ratio)) {
    return(settings)
  }
  ratio <- check_number(step$ratio, "ratio", min = 0, above = TRUE)
  takes_ratio <- "ratio" %in% names(formals(step$method))
  c(settings, if (takes_ratio) list(ratio = ratio) else list(p = ratio / (1 + ratio)))
}

#' @exportS3Method recipes::bake
bake.step_rebalance <- function(object, new_data, ...) { # nolint: object_name_linter.
  if (length(object$column) == 0L) {
    return(new_data)
  }
  recipes::check_new_data(object$column, object, new_data)
  formula <- formula_on_rest(object$column, intersect(object$others, names(new_data)))
  keeping_random_state({
    set.seed(object$seed, "Mersenne-Twister", "Inversion", "Rejection")
    call_ours(object$method, formula, new_data, step_settings(object))
  })
}

#' What `read_mark()` would say of the rows of the workflow whose model is being fitted
#'
#' A workflow strips the mark that a sampler leaves on its rows, and hands the model nothing else.
#' So the model asks the workflow, or it would take its out-of-bag error for a fair one.
#' @noRd
workflow_mark <- function() {
  if (!isNamespaceLoaded("workflows")) {
    return(NULL)
  }
  fit_workflow <- utils::getS3method("fit", "workflow", envir = asNamespace("generics"))
  given <- read_mark(frame_of(fit_workflow)$data)
  workflow <- frame_of(workflows::.fit_model)$workflow
  # A workflow that has a formula in place of a recipe answers with an error.
  recipe <- if (!is.null(workflow)) try_quietly(workflows::extract_recipe(workflow))
  step <- Find(function(step) inherits(step, "step_rebalance") && length(step$column), recipe$steps)
  given %||% if (!is.null(step)) list(sampler = step$method, positive = step$positive)
}

#' The frame of the latest call to a function that is still running, or `NULL`
#' @noRd
frame_of <- function(running) {
  is_it <- function(frame) identical(sys.function(frame), running)
  frame <- Find(is_it, seq_len(sys.nframe()), right = TRUE)
  if (!is.null(frame)) sys.frame(frame)
}

#' @export
print.step_rebalance <- function(x, width = max(20, getOption("width") - 30), ...) {
  title <- paste0("Rebalancing ", if (is.character(x$method)) paste0("by ", x$method, " "), "on ")
  recipes::print_step(x$column, x$terms, x$trained, title, width)
  invisible(x)
}

#' @export
tidy.step_rebalance <- function(x, ...) {
  terms <- if (x$trained) x$column else unname(recipes::sel2char(x$terms))
  method <- if (is.character(x$method)) x$method else NA_character_
  tibble::tibble(terms = terms, method = method, id = x$id)
}

#' @exportS3Method generics::tunable
tunable.step_rebalance <- function(x, ...) { # nolint: object_name_linter.
  tibble::tibble(
    name = c("method", "ratio", "neighbors"),
    call_info = list(
      list(pkg = "dials", fun = "new_qual_param", values = sampler_names),
      list(pkg = "dials", fun = "over_ratio", range = c(0.25, 1)),
      list(pkg = "dials", fun = "neighbors", range = c(1L, 10L))
    ),
    source = "recipe", component = "step_rebalance", component_id = x$id
  )
}

#' @exportS3Method generics::required_pkgs
required_pkgs.step_rebalance <- function(x, ...) { # nolint: object_name_linter.
  "arboleda"
}
