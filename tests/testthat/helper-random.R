# Random data and arguments for the property tests: mostly sensible, often awkward, sometimes wrong.

one_of <- function(...) ...elt(sample.int(...length(), 1L))

happens <- function(chance) stats::runif(1L) < chance

draw_from <- function(values, n) values[sample.int(length(values), n, replace = TRUE)]

random_column <- function(n) {
  column <- one_of(
    rnorm(n), rnorm(n), rexp(n), rpois(n, 2), draw_from(c(TRUE, FALSE), n), rep(1, n),
    draw_from(c(-Inf, 0, 1, 2, Inf), n), runif(n, -1, 1) * 1.7e308, rnorm(n) * 1e-310,
    1 + draw_from(0:3, n) * .Machine$double.eps, draw_from(c(-1L, 1L) * .Machine$integer.max, n),
    factor(draw_from(letters[1:3], n), letters[1:4]), factor(draw_from(1:70, n)),
    factor(rep("a", n)), ordered(draw_from(1:4, n)), addNA(factor(draw_from(c("u", "v", NA), n))),
    draw_from(c("a\u00f1o", "{x}", "a,b", "%s", "`", ""), n),
    as.Date("2024-01-01") + draw_from(0:400, n), .POSIXct(1.7e9 + runif(n) * 1e6, "UTC"),
    as.difftime(rexp(n), units = "days")
  )
  column[runif(n) < one_of(0, 0, 0, 0, 0, 0.1, 0.1, 0.6, 1)] <- NA
  column
}

random_response <- function(n) {
  y <- one_of(
    factor(ifelse(runif(n) < 0.3, "Yes", "No")), factor(ifelse(runif(n) < 0.3, "Yes", "No")),
    ifelse(runif(n) < 0.05, "rare", "{common}"), runif(n) < 0.5, factor(draw_from(1:3, n)),
    factor(draw_from(c("a", "c"), n), c("a", "b", "c")), ordered(draw_from(1:9, n)),
    factor(rep("a", n), c("a", if (happens(0.5)) "b")),
    rnorm(n), rnorm(n), rpois(n, 1), rep(2, n), 1e9 + rnorm(n) / 1e3, rnorm(n) * 1e49
  )
  with_holes(y)
}

with_holes <- function(values) replace(values, runif(length(values)) < one_of(0, 0, 0, 0.2), NA)

random_amounts <- function(n) {
  with_holes(one_of(rexp(n), rexp(n), 1 + rpois(n, 2), rep(1, n), 10^runif(n, -20, 20)))
}

random_counts <- function(n) {
  cbind(random_amounts(n), one_of(rpois(n, 1), rpois(n, 0.05), rpois(n, 1e9), rep(1, n), rexp(n)))
}

random_times <- function(n) {
  times <- random_amounts(n) * (runif(n) > one_of(0, 0, 0.2))
  events <- runif(n) < one_of(0.6, 0.6, 0.05, 1)
  if (n == 0L) numeric() else if (happens(0.8)) {
    survival::Surv(times, events)
  } else {
    survival::Surv(times, 2 * times + 1, events)
  }
}

#' @param response A function of the number of rows, which gives the column `y`.
random_frame <- function(response = random_response) {
  n <- if (happens(0.2)) one_of(0L, 1L, 2L, 3L, 5L) else one_of(12L, 33L, 64L, 150L)
  names <- c("a", "b", "debt/equity", "a\u00f1o", "2024 sales", "{z}", "%d")
  names <- sample(names, one_of(1, 2, 5))
  data <- list2DF(lapply(stats::setNames(nm = names), function(name) random_column(n)), n)
  if (happens(0.1)) data$m <- matrix(rnorm(2L * n), n, 2L)
  data$y <- response(n)
  data
}

# Rows to predict: those of training, or some of them, perhaps with holes or a column of a new type.
random_rows <- function(data) {
  if (happens(0.6)) {
    return(data)
  }
  data <- data[draw_from(seq_len(nrow(data)), min(nrow(data), one_of(0L, 1L, 2L, 20L))), ]
  n <- nrow(data)
  data[[1L]] <- one_of(data[[1L]], data[[1L]][rep(NA_integer_, n)], random_column(n))
  data
}

wrong_value <- function() {
  one_of(
    NULL, NA, NaN, Inf, -1, 0, 0.5, 1e12, "", "text", NA_character_, TRUE, c(1, 2), c("a", NA),
    numeric(), character(), list(), list(1, "a"), factor("a"), matrix(1, 2L, 2L), 1i, as.raw(1L),
    data.frame(), data.frame(q = 1), identity, Sys.Date()
  )
}

# A value that would make sense for an argument of this name, in some function.
sensible_value <- function(name, data) {
  n <- nrow(data)
  classes <- if (!is.matrix(data$y)) levels(as.factor(data$y)) else "none"
  k <- min(length(classes), 9L)
  loss <- function() matrix(rexp(k * k), k) * (1 - diag(k))
  switch(name,
    weights = one_of(rexp(n), rpois(n, 1), rep(1e-300, n), 10^runif(n, -30, 30)),
    subset = one_of(runif(n) < 0.7, draw_from(seq_len(n), n)),
    groups = draw_from(seq_len(one_of(1L, 4L, 20L)), n),
    strata = one_of(data$y, draw_from(1:3, n)),
    cls = draw_from(c("p", "q"), n),
    na.action = one_of(stats::na.omit, stats::na.exclude, stats::na.pass),
    class = , positive = classes[sample.int(max(k, 1L), 1L)],
    loss = loss(),
    classwt = rexp(k),
    cutoff = one_of(runif(1L), prop.table(rexp(k))),
    sampsize = one_of(1, ceiling(n / 2), rep(2, k)),
    parms = one_of(
      list(split = "information"), list(prior = prop.table(rexp(k))), list(loss = loss())
    ),
    control = cart_control(minsplit = one_of(1, 5), cp = one_of(0, 0.1), xval = one_of(0, 3),
                           usesurrogate = one_of(0, 1, 2)),
    risk = "brier",
    balance = one_of("down", "up", "smote", "rose"),
    questions = one_of("hyperplane", "ball", "random", c("threshold", "hyperplane", "ball")),
    monotone = stats::setNames(one_of(-1, 1), names(data)[1L]),
    algorithm = one_of("SAMME", "M2", "M1", "R2"),
    objective = one_of("huber", "quantile", "poisson", "gamma", "tweedie"),
    lambda = one_of(0, 1e12),
    probs = , times = one_of(runif(3L), 0:1),
    coeflearn = one_of("Breiman", "Freund", "Zhu"),
    xtest = random_rows(data),
    validation = one_of(0.3, random_rows(data)),
    sampler = one_of("smote", "rose", "upsample", "downsample"),
    rule = one_of("1se", "min"),
    shares = one_of(c(a = 0.5, b = 0.3, c = 0.2), c(a = 0.99, b = 0.01)),
    ratio = , p = , level = , target = , cp = , learning_rate = , hmult.majo = , hmult.mino = ,
    improve = , rate = , specificity = , alarm_cost = one_of(runif(1L), 0.01, 1),
    N = , perc.over = , perc.under = one_of(1, 50, 100, 300),
    cost = rexp(one_of(2L, ncol(data) - 1L)),
    threads = one_of(1L, 2L),
    k = , n = , ntree = , mtry = , nodesize = , maxnodes = , maxdepth = , minbucket = , nPerm = ,
    minsplit = , patience = , n_points = , nNbr = , repeats = , bins = , digits = , row = ,
    max_leaves = , mtryStart = , iter = , maxsurrogate = , maxcompete = , folds = ,
    bands = one_of(1L, 2L, 3L, 5L),
    replace = , importance = , localImp = , norm.votes = , proximity = , oob.prox = , boos = ,
    keep.inbag = , prune = , model = , predict.all = , nodes = , individual = , centre = ,
    keep_range = , optimism = , doBest = , do.trace = , quantreg = happens(0.7)
  )
}

# These go straight to base graphics, which checks them.
graphical_arguments <- c("col", "main")

# Values for some arguments of `definition` besides those `given`, one of which may be wrong.
random_arguments <- function(definition, given, data) {
  defaults <- formals(definition)
  free <- setdiff(names(defaults)[-1L], c(names(given), "...", graphical_arguments, "file"))
  chosen <- free[runif(length(free)) < min(0.3, 3 / length(free))]
  values <- lapply(stats::setNames(nm = chosen), function(name) {
    is_choice <- is.call(defaults[[name]]) && identical(defaults[[name]][[1L]], quote(c))
    choices <- if (is_choice) eval(defaults[[name]])
    if (is.character(choices)) draw_from(choices, 1L) else sensible_value(name, data)
  })
  arguments <- c(given, Filter(Negate(is.null), values))
  candidates <- setdiff(c(names(given), free), "")
  if (length(candidates) > 0L && happens(0.15)) {
    arguments[draw_from(candidates, 1L)] <- list(wrong_value())
  }
  arguments
}
