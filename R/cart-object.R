# The fitted tree, in rpart's layout: see src/bridge/cart.h.

leaf_label <- "<leaf>"
cp_columns <- c("CP", "nsplit", "rel error", "xerror", "xstd")

#' @param rules The list of rules by which the tree was grown.
#' @param settings A list of `call`, `control`, `parms`, `threads`, whether the fit `is_validated`,
#'   the `y` on which it was grown, and which data to `keep`.
#' @noRd
new_cart <- function(grown, input, rules, settings) {
  schema <- input$schema
  common <- model_fields(input)
  classes <- common$classes
  outcome <- outcome_for(input$y)
  is_oblique <- rules$hyperplanes || rules$balls
  parts <- tree_parts(grown$tree, schema, is_oblique)
  cptable <- grown$cptable
  dimnames(cptable) <- list(seq_len(nrow(cptable)), cp_columns)
  fit <- c(
    list(
      frame = parts$frame, where = integer(), call = settings$call, terms = full_terms(schema),
      cptable = if (settings$is_validated) cptable else cptable[, 1:3, drop = FALSE],
      method = outcome$method,
      parms = settings$parms, control = settings$control,
      functions = outcome$describers,
      numresp = outcome$numresp(classes)
    ),
    parts[-1L],
    common,
    list(
      ordered = stats::setNames(schema$ordered, schema$names),
      risk = if (rules$brier) "brier" else "error", has_prior = !is.null(rules$prior_factors),
      weights = input$weights, groups = input$groups,
      fingerprint = fingerprint(input$predictors)
    )
  )
  fit$where <- resting_nodes(fit, input$predictors, settings$threads)
  names(fit$where) <- input$row_names
  fit$variable.importance <- variable_importance(fit)
  fit$na.action <- input$na.action
  fit$offset <- input$offset
  fit$times <- if ("survival" %in% outcome$tree_types) input$y
  fit <- keep_data(fit, input, settings$y, settings$keep)
  attr(fit, "xlevels") <- Filter(length, stats::setNames(schema$levels, schema$names))
  attr(fit, "ylevels") <- classes
  class(fit) <- c("arboleda_cart", if (!is_oblique) "rpart")
  fit
}

# rpart::xpred.rpart() grows trees of its own, in memory sized by the last call of rpart(), and so
# can crash R. It is no generic, but nothing else in rpart reads `numresp`, so it is stopped there.
# A wide tree stores its terms without their square matrix of `factors`, made for those who ask.
#' @export
`$.arboleda_cart` <- function(x, name) {
  if (name == "numresp" && environmentName(topenv(parent.frame())) == "rpart") {
    abort(c(
      "{.fn rpart::xpred.rpart} cannot refit a tree from {.fn cart}.",
      "For held-out predictions, use {.fn cross_validate}."
    ))
  }
  value <- .subset2(x, name, exact = FALSE)
  if (name == "terms" && identical(attr(value, "factors"), integer())) {
    full_terms(x$schema, max_width = Inf)
  } else {
    value
  }
}

#' @param tree A tree as the core's `tree_to_r()` gives it.
#' @param is_oblique Whether the tree may have projections, a logical.
#' @return A list of `frame` and, where they apply, `splits`, `csplit` and `projections`.
#' @noRd
tree_parts <- function(tree, schema, is_oblique) {
  if (any(schema$names == leaf_label)) {
    abort("No predictor can be called {.var {leaf_label}}, which marks a tree's leaves.")
  }
  tree[c(
    "frame", if (length(tree$splits) > 0L) "splits", if (length(tree$csplit) > 0L) "csplit",
    if (is_oblique) "projections"
  )]
}

#' For each row of `splits`, the row of `frame` to which it belongs
#' @noRd
split_owners <- function(frame) {
  is_split <- frame$var != leaf_label
  rep(seq_along(is_split), is_split + frame$ncompete + frame$nsurrogate)
}

#' For each row of `splits`: its `owner`, whether it `is_primary` and whether it `is_surrogate`
#' @noRd
split_roles <- function(frame) {
  owner <- split_owners(frame)
  place <- seq_along(owner) - match(owner, owner)
  list(owner = owner, is_primary = place == 0L, is_surrogate = place > frame$ncompete[owner])
}

#' Each split credits its variable with its gain, and each surrogate with a share `adj` of that
#'
#' The variables of a projection divide the credit by their `share`.
#' @return A named vector in decreasing order, or `NULL` for a root.
#' @noRd
variable_importance <- function(fit) {
  splits <- fit[["splits"]]
  if (length(splits) == 0L) {
    return(NULL)
  }
  roles <- split_roles(fit$frame)
  rows <- which(roles$is_primary | roles$is_surrogate)
  owner <- roles$owner[rows]
  gain <- splits[match(owner, roles$owner), "improve"]
  if (fit$method == "anova") {
    gain <- gain * fit$frame$dev[owner]
  }
  credit <- gain * replace(splits[rows, "adj"], roles$is_primary[rows], 1)
  names <- fit$schema$names
  variables <- match(rownames(splits)[rows], names)
  if (!is.null(fit[["projections"]])) {
    terms <- fit$projections[rows]
    credit <- unlist(Map(function(own, whole) whole * own$share %||% 1, terms, credit))
    variables <- unlist(Map(function(own, single) own$variable %||% single, terms, variables))
  }
  used <- unique(variables)
  totals <- in_core(core_totals_by(credit, match(variables, used), length(used)))
  stats::setNames(totals, names[used])[order(-totals, names[used])]
}

#' The row of `frame` at which each row of some data comes to rest
#' @noRd
resting_nodes <- function(fit, predictors, threads = getOption("arboleda.threads", 2L)) {
  in_core(core_cart_nodes(fit, predictors, new_job(threads)))
}

#' A matrix of nodes by classes
#' @noRd
node_probabilities <- function(fit) {
  n_classes <- length(fit$classes)
  columns <- 1L + n_classes + seq_len(n_classes)
  probabilities <- .subset2(fit$frame, "yval2")[, columns, drop = FALSE]
  dimnames(probabilities) <- list(NULL, fit$classes)
  probabilities
}
