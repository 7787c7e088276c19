# The interval of an area under the ROC curve, from each row's placement.

# A class's variance is pulled up towards `typical_variance()` as if by so many rows.
typical_rows <- 3

#' Each row's part in the error of a sum of the classes' mean placements
#' @param members A list with the positions of each class's rows.
#' @noRd
placement_terms <- function(placements, members, weights) {
  for (rows in members) {
    placements[rows] <- mean_terms(placements[rows], weights[rows])
  }
  placements
}

#' DeLong's variance, by class
#' @noRd
delong_variances <- function(terms, members) {
  vapply(members, function(rows) variance_of_sum(terms[rows]), 0)
}

#' The variance of one class's placements that is usual at an area
#'
#' It is the mean of Hanley and McNeil's two, as in Newcombe (2006).
#' @noRd
typical_variance <- function(auc) {
  auc * (1 - auc) * ((1 - auc) / (2 - auc) + auc / (1 + auc)) / 2
}

#' The factor on each class's variance for lying in few of the groups, up to its rows in each
#' @noRd
scarcity_effects <- function(members, groups, level) {
  if (is.null(groups)) {
    return(1)
  }
  n_groups <- count_groups(groups)
  vapply(members, function(rows) {
    own <- count_groups(groups[rows])
    effect <- student_effect(own, level) / student_effect(min(length(rows), n_groups), level)
    min(effect, length(rows) / own)
  }, 0)
}

#' A score interval: the areas from which the estimate is within so many of their own errors
#'
#' The variance follows the area as `typical_variance()` does, and is scaled to be DeLong's at the
#' estimate. A few events that all happen to score high would make that far too small, so a class's
#' variance is believed only as far as many rows carry it.
#' @noRd
area_interval <- function(auc, placements, members, weights, groups, level) {
  if (any(lengths(members) < 2L)) {
    return(c(lower = NA_real_, upper = NA_real_))
  }
  auc <- clamp(auc, 0, 1)
  terms <- placement_terms(placements, members, weights)
  sizes <- vapply(members, function(rows) effective_size(rep(TRUE, length(rows)), weights[rows]), 0)
  carriers <- vapply(members, function(rows) {
    squares <- sum_by_group(terms[rows], groups[rows])^2
    if (any(squares > 0)) sum(squares)^2 / sum(squares^2) else 0
  }, 0)
  # Both in units of the typical variance. A row takes part in 2 of every k pairs of k classes.
  typical <- (2 / length(members))^2 / sizes
  observed <- delong_variances(terms, members) / max(typical_variance(auc), .Machine$double.eps)
  shrunk <- (carriers * observed + typical_rows * typical) / (carriers + typical_rows)
  # A group may have rows of several classes, whose terms then add up (Obuchowski, 1997).
  scale <- sum(pmax(observed, shrunk) * scarcity_effects(members, groups, level)) *
    design_effect(terms, groups, level)
  z <- stats::qnorm((1 + level) / 2)
  limit_below <- function(estimate) {
    gap <- function(area) estimate - area - z * sqrt(scale * typical_variance(area))
    # An estimate of 1 is a root itself.
    start <- min(estimate, 1 - 1e-12)
    if (gap(start) >= 0) estimate else stats::uniroot(gap, c(0, start), tol = 1e-12)$root
  }
  c(lower = limit_below(auc), upper = 1 - limit_below(1 - auc))
}

#' `area_interval()` of paired rows. With many classes, a row's placements in all contests add up.
#' @noRd
auc_interval <- function(auc, paired, positive, level) {
  if (is.na(auc)) {
    return(c(NA, NA))
  }
  if (is.null(positive)) {
    contests <- balanced_contests(paired)
    k <- length(contests)
    placements <- 0
    for (scored in contests) {
      share <- ifelse(scored$is_positive, 1 / k, 1 / (k * (k - 1)))
      placements <- placements + share * in_core(core_placements(scored))
    }
    members <- split(seq_along(paired$truth), paired$truth)
    members <- members[lengths(members) > 0L]
  } else {
    scored <- against_rest(positive, paired)
    placements <- in_core(core_placements(scored))
    members <- list(which(scored$is_positive), which(!scored$is_positive))
  }
  area_interval(auc, placements, members, paired$weights, paired[["groups"]], level)
}
