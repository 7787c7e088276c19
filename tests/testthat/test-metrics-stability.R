loans <- seeded(loan_data())
later <- seeded(loan_data(1000L), 2L)
models <- seeded(loan_models(loans))

index_of <- function(before, after) {
  before <- proportions(table(before))
  after <- proportions(table(after))
  sum((after - before) * log(after / before))
}

index_by_deciles <- function(before, after) {
  edges <- c(-Inf, quantile(before, 1:9 / 10, type = 1L), Inf)
  index_of(cut(before, edges), cut(after, edges))
}

bands_of <- function(drift, variable) {
  bands <- attr(drift, "bands")
  bands[bands$variable == variable, ]
}

test_that("the index is that of the reference's deciles, or of the levels", {
  later$debt <- later$debt + 0.5
  later$sector[1:300] <- "agri"
  drift <- stability(models$logistic, loans, later[names(later) != "default"])
  expect_identical(drift$variable, c("score", "debt", "cash", "noise", "sector"))
  expect_equal(drift$psi, c(
    index_by_deciles(loan_risk(models$logistic, loans), loan_risk(models$logistic, later)),
    unname(mapply(index_by_deciles, loans[2:4], later[2:4])), index_of(loans$sector, later$sector)
  ))
  expect_equal(stability(models$logistic, loans, loans)$psi, rep(0, 5L))
})

test_that("one sample in twenty exceeds chance", {
  fit <- lm(risk ~ debt + cash + noise, loans)
  exceeds <- seeded(replicate(100L, {
    with(stability(fit, loan_data(400L), loan_data(300L)), psi > chance)
  }))
  expect_lt(abs(mean(exceeds) - 0.05), 0.035)
})

test_that("a forest's training rows get their out-of-bag scores", {
  loans$default[1:5] <- NA
  forest <- seeded(random_forest(loan_formula, loans, ntree = 200L))
  expect_lt(stability(forest, loans, later)$psi[1L], 0.1)
  expect_gt(stability(forest, loans[2000:1, ], later)$psi[1L], 0.25)
  expect_warning(stability(models$boosted, loans, later), "may seem to drift")
})

test_that("missing values and new levels are bands, and empty bands are finite", {
  later$sector <- replace(as.character(later$sector), 1:150, rep(c("mining", "", NA), 50L))
  later$cash[1:100] <- NA
  later$noise <- later$noise + 100
  for (fit in models[c("tree", "forest", "logistic")]) {
    expect_silent(drift <- stability(fit, loans, later))
    expect_true(all(is.finite(drift$psi)))
    sectors <- bands_of(drift, "sector")
    expect_identical(sectors$band, c("agri", "build", "retail", "mining", "(missing)"))
    expect_equal(sectors$newdata[4:5], c(0.05, 0.1))
    expect_equal(bands_of(drift, "cash")$psi[11L], (0.1 - 0.5 / 2000) * log(0.1 / (0.5 / 2000)))
  }
})

test_that("constant, empty, logical, date and infinite columns have bands", {
  before <- data.frame(
    y = 1:100, flat = 0, empty = NA_real_, flag = c(TRUE, FALSE), ratio = c(Inf, 1:99),
    day = as.Date("2020-01-01") + 0:99, score = 1:2
  )
  after <- transform(before, flat = c(0, 2), empty = 1, flag = TRUE, day = day + 50)
  drift <- stability(cart(y ~ ., before), before, after, bands = 2L)
  expect_identical(drift$variable[1L], "score.1")
  expect_identical(drift$psi[-1L] > 0.25, c(TRUE, TRUE, TRUE, FALSE, TRUE, FALSE))
  expect_identical(bands_of(drift, "flat")$band, c("= 0", "> 0"))
  expect_identical(bands_of(drift, "day")$band, c("<= 2020-02-19", "> 2020-02-19"))
})

test_that("a weight stands for so many rows, on either side", {
  loans$w <- rep(0:3, 500L)
  later$w <- rep(1:2, 500L)
  repeated <- function(rows) rows[rep(seq_len(nrow(rows)), rows$w), ]
  psi <- function(...) stability(models$logistic, ...)$psi
  expect_equal(psi(loans, later, weights = w), psi(repeated(loans), repeated(later)))
  expect_equal(psi(loans, later, weights = list("w", NULL)), psi(repeated(loans), later))
  expect_equal(psi(loans, later, weights = list(NULL, later$w / 7)), psi(loans, repeated(later)))
})

test_that("the variables are the columns that a model reads, and any response has a score", {
  fit <- lm(mpg ~ log(wt) + poly(hp, 2) * am + disp - disp, mtcars)
  expect_identical(stability(fit, mtcars, mtcars)$variable, c("score", "wt", "hp", "am"))
  drift <- stability(cart(Species ~ ., iris), iris, iris[1:100, ])
  expect_identical(bands_of(drift, "score")$band, levels(iris$Species))
  x <- as.matrix(mtcars[2:4])
  rows <- data.frame(x = I(x))
  expect_identical(stability(cart(mpg ~ x, mtcars), rows, rows)$psi, rep(0, 4L))
})

test_that("bad input is refused", {
  expect_refusal(stability(models$tree, loans, later[0L, ]), "`newdata` must be .* with rows")
  expect_refusal(stability(models$tree, loans, later[-2L]), "`newdata` needs the column `debt`")
  expect_refusal(stability(models$tree, loans), "`newdata` must be given")
  expect_refusal(stability(models$tree, loans, later, weights = list(1)), "a list of two")
})

test_that("the plots return what they draw", {
  drift <- stability(models$logistic, loans, transform(later, noise = noise + 1))
  expect_draws(drawn <- plot(drift, n = 2L))
  expect_identical(drawn$variable, c("score", "noise"))
  expect_draws(drawn <- plot(drift, "sector"))
  expect_identical(drawn, bands_of(drift, "sector"))
  expect_refusal(plot(drift, "size"), "variable")
})

test_that("boosting scores each row by a fold's model, and counts only rows that were held out", {
  fit <- seeded(gradient_boost(loan_formula, loans, ntree = 30L, learning_rate = 0.02, folds = 3L))
  scores <- drifting_scores(fit, list(loans, later))
  expect_equal(scores[[1L]]$values, unname(fit$held_out$scores[, 2L]))
  expect_lt(stability(fit, loans, later)$psi[1L], 0.05)

  fit <- seeded(gradient_boost(loan_formula, loans, ntree = 30L, validation = 0.25))
  aside <- loans[!is.na(fit$held_out$scores[, 1L]), ]
  score_against <- function(reference) unlist(stability(fit, reference, later)[1L, -1L])
  expect_equal(score_against(loans), score_against(aside))
  expect_silent(assess(fit))
  expect_warning(stability(slim(fit), loans, later), "may seem to drift")
})

test_that("a shift of the exposure is laid to its column", {
  before <- seeded(transform(data.frame(a = runif(500), years = runif(500)), k = rpois(500, years)))
  fit <- seeded(gradient_boost(k ~ a + offset(log(years)), before, 5, objective = "poisson"))
  before$a <- seeded(runif(500))^2
  shown <- capture.output(print(stability(fit, before, transform(before, years = 3 * years))))
  expect_match(shown, "years", all = FALSE)
})
