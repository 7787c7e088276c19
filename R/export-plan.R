# The plan of a model: what to_sql() and to_onnx() both read. It is a list of:
#
#   inputs    the kind of each column that is read, by name: "text", "numeric", "logical", "Date",
#             "POSIXct" or the units of a difftime
#   steps     formulas, named s1, s2, ..., each of which may name the steps before it
#   features  the formulas that the trees ask about
#   trees     see export-trees.R
#   classes   NULL, or their labels
#   outputs   named formulas: the `value`; or the number of the class and then each probability
#
# A formula is an R call that gives a row one number, or NA. It is never evaluated, but translated.
# It is made of numbers, the names of steps, and these:
#
#   number(column)            an input that is not text; dates in days, date-times in seconds
#   decode(column, labels, values, trims)   the value of a text input's label, or NA; if `trims`,
#                             spaces around the label do not matter
#   lacks(column)             whether a text input is missing
#   total(k)                  the sum, in order, of the trees that feed total k
#   lookup(x, keys, values)   the value whose key is x, or NA
#   weighted_median(weights, half, ...)     the least term up to which the weights reach `half`
#   coalesce(...)             the first term that is not NA
#   known(x)                  x, in which NaN has become NA
#   +  -  *  /  <  >=  ==  abs  sqrt  log  exp  is.na  ifelse   as in R, with 1 for TRUE
#   sum  pmin  pmax           of any number of terms that are not NA

#' @param fit A model.
#' @param engine A list with the engine's `name`, and the most that it can take: `max_splits` of an
#'   ensemble, and `max_questions` of a single tree.
#' @param columns The names of the columns at hand. If the response is among them, a model of
#'   numbers has a second output, the `residual`.
#' @noRd
plan_model <- function(fit, engine, columns = character()) {
  plan <- list2env(list(inputs = character(), steps = list()))
  described <- plan_scores(fit, plan, engine)
  outputs <- described$outputs
  response <- response_columns(fit$schema)
  if (length(response) > 0L && all(response %in% columns)) {
    # A response that has no formula is no reason to refuse the predictions.
    outputs$residual <- tryCatch(
      plan_residual(fit, outputs$value, plan), arboleda_error = function(error) NULL
    )
  }
  steps <- plan$steps
  list(
    inputs = plan$inputs, steps = steps[needed_steps(steps, c(outputs, described$features))],
    features = described$features, trees = described$trees, classes = fit$classes, outputs = outputs
  )
}

#' Add a step to a plan that is being made, and give its name
#' @param plan An environment with the `inputs` and `steps` so far.
#' @noRd
let <- function(plan, formula) {
  force(formula)
  name <- paste0("s", length(plan$steps) + 1L)
  plan$steps[[name]] <- formula
  as.name(name)
}

#' @param formulas A list.
#' @noRd
let_each <- function(plan, formulas) {
  lapply(formulas, let, plan = plan)
}

#' A call of any number of terms, in groups of at most 32, which every engine can parse
#' @param name A function for which the grouping does not matter, a string.
#' @param terms A list of formulas.
#' @noRd
call_over <- function(name, terms) {
  terms <- unname(terms)
  if (length(terms) > 32L) {
    groups <- split(terms, (seq_along(terms) - 1L) %/% 32L)
    return(call_over(name, lapply(groups, call_over, name = name)))
  }
  if (length(terms) == 1L) terms[[1L]] else as.call(c(as.name(name), terms))
}

#' The steps that some formulas name
#' @noRd
steps_in <- function(formulas) {
  unique(unlist(lapply(formulas, all.vars), use.names = FALSE))
}

#' Whether each step is one on which the formulas rest, however indirectly
#' @noRd
needed_steps <- function(steps, formulas) {
  needed <- logical(length(steps))
  while (length(formulas) > 0L) {
    found <- !needed & names(steps) %in% steps_in(formulas)
    needed <- needed | found
    formulas <- steps[found]
  }
  needed
}

#' Add to a plan the steps from the inputs to the predictions
#' @return A list of the plan's `trees`, `features` and `outputs`.
#' @noRd
plan_scores <- function(fit, plan, engine) {
  UseMethod("plan_scores")
}

#' A single tree gives the row of its frame, and what that node predicts is looked up
#' @export
#' @noRd
plan_scores.arboleda_cart <- function(fit, plan, engine) {
  predictors <- plan_predictors(fit$schema, NULL, plan)
  described <- cart_trees(fit, predictors, engine)
  node <- let(plan, quote(total(1L)))
  rows <- sort(unique(described$trees$value))
  look_up <- function(values) call("lookup", node, rows, as.double(values[rows]))
  described$outputs <- if (is.null(fit$classes)) {
    value <- let(plan, look_up(node_values(fit)))
    # As in rpart, a rate leaves its offset out.
    list(value = if (fit$method == "anova") plan_plus_offset(value, fit$schema, plan) else value)
  } else {
    outcomes <- node_outcomes(fit)
    let_each(plan, lapply(c(list(outcomes$class), matrix_columns(outcomes$prob)), look_up))
  }
  described
}

#' @export
plan_scores.arboleda_ensemble <- function(fit, plan, engine) {
  forest <- trees_of(fit)
  predictors <- plan_predictors(fit$schema, forest[["level_scores"]], plan)
  check_ensemble_size(fit, engine)
  pool <- pooled_trees(fit, forest)
  described <- with_features(pool$trees, predictors)
  totals <- let_each(plan, lapply(seq_len(max(pool$trees$total)), function(k) call("total", k)))
  linked <- plan_link(fit, let_each(plan, pool$scores(totals, plan)), plan)
  described$outputs <- if (is.null(fit$classes)) {
    list(value = linked$scores[[1L]])
  } else {
    plan_classes(fit, linked, plan)
  }
  described
}

#' A beginning for an exporter's own names that none of the user's `names` has, in either case
#' @noRd
unused_prefix <- function(names) {
  prefix <- "z_"
  while (any(startsWith(tolower(printable(names)), prefix))) {
    prefix <- paste0("z", prefix)
  }
  prefix
}
