# What one side of a split asks of a row, and how to say it. A condition is a list of:
#
# * `variable`, a predictor's position, or `projection`;
# * `levels`, the numbers of those it admits, or `lower` and `upper`, for lower <= x < upper, either
#   of which may be NA;
# * `missing`: whether it is known to admit missing values.

#' @param row A row of its `splits`.
#' @param left Whether the left side is meant, a logical.
#' @param missing A logical, the condition's element of that name.
#' @noRd
split_condition <- function(fit, row, left, missing = FALSE) {
  projection <- fit$projections[[row]]
  variable <- if (is.null(projection)) match(rownames(fit$splits)[row], fit$schema$names)
  condition <- list(variable = variable, projection = projection, missing = missing)
  index <- fit$splits[row, "index"]
  if (!is.null(variable) && !is.null(fit$schema$levels[[variable]])) {
    sides <- fit$csplit[index, seq_along(fit$schema$levels[[variable]])]
    return(c(condition, list(levels = which(sides == if (left) 1L else 3L))))
  }
  is_below <- (fit$splits[row, "ncat"] < 0) == left
  c(condition, list(lower = if (is_below) NA else index, upper = if (is_below) index else NA))
}

#' The condition under which a row moves from a node's parent to the node
#' @noRd
entry_condition <- function(fit, nodes, node) {
  parent <- nodes$parent[node]
  left <- node == parent + 1L
  split_condition(fit, nodes$split[parent], left, identical(fit$frame$missing_left[parent], left))
}

#' One condition that says as much as two on the same variable
#' @noRd
both_conditions <- function(first, second) {
  first$missing <- first$missing && second$missing
  if (is.null(first$levels)) {
    first$lower <- pmax(first$lower, second$lower, na.rm = TRUE)
    first$upper <- pmin(first$upper, second$upper, na.rm = TRUE)
  } else {
    first$levels <- intersect(first$levels, second$levels)
  }
  first
}

#' @param max_items The most levels, or terms of a projection, to spell out.
#' @return A string.
#' @noRd
condition_text <- function(condition, schema, digits, max_items = Inf) {
  name <- if (is.null(condition$projection)) {
    printable(schema$names[condition$variable])
  } else {
    projection_text(condition$projection, schema, digits, max_items)
  }
  if (admits_no_value(condition)) {
    return(paste(name, "is missing"))
  }
  text <- if (is.null(condition$levels)) {
    interval_text(name, condition, schema, digits)
  } else {
    levels_text(name, condition, schema, max_items)
  }
  if (condition$missing) paste(text, "or missing") else text
}

admits_no_value <- function(condition) {
  if (is.null(condition$levels)) {
    isTRUE(condition$upper <= max(condition$lower, -Inf, na.rm = TRUE))
  } else {
    length(condition$levels) == 0L
  }
}

interval_text <- function(name, condition, schema, digits) {
  bounds <- c(condition$lower, condition$upper)
  is_bounded <- !is.na(bounds) & bounds > -Inf
  if (!any(is_bounded)) {
    return(paste(name, "is not missing"))
  }
  if (any(condition$variable == schema$logical)) {
    return(paste(name, "is", is_bounded[1L]))
  }
  text <- bounds_text(bounds, schema$kinds[match(condition$variable, schema$coded)], digits)
  # The cut above -Inf is the lowest finite number, which would tell a reader nothing.
  is_lowest <- bounds %in% -.Machine$double.xmax
  text[is_lowest] <- "-Inf"
  if (all(is_bounded)) {
    paste(text[1L], if (is_lowest[1L]) "<" else "<=", name, "<", text[2L])
  } else {
    paste(name, ifelse(is_lowest, c(">", "="), c(">=", "<"))[is_bounded], text[is_bounded])
  }
}

bounds_text <- function(bounds, kind, digits) {
  if (any(kind %in% "Date")) {
    return(format(.Date(ceiling(bounds))))
  }
  if (any(kind %in% "POSIXct")) {
    return(format(.POSIXct(ceiling(bounds), "UTC"), usetz = TRUE))
  }
  # A cut lies between two values, so it keeps a decimal however many whole digits it has.
  text <- format_each(bounds, pmin(pmax(digits, floor(log10(abs(bounds))) + 2), 15))
  if (text[1L] == text[2L]) format_each(bounds, 15L) else text
}

levels_text <- function(name, condition, schema, max_items) {
  declared <- schema$levels[[condition$variable]]
  labels <- printable(declared[condition$levels])
  labels[is.na(labels)] <- "NA"
  n_labels <- length(labels)
  if (n_labels == 1L) {
    paste(name, "=", labels)
  } else if (!schema$ordered[condition$variable]) {
    sprintf("%s in {%s}", name, toString(first_items(labels, max_items)))
  } else if (condition$levels[1L] == 1L) {
    paste(name, "<=", labels[n_labels])
  } else if (condition$levels[n_labels] == length(declared)) {
    paste(name, ">=", labels[1L])
  } else {
    paste(labels[1L], "<=", name, "<=", labels[n_labels])
  }
}

#' A hyperplane is a sum of terms, and a ball is `norm()`, the Euclidean length, of them
#' @noRd
projection_text <- function(projection, schema, digits, max_items) {
  digits <- min(digits, 4L)
  names <- printable(schema$names[projection$variable])
  centre <- projection$centre
  signs <- ifelse(centre < 0, "+", "-")
  centred <- sprintf("(%s %s %s)", names, signs, format_each(abs(centre), digits))
  terms <- paste(format_each(projection$coefficient, digits), ifelse(centre == 0, names, centred))
  terms <- first_items(terms, max_items)
  if (projection$is_ball) {
    return(sprintf("norm(%s)", toString(terms)))
  }
  joined <- ifelse(startsWith(terms, "-"), paste("-", substring(terms, 2L)), paste("+", terms))
  paste(c(terms[1L], joined[-1L]), collapse = " ")
}
