withr::local_seed(1)
firms <- seeded(firms_for_partners())[-5L]

test_that("the step gives each sampler's rows in training, and leaves new data alone", {
  skip_without_partners("recipes")
  withr::local_seed(3)
  for (method in sampler_names) {
    recipe <- recipes::recipe(failed ~ ., firms) |>
      step_rebalance(recipes::all_outcomes(), method = method, ratio = 0.5, neighbors = 3, seed = 1)
    before <- .Random.seed
    prepared <- recipes::prep(recipe)
    expect_identical(.Random.seed, before)
    settings <- switch(method,
      smote = list(ratio = 0.5, k = 3), rose = , rebalance = list(p = 1 / 3), list(ratio = 0.5)
    )
    direct <- seeded(do.call(method, c(list(failed ~ ., firms), settings)))
    expect_equal(recipes::bake(prepared, NULL), direct, ignore_attr = TRUE)
    expect_equal(recipes::bake(prepared, firms), firms, ignore_attr = TRUE)
  }
})

test_that("columns of other roles play no part, and follow their rows", {
  skip_without_partners("recipes")
  labelled <- transform(firms, id = 1000 * seq_len(240))
  labelled$weight <- recipes::importance_weights(labelled$id / 1000)
  rows <- recipes::recipe(failed ~ ., labelled) |>
    recipes::update_role(id, new_role = "id") |>
    step_rebalance(failed, seed = 1) |>
    recipes::prep() |>
    recipes::bake(NULL)
  expect_identical(rows$debt, seeded(smote(failed ~ ., firms))$debt)
  expect_identical(rows$weight, recipes::importance_weights(rows$id / 1000))
})

test_that("the step prints, tidies and objects as steps do", {
  skip_without_partners("recipes")
  base <- recipes::recipe(failed ~ ., firms)
  recipe <- step_rebalance(base, failed, method = "rose", id = "a")
  expected <- tibble::tibble(terms = "failed", method = "rose", id = "a")
  expect_identical(tidy(recipe, 1), expected)
  expect_identical(tidy(recipes::prep(recipe), 1), expected)
  expect_match(cli::cli_fmt(print(recipe)), "Rebalancing by rose on: failed", all = FALSE)
  expect_true("arboleda" %in% generics::required_pkgs(recipe))
  expect_identical(nrow(recipes::bake(recipes::prep(step_rebalance(base)), NULL)), 240L)
  expect_error(recipes::prep(step_rebalance(base, failed, sector)), "one column")
  expect_error(recipes::prep(step_rebalance(base, failed, options = list(varian = 1))), "variant")
  expect_refusal(step_rebalance(base, failed, over_ratio = 1), "`ratio`")
})

test_that("a workflow tunes, on held-out rows that no sampler touched", {
  skip_without_partners("recipes", "parsnip", "workflows", "rsample", "tune", "yardstick")
  withr::local_seed(1)
  tune <- parsnip::tune
  recipe <- recipes::recipe(failed ~ ., firms) |>
    step_rebalance(failed, method = tune(), ratio = tune()) |>
    recipes::step_normalize(debt)
  forest <- parsnip::rand_forest("classification", trees = 30, min_n = tune()) |>
    parsnip::set_engine("arboleda")
  workflow <- workflows::workflow(recipe, forest)
  tuned <- tune::tune_grid(workflow, rsample::vfold_cv(firms, 2, strata = failed),
    grid = 3, metrics = yardstick::metric_set(yardstick::roc_auc),
    control = tune::control_grid(save_pred = TRUE)
  )
  expect_identical(nrow(tune::collect_notes(tuned)), 0L)
  expect_identical(sort(tune::collect_predictions(tuned)$.row), rep(1:240, each = 3L))
  expect_gt(min(tune::collect_metrics(tuned)$mean), 0.7)

  final <- tune::finalize_workflow(workflow, tune::select_best(tuned, metric = "roc_auc")) |>
    parsnip::fit(firms)
  expect_identical(nrow(predict(final, firms)), 240L)
  expect_error(assess(parsnip::extract_fit_engine(final)), "sampler's output")
  plain <- workflows::workflow(failed ~ ., parsnip::set_args(forest, min_n = 5)) |>
    parsnip::fit(firms)
  expect_s3_class(assess(parsnip::extract_fit_engine(plain)), "arboleda_assessment")
})

test_that("a step's own arguments are checked as it is made", {
  skip_if_not_installed("recipes")
  recipe <- recipes::recipe(cultivar ~ ., wine)
  wrong <- list(ratio = NaN, neighbors = 0, role = 0.5, trained = "", column = 1, id = NA)
  for (name in names(wrong)) {
    expect_refusal(do.call(step_rebalance, c(list(recipe, "cultivar"), wrong[name])), name)
  }
})

test_that("the step's rows do not depend on the kind of generator, which it leaves alone", {
  skip_without_partners("recipes")
  withr::local_preserve_seed()
  withr::defer(RNGkind("default", "default", "default"))
  recipe <- recipes::recipe(failed ~ ., firms) |> step_rebalance(failed, method = "rebalance")
  rows <- function() recipes::bake(recipes::prep(recipe), NULL)
  expected <- rows()
  kinds <- c("L'Ecuyer-CMRG", "Box-Muller", "Rounding")
  suppressWarnings(RNGkind(kinds[1L], kinds[2L], kinds[3L]))
  before <- .Random.seed
  expect_identical(rows(), expected)
  expect_identical(.Random.seed, before)
  rm(".Random.seed", envir = globalenv())
  expect_identical(rows(), expected)
  expect_false(exists(".Random.seed", globalenv()))
  expect_identical(RNGkind(), kinds)
})
