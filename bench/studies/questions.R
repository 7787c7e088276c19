# What hyperplanes and balls do to a forest's error: on simulated data that suit each, and on real
# data. Run from the package's root, with arboleda installed. It writes bench/results/questions.csv.
#
# Each of 20 seeds draws new data, or a new third of the rows to hold out, and grows a forest of 200
# trees with each kind of question. The error is the rate of mistakes, or the mean squared error.
# `change` is the mean error over that of thresholds alone, less one, and `change_se` its standard
# error from the paired differences. Splits of one real set overlap, so there it is too small.

source("bench/studies/common.R")

seeds <- 1:20
ntree <- 200L
kinds <- list(
  threshold = "threshold", hyperplane = "hyperplane", ball = "ball", both = c("hyperplane", "ball")
)

# 500 rows to train on and 2000 to test, normal in `p` dimensions. The rule sees them along axes
# that the forest does not have: those of a random rotation.
simulated <- function(p, rule) {
  function() {
    z <- matrix(stats::rnorm(2500 * p), ncol = p)
    rotation <- qr.Q(qr(matrix(stats::rnorm(p * p), p)))
    data <- data.frame(z %*% rotation, y = factor(rule(z)))
    list(train = data[1:500, ], test = data[-(1:500), ])
  }
}

# Classes of equal size, one inside another.
shells <- function(n_classes) {
  function(z) ceiling(n_classes * stats::pchisq(rowSums(z^2), ncol(z)))
}

real <- function(name, package, response, drop = NULL) {
  function() {
    data <- package_data(name, package)
    data <- cbind(data[setdiff(names(data), c(response, drop))], y = data[[response]])
    split_data(data[!is.na(data$y), ], c(train = 2 / 3, test = 1 / 3))
  }
}

sets <- list(
  rotated_plane = simulated(10L, function(z) z[, 1L] > 0),
  rotated_corner = simulated(10L, function(z) z[, 1L] > -0.5 & z[, 2L] > -0.5),
  rotated_quadrants = simulated(5L, function(z) 2 * (z[, 1L] > 0) + (z[, 2L] > 0)),
  concentric_2 = simulated(2L, shells(3L)),
  concentric_5 = simulated(5L, shells(3L)),
  concentric_10 = simulated(10L, shells(2L)),
  wine = real("wine", "arboleda", "cultivar"),
  sonar = real("Sonar", "mlbench", "Class"),
  ionosphere = real("Ionosphere", "mlbench", "Class"),
  glass = real("Glass", "mlbench", "Type"),
  vehicle = real("Vehicle", "mlbench", "Class"),
  vowel = real("Vowel", "mlbench", "Class", drop = "V1"),
  pima = real("Pima.tr2", "MASS", "type"),
  biopsy = real("biopsy", "MASS", "class", drop = "ID"),
  crabs = real("crabs", "MASS", "sp", drop = "index"),
  boston = real("Boston", "MASS", "medv"),
  ozone = real("Ozone", "mlbench", "V4"),
  cpus = real("cpus", "MASS", "perf", drop = c("name", "estperf")),
  # The method's constants were chosen on the sets above, with other seeds, and not on these.
  concrete = real("concrete", "modeldata", "compressive_strength"),
  meats = real("meats", "modeldata", "fat", drop = c("water", "protein")),
  scat = real("scat", "modeldata", "Species"),
  speech = real("pd_speech", "modeldata", "class")
)

test_error <- function(questions, data) {
  fit <- random_forest(y ~ ., data$train, ntree = ntree, questions = questions)
  predicted <- predict(fit, data$test)
  if (is.factor(predicted)) mean(predicted != data$test$y) else mean((predicted - data$test$y)^2)
}

study <- function(name) {
  errors <- t(vapply(seeds, function(seed) {
    set.seed(seed)
    vapply(kinds, test_error, 0, data = sets[[name]]())
  }, numeric(length(kinds))))
  changes <- (errors - errors[, "threshold"]) / mean(errors[, "threshold"])
  data.frame(
    data = name, questions = names(kinds), error = signif(colMeans(errors), 4L),
    change = round(colMeans(changes), 3L),
    change_se = round(apply(changes, 2L, stats::sd) / sqrt(length(seeds)), 3L)
  )
}

results <- do.call(rbind, lapply(names(sets), study))
print(results, row.names = FALSE)
utils::write.csv(results, "bench/results/questions.csv", quote = FALSE, row.names = FALSE)
