# Stand-ins for the model functions, which return what they read.

read_model <- function(formula, data, ntree = 5L, ..., x, y, weights = NULL, subset, na.action,
                       groups, strata) {
  c(read_training(), list(call = stored_call(match.call())))
}

read_formula_only <- function(formula, data, na.action = NULL, x = FALSE, y = TRUE) {
  c(read_training(xy = FALSE), list(call = stored_call(match.call())))
}

input_firms <- function(n = 40L) {
  withr::local_seed(1L)
  firms <- data.frame(a = rnorm(n), b = rexp(n), s = rep_len(c("retail", "agri", "build"), n))
  firms$y <- factor(ifelse(firms$a + rnorm(n) > 0.5, "Yes", "No"))
  firms
}

# The numbers that the core would see.
predictor_matrix <- function(predictors) {
  matrix(as.double(unlist(predictors$values)), predictors$n_rows, length(predictors$n_levels))
}

training_matrix <- function(input) predictor_matrix(input$predictors)

new_matrix <- function(input, newdata) predictor_matrix(read_predictors(input$schema, newdata))
