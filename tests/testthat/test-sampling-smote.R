with_ids <- function(data) cbind(data, id = seq_len(nrow(data)))

# For each new row, the row among its seed's `neighbours` towards which it lies, and how far.
trace_steps <- function(new, d, neighbours) {
  steps <- vapply(seq_len(nrow(new)), function(i) {
    seed <- new$id[i]
    near <- neighbours[, seed]
    gap <- function(name) (new[[name]][i] - d[[name]][seed]) / (d[[name]][near] - d[[name]][seed])
    on_line <- which(abs(gap("a") - gap("b")) < 1e-8)[1L]
    c(partner = near[on_line], rank = on_line, gap = gap("a")[on_line])
  }, double(3L))
  as.data.frame(t(steps))
}

# For each row, how many of its k nearest among all rows are of another class.
count_others <- function(d, k) {
  near <- brute_neighbours(d[c("a", "b")], k)
  colSums(matrix(d$y[near] != d$y[col(near)], k))
}

test_that("new rows lie uniformly on the segments to their seeds' k nearest neighbours", {
  set.seed(1)
  d <- unbalanced(no = 1000, yes = 30)
  d <- with_ids(d[order(d$y == "no"), ])
  result <- smote(y ~ a + b, d, k = 3)
  expect_identical(unmarked(result[1:1030, ]), d)
  steps <- trace_steps(new_rows(result), d, brute_neighbours(d[1:30, c("a", "b")], 3))
  expect_false(anyNA(steps))
  expect_gt(ks.test(steps$gap, "punif")$p.value, 1e-4)
  expect_gt(chisq.test(tabulate(steps$rank, 3))$p.value, 1e-4)
  expect_setequal(tabulate(new_rows(result)$id, 30), c(32, 33))
})

test_that("a transformed term decides the neighbours", {
  set.seed(2)
  d <- unbalanced(no = 300, yes = 30)
  d <- with_ids(d[order(d$y == "no"), ])
  new <- new_rows(smote(y ~ a + log(b), d, k = 2))
  expect_false(anyNA(trace_steps(new, d, brute_neighbours(cbind(d$a, log(d$b))[1:30, ], 2))))
})

test_that("a gap for each column fills the box", {
  set.seed(3)
  d <- data.frame(a = c(0, 1, 5:1004 / 3), b = c(0, 1, 5:1004 / 3), y = rep(1:0, c(2, 1000)))
  new <- new_rows(smote(y ~ ., d, k = 1, gap = "column"))
  expect_lt(abs(cor(new$a, new$b)), 0.15)
  expect_gt(ks.test(c(new$a, new$b), "punif")$p.value, 1e-4)
})

test_that("other units or a constant column give the same rows", {
  set.seed(4)
  d <- unbalanced(no = 100, yes = 30)
  run <- function(data) withr::with_seed(1, smote(y ~ ., data))
  expect_equal(run(transform(d, b = b / 1e6))$a, run(d)$a)
  expect_equal(run(transform(d, constant = 3))$a, run(d)$a)
})

test_that("equal levels are near, and a new row takes its neighbours' commonest level", {
  set.seed(5)
  rare <- data.frame(a = rnorm(40), f = sample(letters[1:4], 40, TRUE), y = "yes")
  d <- with_ids(rbind(rare, data.frame(a = rnorm(840), f = "z", y = "no")))
  new <- new_rows(smote(y ~ a + f, d))
  distances <- all_distances(cbind(rare$a, match(rare$f, letters)), c(FALSE, TRUE))
  for (seed in 1:40) {
    votes <- table(rare$f[order(distances[seed, ])[1:5]])
    expect_setequal(new$f[new$id == seed], names(votes)[votes == max(votes)])
  }
})

test_that("k is lowered for a small class, and no missing value is invented", {
  set.seed(6)
  for (size in 1:5) {
    d <- unbalanced(no = 20, yes = size)
    d$f <- "only"
    expect_warning(result <- smote(y ~ ., d), "`k` is lowered", class = "arboleda_warning")
    expect_false(anyNA(result))
    expect_equal(class_sizes(result), c(no = 20, yes = 20))
    expect_identical(range(result$a[result$y == "yes"]), range(d$a[d$y == "yes"]))
  }
})

test_that("perc.over and perc.under give DMwR's sizes", {
  set.seed(7)
  d <- unbalanced(no = 100, yes = 10)
  sizes <- function(...) unname(class_sizes(smote(y ~ ., d, ...)))
  expect_equal(sizes(perc.over = 200), c(40, 30))
  expect_equal(sizes(perc.under = 100), c(20, 30))
  expect_equal(sizes(perc.over = 350, perc.under = 500), c(150, 40))
  expect_equal(sizes(perc.over = 55, perc.under = 150), c(7, 15))
  expect_refusal(sizes(perc.over = 2), "percentage")
  expect_refusal(sizes(ratio = 1, perc.over = 200), "either")
  three <- class_sizes(smote(y ~ ., unbalanced(a = 50, b = 10, c = 40), perc.over = 200))
  expect_equal(c(three[["b"]], sum(three)), c(30, 70))
})

test_that("the borderline variants seed just the rows in danger", {
  set.seed(8)
  d <- with_ids(unbalanced(no = 500, yes = 100))
  in_danger <- which(d$y == "yes" & count_others(d, 10) %in% 5:9)
  for (variant in c("borderline", "borderline2")) {
    new <- new_rows(smote(y ~ a + b, d, variant = variant))
    expect_setequal(new$id, in_danger)
    expect_equal(nrow(new), 400)
  }
  steps <- trace_steps(new, d, brute_neighbours(d[c("a", "b")], 5))
  expect_false(anyNA(steps))
  expect_lt(max(steps$gap[d$y[steps$partner] == "no"]), 0.5)
  expect_gt(max(steps$gap), 0.9)
})

test_that("ADASYN seeds in proportion to the neighbours of other classes", {
  set.seed(9)
  d <- with_ids(unbalanced(no = 400, yes = 50, maybe = 80))
  new <- new_rows(smote(y ~ a + b, d, variant = "adasyn"))
  for (class in c("yes", "maybe")) {
    others <- count_others(d, 5)[d$y == class]
    due <- (400 - length(others)) * others / sum(others)
    expect_lt(max(abs(tabulate(new$id, nrow(d))[d$y == class] - due)), 1)
  }
  one_intruder <- data.frame(a = c(1:10, 5.4, 101:130), y = rep(c("yes", "no"), c(10, 31)))
  expect_equal(class_sizes(smote(y ~ a, one_intruder, variant = "adasyn")), c(no = 31, yes = 31))
})

test_that("classes that are far apart have no seeds for the variants", {
  d <- data.frame(a = c(1:12, 101:130), y = rep(c("yes", "no"), c(12, 30)))
  expect_warning(result <- smote(y ~ a, d, variant = "borderline"), "none was added")
  expect_identical(unmarked(result), d)
  expect_refusal(smote(y ~ a, d, variant = "adasyn"), "\"yes\"")
})
