# What a tree predicts and how it is judged: `method`, `parms`, `risk` and `cost`.

# In the order of their codes in `parms$split`, whose first two are rpart's.
impurities <- c("gini", "entropy", "twoing", "misclassification", "cost_gini")

check_method <- function(method) {
  if (is.null(method)) {
    return(NULL)
  }
  if (is.list(method)) {
    abort(c("{.fn cart} takes no user-written methods.", "For those, use {.fn rpart::rpart}."))
  }
  check_choice(method, "method", of_outcomes("method"))
}

#' Make the response the kind that `method` asks for
#' @noRd
apply_method <- function(input, method) {
  name <- input$schema$response
  found <- outcome_for(input$y)
  if (is.null(method) || is.null(found) || method == found$method) {
    return(input)
  }
  if (found$method == "exp" && method == "poisson") {
    return(replace(input, "y", list(as_response(counts_outcome, input$y, name))))
  }
  if (identical(input$schema$response_class, "logical")) {
    input$y <- as.integer(input$y) - 1
    input$schema$response_class <- "numeric"
  }
  if (!is.vector(input$y, "double") || method == "exp") {
    needed <- c(class = "classes", anova = "numbers", poisson = "counts", exp = "a Surv() object")
    abort("{.code method = \"{method}\"} needs {needed[[method]]}, but {.var {printable(name)}}
           holds {needed[[found$method]]}.")
  }
  input$y <- switch(method,
    anova = input$y,
    class = read_classes(input$y, name),
    poisson = as_response(counts_outcome, cbind(1, stats::setNames(input$y, input$rows)), name)
  )
  input
}

#' `parms` with the full names of the `known` elements
#' @noRd
complete_names <- function(parms, known) {
  if (!is.null(names(parms))) {
    found <- pmatch(names(parms), known)
    names(parms)[!is.na(found)] <- known[found[!is.na(found)]]
  }
  check_known_names(names_or_blanks(parms), known)
  parms
}

#' @param parms `NULL`, a list, or the vector that a fit holds.
#' @return That vector: `shrink`, and the number of the `method` by which held-out rows are judged.
#' @noRd
read_rate_parms <- function(parms) {
  parms <- complete_names(as.list(parms), c("method", "shrink"))
  methods <- c("deviance", "sqrt")
  method <- if (is.numeric(parms$method)) {
    check_count(parms$method, "method", max = 2L)
  } else {
    match(check_choice(parms$method %||% methods, "method", methods), methods)
  }
  shrink <- check_number(parms$shrink %||% (2 - method), "shrink", 0)
  c(shrink = if (shrink > 0) check_number(shrink, "shrink", 1e-50) else 0, method = method)
}

#' @return A list of `prior` and `loss`, each `NULL` unless given, and the name of the `impurity`.
#' @noRd
read_parms <- function(parms, y) {
  if (length(parms) == 0L) {
    return(list(impurity = "gini"))
  }
  if (!is.list(parms)) {
    abort_argument(parms, "parms", "a list of prior, loss and split")
  }
  check_has_classes(y, "parms")
  parms <- complete_names(parms, c("prior", "loss", "split"))
  prior <- check_by_class(parms$prior, levels(y), "prior", zero = TRUE)
  if (!is.null(prior) && abs(sum(prior) - 1) > 1e-6) {
    abort("{.arg prior} must add up to 1, not {format(sum(prior))}.")
  }
  list(prior = prior, loss = check_loss(parms$loss, y), impurity = check_impurity(parms$split))
}

#' @param split `NULL`, a name, or the code that a fit's `parms` holds.
#' @noRd
check_impurity <- function(split) {
  if (is.numeric(split)) {
    return(impurities[check_count(split, "split", max = length(impurities))])
  }
  name <- check_choice(split %||% "gini", "split", c(impurities, "information"))
  if (name == "information") "entropy" else name
}

#' The core's rules for a criterion
#' @noRd
criterion_rules <- function(parms, input) {
  rules <- class_costs(input$y, input$weights, parms$prior, parms$loss)
  rules$impurity <- parms$impurity
  # This impurity holds the loss itself, so the priors must not be altered by it as well.
  if (parms$impurity == "cost_gini") {
    rules$mass_factors <- rules$prior_factors
    rules$loss <- parms$loss %||% (1 - diag(nlevels(input$y)))
  }
  rules
}

check_risk <- function(risk, y) {
  risk <- check_choice(risk, "risk", c("error", "brier"))
  if (risk == "brier") {
    check_has_classes(y, "risk")
  }
  risk
}
