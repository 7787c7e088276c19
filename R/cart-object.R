# The fitted tree, in rpart's layout: see src/bridge_cart.h.

leaf_label <- "<leaf>"
cp_columns <- c("CP", "nsplit", "rel error", "xerror", "xstd")

#' @param grown The result of `core_fit_cart()`.
#' @param input A list from `read_training()`, with the `positive` class.
#' @param rules The list of rules by which the tree was grown.
#' @param settings A list of `call`, `control`, `parms` and whether the fit `is_validated`.
#' @return The model, with `where` yet to be filled in.
#' @noRd
new_cart <- function(grown, input, rules, settings) {
  schema <- input$schema
  classes <- levels(input$y)
  is_oblique <- isTRUE(rules$hyperplanes) || isTRUE(rules$balls)
  parts <- tree_parts(grown$tree, schema, grown$tree$nodes$number, is_oblique)
  cptable <- grown$cptable
  dimnames(cptable) <- list(seq_len(nrow(cptable)), cp_columns)
  fit <- c(
    list(
      frame = parts$frame, where = integer(), call = settings$call, terms = full_terms(schema),
      cptable = if (settings$is_validated) cptable else cptable[, 1:3, drop = FALSE],
      method = if (is.null(classes)) "anova" else "class",
      parms = settings$parms, control = settings$control,
      functions = if (is.null(classes)) mean_describers else class_describers,
      numresp = if (is.null(classes)) 1L else length(classes) + 2L
    ),
    parts[-1L],
    model_fields(input),
    list(
      ordered = stats::setNames(schema$ordered, schema$names),
      risk = if (rules$brier) "brier" else "error", has_prior = !is.null(rules$prior_factors),
      weights = input$weights, groups = input$groups,
      fingerprint = fingerprint(input$predictors)
    )
  )
  fit$variable.importance <- variable_importance(fit)
  fit$na.action <- input$na.action
  is_factor <- lengths(schema$levels) > 0L
  attr(fit, "xlevels") <- stats::setNames(schema$levels[is_factor], schema$names[is_factor])
  attr(fit, "ylevels") <- classes
  class(fit) <- c("arboleda_cart", if (!is_oblique) "rpart")
  fit
}

#' @param tree A tree as the core's `tree_to_r()` gives it.
#' @param schema The model's schema.
#' @param numbers An integer vector, the nodes' names.
#' @param is_oblique Whether the tree may have projections, a logical.
#' @return A list of `frame` and, where they apply, `splits`, `csplit` and `projections`.
#' @noRd
tree_parts <- function(tree, schema, numbers, is_oblique) {
  if (leaf_label %in% schema$names) {
    abort("No predictor can be called {.var {leaf_label}}, which marks a tree's leaves.")
  }
  nodes <- tree$nodes
  questions <- tree$questions
  labels <- schema$names[questions$variables]
  labels[is.na(labels)] <- "<projection>"
  frame <- c(
    list(var = rep(leaf_label, length(numbers))),
    nodes[c("n", "wt", "dev", "yval", "complexity", "ncompete", "nsurrogate")]
  )
  frame$var[nodes$is_split] <- labels[!duplicated(split_owners(nodes, nodes$is_split))]
  if (!is.null(nodes$yval2)) {
    frame$yval <- nodes$yval2[, 1L]
    frame$yval2 <- nodes$yval2
    dimnames(frame$yval2) <- list(NULL, c(character(ncol(nodes$yval2) - 1L), "nodeprob"))
  }
  attributes(frame) <- list(names = names(frame), class = "data.frame", row.names = numbers)
  splits <- questions$splits
  dimnames(splits) <- list(labels, c("count", "ncat", "improve", "index", "adj"))
  parts <- list(
    frame = frame, splits = splits, csplit = questions$csplit, projections = questions$projections
  )
  parts[c(TRUE, nrow(splits) > 0L, nrow(questions$csplit) > 0L, is_oblique)]
}

#' For each row of `splits`, the row of `frame` to which it belongs
#' @param frame A tree's frame.
#' @param is_split A logical vector: which of its nodes are not leaves.
#' @noRd
split_owners <- function(frame, is_split = frame$var != leaf_label) {
  rep.int(seq_along(is_split), is_split + frame$ncompete + frame$nsurrogate)
}

#' For each row of `splits`: its `owner`, whether it `is_primary` and whether it `is_surrogate`
#' @inheritParams split_owners
#' @noRd
split_roles <- function(frame) {
  owner <- split_owners(frame)
  place <- seq_along(owner) - match(owner, owner)
  list(owner = owner, is_primary = place == 0L, is_surrogate = place > frame$ncompete[owner])
}

#' Each split credits its variable with its gain, and each surrogate with a share `adj` of that.
#' The variables of a projection divide the credit by their `share`.
#' @param fit A tree.
#' @return A named vector in decreasing order, or `NULL` for a root.
#' @noRd
variable_importance <- function(fit) {
  splits <- fit$splits
  if (NROW(splits) == 0L) {
    return(NULL)
  }
  roles <- split_roles(fit$frame)
  gain <- unname(splits[, "improve"])[match(roles$owner, roles$owner)]
  if (fit$method == "anova") {
    gain <- gain * fit$frame$dev[roles$owner]
  }
  counted <- roles$is_primary | roles$is_surrogate
  credit <- (gain * (roles$is_primary + splits[, "adj"]))[counted]
  names <- rownames(splits)[counted]
  if (!is.null(fit$projections)) {
    names <- Map(
      function(name, terms) if (is.null(terms)) name else fit$schema$names[terms$variable],
      names, fit$projections[counted]
    )
    shares <- lapply(fit$projections[counted], function(terms) terms$share %||% 1)
    credit <- rep(credit, lengths(shares)) * unlist(shares)
    names <- unlist(names, use.names = FALSE)
  }
  totals <- rowsum(credit, names)
  stats::setNames(c(totals), rownames(totals))[order(-totals)]
}

#' What the core's `cart_tree_from()` reads
#' @param fit A tree.
#' @noRd
tree_for_core <- function(fit) {
  fit <- unclass(fit)
  list(
    frame = fit$frame, splits = fit$splits, csplit = fit$csplit, projections = fit$projections,
    variables = match(dimnames(fit$splits)[[1L]], fit$schema$names), ordered = fit$schema$ordered,
    n_classes = length(fit$classes), usesurrogate = fit$control$usesurrogate %||% 2L
  )
}

#' The row of `frame` at which each row of some data comes to rest
#' @param fit A tree.
#' @param predictors The result of `read_predictors()`.
#' @param threads The user's `threads` argument.
#' @noRd
resting_nodes <- function(fit, predictors, threads = getOption("arboleda.threads", 2L)) {
  in_core(core_cart_nodes(tree_for_core(fit), predictors, new_job(threads)))
}

#' A matrix of nodes by classes
#' @param fit A classification tree.
#' @noRd
node_probabilities <- function(fit) {
  n_classes <- length(fit$classes)
  probabilities <- fit$frame$yval2[, 1L + n_classes + seq_len(n_classes), drop = FALSE]
  dimnames(probabilities) <- list(NULL, fit$classes)
  probabilities
}
