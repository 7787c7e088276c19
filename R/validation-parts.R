# Dealing rows into parts, for splits and folds alike.

#' Each row's part, drawn at random
#' @param shares A numeric vector that sums to 1.
#' @param strata An integer vector: each row's stratum, numbered from 1.
#' @param groups `NULL`, or the same for groups.
#' @noRd
draw_parts <- function(shares, strata, groups) {
  is_single <- max(groups, 0L) == length(groups)
  if (is_single) deal_rows(shares, strata) else deal_groups(shares, strata, groups)
}

#' Each row's part: the rows line up by stratum, and the parts take evenly spaced turns
#'
#' Any stretch of such a deal, and so any stratum, is shared in nearly the right proportions. Its
#' start is the most exact, so the rarest stratum goes first. Shuffles settle every tie.
#' @noRd
deal_rows <- function(shares, strata) {
  precedence <- sample.int(length(shares))
  counts <- tabulate(strata)
  places <- order(order(counts, sample.int(length(counts))))
  shuffled <- replace(strata, sample.int(length(strata)), seq_along(strata))
  line <- shuffled[order(places[strata[shuffled]])]
  due <- shares * length(strata)
  sizes <- floor(due + 1e-9)
  raised <- order(sizes - due, precedence)[seq_len(length(strata) - sum(sizes))]
  sizes[raised] <- sizes[raised] + 1
  parts <- rep(seq_along(shares), sizes)
  replace(parts, line, parts[order((sequence(sizes) - 0.5) / shares[parts], precedence[parts])])
}

#' Each row's part, where whole groups go in turn to the part that they least unbalance
#'
#' Those that weigh most in their strata go first, in a jittered order so that repeats differ.
#' @inheritParams draw_parts
#' @noRd
deal_groups <- function(shares, strata, groups) {
  bulk <- core_totals_by(1 / tabulate(strata)[strata], groups, max(groups))
  turns <- order(order(bulk * stats::runif(length(bulk), 1, 3), decreasing = TRUE))[groups]
  core_deal_groups(strata, turns, shares, sample.int(length(shares)))[turns]
}

#' A matrix of each row's fold, numbered from 1, with a column for each repetition
#' @param sample A list from `read_validation_data()`.
#' @noRd
make_folds <- function(folds, repeats, sample) {
  repeats <- check_count(repeats, "repeats")
  groups <- sample$groups
  rows <- sample$rows
  units <- groups %||% seq_along(rows)
  copies <- sample$copies %||% units
  if (max(units) < 2L) {
    abort("Cross-validation needs at least two {if (is.null(groups)) 'rows' else 'groups'}.")
  }
  if (is.numeric(folds) && length(folds) == 1L) {
    if (isTRUE(folds > max(units))) {
      abort("There are {max(units)} {if (is.null(groups)) 'rows' else 'groups'}, too few for
             {folds} folds.")
    }
    k <- check_count(folds, "folds", 2L, max(units))
    check_fits_in_memory(4 * length(rows) * repeats, "The folds")
    units <- if (max(copies) >= k) copies else units
    return(replicate(repeats, draw_parts(rep(1 / k, k), sample$strata, units)))
  }
  if (repeats > 1L) {
    abort("{.arg repeats} needs a number of {.arg folds}, as fixed folds are the same every time.")
  }
  if (!is.null(sample$copies) && !are_many_copies(copies, class_numbers(sample$y))) {
    copies <- units
  }
  if (identical(folds, "loo")) {
    return(matrix(copies))
  }
  # A copy joins the fold of its first row. If that empties a fold, the rows are dealt afresh.
  apply(given_folds(folds, groups, rows, sample$n_rows), 2L, function(fold) {
    joined <- fold[match(copies, copies)]
    if (all(fold %in% joined)) joined else (copies - 1L) %% max(fold) + 1L
  })
}

given_folds <- function(folds, groups, rows, n_rows) {
  if (is.vector(folds, "list")) {
    held <- unlist(folds, use.names = FALSE)
    if (!is.numeric(held) || length(held) != n_rows || !setequal(held, seq_len(n_rows))) {
      abort("A list of {.arg folds} must give each fold's held-out rows, with every row just once.")
    }
    folds <- rep(seq_along(folds), lengths(folds))[order(held)]
  }
  if (NROW(folds) != n_rows) {
    expected <- sprintf("a number, \"loo\", or a fold for each of %d rows", n_rows)
    abort_argument(folds, "folds", expected)
  }
  columns <- if (is.matrix(folds) || is.data.frame(folds)) as.data.frame(folds) else list(folds)
  vapply(unname(as.list(columns)), function(labels) {
    fold <- as.integer(factor(row_values(labels, "folds", rows, n_rows)))
    if (max(fold) < 2L) {
      abort("{.arg folds} must name at least two folds.")
    }
    if (!is.null(groups) && any(fold != fold[match(groups, groups)])) {
      abort("{.arg folds} puts rows of one of the {.arg groups} in different folds.")
    }
    fold
  }, integer(length(rows)))
}
