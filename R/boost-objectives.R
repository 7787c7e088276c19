# What gradient boosting minimises. An objective is a list of its `name`, the core's name for it
# (`kind`), what its `loss` is called, its `link`, and any `parameter`.

objectives <- list(
  logistic = list(kind = "logistic", loss = "log loss", link = "logit"),
  gaussian = list(kind = "squared", loss = "mean squared error", link = "identity"),
  huber = list(kind = "huber", loss = "Huber loss", link = "identity", argument = "delta"),
  quantile = list(
    kind = "quantile", loss = "pinball loss", link = "identity", argument = "tau", parameter = 0.5
  ),
  poisson = list(kind = "tweedie", loss = "Poisson deviance", link = "log", parameter = 1),
  gamma = list(kind = "tweedie", loss = "gamma deviance", link = "log", parameter = 2),
  tweedie = list(
    kind = "tweedie", loss = "Tweedie deviance", link = "log", argument = "power", parameter = 1.5
  ),
  cox = list(kind = "cox", loss = "Cox loss", link = "log")
)

#' @param name What the user passed as `objective`.
#' @param parameters A list of the user's `tau`, `delta` and `power`.
#' @noRd
choose_objective <- function(name, parameters, input) {
  suitable <- outcome_for(input$y)$objectives
  name <- check_choice(name %||% suitable[1L], "objective", suitable)
  objective <- c(name = name, objectives[[name]])
  for (argument in names(Filter(Negate(is.null), parameters))) {
    if (!identical(argument, objective$argument)) {
      owner <- names(Filter(function(other) identical(other$argument, argument), objectives))
      abort("{.arg {argument}} is for the objective {.val {owner}}, not for {.val {name}}.")
    }
    limits <- list(tau = c(0.001, 0.999), delta = c(1e-300, Inf), power = c(1, 2))[[argument]]
    objective$parameter <- check_number(parameters[[argument]], argument, limits[1L], limits[2L])
  }
  if (!is.null(input$offset) && length(suitable) == 1L) {
    abort("{.fn gradient_boost} takes an offset only with a response of one number.")
  }
  objective
}

#' A response as the core boosts it. It works in single precision, on a scale near 1.
#' @param y The response of `input`.
#' @param rules The model's rules.
#' @return A list of:
#' * `y`, and perhaps `times`, `weights` and `held_out_weights`, by row;
#' * `margins`, where the outputs start: one each, or one for each row;
#' * `loss`, the core's description, and the `loss_unit` that its values are in;
#' * `sum`, which says how the outputs make raw scores: see `over_outputs()`.
#' @noRd
boosting_target <- function(y, input, objective, rules) UseMethod("boosting_target", outcome_for(y))

# nolint start: object_name_linter, object_length_linter.

#' The classes are weighed by the rules' factors, which the raw scores' base then undoes
#' @noRd
#' @export
boosting_target.arboleda_classes <- function(y, input, objective, rules) {
  totals <- class_totals(y, input$weights)
  present <- which(totals > 0)
  factors <- rules$class_factors %||% rep(1, length(totals))
  weights <- rescale_weights((input$weights %||% 1) * factors[y])
  is_many <- length(present) > 2L
  loadings <- diag(length(totals))[present, , drop = FALSE]
  if (!is_many) {
    loadings <- loadings[length(present), , drop = FALSE] - loadings[1L, ]
  }
  log_odds <- function(shares) if (is_many) log(shares) else stats::qlogis(shares)
  # A class without rows has odds that round to zero.
  base <- clamp(log_odds(proportions(totals)), -1000, 1000)
  starts <- clamp(log_odds(proportions(totals * factors))[present], -30, 30)
  target <- list(
    y = match(as.integer(y), present, 1L) - (length(present) > 1L), weights = weights,
    margins = if (is_many) starts else starts[length(starts)], loss_unit = 1,
    loss = list(kind = if (is_many) "softmax" else "logistic", n_outputs = nrow(loadings)),
    sum = list(base = base, loadings = loadings, link = if (is_many) "softmax" else "logit")
  )
  if (identical(rules$balance, "down")) {
    sizes <- class_totals(y[weights > 0])
    target$held_out_weights <- weights
    target$weights <- weights * (sizes / class_totals(y, weights))[y]
    target$weights[weights == 0] <- 0
    target$loss$chances <- rules$chances * min(sizes[present]) / sizes[present]
  }
  target
}

#' @export
boosting_target.arboleda_numbers <- function(y, input, objective, rules) {
  offset <- input$offset %||% 0
  if (objective$link == "log") {
    check_objective_range(y, input, objective)
    return(log_target(y, offset, input$weights, objective))
  }
  y <- y - offset
  weights <- input$weights %||% rep(1, length(y))
  is_mean <- objective$name == "gaussian"
  tau <- if (objective$name == "quantile") objective$parameter else 0.5
  base <- if (is_mean) weighted_mean(y, weights) else weighted_quantile(y, weights, tau)
  distances <- abs(y - base)
  units <- c(
    if (is_mean) sqrt(weighted_mean(distances^2, weights)),
    if (!is_mean) c(weighted_quantile(distances, weights, 0.5), weighted_mean(distances, weights)),
    1
  )
  unit <- units[units > 0][1L]
  # The robust losses pull as hard at a far row as at a farther one, which would only blur the loss.
  limit <- if (is_mean) 1e15 else 1e4
  parameter <- if (objective$name == "huber") (objective$parameter %||% unit) / unit else tau
  list(
    y = clamp((y - base) / unit, -limit, limit), weights = input$weights, margins = 0,
    loss_unit = if (objective$name == "quantile") unit else unit^2,
    loss = list(kind = objective$kind, parameter = min(parameter, 1e15), unit = unit),
    sum = list(base = base, loadings = diag(1), link = "identity")
  )
}

#' @export
boosting_target.arboleda_counts <- function(y, input, objective, rules) {
  check_objective_range(y[, 2L], input, objective)
  log_target(y[, 2L], log(y[, 1L]), input$weights, objective)
}

# nolint end

#' The target of a deviance with a log link. Counts keep their scale, in which `lambda` is events.
#' @param y,offset Numeric vectors; `offset` may be one zero.
#' @noRd
log_target <- function(y, offset, weights, objective) {
  # Single precision holds no wider range of means.
  if (diff(range(offset)) > 100) {
    abort(c(
      "The offset, or log exposure, spans {signif(diff(range(offset)), 3L)}. The limit is 100.",
      "An exposure is given as {.code offset(log(exposure))}."
    ))
  }
  power <- objective$parameter
  centre <- mean(offset)
  exposure <- rep_len(exp(offset - centre), length(y))
  rate <- weighted_mean(y * exposure^(1 - power), weights) /
    weighted_mean(exposure^(2 - power), weights)
  scale <- if (power == 1) 1 else weighted_mean(y, weights)
  list(
    y = y / scale, weights = weights, margins = log(rate / scale) + offset - centre,
    loss_unit = scale^(2 - power), loss = list(kind = objective$kind, parameter = power),
    sum = list(base = log(rate) - centre, loadings = diag(1), link = "log")
  )
}

check_objective_range <- function(y, input, objective) {
  is_gamma <- objective$parameter == 2
  row <- match(TRUE, y < 0 | (is_gamma & y == 0) | (objective$parameter == 1 & y > 1e15))
  if (!is.na(row)) {
    abort(
      "The objective {.val {objective$name}} needs a response that is
       {if (y[row] > 0) 'at most 1e15' else if (is_gamma) 'positive' else 'not negative'}, but
       {.var {printable(input$schema$response)}} is {y[row]} in row {input$rows[row]}."
    )
  }
  if (weighted_mean(y, input$weights) == 0) {
    abort("The objective {.val {objective$name}} needs a response that is not always zero.")
  }
}

#' The least value at which the weight so far reaches a share of the whole
#' @noRd
weighted_quantile <- function(values, weights, share) {
  order <- order(values)
  values[order[match(TRUE, cumsum(weights[order]) >= share * sum(weights))]]
}
