# Rows whose hazard is exp(a + b * c), censored at the rate 0.5. With `digits`, times are tied.
followed_rows <- function(n, digits = 15L) {
  rows <- data.frame(a = stats::rnorm(n), b = stats::rnorm(n), c = stats::rnorm(n))
  event <- stats::rexp(n, true_hazard(rows))
  loss <- stats::rexp(n, 0.5)
  cbind(rows, time = round(pmin(event, loss), digits), status = as.integer(event <= loss))
}

true_hazard <- function(rows) exp(rows$a + rows$b * rows$c)

by_time <- survival::Surv(time, status) ~ a + b + c

# The survival package's Kaplan-Meier curve.
curve_of_rows <- function(rows, times, weights = NULL) {
  curve <- survival::survfit(survival::Surv(rows$time, rows$status) ~ 1, weights = weights)
  c(1, curve$surv)[findInterval(times, curve$time) + 1L]
}
