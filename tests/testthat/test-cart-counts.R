claims_formula <- cbind(years, claims) ~ .

# Counts from 0 to hundreds, with ties, factors and perhaps missing values; the response is `y`.
random_counts <- function(n, gaps = 0) {
  d <- data.frame(
    a = rnorm(n), b = round(runif(n), 1L), f = factor(sample(letters[1:5], n, TRUE)),
    o = ordered(sample(4L, n, TRUE))
  )
  d$c <- d$a + rnorm(n)
  exposure <- rexp(n) + 0.01
  rate <- 10^runif(1L, -0.7, 2) * exp(0.6 * d$a + d$b * (d$f %in% c("b", "e")))
  for (name in c("a", "f")) d[[name]][runif(n) < gaps] <- NA
  d$y <- cbind(exposure, rpois(n, rate * exposure))
  d
}

test_that("a Poisson tree is rpart's, with weights, missing values and any shrinkage", {
  skip_if_not_installed("rpart")
  set.seed(1)
  found <- lapply(1:24, function(i) {
    data <- random_counts(sample(c(60L, 400L), 1L), gaps = if (i %% 3L == 0L) 0.1 else 0)
    arguments <- list(
      formula = y ~ ., data = data, parms = list(shrink = sample(c(0.3, 1, 3), 1L)), xval = 0,
      weights = if (i %% 2L == 0L) runif(nrow(data)), cp = 0.005
    )
    fit_differences(fit_cart(arguments), fit_rpart(arguments), data)
  })
  expect_false(any(grepl("unexplained", unlist(found))))
  expect_gt(mean(lengths(found) == 0L), 0.3)
})

test_that("the whole object is rpart's, cross-validation included", {
  skip_if_not_installed("rpart")
  formula <- skips ~ Opening + Solder + Mask + PadType + Panel
  both <- lapply(list(cart, rpart::rpart), function(grow) {
    set.seed(2)
    grow(formula, rpart::solder.balance, method = "poisson")
  })
  for (part in c("cptable", "where", "variable.importance", "method", "numresp")) {
    expect_equal(both[[1L]][[part]], both[[2L]][[part]], label = part)
  }
  expect_equal(unlist(both[[1L]]$parms), unlist(both[[2L]]$parms))
  expect_equal(both[[1L]]$y, both[[2L]]$y, ignore_attr = TRUE)
  for (type in c("vector", "matrix")) {
    expect_equal(predict(both[[1L]], type = type), predict(both[[2L]], type = type))
  }
  expect_equal(unname(residuals(both[[1L]])), residuals(both[[2L]]))
})

test_that("every search finds the cut that brute force does", {
  gain_of <- function(left, y, w) {
    fit <- function(rows) {
      rate <- sum(w[rows] * y[rows, 2L]) / sum(w[rows] * y[rows, 1L])
      glm_deviance(y[rows, 2L], y[rows, 1L] * rate, w[rows])
    }
    fit(TRUE) - fit(left) - fit(!left)
  }
  set.seed(3)
  for (n in c(12L, 100L, 900L)) {
    for (base in c(0.1, 500)) {
      d <- data.frame(x = rnorm(n), z = replace(rnorm(n), 1:3, NA))
      d$y <- cbind(rexp(n), 0)
      d$y[, 2L] <- rpois(n, base * d$y[, 1L]) + (seq_len(n) == 5L)
      fit <- stump(d, weights = rexp(n))
      for (name in c("x", "z")) {
        has <- !is.na(d[[name]])
        x <- d[[name]][has]
        gain_at <- function(cut) gain_of(x < cut, d$y[has, ], fit$weights[has])
        gains <- vapply(sort(x)[-1L], gain_at, 0)
        expect_equal(fit$splits[name, "improve"], max(gains))
      }
    }
  }
})

test_that("an offset is an exposure, in fitting, pruning and assessing", {
  set.seed(4)
  d <- motor_policies(3000, base = 0.5)
  held <- motor_policies(1000, base = 0.5)
  folds <- rep_len(1:5, nrow(d))
  plain <- cart(claims_formula, d, cp = 0.001, xval = folds)
  by_offset <- claims ~ . - years + offset(log(years))
  offset <- cart(by_offset, d, method = "poisson", cp = 0.001, xval = folds)
  expect_equal(offset$cptable, plain$cptable)
  expect_equal(predict(offset, held[1:4]), predict(plain, held))
  expect_equal(assess(offset, held)$estimate, assess(plain, held)$estimate)
  expected <- held$years * unname(predict(plain, held))
  expect_equal(augment(offset, held)$.resid, held$claims - expected)
  expect_equal(
    cross_validate(by_offset, d, cart, folds = folds, method = "poisson", xval = 0)$summary,
    cross_validate(claims_formula, d, cart, folds = folds, xval = 0)$summary
  )
  deviances <- vapply(plain$cptable[, "CP"], function(cp) {
    glm_deviance(held$claims, held$years * predict(prune(plain, cp), held))
  }, 0)
  best <- prune(plain, plain$cptable[which.min(deviances), "CP"])
  expect_equal(prune(offset, newdata = held)$frame, best$frame)
})

test_that("a regression tree is grown without its offset, and predicts with it", {
  cars <- transform(mtcars, rest = mpg + hp / 20)
  fit <- cart(mpg ~ wt + qsec + offset(-hp / 20), cars, xval = 0, model = TRUE, y = FALSE)
  plain <- cart(rest ~ wt + qsec, cars, xval = 0)
  expect_equal(fit$frame, plain$frame)
  expect_equal(predict(fit, cars[9:1, ]), (predict(plain) - cars$hp / 20)[9:1])
  expect_equal(predict(fit) + residuals(fit), setNames(cars$mpg, rownames(cars)))
  expect_equal(model.offset(model.frame(fit)), -cars$hp / 20)
  expect_equal(predict(update(fit, . ~ . - qsec)), predict(update(plain, . ~ wt)) - cars$hp / 20)
  cars$wt[2L] <- NA
  expect_equal(predict(fit, cars, na.action = na.omit), predict(fit)[-2L])
  expect_refusal(cart(factor(am) ~ wt + offset(hp), cars), "no offset")
})

test_that("residuals are those of glm() on the leaves", {
  set.seed(5)
  d <- motor_policies(1000, base = 2)
  fit <- cart(claims_formula, d, parms = list(shrink = 0), xval = 0)
  peer <- glm(claims ~ factor(fit$where) + offset(log(years)), poisson, d)
  for (type in c("pearson", "deviance")) {
    expect_equal(residuals(fit, type), residuals(peer, type), tolerance = 1e-6)
  }
})

test_that("held-out errors are relative to the root's, and finite, by either method", {
  set.seed(6)
  d <- motor_policies(600, base = 0.3)
  folds <- rep_len(1:3, nrow(d))
  fit <- cart(claims_formula, d, parms = list(method = "sqrt"), xval = folds, cp = 0.001)
  error <- function(held, training) {
    sum((sqrt(held$claims) - sqrt(held$years * sum(training$claims) / sum(training$years)))^2)
  }
  held_out <- sum(vapply(1:3, function(k) error(d[folds == k, ], d[folds != k, ]), 0))
  expect_equal(fit$cptable[1L, "xerror"], held_out / error(d, d))
  expect_equal(fit$parms, c(shrink = 0, method = 2))
  unshrunk <- cart(claims_formula, d, parms = list(shrink = 0), xval = folds, cp = 0.001)
  expect_true(any(unshrunk$frame$yval == 0))
  expect_true(all(is.finite(c(unshrunk$cptable, residuals(unshrunk, "pearson")))))
})

test_that("one rate for all rows gives a root, and the units of exposure change only the rates", {
  d <- data.frame(x = 1:60, t = rep(c(0.1, 0.7, 3), 20L))
  expect_equal(unname(cart(cbind(t, 3 * t) ~ x, d)$cptable[1L, ]), c(0, 0, 1, 1, 0))
  set.seed(7)
  d <- motor_policies(1000, base = 1)
  years <- cart(claims_formula, d, xval = 0)
  seconds <- cart(claims_formula, transform(d, years = years * 3e7), xval = 0)
  expect_equal(predict(seconds) * 3e7, predict(years))
})

test_that("monotone rates and hyperplanes work", {
  set.seed(8)
  d <- motor_policies(2000, base = 1)
  fit <- cart(claims_formula, d, monotone = c(power = 1), cp = 0, xval = 0)
  rates <- vapply(seq(40, 200, 10), function(p) predict(fit, transform(d, power = p)), d$age)
  expect_true(all(diff(t(rates)) >= 0))
  expect_equal(sum(residuals(fit, "deviance")^2), sum(fit$frame$dev[fit$frame$var == "<leaf>"]))
  d$claims <- rpois(nrow(d), d$years * ifelse(d$noise + (d$age - 49) / 18 > 0, 4, 1))
  oblique <- cart(claims_formula, d, questions = "hyperplane")
  expect_match(rules(oblique)$rule[1L], "age.*noise|noise.*age")
})

test_that("a Poisson tree prints, plots and suits other packages", {
  set.seed(9)
  d <- motor_policies(1000, base = 1)
  fit <- cart(claims_formula, d, model = TRUE)
  expect_output(print(fit), "Poisson regression tree.*rate")
  expect_output(summary(fit), paste0("events=", sum(d$claims)))
  expect_equal(sum(rules(fit)$events), sum(d$claims))
  expect_output(print(rules(fit)), "then rate = ")
  explained <- shap(fit, d[1:5, ])
  expect_equal(rowSums(explained$values) + explained$baseline, predict(fit, d[1:5, ]))
  draw_to_nowhere()
  expect_no_error(plot(fit))
  skip_if_not_installed("rpart.plot")
  skip_if_not_installed("partykit")
  expect_no_error(rpart.plot::rpart.plot(fit))
  expect_equal(unname(predict(partykit::as.party(fit), d, type = "node")), unname(fit$where))
})

test_that("a method or parms that does not suit the response is refused", {
  expect_refusal(cart(Species ~ ., iris, method = "poisson"), "needs counts.*holds classes")
  expect_refusal(cart(cbind(wt, carb) ~ hp, mtcars, method = "anova"), "holds counts")
  expect_refusal(cart(I(4 - carb) ~ hp, mtcars, 1:32, -1, method = "poisson"), "row 30 has -2")
  expect_refusal(cart(cbind(wt, carb) ~ hp, mtcars, parms = list(shrink = -1)), "shrink")
  expect_refusal(cart(cbind(wt, carb) ~ hp, mtcars, parms = list(split = "gini")), "split")
  expect_refusal(cart(carb ~ wt + offset(3 * hp), mtcars, method = "poisson"), "exp\\(offset\\)")
})
