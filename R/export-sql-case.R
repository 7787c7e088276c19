# A plan's trees for SQLite, which has no arrays: each is one CASE expression.

# SQLite parses a sum of up to 1,000 terms.
max_terms <- 500L

#' The trees are added in their order, so that the sums are `predict()`'s to the last bit
#' @param names The names of the steps that are the plan's totals.
#' @return A list of `sql_step()`.
#' @noRd
totals_by_case <- function(plan, names, writer) {
  cases <- sql_cases(plan$trees, plan$features, writer)
  features <- steps_in(plan$features)
  chains <- Map(function(name, cases) {
    parts <- split(cases, (seq_along(cases) - 1L) %/% max_terms)
    own <- c(sprintf("%s_%d", name, seq_along(parts)[-1L]), name)
    lapply(seq_along(parts), function(i) {
      terms <- c(sql_step_names(own[i - 1L], writer), parts[[i]])
      sql_step(own[i], paste(terms, collapse = "\n + "), c(features, own[i - 1L]))
    })
  }, names, split(cases, plan$trees$total))
  unlist(unname(chains), recursive = FALSE)
}

#' A string for each tree
#'
#' A split's less branched child goes under THEN, and the other goes on with the same CASE. So the
#' nesting is at most the logarithm of the leaves, whatever the depth. In preorder, each node is
#' then one piece of text.
#' @noRd
sql_cases <- function(trees, features, writer) {
  layout <- case_layout(trees)
  if (layout$nesting > writer$max_nesting) {
    abort(c(
      "A tree of this model is too branched for {writer$name}.",
      "Any tree of up to {2^writer$max_nesting} leaves fits."
    ))
  }
  node <- layout$preorder
  is_split <- trees$left[node] > 0L
  right_first <- layout$right_first[node]
  takes_missing <- is_split & trees$missing_right[node] == right_first
  set <- trees$set[node] * is_split
  is_cut <- is_split & set == 0L
  role <- 1L + layout$opens[node] + 2L * is_split
  x <- c("", vapply(features, sql_formula, "", writer))
  feature <- 1L + trees$feature[node] * is_split
  any_column <- sql_step_names(steps_in(features)[1L], writer)
  around_cut <- strsplit(sprintf(writer$compared, "@", any_column), "@", fixed = TRUE)[[1L]]
  pieces <- list(
    start = c(" ELSE ", " ", " WHEN ", " CASE WHEN ")[role],
    feature = x[feature],
    before_cut = c("", paste(c(" <", " >="), around_cut[1L]))[1L + is_cut * (1L + right_first)],
    cut_or_value = ifelse(is_split, replace(trees$cut[node], !is_cut, NaN), trees$value[node]),
    after_cut = c("", around_cut[2L])[1L + is_cut],
    before_set = c("", " IN ", " NOT IN ")[1L + (set > 0L) * (1L + takes_missing)],
    set = c("", sprintf("(%s)", vapply(trees$sets, toString, "")))[1L + set],
    or_missing = replace(paste(" OR", x, "IS NULL")[feature], !takes_missing, ""),
    end = c(" END", "", " THEN", " THEN")[role]
  )
  in_core(core_paste_runs(pieces, cumsum(layout$size[trees$root]), writer$infinity))
}

#' @return A list, by node: the `size` of its branch, whether its `right_first`, whether it `opens`
#'   an expression. Also the nodes in `preorder`, and the greatest `nesting`.
#' @noRd
case_layout <- function(trees) {
  levels <- splits_by_depth(trees)
  size <- rep(1L, length(trees$left))
  nesting <- place <- integer(length(size))
  right_first <- opens <- logical(length(size))
  for (splits in rev(levels)) {
    left <- trees$left[splits]
    size[splits] <- 1L + size[left] + size[left + 1L]
    right_first[splits] <- nesting[left + 1L] < nesting[left]
    is_even <- nesting[left] == nesting[left + 1L]
    nesting[splits] <- pmax(nesting[left], nesting[left + 1L]) + is_even
  }
  place[trees$root] <- cumsum(size[trees$root]) - size[trees$root] + 1L
  opens[trees$root] <- TRUE
  for (splits in levels) {
    first <- trees$left[splits] + right_first[splits]
    opens[first] <- TRUE
    place[first] <- place[splits] + 1L
    place[trees$left[splits] + !right_first[splits]] <- place[first] + size[first]
  }
  list(
    size = size, right_first = right_first, opens = opens, preorder = order(place),
    nesting = max(nesting)
  )
}
