# The one way in which data enter a model.

row_arguments <- c("weights", "groups", "strata", "subset")

#' Read the data arguments of the model function that calls this
#'
#' @param frame That function's frame, with any of the arguments `formula`, `data`, `x`, `y`,
#'   `weights`, `subset`, `na.action`, `groups` and `strata`.
#' @param caller The environment from which that function was called.
#' @param xy Whether `x` and `y` are data, a logical.
#' @return A list of `predictors` (for the core), `y`, `weights`, `groups`, `strata`, the kept
#'   `rows` and their `row_names`, `na.action`, `n_dropped`, `resampled`, the class that was
#'   `positive` before that, and the `schema`.
#' @noRd
read_training <- function(frame = parent.frame(), caller = parent.frame(2L), xy = TRUE) {
  given <- given_arguments(frame)
  roles <- if (xy) xy_arguments(frame, given)
  formula <- if (is.null(roles)) read_formula(frame, caller, xy, given)
  data <- argument_value(if (is.null(roles)) "data" else roles[["x"]], frame, given)
  table <- read_table(data, if (is.null(roles)) "data" else "x")
  check_distinct_names(table$names)
  by_row <- list()
  for (name in row_arguments[given[row_arguments]]) {
    by_row[[name]] <- read_row_argument(name, frame, caller, table, given)
  }
  reserved <- c(by_row$weights$column, by_row$groups$column)
  design <- if (is.null(roles)) {
    formula_design(formula, table, reserved)
  } else {
    xy_design(roles[["y"]], frame, caller, table, reserved)
  }
  action <- if (given[["na.action"]]) read_na_action(frame$na.action, caller)
  sample <- choose_rows(design, by_row$subset$value, action, table_row_names(table))
  kept <- function(name) row_values(by_row[[name]]$value, name, sample$rows, design$n_rows)
  coded <- code_predictors(design, sample)
  list(
    predictors = apart_from(data, coded$predictors),
    y = sample$y,
    weights = if (!is.null(by_row$weights)) rescale_weights(kept("weights")),
    groups = if (!is.null(by_row$groups)) number_groups(kept("groups")),
    strata = if (!is.null(by_row$strata)) unname(as.factor(kept("strata"))),
    rows = sample$rows,
    row_names = sample$row_names,
    na.action = sample$dropped,
    n_dropped = length(sample$dropped),
    resampled = sampler_of(data, sample$rows),
    positive = positive_before_sampling(data, levels(sample$y), sample$rows),
    schema = coded$schema
  )
}

read_formula <- function(frame, caller, xy, given = given_arguments(frame)) {
  formula <- argument_value("formula", frame, given)
  if (!is_formula(formula)) {
    abort_argument(formula, "formula", "a formula such as y ~ .")
  }
  if (xy && !is.null(argument_value("x", frame, given) %||% argument_value("y", frame, given))) {
    abort("Give either {.arg formula} and {.arg data}, or {.arg x} and {.arg y}.")
  }
  if (is.character(formula)) {
    formula <- explain_failure(stats::as.formula(formula, caller), "formula")
  }
  formula
}
