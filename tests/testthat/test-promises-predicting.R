# What ?arboleda_inputs promises about new data, for each model and each function that reads them.

firms <- promised_firms()
fits <- lapply(promised_models, function(fit) fit(y ~ ., promised_firms(100L)))

for (model in names(fits)) {
  fit <- fits[[model]]
  scorers <- promised_scorers
  if (model == "cart") {
    scorers$prune <- function(fit, rows) prune(fit, newdata = rows)$frame
  } else {
    scorers$margins <- if (model != "gradient_boost") function(fit, rows) c(margins(fit, rows))
    scorers$error_curve <- function(fit, rows) error_curve(fit, rows)
    scorers$proximity <- function(fit, rows) proximity(fit, rows)
  }
  names(scorers) <- paste(names(scorers), "of", model)

  test_each(scorers, "columns match by name, and levels by label", function(score) {
    shuffled <- cbind(extra = "unused", rev(firms))
    shuffled$s <- factor(firms$s, c("retail", "mining", "agri", "build"))
    shuffled$y <- factor(firms$y, c("Yes", "No"))
    expect_identical(score(fit, shuffled), score(fit, firms))
  })

  test_each(scorers, "an unseen level is missing, with one warning", function(score) {
    with_level <- function(level) transform(firms, s = replace(s, 1:9, level))
    warnings <- capture_warnings(unseen <- score(fit, with_level("mining")))
    expect_length(warnings, 1L)
    expect_match(warnings, "`s`.*mining")
    expect_identical(unseen, score(fit, with_level(NA)))
  })

  test_each(scorers, "an absent or mistyped column is named", function(score) {
    expect_refusal(score(fit, firms[-2L]), "`b`")
    expect_refusal(score(fit, transform(firms, b = as.character(b))), "`b` must hold numbers")
  })

  test_each(scorers[1:3], "each row has its own result, in any batch", function(score) {
    holes <- transform(firms, a = replace(a, 5L, NA))
    by_row <- function(rows) {
      result <- score(fit, holes[rows, ])
      expect_identical(NROW(result), length(rows))
      matrix(result, length(rows))
    }
    whole <- by_row(seq_len(nrow(holes)))
    expect_false(anyNA(whole))
    for (rows in list(12L, c(12L, 5L, 12L, 1L))) {
      expect_identical(by_row(rows), whole[rows, , drop = FALSE])
    }
    by_row(integer())
  })
}

test_each(promised_models, "a first missing value follows the heavier child", function(fit) {
  for (heavier in c("low", "high")) {
    y <- rep(c("low", "high"), if (heavier == "low") c(90L, 20L) else c(20L, 90L))
    model <- fit(y ~ ., data.frame(a = seq_along(y), y = y))
    expect_identical(as.character(predict(model, data.frame(a = NA), type = "class")), heavier)
  }
})

test_each(promised_models, "ties are broken by a fixed rule", function(fit) {
  tied <- data.frame(a = rep(1:2, each = 20L), y = gl(2L, 1L, 40L))
  model <- suppressWarnings(fit(y ~ ., tied))
  classes <- lapply(1:5, function(seed) {
    withr::with_seed(seed, predict(model, tied, type = "class"))
  })
  expect_length(unique(classes), 1L)
})
