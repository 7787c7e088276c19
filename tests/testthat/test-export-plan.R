# The one promise of both exporters: predict()'s answer.

firms <- export_firms()
with_y <- function(y) cbind(firms$x, y = firms[[y]])
counts <- cbind(firms$x, years = firms$years, events = firms$events)
later <- with_y("pair")[201:300, ]
lifetimes <- function() {
  skip_if_not_installed("survival")
  survival::Surv(exp(-firms$number), firms$years < 1.5)
}

models <- alist(
  `a tree with surrogates` = cart(y ~ ., with_y("many"), cp = 0, xval = 0),
  `a tree whose rows stop` = cart(y ~ ., with_y("number"), cp = 0.003, usesurrogate = 0),
  `a tree whose rows may stop` = cart(y ~ ., with_y("pair"), maxsurrogate = 1, usesurrogate = 1),
  `a root` = cart(y ~ ., with_y("pair"), cp = 1),
  `a calibrated tree` = set_cutoff(
    calibrate(cart(y ~ ., with_y("pair")[1:200, ]), later), "youden", later
  ),
  `a tree with an offset` = cart(y ~ . + offset(k / 2 - log1p(k)), with_y("number")),
  `a tree of rates` = cart(cbind(years, events) ~ ., counts),
  `one tree of a forest` = get_tree(random_forest(firms$x, firms$many, ntree = 2), 2),
  `a forest with tied votes` = random_forest(firms$x, firms$pair, ntree = 4),
  `a forest with mixed leaves` = random_forest(firms$x, firms$pair, ntree = 6, nodesize = 6),
  `a forest of many classes` = random_forest(firms$x, firms$many, ntree = 6),
  `a forest of numbers` = random_forest(firms$x, firms$number, ntree = 5),
  `a forest of roots` = bagging(firms$x, firms$number, ntree = 3, control = cart_control(cp = 1)),
  `a forest with an unused class` = calibrate(
    random_forest(firms$x, factor(firms$pair, c("none", levels(firms$pair))), ntree = 20)
  ),
  `a weighted forest` = random_forest(firms$x, firms$pair, ntree = 5, weights = firms$weights),
  `weighted bagging` = bagging(firms$x, firms$number, ntree = 5, weights = firms$weights),
  `cut-offs by class` = random_forest(firms$x, firms$many, ntree = 5, cutoff = 4:1 / 10),
  `a loss matrix` = bagging(firms$x, firms$many, ntree = 5, loss = abs(outer(1:4, 1:4, "-"))),
  `ties under a calibration` = calibrate(random_forest(firms$x, firms$pair, ntree = 10)),
  `a balanced forest` = random_forest(firms$x, firms$pair, ntree = 20, balance = "down"),
  `isotonic maps after a decision` = calibrate(
    random_forest(firms$x, firms$many, ntree = 20, balance = "down"), method = "isotonic"
  ),
  `balanced classes` = bagging(firms$x, firms$many, ntree = 20, balance = "down"),
  SAMME = adaboost(firms$x, firms$many, ntree = 15),
  `AdaBoost.M2` = adaboost(firms$x, firms$many, ntree = 8, algorithm = "M2"),
  `balanced AdaBoost` = adaboost(firms$x, firms$pair, ntree = 8, balance = "down"),
  `a boosted median` = adaboost(firms$x, firms$number, ntree = 15),
  `boosted odds` = gradient_boost(firms$x, firms$pair, ntree = 6, folds = 3),
  `boosted classes` = calibrate(gradient_boost(firms$x, firms$many, ntree = 4, folds = 2)),
  `boosting with an unused class` = gradient_boost(
    firms$x, factor(firms$many, c("none", levels(firms$many))), ntree = 3
  ),
  `balanced boosting` = gradient_boost(firms$x, firms$pair, ntree = 5, balance = "down"),
  `a boosted quantile` = gradient_boost(firms$x, firms$number, ntree = 5, objective = "quantile"),
  `boosted rates` = gradient_boost(cbind(years, events) ~ ., counts, ntree = 5),
  `boosting with an offset` = gradient_boost(
    events ~ . - years + offset(log(k + 1)), counts, ntree = 5, objective = "poisson"
  ),
  `a forest of rates` = random_forest(cbind(years, events) ~ ., counts, ntree = 4),
  `a survival tree` = cart(y ~ ., replace(firms$x, "y", list(lifetimes()))),
  `a survival forest` = random_forest(firms$x, lifetimes(), ntree = 4, weights = firms$weights),
  `Cox boosting` = gradient_boost(firms$x, lifetimes(), ntree = 4, folds = 2),
  `a quantile forest` = random_forest(firms$x, firms$number, ntree = 3, quantreg = TRUE),
  `extra trees` = random_forest(firms$x, firms$pair, ntree = 3, questions = "random"),
  `more trees than one sum takes` = random_forest(firms$x, firms$number, ntree = 1100, maxnodes = 2)
)

for (exporter in names(exporters())) {
  score <- exporters()[[exporter]]

  for (model in names(models)) {
    test_that(paste(exporter, "predicts as R does:", model), {
      fit <- seeded(eval(models[[model]]))
      expect_exported(fit, hard_rows(fit, firms$x), score)
    })
  }

  test_that(paste(exporter, "computes the terms of a formula as R does"), {
    limit <- 2
    terms <- alist(
      I(a / k), I(a * b - k + 1), I(-a^2), sqrt(abs(a)), sqrt(a), scale(b), scale(b, scale = FALSE),
      I(a < 1 & sector == "build"), I(!flag | b >= limit), I(sector %in% c("agri", "it's")),
      I(grade != "low"), is.na(sector), is.na(a), ifelse(k, a, b), pmin(a, b), pmax(a, 0),
      factor(k), as.factor(sector), I(day - as.Date("2020-01-15")), I(k <= 2),
      I(b - mean(b, na.rm = TRUE))
    )
    # Each term has a part in the response, and the leaves are small, so each is asked about.
    data <- with_y("number")
    formula <- stats::reformulate(vapply(terms, deparse1, ""), "y")
    fit <- suppressWarnings(seeded(random_forest(formula, data, ntree = 20, mtry = 2)))
    expect_true(all(fit$importance > 0))
    expect_exported(fit, hard_rows(fit, firms$x), score)
  })

  test_that(paste(exporter, "cuts a logarithm where R does, to the last bit"), {
    # Midway between the logarithms of two powers of 4 lies that of a power of 2.
    data <- data.frame(x = c(0, 4^(0:9)), y = 0:10)
    rows <- data.frame(x = c(-2, -1, -0.5, 0, 1e-300, with_neighbours(2^(0:18)), Inf, NA))
    for (formula in c(y ~ log(x), y ~ log2(x), y ~ log10(x), y ~ log1p(x - 1))) {
      expect_exported(cart(formula, data, minsplit = 2, cp = 0, xval = 0), rows, score)
    }
  })

  test_that(paste(exporter, "decides a boosted probability that lies on the cut-off"), {
    fit <- seeded(gradient_boost(firms$x, firms$pair, ntree = 3, folds = 3))
    for (cutoff in c(0, with_neighbours(predict(fit, firms$x[5L, ], type = "prob")[, "failed"]))) {
      expect_exported(set_cutoff(fit, cutoff), firms$x[1:20, ], score)
    }
  })

  test_that(paste(exporter, "keeps names and levels as text"), {
    levels <- c("'); DROP TABLE given; --", "a", "a ", "A", "%s", "?", "\"", "@n", "\\")
    names <- c("a `b` \"c\"", "z_s1", "a\u00f1o %d", "label", "?", "value")
    data <- seeded(stats::setNames(
      data.frame(factor(sample(levels, 200, TRUE)), matrix(rnorm(1000), 200)), names
    ))
    y <- factor(c("it's", "\"no\"", "\u00f1 %s")[1L + as.integer(data[[1L]]) %% 3L])
    expect_exported(seeded(random_forest(data, y, ntree = 5)), data, score)
    expect_exported(seeded(random_forest(data, -data$value, ntree = 5)), data, score)
  })

  test_that(paste(exporter, "takes a missing value for the level NA"), {
    data <- data.frame(s = addNA(factor(rep(c("a", "b", NA), 10))), y = rep(c(1, 2, 7), 10))
    rows <- data.frame(s = c("a", "b", NA, "other"))
    expect_exported(cart(y ~ s, data, minsplit = 2), rows, score)
  })

  test_that(paste(exporter, "takes a tree hundreds of levels deep"), {
    data <- data.frame(x = 1:600 + 0, y = factor(1:600 %% 2))
    fit <- seeded(random_forest(y ~ x, data, ntree = 1, replace = FALSE, sampsize = 600))
    expect_exported(fit, data, score)
  })
}

test_that("what cannot be exported exactly is refused by name", {
  data <- data.frame(a = 1:40 + 0.5, b = 40:1 %% 7 + 1, y = (1:40)^2)
  refused <- function(formula, pattern, ...) {
    expect_refusal(plan_model(cart(formula, data, ...), onnx_engine), pattern)
  }
  mine <- function(x) x^3
  refused(y ~ b + mine(a), "`mine\\(a\\)` cannot be exported exactly")
  refused(y ~ I(log(a) - b), "compute `log\\(a\\)` as")
  refused(y ~ I(a^3), "compute `a\\^3` as")
  refused(y ~ pmin(a, b, na.rm = TRUE), "cannot be exported")
  refused(y ~ poly(a, 2), "`poly\\(a, 2\\)` .* several columns")
  refused(y ~ cut(a, c(0, 10, 50)), "levels are computed")
  refused(y ~ factor(b / 2), "levels are computed")
  refused(y ~ factor(a), "not whole numbers")
  abs <- function(x) -x
  refused(y ~ abs(a), "`abs\\(a\\)` cannot be exported")
  oblique <- cart(Species ~ ., iris, questions = "hyperplane")
  expect_refusal(plan_model(oblique, onnx_engine), "hyperplane")
})

test_that("a model past an engine's limits is refused with a size that fits", {
  engine <- list(name = "Small", max_splits = 2000, max_questions = 40)
  for (learner in list(random_forest, gradient_boost)) {
    fit <- function(ntree) seeded(learner(firms$x, firms$many, ntree = ntree))
    refusal <- expect_refusal(plan_model(fit(100), engine), "Small can have 2,000")
    message <- conditionMessage(refusal)
    ntree <- as.integer(sub(".*`ntree = (\\d+)`.*", "\\1", message))
    size <- sum(plan_model(fit(ntree), engine)$trees$left > 0L)
    expect_true(size > 1500 && size <= 2000)
  }
  expect_refusal(plan_model(cart(y ~ ., with_y("number"), cp = 0), engine), "about \\d+ splits")
})
