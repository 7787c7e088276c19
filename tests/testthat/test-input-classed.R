skip_if_not_installed("haven")
skip_if_not_installed("bit64")
skip_if_not_installed("units")

registerS3method("as.double", "test_cents", function(x, ...) unclass(x) / 100)
registerS3method("[", "test_cents", function(x, i) structure(unclass(x)[i], class = "test_cents"))

# Each stores some whole numbers, of which any may be missing, in its own way.
disguises <- list(
  "SPSS codes" = function(x) haven::labelled_spss(replace(x, is.na(x), 99), na_values = 99),
  "SPSS range" = function(x) haven::labelled_spss(replace(x, is.na(x), 97), na_range = c(90, 99)),
  "labelled numbers" = function(x) haven::labelled(x, c(one = 1)),
  "integer64" = bit64::as.integer64,
  "integer64 in I()" = function(x) I(bit64::as.integer64(x)),
  "units" = function(x) units::set_units(x, "m"),
  "a user's class" = function(x) structure(x * 100, class = "test_cents")
)

with_column <- function(data, name, values) `[[<-`(data, name, value = values)
plain <- transform(input_firms(), n = replace(rep_len(-6:6, 40L), c(2L, 9L), NA) + 0)

for (kind in names(disguises)) {
  disguise <- disguises[[kind]]
  classed <- with_column(plain, "n", disguise(plain$n))

  test_that(paste("a predictor is read by its methods:", kind), {
    for (formula in c(y ~ n, y ~ scale(n), y ~ ifelse(is.na(n), 50, n), y ~ I(n * 0.5))) {
      expected <- training_matrix(read_model(formula, plain))
      input <- read_model(formula, classed)
      expect_equal(training_matrix(input), expected)
      expect_equal(new_matrix(input, classed), expected)
      expect_equal(new_matrix(input, plain), expected)
      expect_equal(new_matrix(read_model(formula, plain), classed), expected)
    }
    expect_identical(read_model(y ~ n, classed, na.action = na.omit)$n_dropped, 2L)
  })

  test_that(paste("a response and the row arguments are read by their methods:", kind), {
    input <- read_model(n ~ a, classed)
    expect_identical(input$y, plain$n[-c(2L, 9L)])
    expect_identical(read_response(input$schema, classed), plain$n)
    read <- function(as) {
      labels <- as(rep_len(-3:4, 40L) + 0)
      read_model(y ~ a, plain, weights = as(1:40 + 0), groups = labels, strata = labels,
                 subset = as(-c(1, 5)))[c("weights", "groups", "strata", "rows")]
    }
    expect_identical(read(disguise), read(identity))
    expect_refusal(read_model(y ~ a, classed, groups = n), "`groups`.*row 2")
    split <- function(data) {
      rownames(withr::with_seed(1L, split_data(data, strata = n))$test)
    }
    expect_identical(split(classed), split(plain))
  })

  test_that(paste("metrics and impute() read by the methods:", kind), {
    quietly <- function(code) suppressWarnings(code, "arboleda_warning")
    truth <- as.double(plain$n > 0)
    auc <- function(data) quietly(auroc(data$y, data$n, "No"))
    expect_identical(auc(classed), auc(plain))
    expect_identical(quietly(auroc(disguise(truth), plain$a)), quietly(auroc(truth, plain$a)))
    expect_identical(quietly(confusion(truth > 0, disguise(truth)))$metrics[["accuracy"]], 1)
    if (kind != "a user's class") {
      filled <- impute(y ~ ., classed, method = "median")$n
      expect_identical(class(filled), class(classed$n))
      expect_identical(as.double(filled), impute(y ~ ., plain, method = "median")$n)
    }
  })
}

test_that("missing codes in text and in conditions are missing, and value labels stay in terms", {
  text <- haven::labelled_spss(plain$s, na_values = "agri")
  expect_identical(read_model(y ~ s, with_column(plain, "s", text))$schema$levels[[1L]],
                   c("build", "retail"))
  classed <- with_column(plain, "n", disguises[["SPSS codes"]](plain$n))
  expect_identical(read_model(y ~ a, classed, subset = n > 2)$rows, which(plain$n > 2))
  coded <- with_column(plain, "y", haven::labelled(as.integer(plain$y), c(good = 1L, bad = 2L)))
  expect_identical(levels(read_model(haven::as_factor(y) ~ a, coded)$y), c("good", "bad"))
})

test_that("long integer64 groups stay apart", {
  firm <- bit64::as.integer64("9007199254740992") + rep(0:3, 10L)
  expect_identical(read_model(y ~ a, plain, groups = firm)$groups, rep(1:4, 10L))
})

test_that("new data in other units are converted, or refused by name", {
  with_b <- function(values, unit) {
    with_column(plain, "b", units::set_units(values, unit, mode = "standard"))
  }
  for (formula in c(y ~ b, y ~ log(b), y ~ scale(b))) {
    input <- read_model(formula, with_b(plain$b, "m"))
    expect_equal(new_matrix(input, with_b(plain$b / 1000, "km")), training_matrix(input))
    expect_refusal(new_matrix(input, with_b(plain$b, "kg")), "`b` is in kg")
  }
  schema <- read_model(b ~ a, with_b(plain$b, "m"))$schema
  expect_equal(read_response(schema, with_b(plain$b / 1000, "km")), plain$b)
  schema <- read_model(b ~ a, transform(plain, b = as.difftime(b, units = "days")))$schema
  hours <- transform(plain, b = as.difftime(b * 24, units = "hours"))
  expect_equal(read_response(schema, hours), plain$b)
})

test_that("a class that is no number is refused by name", {
  odd <- with_column(plain, "n", haven::labelled(plain$n))
  class(odd$n) <- c("test_opaque", "vctrs_vctr")
  expect_refusal(read_model(y ~ ., odd), "`n`")
})
