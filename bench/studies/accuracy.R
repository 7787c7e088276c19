# Test error beside the peers at the same settings, on the same random 80/20 splits of real data.
#
#   Rscript bench/studies/accuracy.R
#
# Run it from the package's root, with arboleda and the peers installed. It takes a few minutes and
# writes bench/results/accuracy.csv. There `error` is the mean error rate or root mean squared
# error, `difference` is ours less the peer's, and `se` is that difference's standard error over the
# splits. arboleda is fitted five times to each split, to take its own noise out of the comparison.
# tests/testthat/test-ensemble-accuracy.R is a quick version.

source("bench/studies/common.R")
options(width = 120L)

real_data <- function(name, package, response, n_rows = Inf) {
  data <- package_data(name, package)
  names(data)[names(data) == response] <- "y"
  data[sort(sample(nrow(data), min(n_rows, nrow(data)))), ]
}

set.seed(1)
sets <- list(
  wine = real_data("wine", "arboleda", "cultivar"),
  Sonar = real_data("Sonar", "mlbench", "Class"),
  Vehicle = real_data("Vehicle", "mlbench", "Class"),
  Glass = real_data("Glass", "mlbench", "Type"),
  Ionosphere = real_data("Ionosphere", "mlbench", "Class"),
  Pima = real_data("PimaIndiansDiabetes", "mlbench", "diabetes"),
  Soybean = droplevels(stats::na.omit(real_data("Soybean", "mlbench", "Class"))),
  spam = real_data("spam", "kernlab", "type"),
  # A quarter of the rows, for adabag's sake.
  letter = real_data("LetterRecognition", "mlbench", "lettr", 5000L),
  Boston = real_data("BostonHousing", "mlbench", "medv"),
  Servo = real_data("Servo", "mlbench", "Class"),
  concrete = real_data("concrete", "modeldata", "compressive_strength")
)

# A tool takes the training and the test rows, and returns its predictions.

forests <- function(ntree = 200L) {
  list(
    arboleda = function(train, test) predict(random_forest(y ~ ., train, ntree), test),
    randomForest = function(train, test) {
      predict(randomForest::randomForest(y ~ ., train, ntree = ntree), test)
    },
    ranger = function(train, test) {
      fit <- ranger::ranger(y ~ ., train, ntree,
        mtry = if (!is.factor(train$y)) (ncol(train) - 1L) %/% 3L,
        respect.unordered.factors = "order", num.threads = 2L
      )
      predict(fit, test, num.threads = 2L)$predictions
    }
  )
}

# The data are complete, so surrogates and cross-validation would only cost the peers time.
trees <- function(...) rpart::rpart.control(..., xval = 0L, maxcompete = 0L, maxsurrogate = 0L)

bagged <- function(control, ntree = 25L) {
  list(
    arboleda = function(train, test) predict(bagging(y ~ ., train, ntree, control), test),
    ipred = function(train, test) {
      predict(ipred::bagging(y ~ ., train, nbagg = ntree, control = control), test)
    },
    adabag = function(train, test) {
      if (is.factor(train$y)) predict(adabag::bagging(y ~ ., train, ntree, control), test)$class
    }
  )
}

boosted <- function(coeflearn, boos, control, ntree = 25L) {
  list(
    arboleda = function(train, test) {
      fit <- adaboost(y ~ ., train, ntree, coeflearn = coeflearn, boos = boos, control = control)
      predict(fit, test)
    },
    adabag = function(train, test) {
      predict(adabag::boosting(y ~ ., train, boos, ntree, coeflearn, control), test)$class
    }
  )
}

# No peer in R boosts a number by R2, so it is held to bagging with the same trees.
boosted_numbers <- function(control, ntree = 25L) {
  ours <- function(train, test) predict(adaboost(y ~ ., train, ntree, control = control), test)
  c(arboleda = ours, bagged(control, ntree)["ipred"])
}

classes <- c("wine", "Sonar", "Vehicle", "letter")
studies <- list(
  forest = list(forests(), names(sets)),
  `bagging, full trees` = list(bagged(trees(minsplit = 2L, cp = 0)), c(classes, "Boston")),
  `bagging, rpart's trees` = list(bagged(trees()), c(classes, "Boston")),
  `M1 Breiman, resampled` = list(boosted("Breiman", TRUE, trees()), classes),
  `M1 Freund, resampled` = list(boosted("Freund", TRUE, trees()), classes),
  # On letter, rpart's default trees are too weak for M1: all of them are wrong over half the time.
  `M1 Freund, larger trees` = list(boosted("Freund", TRUE, trees(cp = 0)), "letter"),
  `SAMME, weighted` = list(boosted("Zhu", FALSE, trees()), classes),
  R2 = list(boosted_numbers(trees()), c("Boston", "concrete"))
)

test_error <- function(predicted, y) {
  if (is.null(predicted)) {
    return(NA_real_)
  }
  if (is.factor(y)) mean(as.character(predicted) != y) else sqrt(mean((predicted - y)^2))
}

compare <- function(set, study) {
  data <- sets[[set]]
  tools <- studies[[study]][[1L]]
  n_splits <- if (nrow(data) > 2000L) 4L else 12L
  errors <- vapply(seq_len(n_splits), function(seed) {
    set.seed(seed)
    parts <- split_data(data, 0.8, strata = "y")
    error_of <- function(tool) test_error(tool(parts$train, parts$test), parts$test$y)
    c(mean(replicate(5L, error_of(tools$arboleda))), vapply(tools[-1L], error_of, 0))
  }, numeric(length(tools)))
  differences <- -sweep(errors[-1L, , drop = FALSE], 2L, errors[1L, ])
  peers <- names(tools)[-1L]
  result <- stats::na.omit(data.frame(
    study, set,
    splits = n_splits, peer = peers,
    version = vapply(peers, function(peer) format(utils::packageVersion(peer)), ""),
    error = mean(errors[1L, ]), peer_error = rowMeans(errors)[-1L],
    difference = rowMeans(differences), se = apply(differences, 1L, stats::sd) / sqrt(n_splits)
  ))
  print(result, digits = 3L, row.names = FALSE)
  result
}

results <- do.call(rbind, unlist(recursive = FALSE, lapply(names(studies), function(study) {
  lapply(studies[[study]][[2L]], compare, study)
})))
figures <- c("error", "peer_error", "difference", "se")
results[figures] <- round(results[figures], 4L)
utils::write.csv(results, "bench/results/accuracy.csv", row.names = FALSE)
