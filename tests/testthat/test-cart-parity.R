skip_if_not_installed("rpart")

real_data <- function(name, package, response, drop = NULL, n = 800) {
  data <- as.data.frame(package_data(name, package))
  names(data)[names(data) == response] <- "y"
  data <- data[!is.na(data$y), setdiff(names(data), drop)]
  data <- data[rowSums(!is.na(data)) > 1, ]
  droplevels(data[sort(sample(nrow(data), min(n, nrow(data)))), ])
}

expect_all_explained <- function(differences, least_share_identical) {
  unexplained <- Filter(function(found) any(startsWith(c(found, ""), "unexplained")), differences)
  expect_identical(unlist(unexplained), NULL)
  # Ties among competitors change nothing else.
  is_identical <- vapply(differences, function(found) all(found == "tied competitors"), NA)
  expect_gte(mean(is_identical), least_share_identical)
}

# Weights, and for classes a prior and a loss.
random_costs <- function(y) {
  k <- nlevels(y)
  loss <- matrix(runif(k^2, 1, 2), k) * (1 - diag(k))
  parms <- if (k > 0) list(prior = proportions(runif(k, 0.5, 2)), loss = loss + t(loss))
  c(list(weights = runif(length(y), 0.2, 2)), if (k > 0) list(parms = parms))
}

test_that("every difference from rpart on real data has a reason", {
  skip_if_not_installed("MASS")
  skip_if_not_installed("mlbench")
  skip_if_not_installed("kernlab")
  withr::local_seed(1)
  sets <- list(
    wine = real_data("wine", "arboleda", "cultivar"),
    iris = real_data("iris", "datasets", "Species"),
    mtcars = real_data("mtcars", "datasets", "mpg"),
    airquality = real_data("airquality", "datasets", "Temp"),
    quakes = real_data("quakes", "datasets", "mag"),
    esoph = real_data("esoph", "datasets", "ncases"),
    kyphosis = real_data("kyphosis", "rpart", "Kyphosis"),
    cars = real_data("cu.summary", "rpart", "Price"),
    reliability = real_data("cu.summary", "rpart", "Reliability"),
    solder = real_data("solder", "rpart", "skips"),
    stagec = real_data("stagec", "rpart", "ploidy"),
    boston = real_data("Boston", "MASS", "medv"),
    glass = real_data("fgl", "MASS", "type"),
    pima = real_data("Pima.tr2", "MASS", "type"),
    survey = real_data("survey", "MASS", "Sex"),
    votes = real_data("HouseVotes84", "mlbench", "Class"),
    cancer = real_data("BreastCancer", "mlbench", "Class", drop = "Id"),
    vehicle = real_data("Vehicle", "mlbench", "Class"),
    sonar = real_data("Sonar", "mlbench", "Class"),
    spam = real_data("spam", "kernlab", "type")
  )
  differences <- lapply(sets, function(data) differences_from_rpart(list(data = data)))
  expect_all_explained(differences, 0.7)
  with_costs <- function(data) differences_from_rpart(c(list(data = data), random_costs(data$y)))
  expect_all_explained(lapply(sets, with_costs), 0.5)
})

random_settings <- function(n_classes) {
  n <- sample(80:250, 1)
  perhaps <- function(value) if (runif(1) < 0.4) value
  parms <- if (n_classes > 0) {
    list(
      prior = perhaps(proportions(runif(n_classes, 0.5, 2))),
      loss = perhaps(matrix(runif(n_classes^2, 1, 3), n_classes) * (1 - diag(n_classes))),
      split = sample(c("gini", "information"), 1)
    )
  }
  Filter(Negate(is.null), list(
    data = mixed_data(n, n_classes, missing = sample(c(0, 0.1), 1)),
    weights = perhaps(runif(n, 0.2, 2)), cost = perhaps(runif(6, 1, 2)),
    parms = if (n_classes > 0) Filter(Negate(is.null), parms),
    cp = sample(c(0.005, 0.01, 0.03), 1), minsplit = sample(c(15, 20, 40), 1),
    maxdepth = perhaps(3), surrogatestyle = perhaps(1), maxsurrogate = perhaps(3)
  ))
}

test_that("every difference from rpart with weights, priors, losses and costs has a reason", {
  withr::local_seed(2)
  cases <- lapply(rep(c(0, 2, 4), 10), random_settings)
  expect_all_explained(lapply(cases, differences_from_rpart), 0.4)
})

test_that("a fit has rpart's layout, and one seed gives both the same folds", {
  ours <- withr::with_seed(3, cart(cultivar ~ ., wine))
  theirs <- withr::with_seed(3, rpart::rpart(cultivar ~ ., wine))
  same <- c("where", "method", "numresp", "splits", "variable.importance", "ordered", "control")
  expect_equal(ours[same], theirs[same])
  expect_equal(ours$cptable[, 1:3], theirs$cptable[, 1:3])
  expect_equal(ours$cptable[1:2, ], theirs$cptable[1:2, ])
  expect_identical(ours$y, theirs$y)
  # A leaf's complexity depends on how far growth went before it was pruned.
  ours$frame$complexity <- theirs$frame$complexity <- NULL
  expect_equal(ours$frame, theirs$frame)
  levels <- c("xlevels", "ylevels")
  expect_equal(attributes(ours)[levels], attributes(theirs)[levels])
  expect_identical(grep("^split", names(ours), value = TRUE), "splits")

  ours <- cart(Price ~ ., rpart::cu.summary)
  theirs <- rpart::rpart(Price ~ ., rpart::cu.summary)
  expect_identical(ncol(ours$csplit), ncol(theirs$csplit))
  expect_identical(ours$csplit[1, ], theirs$csplit[1, ])
  expect_equal(ours$y, theirs$y)
})
