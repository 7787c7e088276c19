#' A tree as if-then rules
#'
#' One rule for each leaf, in which the conditions on a variable are merged into one. The rules of a
#' [cart()] fit describe rows that have those variables; surrogate splits place the others.
#'
#' @param fit A tree from [cart()] or [get_tree()].
#' @param digits The number of significant digits to which the conditions' cuts are rounded.
#' @param ... Must be empty.
#' @return A data frame of class `arboleda_rules`, with the leaf's `node` number, its `rule`, its
#'   `prediction`, the `probability` of that class (in classification) or its `events` (in a Poisson
#'   or survival tree), its number of rows `n` (`NA` in an ensemble's tree),
#'   and its `share` of the total weight.
#' @examples
#' rules(cart(cultivar ~ ., wine))
#' @export
rules <- function(fit, digits = getOption("digits"), ...) {
  check_dots_empty(...)
  check_given(fit)
  if (!inherits(fit, "arboleda_cart")) {
    abort_argument(fit, "fit", "a tree from cart() or get_tree()")
  }
  nodes <- node_table(fit)
  leaves <- which(nodes$is_leaf)
  columns <- c(
    list(node = nodes$number[leaves], rule = leaf_rules(fit, nodes, check_digits(digits))),
    lapply(node_columns(fit), `[`, leaves)
  )
  table <- list2DF(c(columns, list(n = fit$frame$n[leaves], share = nodes$share[leaves])))
  predicted <- outcome_of(fit)$node_value %||% fit$schema$response
  structure(table, class = c("arboleda_rules", "data.frame"), response = predicted)
}

#' A node inherits its parent's conditions and changes one, so the cost follows the rules' length
#' @noRd
leaf_rules <- function(fit, nodes, digits) {
  rules <- rep("TRUE", length(nodes$number))
  paths <- list(list(variables = integer(), conditions = list(), texts = character()))
  for (node in seq_along(rules)[-1L]) {
    path <- paths[[nodes$depth[node]]]
    condition <- entry_condition(fit, nodes, node)
    variable <- condition$variable %||% NA_integer_
    place <- match(variable, path$variables, length(path$texts) + 1L, incomparables = NA)
    if (place <= length(path$texts)) {
      condition <- both_conditions(path$conditions[[place]], condition)
    }
    text <- condition_text(condition, fit$schema, digits)
    is_either <- condition$missing && !admits_no_value(condition)
    path$variables[place] <- variable
    path$conditions[[place]] <- condition
    path$texts[place] <- if (is_either) sprintf("(%s)", text) else text
    paths[[nodes$depth[node] + 1L]] <- path
    if (nodes$is_leaf[node]) {
      rules[node] <- paste(path$texts, collapse = " and ")
    }
  }
  rules[nodes$is_leaf]
}

#' @export
print.arboleda_rules <- function(x, digits = 4L, ...) {
  digits <- check_digits(digits)
  needed <- c("node", "rule", "prediction", "n", "share")
  if (is.null(attr(x, "response")) || !all(needed %in% names(x))) {
    return(NextMethod())
  }
  prediction <- if (is.factor(x$prediction)) {
    printable(as.character(x$prediction))
  } else {
    format_each(x$prediction, digits)
  }
  support <- paste0(
    if (!is.null(x$probability)) sprintf("probability %.3f, ", x$probability),
    if (!is.null(x$events)) sprintf("events = %s, ", format_each(x$events, digits)),
    ifelse(is.na(x$n), "", sprintf("n = %d, ", x$n)), format_each(100 * x$share, 2L), "%"
  )
  writeLines(sprintf(
    "%s) if %s\n%s  then %s = %s  (%s)", format(x$node), x$rule,
    strrep(" ", nchar(format(x$node))), printable(attr(x, "response")), prediction, support
  ))
  invisible(x)
}
