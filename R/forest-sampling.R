#' How each tree's sample is drawn, as the core takes it
#'
#' Units, which are rows, groups, or the people in a table of counts, are drawn from pools, which
#' are strata.
#' @param prune Whether half of the units left out are set aside for pruning, a logical.
#' @noRd
new_sampling <- function(input, sampsize = NULL, replace = TRUE, prune = FALSE, balance = NULL) {
  replace <- check_flag(replace, "replace")
  strata <- input$strata %||% if (length(sampsize) > 1L && is.factor(input$y)) input$y
  has_groups <- !is.null(input$groups) && !isTRUE(input$has_copies)
  strata <- strata %||% if (!is.null(balance) && !has_groups) class_strata(input$y)
  units <- sampling_units(input, strata)
  pools <- units$pools
  count <- function(pools, total) if (is.null(pools)) total else tabulate(pools, nlevels(pools))
  available <- count(pools, units$n)
  sizes <- if (is.null(sampsize)) {
    if (replace) available else ceiling(0.632 * available)
  } else if (has_groups) {
    check_sampsize(sampsize, available, levels(pools), "group")
  } else {
    n_rows <- count(strata, input$predictors$n_rows)
    ceiling(check_sampsize(sampsize, n_rows, levels(pools), "row") * available / pmax(n_rows, 1))
  }
  list(
    n_rows = input$predictors$n_rows, n_units = units$n, groups = units$groups,
    people = input$people, pool_of_unit = if (!is.null(pools)) as.integer(pools),
    sizes = as.integer(sizes), replace = replace, prune = prune,
    # Whether some units are in every sample, so that out-of-bag figures cannot speak for them.
    always_in = any(sizes > 0 & (available == 1L | (!replace & sizes == available)))
  )
}

#' The number `n` of units, each row's among any `groups`, and each unit's among any `pools`
#' @noRd
sampling_units <- function(input, strata) {
  people <- input$people
  if (!is.null(people)) {
    rows <- c(seq_along(people), rep(seq_along(people), people - 1L))
    return(list(n = length(rows), pools = strata[rows]))
  }
  groups <- input$groups
  if (isTRUE(input$has_copies) && !is.null(strata)) {
    groups <- number_by_appearance(pair_up(groups, as.integer(strata)))
  }
  n <- max(groups %||% input$predictors$n_rows)
  list(n = n, groups = groups, pools = strata_of_units(strata, groups))
}

strata_of_units <- function(strata, groups) {
  if (is.null(strata) || is.null(groups)) {
    return(strata)
  }
  of_group <- strata[match(seq_len(max(groups)), groups)]
  if (any(of_group[groups] != strata)) {
    abort(c(
      "A group has rows in several strata, so it cannot be drawn from one.",
      "Give {.arg strata} that are constant within each group, or one number as {.arg sampsize}."
    ))
  }
  of_group
}

check_sampsize <- function(sampsize, available, pools, unit) {
  if (is.numeric(sampsize)) {
    sampsize <- trunc(sampsize + 1e-8) # As randomForest takes 0.632 * n.
  }
  if (length(sampsize) == 1L || is.null(pools)) {
    total <- check_count(sampsize, "sampsize", max = sum(available))
    # Rounding the running total shares out the remainders and keeps the sum.
    return(diff(c(0, round(total * (cumsum(available) / sum(available))))))
  }
  sizes <- check_by_class(sampsize, pools, "sampsize", zero = TRUE)
  over <- which(sizes > available)[1L]
  if (!is.na(over)) {
    abort(paste(
      "{.arg sampsize} asks for {sizes[over]} {unit}s of {.val {pools[over]}},",
      "which has {available[over]}."
    ))
  }
  sizes
}
