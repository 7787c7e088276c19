withr::local_seed(1)
firms <- seeded(firms_for_partners())

# Workers on this machine, which find the arboleda that is being tested.
local_cluster <- function(kind, n = 2L, env = parent.frame()) {
  skip_on_cran()
  skip_if_not_installed(kind)
  withr::local_envvar(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep), R_TESTS = "")
  cluster <- if (kind == "mirai") loopback_daemons(n) else parallel::makeCluster(n)
  withr::defer(stop_survivors(cluster), env)
  cluster
}

# stopCluster() gives up at the first dead worker of a socket cluster.
stop_survivors <- function(cluster) {
  if (inherits(cluster, "miraiCluster")) {
    return(parallel::stopCluster(cluster))
  }
  for (i in seq_along(cluster)) {
    tryCatch(parallel::stopCluster(cluster[i]), error = function(error) close(cluster[[i]]$con))
  }
}

loopback_daemons <- function(n) {
  utils::capture.output(cluster <- mirai::make_cluster(n, url = "tcp://127.0.0.1:0"))
  mirai::launch_local(n, .compute = attr(cluster, "id"))
  wait_until(mirai::status(cluster)$connections == n)
  cluster
}

wait_until <- function(condition) {
  for (attempt in 1:600) {
    if (eval.parent(substitute(condition))) break
    Sys.sleep(0.1)
  }
}

for (kind in c("parallel", "mirai")) {
  test_that(paste("a cluster of", kind, "gives the local result, or an error once a worker dies"), {
    cluster <- local_cluster(kind)
    for (fit_with in forest_variants(firms)) {
      spread <- seeded(fit_with(ntree = 15, cluster = cluster, threads = 1))
      expect_identical(but_for(spread), but_for(seeded(fit_with(ntree = 15))))
    }
    one <- seeded(bagging(mpg ~ ., mtcars, ntree = 1, cluster = cluster, threads = 1))
    expect_identical(one$forest, seeded(bagging(mpg ~ ., mtcars, ntree = 1))$forest)
    expect_identical(grow(one, mtcars, 5, cluster = cluster, threads = 1), grow(one, mtcars, 5))

    unsupervised <- function(...) but_for(seeded(random_forest(firms[1:4], ntree = 5, ...)))
    expect_identical(unsupervised(cluster = cluster, threads = 1), unsupervised())

    validate <- function(...) {
      result <- cross_validate(failed ~ . - risk, firms, random_forest,
        folds = 3, grid = list(sampler = c("none", "smote", "rose")), ntree = 8, threads = 1, ...
      )
      list(result, next_draw = runif(1))
    }
    expect_identical(seeded(validate(cluster = cluster)), seeded(validate()))
    knuth <- function(expr) withr::with_seed(1, expr, .rng_kind = "Knuth-TAOCP-2002")
    expect_identical(knuth(validate(cluster = cluster)), knuth(validate()))

    doomed <- parallel::clusterCall(cluster, Sys.getpid)[[2L]]
    dying <- function(formula, data) {
      if (Sys.getpid() == doomed) tools::pskill(doomed, tools::SIGKILL)
      lm(formula, data)
    }
    expect_error(
      cross_validate(mpg ~ wt, mtcars, dying, folds = 2, cluster = cluster), "worker .* died",
      class = "arboleda_error"
    )
    expect_refusal(bagging(mpg ~ ., mtcars, cluster = cluster), "worker")
  })
}

test_that("a worker's side of a cross-validation is as the session's would be", {
  cluster <- local_cluster("parallel")
  parallel::clusterSetRNGStream(cluster, 1)
  streams <- parallel::clusterEvalQ(cluster, .Random.seed)

  degree <- 2
  power <- function(x) x^degree
  with_settings <- function(...) function(formula, data) cart(formula, data, ...)
  own_formula <- function(formula, data) lm(mpg ~ power(hp), data)
  for (learner in list(lm, with_settings(minsplit = 4), own_formula)) {
    validate <- function(...) seeded(cross_validate(mpg ~ power(wt), mtcars, learner, 3, ...))
    expect_identical(validate(cluster = cluster), validate())
  }
  expect_identical(parallel::clusterEvalQ(cluster, .Random.seed), streams)

  noisy <- function(formula, data) {
    if (!"Cadillac" %in% data$make) warning("No Cadillac.")
    lm(formula, data)
  }
  cars <- transform(mtcars, make = sub(" .*", "", rownames(mtcars)))
  expect_warning(cross_validate(mpg ~ wt, cars, noisy, 3, cluster = cluster), "No Cadillac")
  expect_error(
    cross_validate(mpg ~ wt, mtcars, function(formula, data) stop("{Broken}"), cluster = cluster),
    "Fold 1 .*[{]Broken[}]", class = "arboleda_error"
  )
  fit <- do.call(bagging, list(mpg ~ ., mtcars, 2, cluster = cluster, threads = 1))
  expect_identical(fit$call$cluster, as.name("<SOCKcluster>"))

  # The first worker's death leaves the second one's reply unread.
  first <- parallel::clusterCall(cluster[1], Sys.getpid)[[1]]
  dying <- function(formula, data) {
    if (Sys.getpid() == first) tools::pskill(first, tools::SIGKILL)
    lm(formula, data)
  }
  expect_error(cross_validate(mpg ~ wt, mtcars, dying, cluster = cluster), "died")
  expect_error(bagging(mpg ~ ., mtcars, cluster = cluster[2]), "earlier call")
})

test_that("a worker with another version refuses the work", {
  reply <- work_on_share(1, list(name = "identity", version = "0.0.1", ticket = "a"))
  expect_refusal(read_reply(reply, "a"), "needs 0.0.1")
})

test_that("anything but a cluster is refused", {
  expect_refusal(bagging(mpg ~ ., mtcars, cluster = 2), "makeCluster")
  expect_error(cross_validate(mpg ~ ., mtcars, lm, cluster = list()), class = "arboleda_error")
})

test_that("forked sessions fit what this one does, after it has run threads", {
  skip_on_os("windows")
  fit <- function(seed) seeded(random_forest(failed ~ . - risk, firms, 20, threads = 2), seed)
  here <- lapply(1:2, fit)
  expect_identical(parallel::mclapply(1:2, fit, mc.cores = 2), here)
})
