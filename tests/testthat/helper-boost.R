# One model of all the rows and predictors, with no penalty unless one is given.
plain_boost <- function(formula, data, ntree, ..., learning_rate = 1, lambda = 0, minbucket = 1L) {
  n_predictors <- length(read_schema_of(formula, data)$names)
  do.call(gradient_boost, list(
    formula, data, ntree, learning_rate, minbucket = minbucket, mtry = n_predictors, sampsize = 1,
    lambda = lambda, ...
  ))
}

read_schema_of <- function(formula, data) read_training(offset = TRUE)$schema

risky_firms <- function(n, base = -2) {
  firms <- data.frame(a = rnorm(n), b = rnorm(n), noise = runif(n))
  firms$y <- factor(ifelse(runif(n) < plogis(base + firms$a + 0.8 * firms$b), "Yes", "No"))
  firms
}

# Each row's Newton step in the best tree of this depth, by trying every question.
brute_force_steps <- function(x, gradient, curvature, lambda, depth) {
  score <- function(rows) sum(gradient[rows])^2 / (sum(curvature[rows]) + lambda)
  partings <- unlist(recursive = FALSE, lapply(x, function(column) {
    ask <- if (is.factor(column)) `==` else `<=`
    sides <- lapply(unique(column[!is.na(column)]), function(value) ask(column, value))
    sides <- c(sides, list(is.na(column)))
    c(lapply(sides, `|`, is.na(column)), lapply(sides, `&`, !is.na(column)))
  }))
  partings <- Filter(function(left) any(left) && !all(left), partings)
  gains <- vapply(partings, function(left) score(left) + score(!left), 0) - score(TRUE)
  steps <- rep(-sum(gradient) / (sum(curvature) + lambda), nrow(x))
  if (depth > 0L && any(gains > 0)) {
    for (rows in split(seq_along(steps), partings[[which.max(gains)]])) {
      steps[rows] <-
        brute_force_steps(x[rows, ], gradient[rows], curvature[rows], lambda, depth - 1L)
    }
  }
  steps
}
