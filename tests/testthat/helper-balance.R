# Rows with a rare class, "Yes", whose true probability is known.
rare_rows <- function(n, intercept = -3.2) {
  rows <- data.frame(a = rnorm(n), b = rnorm(n), s = sample(c("p", "q", "r"), n, TRUE))
  risk <- plogis(intercept + rows$a - rows$b + 0.5 * (rows$s == "p"))
  rows$y <- factor(ifelse(runif(n) < risk, "Yes", "No"), c("No", "Yes"))
  rows
}

three_class_rows <- function(n) {
  y <- factor(sample(c("big", "mid", "small"), n, TRUE, c(0.8, 0.15, 0.05)))
  data.frame(a = rnorm(n) + 1.5 * (y == "mid"), b = rnorm(n) + 1.5 * (y == "small"), y = y)
}

risk_of <- function(fit, ...) unname(predict(fit, ..., type = "prob")[, "Yes"])
class_of <- function(fit, ...) unname(predict(fit, ..., type = "class"))
caught <- function(fit, rows, class = "Yes") mean(class_of(fit, rows)[rows$y == class] == class)

expect_class_follows_cutoff <- function(fit, ...) {
  testthat::expect_identical(class_of(fit, ...) == "Yes", risk_of(fit, ...) >= fit$cutoff)
}

balances <- c("down", "up", "smote", "rose")
