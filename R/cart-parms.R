# What a tree predicts and how it is judged: `method`, `parms`, `risk` and `cost`.

# In the order of their codes in `parms$split`, whose first two are rpart's.
impurities <- c("gini", "entropy", "twoing", "misclassification", "cost_gini")

check_method <- function(method) {
  if (is.null(method)) {
    return(NULL)
  }
  if (is.list(method) || isTRUE(pmatch(method[1L], c("poisson", "exp")) > 0L)) {
    abort(c(
      "{.fn cart} fits classification and regression trees only.",
      "For Poisson, survival and user-written methods, use {.fn rpart::rpart}."
    ))
  }
  check_choice(method, "method", of_outcomes("method"))
}

#' Make the response the kind that `method` asks for
#' @noRd
apply_method <- function(input, method) {
  name <- input$schema$response
  if (identical(method, "class") && is.numeric(input$y)) {
    input$y <- read_classes(input$y, name)
  } else if (identical(method, "anova") && is.factor(input$y)) {
    if (input$schema$response_class != "logical") {
      abort("{.code method = \"anova\"} needs numbers, but {.var {printable(name)}} holds classes.")
    }
    input$y <- as.integer(input$y) - 1
    input$schema$response_class <- "numeric"
  }
  input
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
  known <- c("prior", "loss", "split")
  if (!is.null(names(parms))) {
    found <- pmatch(names(parms), known)
    names(parms)[!is.na(found)] <- known[found[!is.na(found)]]
  }
  check_known_names(names_or_blanks(parms), known)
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
