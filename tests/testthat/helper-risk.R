# Loans whose true risk is known, in order of the month in which they were granted.
loan_data <- function(n = 2000L, intercept = -3) {
  loans <- data.frame(
    month = sort(sample(24L, n, TRUE)), debt = rnorm(n), cash = rnorm(n), noise = rnorm(n),
    sector = factor(sample(c("agri", "build", "retail"), n, TRUE)), size = rlnorm(n, 10)
  )
  loans$risk <- plogis(intercept + 1.2 * loans$debt - 0.6 * loans$cash + (loans$sector == "build"))
  loans$default <- factor(ifelse(runif(n) < loans$risk, "Yes", "No"))
  loans
}

loan_formula <- default ~ debt + cash + noise + sector

# One model of each kind.
loan_models <- function(loans) {
  list(
    tree = cart(loan_formula, loans, cp = 0.002, xval = 0L),
    forest = random_forest(loan_formula, loans, ntree = 50L),
    boosted = adaboost(loan_formula, loans, ntree = 10L),
    gradient = gradient_boost(loan_formula, loans, ntree = 20L, maxdepth = 2L, folds = 3L),
    logistic = glm(loan_formula, binomial, loans)
  )
}

loan_risk <- function(fit, rows) {
  if (inherits(fit, "glm")) {
    return(unname(predict(fit, rows, type = "response")))
  }
  unname(predict(fit, rows, type = "prob")[, "Yes"])
}
