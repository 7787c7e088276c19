# Factors of many levels in an ensemble. Given the best of all their subsets, trees fit noise with
# them, and prefer them to any other predictor. So each becomes a number: its level's mean response,
# shrunk towards zero as far as the levels' spread is chance. No row's number rests on its own
# response (Prokhorenkova et al. 2018).

max_subset_levels <- 10L

# With fewer rows than this for each level, no effect of a level could show only in an interaction.
least_rows_to_interact <- 30

#' @param most_levels A count. A factor of no more levels stays as it is, if they have an effect.
#' @return `input` with its `level_numbers`: `NULL`, or three lists by predictor, with `NULL` for
#'   those that stay as they are. `scores` are by level, and then for missing values. `fitting` and
#'   `held_out` are by row.
#' @noRd
with_level_numbers <- function(input, most_levels = max_subset_levels) {
  if (!is.null(input$shared_numbers)) {
    return(with_shared_numbers(input))
  }
  predictors <- input$predictors
  # The levels of a table of counts have far more people than rows.
  candidates <- if (is.null(input$people)) which(predictors$n_levels > max_subset_levels)
  numbers <- NULL
  for (j in candidates) {
    n_codes <- predictors$n_levels[j] + 1L
    codes <- level_codes(predictors, j)
    n_used <- sum(tabulate(codes, n_codes - 1L) > 0L)
    if (n_used <= max_subset_levels) next
    found <- number_levels(codes, n_codes, input$y, input$weights, input$groups)
    # Only numbers that rest on the response need to differ between fitting and judging.
    if (n_used <= most_levels && !identical(found$fitting, found$held_out)) next
    numbers <- numbers %||% list()
    for (part in names(found)) {
      numbers[[part]] <- numbers[[part]] %||% vector("list", length(predictors$n_levels))
      numbers[[part]][[j]] <- found[[part]]
    }
  }
  input$level_numbers <- numbers
  input
}

#' A factor's codes, with missing values as one more level
#' @noRd
level_codes <- function(predictors, j) {
  codes <- as.integer(predictor_values(predictors, j))
  replace(codes, is.na(codes), predictors$n_levels[j] + 1L)
}

number_levels <- function(codes, n_codes, y, weights, groups, n_rows = length(codes)) {
  weights <- weights %||% rep(1, length(codes))
  target <- level_target(y, codes, n_codes, weights)
  # The rows of one group and level are alike for other reasons too, so they count as one part.
  part <- seq_along(codes)
  if (!is.null(groups)) {
    part <- number_by_appearance(codes + as.double(n_codes) * groups)
  }
  parts <- list(
    level = codes[!duplicated(part)], weight = core_totals_by(weights, part, max(part)),
    sum = core_totals_by(weights * target, part, max(part))
  )
  by_level <- function(values) core_totals_by(values, parts$level, n_codes)
  prior <- prior_weight(parts, by_level)
  if (is.infinite(prior)) {
    is_thick <- n_rows >= least_rows_to_interact * sum(by_level(parts$weight) > 0)
    scores <- is_thick * drop(scattered_columns(n_codes, 1L))
    return(list(scores = scores, fitting = scores[codes], held_out = scores[codes]))
  }
  totals <- lapply(parts[c("sum", "weight")], by_level)
  shrunk <- function(sum, weight) sum / (pmax(weight, 0) + prior)
  # In fitting, a part sees only those before it in a random order. Were it to see all the others,
  # its number would be lower the higher its own response, and trees would learn that.
  order <- order(parts$level, scattered_columns(length(parts$level), 1L))
  starts <- match(parts$level[order], parts$level[order])
  before <- function(values) {
    running <- cumsum(c(0, values[order]))
    replace(values, order, running[seq_along(order)] - running[starts])
  }
  list(
    scores = shrunk(totals$sum, totals$weight),
    fitting = shrunk(before(parts$sum), before(parts$weight))[part],
    held_out = shrunk(
      totals$sum[parts$level] - parts$sum, totals$weight[parts$level] - parts$weight
    )[part]
  )
}

standardised <- function(values, weights) {
  centred <- values - weighted_mean(values, weights)
  centred / max(sqrt(weighted_mean(centred^2, weights)), .Machine$double.xmin)
}

#' The scores of the classes that differ most between levels, by reciprocal averaging (Hill 1973)
#' @noRd
class_scores_by_row <- function(y, codes, n_codes, weights) {
  means_by <- function(values, by, n) {
    totals <- core_totals_by(weights, by, n)
    (core_totals_by(weights * values, by, n) / replace(totals, totals == 0, 1))[by]
  }
  target <- standardised(scattered_columns(nlevels(y), 1L)[y], weights)
  for (pass in seq_len(10L)) {
    target <- means_by(means_by(target, codes, n_codes), as.integer(y), nlevels(y))
    target <- standardised(target, weights)
  }
  target
}

#' The weight of rows that the overall mean is worth, beside a level's own
#'
#' It is the ratio of the variances within and between levels, by the method of moments: only the
#' level makes two of its parts vary together. It is infinite unless they do so beyond chance.
#' @param parts A list of each part's `weight`, and its weighted `sum` of the target.
#' @param by_level A function that totals a value of the parts.
#' @noRd
prior_weight <- function(parts, by_level) {
  weights <- by_level(parts$weight)
  over_pairs <- function(values, power = 1) {
    sum(((by_level(values)^2 - by_level(values^2)) / weights^power)[weights > 0])
  }
  covariation <- over_pairs(parts$sum)
  if (covariation <= 1e-8 + 2 * sqrt(2 * max(over_pairs(parts$sum^2, 2), 0))) {
    return(Inf)
  }
  between <- covariation / over_pairs(parts$weight)
  max((sum(parts$sum^2) / between - sum(parts$weight^2)) / sum(weights), 0.01)
}

#' Training rows as an ensemble's trees see them
#' @param role "fitting", or "held_out" for trees that were not fitted to the row.
#' @noRd
seen_as <- function(input, role) {
  input$predictors <- with_numbers(input$predictors, input$level_numbers[[role]])
  input$level_numbers <- NULL
  input
}

#' Any rows as an ensemble's trees see them. Those from `seen_as()` stay as they are.
#' @noRd
seen_by <- function(predictors, forest) {
  scores <- forest[["level_scores"]]
  if (is.null(scores)) {
    return(predictors)
  }
  if (!is.list(scores) || length(scores) != length(predictors$n_levels)) {
    abort("The model is damaged, in the scores of its levels.")
  }
  with_numbers(predictors, lapply(seq_along(scores), function(j) {
    if (predictors$n_levels[j] > 0L) scores[[j]][level_codes(predictors, j)]
  }))
}

#' @param columns `NULL`, or a list by predictor of `NULL` or the numbers that take its place.
#' @noRd
with_numbers <- function(predictors, columns) {
  for (j in which(!vapply(columns, is.null, NA))) {
    predictors$values[[j]] <- columns[[j]]
    predictors$n_levels[j] <- 0L
  }
  predictors
}
