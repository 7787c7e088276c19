# The squared distances between all rows of a matrix, as the help of smote() defines them.
all_distances <- function(x, is_factor = logical(ncol(x))) {
  total <- matrix(0, nrow(x), nrow(x))
  for (j in seq_len(ncol(x))) {
    column <- x[, j]
    finite <- column[is.finite(column)]
    if (is_factor[j]) {
      column[is.na(column)] <- 0
      total <- total + outer(column, column, "!=")
    } else if (length(unique(finite)) > 1L) {
      column <- pmin(pmax(column, min(finite)), max(finite))
      column[is.na(column)] <- mean(finite)
      total <- total + (outer(column, column, "-") / sd(finite))^2
    }
  }
  diag(total) <- Inf
  total
}

# One column for each row, holding its k nearest others.
brute_neighbours <- function(x, k) {
  apply(all_distances(as.matrix(x)), 1L, function(distances) order(distances)[seq_len(k)])
}

# Classes of the given sizes, in random order, with two continuous predictors.
unbalanced <- function(...) {
  sizes <- c(...)
  y <- sample(factor(rep(names(sizes), sizes), names(sizes)))
  data.frame(a = rnorm(length(y), as.integer(y)), y = y, b = 100 * rexp(length(y)))
}

class_sizes <- function(data) c(table(data$y))

samplers <- list(
  upsample = upsample, downsample = downsample, rebalance = rebalance, smote = smote, rose = rose
)

new_rows <- function(data) data[is_synthetic(data), ]

# The data without a sampler's attributes and row names.
unmarked <- function(data) {
  class(data) <- setdiff(class(data), "arboleda_resample")
  if (nrow(data) == 0L || any(is_new_name(rownames(data)))) rownames(data) <- NULL
  data[names(data)]
}
