# How often each 95% interval of assess() covers the population's value. The predictions come from
# a fixed rule, and the population is 400,000 rows. An argument sets the samples for each design.

source(file.path("bench", "studies", "common.R"))

n_samples <- as.integer(c(commandArgs(TRUE), 600L)[1L])

# A model whose predictions are a column of the data, as the intervals treat the model as fixed.
fixed <- structure(list(formula = y ~ .), class = "fixed_rule")
.S3method("predict", "fixed_rule", function(object, newdata, ...) newdata$fitted)

#' Standard normal values, of whose variance 60% is shared within a group
#' @param group An integer for each row.
shared_normal <- function(group) {
  sqrt(0.6) * rnorm(max(group))[group] + sqrt(0.4) * rnorm(length(group))
}

#' A function that draws rows with a numeric response
#' @param quantile The errors' quantile function.
numbers <- function(quantile) {
  function(group) {
    fitted <- 2 * shared_normal(group)
    data.frame(fitted, y = fitted + quantile(pnorm(shared_normal(group))))
  }
}

#' A function that draws rows with classes, of which a group has one
#' @param shares The classes' shares.
#' @param gap How far a row's own class scores above the others.
#' @param sureness 1 for the true probabilities, and more for overconfident ones.
#' @param step The scores are rounded to multiples of this, as a tree's are tied.
classes <- function(shares, gap, sureness = 1, step = 1e-9) {
  k <- length(shares)
  function(group) {
    y <- sample(k, max(group), TRUE, shares)[group]
    scores <- replicate(k, shared_normal(group)) + gap * diag(k)[y, ]
    odds <- exp(sureness * sweep(gap * step * round(scores / step), 2L, log(shares), "+"))
    rows <- data.frame(y = factor(y, seq_len(k)))
    rows$fitted <- `colnames<-`(odds / rowSums(odds), seq_len(k))
    rows
  }
}

#' @param draw A function from each row's group to the rows.
#' @param n The number of rows that are drawn.
#' @param size The number of rows in a group.
#' @param weigh `NULL`, or a function that gives some rows their `weight`.
design <- function(draw, n, size = 1L, weigh = NULL) {
  list(draw = draw, n = n, size = size, weigh = weigh)
}
at_random <- function(rows) cbind(rows, weight = rexp(nrow(rows)))
one_in_ten <- function(rows) {
  rows$weight <- ifelse(rows$y == 1L, 10, 1)
  rows[runif(nrow(rows)) < 1 / rows$weight, ]
}

normal <- numbers(qnorm)
exponential <- numbers(function(p) qexp(p) - 1)
log_normal <- numbers(function(p) qlnorm(p) - exp(0.5))
even <- classes(c(0.6, 0.4), 1)
rare <- classes(c(0.975, 0.025), 1.6)
three <- classes(c(0.4, 0.3, 0.3), 1.2)
designs <- list(
  "normal, 30" = design(normal, 30),
  "normal, 200" = design(normal, 200),
  "normal, 200, weights" = design(normal, 200, weigh = at_random),
  "normal, 15 groups" = design(normal, 150, size = 10),
  "exponential, 30" = design(exponential, 30),
  "exponential, 100" = design(exponential, 100),
  "exponential, 200, weights" = design(exponential, 200, weigh = at_random),
  "exponential, 50 groups" = design(exponential, 250, size = 5),
  "log-normal, 30" = design(log_normal, 30),
  "log-normal, 100" = design(log_normal, 100),
  "log-normal, 500" = design(log_normal, 500),
  "t(3), 100" = design(numbers(function(p) qt(p, 3)), 100),
  "even, 30" = design(even, 30),
  "even, 300" = design(even, 300),
  "even, 300, weights" = design(even, 300, weigh = at_random),
  "even, 20 groups" = design(even, 200, size = 10),
  "5 events" = design(rare, 200),
  "5 events, weak" = design(classes(c(0.975, 0.025), 0.7), 200),
  "5 events, strong" = design(classes(c(0.975, 0.025), 2.4), 200),
  "5 events, overconfident" = design(classes(c(0.975, 0.025), 1.6, sureness = 2), 200),
  "5 events, tied scores" = design(classes(c(0.975, 0.025), 1.6, step = 3), 200),
  "5 events, weights" = design(rare, 200, weigh = at_random),
  "5 events, each a group" = design(rare, 800, size = 4),
  "25 events" = design(rare, 1000),
  "25 events, 1 in 10 of the rest" = design(rare, 1000, weigh = one_in_ten),
  "three classes, 45" = design(three, 45),
  "three classes, 300" = design(three, 300),
  "three classes, 5 of one" = design(classes(c(0.6, 0.375, 0.025), 2), 200)
)

figures_of <- function(rows, groups = NULL) {
  positive <- if (nlevels(rows$y) == 2L) "2"
  assess(fixed, rows, positive, weights = rows[["weight"]], groups = groups)
}

#' Each metric's coverage and median width, among the samples that give it an interval
#' @param design A result of `design()`.
measure <- function(design) {
  truth <- figures_of(design$draw(seq_len(4e5)))
  group <- rep(seq_len(design$n / design$size), each = design$size)
  limits <- replicate(n_samples, {
    rows <- c(design$weigh, identity)[[1L]](design$draw(group))
    figures <- figures_of(rows, if (design$size > 1L) group)
    cbind(figures$lower, figures$upper)
  })
  covered <- limits[, 1L, ] <= truth$estimate & truth$estimate <= limits[, 2L, ]
  data.frame(
    metric = truth$metric, truth = truth$estimate, coverage = rowMeans(covered, na.rm = TRUE),
    width = apply(limits[, 2L, ] - limits[, 1L, ], 1L, median, na.rm = TRUE)
  )
}

set.seed(1)
measured <- lapply(names(designs), function(name) cbind(design = name, measure(designs[[name]])))
report(do.call(rbind, measured), "coverage")
