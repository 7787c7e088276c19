firms <- export_firms(2000L)
named <- `rownames<-`(firms$x, paste0("firm_", seq_len(2000L)))
new <- export_firms(100L)
later <- export_firms(1000L)
small <- cart_control(maxdepth = 3)

learners <- list(
  tree = function(x, y, w) cart(y ~ ., cbind(x, y), weights = w, model = TRUE, x = TRUE),
  forest = function(x, y, w) {
    random_forest(x, y, 20,
      maxnodes = 6, weights = w, localImp = TRUE, keep.inbag = TRUE, xtest = x, ytest = y,
      keep.forest = TRUE, groups = seq_along(y) %/% 2L
    )
  },
  bagging = function(x, y, w) bagging(x, y, 5, control = small, proximity = TRUE),
  adaboost = function(x, y, w) adaboost(x, y, 5, weights = w),
  boost = function(x, y, w) gradient_boost(x, y, 3, maxdepth = 3, weights = w, folds = 2)
)
fits <- seeded(c(
  lapply(learners, function(learner) learner(named, firms$pair, firms$weights)),
  lapply(learners, function(learner) learner(named, firms$number, firms$weights)),
  list(
    random_forest(named, firms$many, 20, maxnodes = 6, balance = "down"),
    random_forest(named, firms$number, 5, maxnodes = 6, quantreg = TRUE),
    adaboost(named, firms$pair, 5, balance = "down"),
    gradient_boost(named, firms$pair, 3, maxdepth = 3, balance = "smote"),
    adaboost(named, firms$pair, 5) |>
      calibrate(later$x, y = later$pair, method = "isotonic") |>
      set_cutoff("youden", later$x, y = later$pair)
  )
))

# The most elements, or rows, of anything inside an object.
longest <- function(object) {
  inner <- c(if (is.list(object)) unclass(object), attributes(object))
  max(NROW(object), vapply(inner, longest, 0))
}

test_that("a slim model has nothing by row, and predicts and explains as the whole one does", {
  for (fit in fits) {
    thin <- unserialize(serialize(slim(fit), NULL))
    expect_gte(longest(fit), 2000)
    expect_lt(longest(thin), 500)
    expect_length(grepRaw("firm_", serialize(thin, NULL)), 0L)
    expect_identical(class(thin), class(fit))
    expect_identical(augment(thin, new$x), augment(fit, new$x))
    expect_identical(shap(thin, new$x), shap(fit, new$x))
    expect_identical(importance(thin), importance(fit))
    expect_identical(plan_model(thin, onnx_engine), plan_model(fit, onnx_engine))
    expect_identical(slim(thin), thin)
  }
})

test_that("every call on a slim model gives the whole one's result, or says what is missing", {
  for (fit in fits) {
    thin <- slim(fit)
    rows <- cbind(new$x, y = if (is.null(fit$classes)) new$number else new$pair)
    if (length(fit$classes) > 2L) rows$y <- new$many
    calls <- alist(
      predict(m), predict(m, rows, type = "leaf"), predict(m, rows, type = "vote"), residuals(m),
      assess(m), assess(m, rows), augment(m, data = named), error_curve(m), error_curve(m, rows),
      margins(m), margins(m, rows), proximity(m), proximity(m, rows), outliers(m, rows),
      proximity(m, named, oob.prox = TRUE), prototypes(m, rows), grow(m, named, 2)$ntree,
      c(m, m)$ntree, importance(m, "local"), importance(m, class = "failed"), var_imp(m), tidy(m),
      glance(m)$nobs, get_tree(m, 1), partial_dependence(m, rows, "a"), model.frame(m),
      predict(calibrate(m), rows), predict(calibrate(m, rows), rows), rules(prune(m, cp = 0.05)),
      predict(set_cutoff(m, 0.2), rows), is.null(plot(m)), predict(m, rows, type = "quantile"),
      predict(m, rows, interval = "prediction", level = 0.8765), reason_codes(m, rows),
      gains_table(m), gains_table(m, rows)
    )
    withr::local_pdf(NULL)
    for (call in calls) {
      whole <- try_quietly(eval(call, list(m = fit)))
      if (is.null(whole)) next
      found <- tryCatch(suppressWarnings(eval(call, list(m = thin))), error = identity)
      if (inherits(found, "error")) {
        expect_match(conditionMessage(found), "`slim\\(\\)` removed", label = deparse1(call))
      } else {
        expect_identical(found, whole, label = deparse1(call))
      }
    }
  }
})

test_that("a slim model of counts or of times keeps no rows, and gives the same rates and risks", {
  skip_if_not_installed("survival")
  responses <- list(
    cbind(firms$years, firms$events), survival::Surv(round(firms$years, 1L), firms$events > 0)
  )
  for (y in responses) {
    data <- replace(named, "y", list(y))
    for (fit in seeded(list(
      cart(y ~ ., data, xval = 0), bagging(named, y, 3, control = small),
      gradient_boost(named, y, 3, maxdepth = 3, folds = 2)
    ))) {
      expect_lt(longest(slim(fit)), 500)
      expect_identical(predict(slim(fit), new$x), predict(fit, new$x))
      expect_identical(shap(slim(fit), new$x), shap(fit, new$x))
    }
  }
})

test_that("a slim model gives the same intervals", {
  for (fit in seeded(lapply(learners[c("forest", "boost")], function(learner) {
    learner(named, firms$number * exp(firms$x$k %in% 1:2), firms$weights)
  }))) {
    interval <- function(fit, level) predict(fit, new$x, interval = "prediction", level = level)
    expect_false(is.null(fit$noise))
    expect_identical(interval(slim(fit), 0.9), interval(fit, 0.9))
    expect_identical(interval(slim(fit), 0.975), interval(fit, 0.975))
  }
})

test_that("a slim model prints, and can get a cut-off from new rows", {
  thin <- slim(fits$forest)
  expect_match(printed(thin), "from 2,?000 rows.*It is slim")
  expect_match(printed(summary(thin)), "Most important")
  expect_identical(printed(slim(fits$tree)), printed(fits$tree))
  expect_identical(
    set_cutoff(thin, "youden", new$x, y = new$pair)$cutoff,
    set_cutoff(fits$forest, "youden", new$x, y = new$pair)$cutoff
  )
  expect_refusal(slim(random_forest(mpg ~ ., mtcars, 2, keep.forest = FALSE)), "did not keep")
})
