# Beyond this depth, lines are indented no further.
max_indented_depth <- 30L

#' Print or summarise a tree
#'
#' `print()` gives a line for each node. `summary()` gives the pruning sequence, the importance of
#' each variable, and each node's competing and surrogate splits.
#'
#' A split's `improve` is the fall in impurity that it brings; in regression, as a share of the
#' node's squared error. A surrogate's `agree` is the share of weight that it sends the same way as
#' the split, and `adj` the share of the majority rule's mistakes that it avoids. A variable's
#' importance adds up the gains of its splits and, times `adj`, of those that it stands in for.
#'
#' @param x,object A tree from [cart()] or [get_tree()].
#' @param cp If given, the tree is shown as pruned at this value.
#' @param digits The number of significant digits.
#' @param spaces The indentation for each level.
#' @param file A file name or a connection to write to, in place of the console.
#' @param ... Ignored by `print()`; must be empty in `summary()`.
#' @return The tree, invisibly.
#' @examples
#' fit <- cart(mpg ~ ., mtcars)
#' fit
#' summary(fit)
#' @export
print.arboleda_cart <- function(x, cp = NULL, digits = getOption("digits"), spaces = 2L, ...) {
  fit <- if (is.null(cp)) x else prune.arboleda_cart(x, cp)
  digits <- check_digits(digits)
  nodes <- node_table(fit)
  lines <- node_lines(fit, nodes, digits, check_count(spaces, "spaces", 0L, 20L))
  writeLines(with_plain_numbers(c(tree_heading(fit, nodes), "", lines, tree_notes(fit, nodes))))
  invisible(x)
}

tree_heading <- function(fit, nodes) {
  kind <- if (identical(fit$risk, "brier")) "class probability" else outcome_of(fit)$task
  source <- if (is_member(fit)) {
    sprintf("number %d of %d", fit$member[1L], fit$member[2L])
  } else {
    count_of(fit$frame$n[1L], "row")
  }
  classes <- first_items(printable(as.character(fit$classes)), 30L)
  response <- printable(fit$schema$response)
  size <- count_of(sum(nodes$is_leaf), "leaf", "leaves")
  c(
    sprintf("%s tree for %s: %s, %s", capitalise(kind), response, source, size),
    if (isTRUE(fit$n_dropped > 0L)) {
      verb <- if (fit$n_dropped == 1L) "was" else "were"
      paste(count_of(fit$n_dropped, "row"), "with missing values", verb, "dropped.")
    },
    describe_left_out(fit),
    if (length(classes) > 0L) paste("Classes:", toString(classes)),
    describe_decision(fit)
  )
}

#' A tree's frame with the classes and probabilities that any cut-off or calibration gives it
#' @noRd
shown_frame <- function(fit) {
  frame <- fit$frame
  if (length(steps_of(fit)) > 0L) {
    outcomes <- node_outcomes(fit)
    n_classes <- length(fit$classes)
    frame$yval2[, 1L] <- as.integer(outcomes$class)
    frame$yval2[, 1L + n_classes + seq_len(n_classes)] <- outcomes$prob
  }
  frame
}

node_lines <- function(fit, nodes, digits, spaces) {
  n_nodes <- length(nodes$number)
  shown <- seq_len(min(n_nodes, max(getOption("max.print") %/% 10L, 1L)))
  n_more <- n_nodes - length(shown)
  frame <- shown_frame(fit)[shown, ]
  conditions <- vapply(shown[-1L], function(node) {
    condition_text(entry_condition(fit, nodes, node), fit$schema, digits, 20L)
  }, "")
  sizes <- if (is_member(fit)) {
    format_each(frame$wt, min(digits, 4L))
  } else {
    paste(frame$n, format_each(frame$dev, digits))
  }
  c(
    sprintf(
      "node) condition: %s %s; * marks a leaf", if (is_member(fit)) "weight" else "rows risk",
      outcome_of(fit)$node_heading
    ),
    sprintf(
      "%s%s) %s: %s %s%s", strrep(" ", spaces * pmin(nodes$depth[shown], max_indented_depth)),
      nodes$number[shown], c("root", conditions), sizes, node_text(fit, frame, digits),
      ifelse(nodes$is_leaf[shown], " *", "")
    ),
    if (n_more > 0L) sprintf("... and %d more nodes; raise options(max.print) to see them", n_more)
  )
}

#' What a reader must know before trusting the tree
#' @noRd
tree_notes <- function(fit, nodes) {
  notes <- c(
    if (length(nodes$number) == 1L && !is_member(fit)) why_only_root(fit),
    if (!is.null(fit$classes) && !is_member(fit)) describe_rare_leaves(fit, nodes),
    if (!is.null(fit$resampled)) resampled_tree_note
  )
  if (length(notes) > 0L) c("", strwrap(notes))
}

resampled_tree_note <- paste(
  "These rows came from a sampler, so the tree's errors, xerror included, do not estimate its",
  "error on real rows. Use cross_validate() with its `sampler`, or an ensemble with `balance`."
)

describe_rare_leaves <- function(fit, nodes) {
  frame <- fit$frame
  rare <- rare_class(fit$classes, frame$yval2[1L, 1L + seq_along(fit$classes)])
  if (!is.null(rare)) {
    predicts_it <- nodes$is_leaf & node_outcomes(fit)$class == rare$class
    describe_neglect(rare, sum(frame$wt[predicts_it]) / frame$wt[1L], fit)
  }
}

why_only_root <- function(fit) {
  control <- fit$control
  n_rows <- fit$frame$n[1L]
  reason <- if (fit$frame$dev[1L] == 0) {
    "it makes no error, so there is nothing to explain."
  } else if (n_rows < max(control$minsplit, 2 * control$minbucket)) {
    sprintf(
      "it has too few rows to split (%d). Lower minsplit (%d) and minbucket (%d).",
      n_rows, control$minsplit, control$minbucket
    )
  } else if (fit$frame$complexity[1L] > max(control$cp, 0) * (1 + 1e-9)) {
    "its splits were pruned away."
  } else {
    sprintf(
      "no splits lower the risk by more than cp = %s of it each. Try a smaller cp or minbucket.",
      format(control$cp)
    )
  }
  counts_errors <- !is.null(fit$classes) && fit$risk == "error" && fit$frame$dev[1L] > 0
  c(
    paste("The tree is only a root:", reason),
    if (counts_errors && n_rows >= control$minsplit) {
      paste(
        "Counting errors values only the splits that change a predicted class, which a rare class",
        "seldom does. Try risk = \"brier\", or a loss or prior in `parms`."
      )
    }
  )
}

#' @rdname print.arboleda_cart
#' @export
summary.arboleda_cart <- function(object, cp = NULL, digits = getOption("digits"), file = stdout(),
                                  ...) {
  check_dots_empty(...)
  fit <- if (is.null(cp)) object else prune.arboleda_cart(object, cp)
  digits <- check_digits(digits)
  nodes <- node_table(fit)
  lines <- with_plain_numbers(c(
    tree_heading(fit, nodes), tree_notes(fit, nodes),
    if (is_member(fit)) member_details(fit, nodes) else cart_details(fit, nodes, digits)
  ))
  writeLines(lines, file)
  invisible(object)
}

printed_section <- function(title, value, ...) {
  if (length(value) > 0L) c("", title, utils::capture.output(print(value, ...)))
}

member_details <- function(fit, nodes) {
  uses <- c(table(fit$frame$var[!nodes$is_leaf]))
  c(
    printed_section("Depth of the leaves", summary(nodes$depth[nodes$is_leaf])),
    printed_section("Splits on each variable", sort(uses, decreasing = TRUE))
  )
}

cart_details <- function(fit, nodes, digits) {
  frame <- shown_frame(fit)
  importance <- round(100 * proportions(fit$variable.importance %||% double()))
  values <- outcome_of(fit)$describers$summary(
    frame$yval2 %||% frame$yval, frame$dev, frame$wt, printable(as.character(fit$classes)), digits
  )
  titles <- sprintf(
    "\nNode %s: %d rows, risk %s%s\n%s", nodes$number, frame$n, format_each(frame$dev, digits),
    ifelse(nodes$is_leaf, ", a leaf", paste(", complexity", format_each(frame$complexity, digits))),
    values
  )
  lines <- c(titles, split_lines(fit, digits))
  c(
    printed_section("Call", fit$call),
    printed_section("Pruning sequence", fit$cptable, digits = digits),
    printed_section("Variable importance (%)", importance[importance > 0]),
    lines[order(c(seq_along(titles), split_owners(frame)))]
  )
}

#' A line for each row of `splits`, the first of each kind at a node under its heading
#' @noRd
split_lines <- function(fit, digits) {
  splits <- fit$splits
  if (NROW(splits) == 0L) {
    return(NULL)
  }
  roles <- split_roles(fit$frame)
  conditions <- vapply(seq_len(nrow(splits)), function(row) {
    condition_text(split_condition(fit, row, left = TRUE), fit$schema, digits, 20L)
  }, "")
  count <- splits[, "count"]
  figures <- ifelse(
    roles$is_surrogate,
    sprintf("agree=%.3f, adj=%.3f, %d placed", splits[, "improve"], splits[, "adj"], count),
    sprintf(
      "improve=%s, %d missing", format_each(splits[, "improve"], digits),
      fit$frame$n[roles$owner] - count
    )
  )
  headings <- character(nrow(splits))
  headings[roles$is_primary] <- "  Split and competitors (rows that go left):\n"
  headings[diff(c(FALSE, roles$is_surrogate)) > 0L] <- "  Surrogates:\n"
  sprintf("%s    %s  %s", headings, stats::ave(conditions, roles$owner, FUN = format), figures)
}
