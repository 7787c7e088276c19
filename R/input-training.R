# The one way in which data enter: a call's arguments become a request, the request a design (its
# variables), the design a sample (its rows), and the sample a schema and predictors. Fitting and
# sampling take every step; imputing and validating hand the data on whole, and so stop earlier.

#' Read the data arguments of the model function that calls this
#'
#' @param frame That function's frame, with any of the arguments `formula`, `data`, `x`, `y`,
#'   `weights`, `subset`, `na.action`, `groups` and `strata`.
#' @param xy Whether `x` and `y` are data, a logical.
#' @param offset Whether the model takes offsets, a logical.
#' @return A list of `predictors` (for the core), `y`, `offset`, `weights`, `groups`, `strata`, the
#'   kept `rows` and their `row_names`, `na.action`, `n_dropped`, `resampled`, the class that was
#'   `positive` before that, and the `schema`.
#' @noRd
read_training <- function(frame = parent.frame(), caller = parent.frame(2L), xy = TRUE,
                          offset = FALSE) {
  request <- read_request(frame, caller, xy)
  by_row <- request$by_row
  design <- read_design(request, offset)
  sample <- choose_rows(design, request)
  kept <- function(name) row_values(by_row[[name]]$value, name, sample$rows, design$n_rows)
  coded <- code_predictors(design, sample)
  mark <- read_mark(request$data, sample$rows)
  list(
    predictors = apart_from(request$data, coded$predictors),
    y = sample$y,
    offset = check_offset(design[["offset"]], design$offset_transform, sample$rows),
    weights = if (!is.null(by_row$weights)) rescale_weights(kept("weights")),
    groups = if (!is.null(by_row$groups)) number_groups(kept("groups")),
    strata = if (!is.null(by_row$strata)) unname(as.factor(kept("strata"))),
    shared_numbers = attr(request$data, "arboleda_level_numbers"),
    rows = sample$rows,
    row_names = sample$row_names,
    na.action = sample$dropped,
    n_dropped = length(sample$dropped),
    resampled = mark$sampler,
    positive = marked_positive(mark, levels(sample$y)),
    schema = coded$schema
  )
}

#' What a call says of its data
#' @inheritParams read_training
#' @return A list of the `data` and their `table`; the `formula`, or else the `roles` from
#'   `xy_arguments()`; the arguments that go `by_row`, and the columns that these have `reserved`;
#'   the `action` for missing values; and `frame` and `caller`.
#' @noRd
read_request <- function(frame, caller, xy) {
  roles <- if (xy) xy_arguments(frame)
  formula <- if (is.null(roles)) read_formula(frame, caller, xy)
  data <- argument_value(roles[["x"]] %||% "data", frame)
  table <- read_table(data, if (is.null(roles)) "data" else "x")
  check_distinct_names(table$names)
  by_row <- lapply(
    c(weights = "weights", groups = "groups", strata = "strata", subset = "subset"),
    read_row_argument, frame, caller, table
  )
  list(
    data = data, table = table, formula = formula, roles = roles, by_row = by_row,
    reserved = c(by_row$weights$column, by_row$groups$column),
    action = read_na_action(argument_value("na.action", frame), caller),
    frame = frame, caller = caller
  )
}

read_formula <- function(frame, caller, xy) {
  formula <- argument_value("formula", frame)
  if (!is_formula(formula)) {
    abort_argument(formula, "formula", "a formula such as y ~ .")
  }
  if (xy && !is.null(argument_value("x", frame) %||% argument_value("y", frame))) {
    abort("Give either {.arg formula} and {.arg data}, or {.arg x} and {.arg y}.")
  }
  if (is.character(formula)) {
    formula <- explain_failure(stats::as.formula(formula, caller), "formula")
  }
  formula
}
