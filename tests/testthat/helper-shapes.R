# Predictions of a mean, or of the positive class's probability.
monotone_scores <- function(fit, data) {
  if (is.null(fit$classes)) predict(fit, data) else predict(fit, data, "prob")[, fit$positive]
}

# Every step of the prediction as one variable goes through `values`, for each row of `data`.
steps_along <- function(fit, data, variable, values) {
  moved <- data[rep(seq_len(nrow(data)), each = length(values)), ]
  moved[[variable]] <- rep(values, nrow(data))
  diff(matrix(monotone_scores(fit, moved), length(values)))
}

# For `mixed_data()`, of which `b` is constrained against its true effect.
mixed_directions <- c(a = 1, b = -1, o = 1)

# The least step in the permitted direction, on random grids and on new rows with many holes.
least_step <- function(fit) {
  rows <- mixed_data(40L, missing = 0.3)
  grids <- list(a = c(-Inf, sort(rnorm(25L)), Inf), b = sort(rexp(25L)), o = ordered(1:5))
  steps <- Map(function(variable, direction) {
    direction * steps_along(fit, rows, variable, grids[[variable]])
  }, names(mixed_directions), mixed_directions)
  expect_gt(max(steps$a), 0)
  min(unlist(steps))
}

# Two classes on either side of a slanted plane, or inside and outside a ball, among noise.
shaped_data <- function(n, kind) {
  d <- data.frame(a = rnorm(n), b = rnorm(n), noise = rnorm(n), f = gl(3L, 1L, n))
  d$y <- factor(if (kind == "ball") d$a^2 + d$b^2 < 1 else d$a + d$b > 0)
  d
}

# The frame's row at which each row comes to rest, by the documented formulas alone. A row must have
# one variable of each split.
walk_projections <- function(fit, data) {
  nodes <- node_table(fit)
  x <- data.matrix(data[fit$schema$names])
  value <- function(split, row) {
    terms <- fit$projections[[split]]
    if (is.null(terms)) {
      return(row[[rownames(fit$splits)[split]]])
    }
    parts <- stats::na.omit(terms$coefficient * (row[terms$variable] - terms$centre))
    if (terms$is_ball) sqrt(sum(parts^2)) else sum(parts)
  }
  unname(apply(x, 1L, function(row) {
    node <- 1L
    while (!nodes$is_leaf[node]) {
      split <- nodes$split[node]
      is_below <- value(split, row) < fit$splits[split, "index"]
      goes_left <- is_below == (fit$splits[split, "ncat"] < 0)
      node <- if (goes_left) nodes$left[node] else nodes$right[node]
    }
    node
  }))
}
