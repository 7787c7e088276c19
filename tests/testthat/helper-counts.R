# A simulated motor portfolio, with each policy's true `rate` as an attribute.
motor_policies <- function(n, base = 0.1) {
  d <- data.frame(
    age = round(runif(n, 18, 80)), power = rlnorm(n, 4.4, 0.3), noise = rnorm(n),
    region = factor(sample(letters[1:6], n, TRUE)), years = runif(n, 0.05, 1)
  )
  rate <- base * exp(0.9 * (d$age < 26) + 0.8 * log(d$power / 80) + 0.4 * (d$region == "c"))
  d$claims <- rpois(n, rate * d$years)
  structure(d, rate = rate)
}

glm_deviance <- function(events, expected, weights = rep(1, length(events))) {
  sum(poisson()$dev.resids(events, expected, weights))
}
