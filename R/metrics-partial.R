# Figures from part of an ROC curve: the area over a range of specificity, and its highest point.

#' @return `NULL`, or two increasing numbers.
#' @noRd
read_specificity <- function(specificity) {
  if (is.null(specificity)) {
    return(NULL)
  }
  range <- if (is.numeric(specificity) && !anyNA(specificity)) sort(specificity)
  range <- if (length(range) == 1L) c(range, 1) else range
  if (length(range) != 2L || range[1L] < 0 || range[2L] > 1 || range[1L] == range[2L]) {
    abort_argument(specificity, "specificity", "a range within 0 to 1, or its lower end")
  }
  as.double(range)
}

#' The area under a curve over a range of specificity
#' @param curve The result of `roc_curve()`.
#' @param range The result of `read_specificity()`.
#' @noRd
partial_area <- function(curve, range) {
  # Specificity falls from each point to the next, along a straight line.
  from <- curve$specificity[-nrow(curve)]
  to <- curve$specificity[-1L]
  inside <- which(from > to & from > range[1L] & to < range[2L])
  high <- pmin(from[inside], range[2L])
  low <- pmax(to[inside], range[1L])
  along <- (from[inside] - (high + low) / 2) / (from[inside] - to[inside])
  heights <- (1 - along) * curve$sensitivity[inside] + along * curve$sensitivity[inside + 1L]
  sum((high - low) * heights)
}

#' The partial area of paired rows and its limits
#'
#' Over the range's width it is a mean sensitivity, and gets the interval of a share of as many rows
#' as its variance is worth. That is DeLong's, of placements cut off at the ends of the range.
#' @noRd
partial_auc_figures <- function(paired, positive, range, level) {
  scored <- against_rest(positive, as_ranked(paired))
  members <- list(which(scored$is_positive), which(!scored$is_positive))
  if (any(lengths(members) == 0L)) {
    return(rep(NA_real_, 3L))
  }
  traced <- in_core(core_roc(scored, TRUE))
  curve <- as_data_frame(traced$curve)
  share <- partial_area(curve, range) / diff(range)
  heights <- curve$sensitivity[findInterval(-range, -curve$specificity)]
  placements <- traced$placements
  placements[members[[1L]]] <- clamp(placements[members[[1L]]], range[1L], range[2L])
  placements[members[[2L]]] <- clamp(placements[members[[2L]]], heights[2L], heights[1L])
  terms <- placement_terms(placements / diff(range), members, scored$weights)
  # Few events may all lie on one side of the range, and so show no variance.
  by_variance <- share * (1 - share) / sum(delong_variances(terms, members))
  size <- min(effective_size(scored$is_positive, scored$weights), by_variance, na.rm = TRUE) /
    design_effect(terms, paired[["groups"]], level)
  diff(range) * c(share, binomial_interval(share, size, level))
}

#' The Kolmogorov-Smirnov statistic
#' @noRd
greatest_gap <- function(curve) {
  max(abs(curve$sensitivity + curve$specificity - 1))
}

#' The limits of the Kolmogorov-Smirnov statistic
#'
#' The greatest of many gaps errs upwards, so the lower limit takes Kolmogorov's bound on all the
#' cut-offs at once, and the upper one the normal bound on a single cut-off.
#' @param ks The estimate.
#' @noRd
ks_interval <- function(ks, paired, positive, level) {
  if (is.na(ks)) {
    return(c(NA, NA))
  }
  scored <- against_rest(positive, as_ranked(paired))
  classes <- list(scored$is_positive, !scored$is_positive)
  members <- lapply(classes, which)
  groups <- paired[["groups"]]
  sizes <- vapply(classes, effective_size, 0, scored$weights)
  variance <- sum(scarcity_effects(members, groups, level) / sizes)
  if (!is.null(groups)) {
    terms <- placement_terms(in_core(core_placements(scored)), members, scored$weights)
    variance <- variance * design_effect(terms, groups, level)
  }
  # Sensitivity and specificity are both at least the gap, which bounds their variances.
  spread <- function(gap) sqrt(variance * max(gap, 0.5) * (1 - max(gap, 0.5)))
  limit <- function(z, end) {
    beyond <- function(gap) abs(gap - ks) - z * spread(gap)
    start <- min(ks, 1 - 1e-9)
    is_inside <- beyond(end) > 0 && beyond(start) < 0
    if (is_inside) stats::uniroot(beyond, sort(c(start, end)))$root else end
  }
  c(limit(sqrt(-2 * log((1 - level) / 2)), 0), limit(stats::qnorm((1 + level) / 2), 1))
}
