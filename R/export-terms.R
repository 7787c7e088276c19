# The terms of a model's formula, as the formulas of a plan. Only arithmetic that IEEE 754 defines
# to the last bit can feed a split: any other could move a row across a cut.

#' @param label The term, a string.
#' @param reason A clause.
#' @noRd
abort_term <- function(label, reason) {
  abort(c(
    "{.code {printable(label)}} cannot be exported exactly, since {reason}.",
    "Compute it as a column of the data, and fit the model to that."
  ))
}

#' The name of the function that a call calls, if that is base R's own; otherwise ""
#' @noRd
base_function <- function(term, schema) {
  name <- if (is.call(term) && is.name(term[[1L]])) as.character(term[[1L]]) else ""
  found <- if (nzchar(name)) get0(name, environment(schema$terms), "function")
  if (!is.null(found) && identical(found, baseenv()[[name]])) name else ""
}

arithmetic <- function(name) {
  function(a, b) {
    if (missing(b)) call("*", if (name == "-") -1 else 1, a) else call("known", call(name, a, b))
  }
}

is_false <- function(a) call("==", a, 0)

#' R's `|` of the negations of `a` and `b`, which is known if either is false
#' @noRd
either_false <- function(a, b) {
  bquote(coalesce(
    ifelse(.(a) == 0, 1, .(b) == 0), ifelse(.(b) == 0, 1, .(NA_real_))
  ))
}

# Functions of formulas, by the name of the R function that each stands for. NULL declines.
exact_functions <- list(
  `(` = identity, I = identity, as.numeric = identity, as.double = identity,
  `+` = arithmetic("+"), `-` = arithmetic("-"), `*` = arithmetic("*"), `/` = arithmetic("/"),
  `^` = function(a, b) if (identical(b, 2)) call("*", a, a),
  abs = function(x) call("abs", x),
  sqrt = function(x) call("sqrt", x),
  `<` = function(a, b) call("<", a, b),
  `>` = function(a, b) call("<", b, a),
  `>=` = function(a, b) call(">=", a, b),
  `<=` = function(a, b) call(">=", b, a),
  `==` = function(a, b) call("==", a, b),
  `!=` = function(a, b) is_false(call("==", a, b)),
  `!` = is_false,
  `&` = function(a, b) is_false(either_false(a, b)),
  `|` = function(a, b) either_false(is_false(a), is_false(b)),
  is.na = function(x) call("is.na", x),
  ifelse = function(test, yes, no) call("ifelse", is_false(test), no, yes),
  pmin = function(a, b) call("ifelse", call("<", a, b), a, b),
  pmax = function(a, b) call("ifelse", call("<", a, b), b, a),
  scale = function(x, center, scale) bquote(known((.(x) - .(center)) / .(scale)))
)

# These serve an offset or a response, where the last bit decides nothing.
close_functions <- list(
  exp = function(x) call("exp", x),
  log = function(x) call("log", x),
  log1p = function(x) bquote(log(1 + .(x))),
  log2 = function(x) bquote(log(.(x)) / .(log(2))),
  log10 = function(x) bquote(log(.(x)) / .(log(10)))
)

#' @param transform A transform from a schema.
#' @param term Its call, or a part of that.
#' @param is_exact Whether the result must be R's to the last bit.
#' @noRd
translate_term <- function(transform, schema, plan, term = transform$call, is_exact = TRUE) {
  refuse <- function(part) {
    reason <- paste0("other engines may not compute `", term_label(part), "` as R does")
    abort_term(term_label(transform$written), reason)
  }
  functions <- c(exact_functions, if (!is_exact) close_functions)
  translate <- function(part) {
    name <- base_function(part, schema)
    formula <- if (!is.call(part)) {
      translate_value(part, transform$inputs, schema, plan)
    } else if (asks_about_text(part, name, transform$inputs)) {
      translate_text(part, name, plan)
    } else if (name %in% names(functions)) {
      arguments <- lapply(as.list(part)[-1L], translate)
      # A function with other arguments than these is declined.
      try_quietly(do.call(functions[[name]], arguments, quote = TRUE))
    }
    if (is.call(formula)) let(plan, formula) else formula %||% refuse(part)
  }
  translate(if (base_function(term, schema) == "scale") with_both_moments(term) else term)
}

#' A frozen call of `scale()` has FALSE for a centre or a scale that it does not use
#' @noRd
with_both_moments <- function(term) {
  term <- match.call(base::scale, term)
  if (isFALSE(term$center)) term$center <- 0
  if (isFALSE(term$scale)) term$scale <- 1
  term
}

#' The formula of a column or a constant, or `NULL` if it is not a plain number or date
#' @param inputs The types of the columns that the term reads, by name.
#' @noRd
translate_value <- function(part, inputs, schema, plan) {
  name <- if (is.name(part)) as.character(part)
  is_column <- isTRUE(name %in% names(inputs))
  value <- if (is_column) inputs[[name]] else if (is.name(part)) {
    get0(name, environment(schema$terms))
  } else {
    part
  }
  kind <- unname(c(
    numeric = "numeric", integer = "numeric", logical = "logical", Date = "Date"
  )[class(value)[1L]])
  if (is.na(kind)) {
    NULL
  } else if (is_column) {
    read_input(plan, name, kind)
  } else if (length(value) == 1L) {
    as.double(value)
  }
}

#' Whether a call is like `s == "retail"`, `s %in% c("a", "b")` or `is.na(s)`, for a column of text
#' @noRd
asks_about_text <- function(part, name, inputs) {
  if (!name %in% c("==", "!=", "%in%", "is.na") || !is.name(part[[2L]])) {
    return(FALSE)
  }
  type <- inputs[[as.character(part[[2L]])]]
  labels <- if (name == "is.na") "" else part[[3L]]
  (is.factor(type) || is.character(type)) && is.character(labels) && !anyNA(labels) &&
    (name == "%in%" || length(labels) == 1L)
}

translate_text <- function(part, name, plan) {
  column <- read_input(plan, as.character(part[[2L]]), "text")
  if (name == "is.na") {
    return(call("lacks", column))
  }
  labels <- unique(enc2utf8(part[[3L]]))
  among <- call("coalesce", call("decode", column, labels, rep(1, length(labels)), FALSE), 0)
  if (name == "%in%") {
    return(among)
  }
  call("ifelse", call("lacks", column), NA_real_, if (name == "!=") is_false(among) else among)
}

# A logarithm rises, so a cut on it is a cut on its argument, and no engine need compute it. These
# are their inverses.
antilogarithms <- list(log = exp, log1p = expm1, log2 = function(x) 2^x, log10 = function(x) 10^x)

#' The name of the logarithm that is the last thing a term computes, or NA
#' @param transform `NULL`, or a transform from the schema.
#' @noRd
outer_logarithm <- function(transform, schema) {
  name <- base_function(transform$call, schema)
  if (name %in% names(antilogarithms) && length(transform$call) == 2L) name else NA_character_
}

#' The formula of a term or, if that is a logarithm, of its argument wherever it has one
#' @noRd
translate_under_logarithm <- function(transform, schema, plan) {
  name <- outer_logarithm(transform, schema)
  if (is.na(name)) {
    return(translate_term(transform, schema, plan))
  }
  argument <- translate_term(transform, schema, plan, transform$call[[2L]])
  bquote(ifelse(.(argument) < .(antilogarithms[[name]](-Inf)), .(NA_real_), .(argument)))
}

#' Cuts on the scale of the predictors' formulas
#' @param variables The predictor of each cut.
#' @param predictors A list from `plan_predictors()`.
#' @noRd
cuts_on_inputs <- function(cuts, variables, predictors) {
  for (j in which(!is.na(predictors$logarithms))) {
    at <- which(variables == j)
    name <- predictors$logarithms[j]
    near <- antilogarithms[[name]](cuts[at])
    slack <- abs(near) * 1e-10 + 1e-320
    cuts[at] <- least_reaching(baseenv()[[name]], cuts[at], near - slack, near + slack)
  }
  cuts
}

#' The least doubles at which a rising function reaches some values, by bisection
#' @param low,high Bounds on each. The result is `high` where it is not reached, or not finite.
#' @noRd
least_reaching <- function(rising, values, low, high) {
  repeat {
    middle <- low + (high - low) / 2
    is_open <- (low < middle & middle < high) %in% TRUE
    if (!any(is_open)) {
      return(high)
    }
    reaches <- (suppressWarnings(rising(middle)) >= values) %in% TRUE
    high[is_open & reaches] <- middle[is_open & reaches]
    low[is_open & !reaches] <- middle[is_open & !reaches]
  }
}
