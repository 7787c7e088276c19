# The data of every suite. A workload is a function that returns a list of variables, or NULL if
# its data are not at hand. It is called after set.seed(1).

workload_packages <- c("ggplot2", "kernlab", "mlbench", "survival")

workloads <- list(
  wine = function() train_and_test(package_data("wine", "arboleda"), "cultivar"),
  insolvency = function() {
    path <- Sys.getenv("ARBOLEDA_INSOLVENCY")
    if (file.exists(path)) train_and_test(get(load(path)), "failed_insolvent")
  },
  boston = function() train_and_test(package_data("Boston", "MASS"), "medv"),
  spam = function() train_and_test(package_data("spam", "kernlab"), "type"),
  letter = function() train_and_test(package_data("LetterRecognition", "mlbench"), "lettr"),
  diamonds = function() {
    train_and_test(as.data.frame(data.matrix(package_data("diamonds", "ggplot2"))), "price")
  },
  wide = function() train_and_test(noisy_normal(500, 10000)),
  noisy = function() train_and_test(noisy_normal(125000, 50)),
  friedman = function() train_and_test(friedman_1(125000, 20)),
  million = function() train_and_test(noisy_normal(1250000, 28)),
  factors = function() train_and_test(many_factors(25000, 20)),
  gappy = function() train_and_test(with_missing(noisy_normal(25000, 20), 0.2)),
  weighted = function() {
    c(train_and_test(noisy_normal(25000, 20)), list(w = stats::rexp(20000)))
  },
  satellite = function() train_and_test(package_data("Satellite", "mlbench"), "classes"),
  classes = function() train_and_test(many_classes(25000, 20, 100)),
  sparse = function() train_and_test(sparse_indicators(25000, 300)),
  rare = function() train_and_test(rare_class(50000, 20, 500)),
  claims_small = function() with_xy(motor_claims(2000, 10)),
  claims = function() with_xy(motor_claims(50000, 10)),
  claims_gappy = function() with_xy(with_missing(motor_claims(20000, 10), 0.1)),
  breast_cancer = function() {
    cohort <- survival::rotterdam
    with_xy(within(cohort[2:11], y <- survival::Surv(cohort$dtime, cohort$death)))
  },
  lifetimes = function() with_xy(censored_lifetimes(20000, 20)),
  liver = function() {
    cohort <- stats::na.omit(survival::pbc)
    followed(cohort[-(1:3)], cohort$time, cohort$status == 2)
  },
  breast_held_out = function() {
    cohort <- survival::rotterdam
    followed(cohort[2:11], cohort$dtime, cohort$death)
  },
  light_chain = function() {
    cohort <- survival::flchain
    followed(cohort[c(1:6, 8)], cohort$futime, cohort$death)
  },
  lifetimes_held_out = function() train_and_test(censored_lifetimes(25000, 20)),
  lifetimes_large = function() train_and_test(censored_lifetimes(125000, 20)),
  scores_small = function() two_scores(500),
  scores_large = function() two_scores(5e6),
  rare_small = function() with_xy(rare_class(1000, 10, 100)),
  rare_large = function() with_xy(rare_class(200000, 20, 20000))
)

make_workload <- function(name) {
  set.seed(1)
  data <- workloads[[name]]()
  if (is.null(data)) message("The data of '", name, "' are not at hand; see bench/README.md.")
  data
}

package_data <- function(name, package) {
  get(utils::data(list = name, package = package, envir = environment()))
}

# `train` has the response in the column `y`; `x` and `y` are its two parts.
with_xy <- function(train) list(train = train, x = train[names(train) != "y"], y = train$y)

# A random 80% as with_xy() gives it, and the rest as `x_test` and `y_test`.
train_and_test <- function(data, response = "y") {
  names(data) <- ifelse(names(data) == response, "y", sub("^y$", "y_", names(data)))
  rows <- sample(nrow(data), floor(0.8 * nrow(data)))
  part <- function(rows) with_xy(list2DF(lapply(data, `[`, rows)))
  test <- part(-rows)
  c(part(rows), list(x_test = test$x, y_test = test$y))
}

# The same for times to an event, with factors as numbers.
followed <- function(predictors, time, event) {
  train_and_test(within(as.data.frame(data.matrix(predictors)), y <- survival::Surv(time, event)))
}

random_columns <- function(n, p, draw) {
  list2DF(stats::setNames(lapply(rep(n, p), draw), paste0("x", seq_len(p))))
}

# Two classes that depend on five columns, with noise that leaves a forest's error near 0.25.
noisy_normal <- function(n, p) {
  data <- random_columns(n, p, stats::rnorm)
  signal <- data$x1 + data$x2 + data$x3 * data$x4 + 0.5 * (data$x5^2 - 1)
  data$y <- factor(signal + stats::rnorm(n, sd = 1.4) > 0, labels = c("no", "yes"))
  data
}

# Factors of 2 to 30 levels, five of which have an effect on two classes.
many_factors <- function(n, p) {
  n_levels <- rep_len(c(2, 4, 8, 15, 30), p)
  data <- lapply(n_levels, function(k) factor(sample.int(k, n, replace = TRUE)))
  data <- list2DF(stats::setNames(data, paste0("x", seq_len(p))))
  effects <- lapply(data[1:5], function(levels) stats::rnorm(nlevels(levels))[levels])
  signal <- Reduce(`+`, effects) + stats::rnorm(n)
  data$y <- factor(signal > stats::median(signal), labels = c("no", "yes"))
  data
}

# Normal clouds around random centres.
many_classes <- function(n, p, n_classes) {
  y <- sample.int(n_classes, n, replace = TRUE)
  data <- random_columns(n, p, function(n) stats::rnorm(n_classes)[y] + stats::rnorm(n))
  data$y <- factor(y)
  data
}

# Columns of zeros with 3% of ones, a third of which have an effect on two classes.
sparse_indicators <- function(n, p) {
  data <- random_columns(n, p, function(n) stats::rbinom(n, 1L, 0.03))
  signal <- drop(as.matrix(data[seq_len(p / 3)]) %*% stats::rnorm(p / 3, sd = 2))
  data$y <- factor(signal + stats::rnorm(n) > 0, labels = c("no", "yes"))
  data
}

# Policies with about 0.15 claims a year, three factors, and the response cbind(years, claims).
motor_claims <- function(n, p) {
  data <- random_columns(n, p, stats::rnorm)
  data[p - 0:2] <- lapply(c(4, 10, 20), function(k) factor(sample.int(k, n, replace = TRUE)))
  rate <- 0.1 * exp(0.6 * data$x1 + 0.8 * (data$x2 > 1) + 0.4 * (data[[p]] == "1"))
  years <- stats::runif(n, 0.1, 1)
  data$y <- cbind(years, claims = stats::rpois(n, rate * years))
  data
}

# Distinct times at the hazard exp(x1 + x2 x3), censored at the hazard 0.5.
censored_lifetimes <- function(n, p) {
  data <- random_columns(n, p, stats::rnorm)
  failure <- stats::rexp(n, exp(data$x1 + data$x2 * data$x3))
  leaving <- stats::rexp(n, 0.5)
  data$y <- survival::Surv(pmin(failure, leaving), failure < leaving)
  data
}

# The data with this share of each predictor missing at random.
with_missing <- function(data, share) {
  for (name in setdiff(names(data), "y")) data[[name]][stats::runif(nrow(data)) < share] <- NA
  data
}

# Friedman (1991), with columns of pure noise after the first five.
friedman_1 <- function(n, p) {
  data <- random_columns(n, p, stats::runif)
  data$y <- 10 * sin(pi * data$x1 * data$x2) + 20 * (data$x3 - 0.5)^2 + 10 * data$x4 +
    5 * data$x5 + stats::rnorm(n)
  data
}

# Independent normal columns, the hardest case for a search of neighbours.
rare_class <- function(n, p, n_rare) {
  data <- random_columns(n, p, stats::rnorm)
  rare <- seq_len(n) %in% sample(n, n_rare)
  data$x1 <- data$x1 + rare
  data$y <- factor(rare, labels = c("common", "rare"))
  data
}

# Two models' probabilities for the same rows, of which about a fifth are positive.
two_scores <- function(n) {
  log_odds <- stats::rnorm(n, -2, 1.5)
  score <- stats::plogis(log_odds)
  rival <- stats::plogis(log_odds + stats::rnorm(n))
  list(truth = stats::rbinom(n, 1L, score), score = score, rival = rival)
}
