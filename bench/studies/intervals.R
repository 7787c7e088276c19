# How often 90% prediction intervals hold new responses, and how wide they are. Run from the
# package's root, with arboleda installed. It writes bench/results/intervals.csv.
#
# Real data are cross-validated in 5 folds, on at most 3,000 of their rows. Simulations train on
# 2,000 rows and test on 5,000. `width` is the mean, in standard deviations of the response. Where
# the true noise is known, `quiet` and `loud` are the coverages in its lowest and highest thirds.

source("bench/studies/common.R")
set.seed(1L)

level <- 0.9
ends <- (1 + c(-level, level)) / 2

real <- function(name, package, response, drop = NULL) {
  data <- package_data(name, package)
  data <- data.frame(x = data[setdiff(names(data), c(response, drop))], y = data[[response]])
  data <- data[!is.na(data$y), ]
  data <- data[sample.int(nrow(data), min(nrow(data), 3000L)), ]
  list(data = data, tests = split(seq_len(nrow(data)), seq_len(nrow(data)) %% 5L))
}

# Friedman's first function, which ignores the last five of the ten predictors.
simulated <- function(noise_of, draw = stats::rnorm) {
  x <- matrix(stats::runif(70000L), ncol = 10L)
  mean <- 10 * sin(pi * x[, 1L] * x[, 2L]) + 20 * (x[, 3L] - 0.5)^2 + 10 * x[, 4L] + 5 * x[, 5L]
  noise <- noise_of(x, mean)
  list(data = data.frame(x, y = mean + noise * draw(7000L)), tests = list(2001:7000), noise = noise)
}

sets <- list(
  boston = real("Boston", "MASS", "medv"),
  ozone = real("Ozone", "mlbench", "V4"),
  cpus = real("cpus", "MASS", "perf", drop = c("name", "estperf")),
  quakes = real("quakes", "datasets", "stations"),
  concrete = real("concrete", "modeldata", "compressive_strength"),
  sacramento = real("Sacramento", "modeldata", "price"),
  diamonds = real("diamonds", "ggplot2", "price"),
  even = simulated(function(x, mean) 2),
  by_mean = simulated(function(x, mean) mean / 4),
  by_idle_predictor = simulated(function(x, mean) 0.5 + 6 * x[, 10L]),
  skewed = simulated(function(x, mean) 0.5 + 6 * x[, 10L], function(n) stats::rexp(n) - 1)
)

interval_by <- function(learner) {
  function(train, test) {
    predict(learner(y ~ ., train), test, interval = "prediction", level = level)[, c("lwr", "upr")]
  }
}

methods <- list(
  random_forest = interval_by(random_forest),
  bagging = interval_by(bagging),
  gradient_boost = interval_by(gradient_boost),
  quantiles = function(train, test) {
    predict(random_forest(y ~ ., train, quantreg = TRUE), test, "quantile", probs = ends)
  }
)

study <- function(name, method) {
  set <- sets[[name]]
  found <- do.call(rbind, lapply(set$tests, function(rows) {
    # A fold may hold all the rows of a level.
    suppressWarnings(methods[[method]](set$data[-rows, ], set$data[rows, ]), "arboleda_warning")
  }))
  rows <- unlist(set$tests)
  y <- set$data$y[rows]
  covers <- found[, 1L] <= y & y <= found[, 2L]
  thirds <- if (length(set$noise) > 1L) tapply(covers, cut(rank(set$noise[rows]), 3L), mean) else NA
  data.frame(
    data = name, method = method, rows = length(rows), coverage = mean(covers),
    width = mean(found[, 2L] - found[, 1L]) / stats::sd(y), quiet = thirds[1L], loud = thirds[3L]
  )
}

runs <- expand.grid(method = names(methods), name = names(sets), stringsAsFactors = FALSE)
report(do.call(rbind, Map(study, runs$name, runs$method)), "intervals")
