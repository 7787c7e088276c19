# From a table's columns to the numbers that the trees see, as the steps of a plan.

#' @param level_scores `NULL`, or an ensemble's numbers for the levels of each predictor.
#' @return A list with two elements by predictor: its `formulas`, and the name of the `logarithms`
#'   that the trees took of it, or NA.
#' @noRd
plan_predictors <- function(schema, level_scores, plan) {
  wide <- names(schema$matrices)[vapply(schema$matrices, ncol, 0L) > 1L]
  if (length(wide) > 0L) {
    abort_term(wide[1L], "it has several columns")
  }
  kinds <- rep("numeric", length(schema$names))
  kinds[schema$logical] <- "logical"
  kinds[schema$coded] <- schema$kinds
  transforms <- lapply(schema$names, function(name) schema$transforms[[name]])
  formulas <- lapply(seq_along(kinds), function(j) {
    if (kinds[j] %in% level_kinds) {
      plan_levels(schema, j, transforms[[j]], level_scores[[j]], plan)
    } else if (is.null(transforms[[j]])) {
      read_input(plan, schema$names[j], kinds[j])
    } else {
      translate_under_logarithm(transforms[[j]], schema, plan)
    }
  })
  list(
    formulas = let_each(plan, formulas),
    logarithms = vapply(transforms, outer_logarithm, "", schema)
  )
}

#' Note a column among a plan's inputs
#' @return The formula of its number; for text, which has none, its name.
#' @noRd
read_input <- function(plan, column, kind) {
  plan$inputs[column] <- kind
  if (kind == "text") column else call("number", column)
}

#' The code of predictor `j`'s level, or the number that stands for it
#' @param transform `NULL`, or the predictor's, if it is a term of the formula.
#' @param scores `NULL`, or a number for each level and then for missing values.
#' @noRd
plan_levels <- function(schema, j, transform, scores, plan) {
  levels <- schema$levels[[j]]
  seen <- setdiff(seq_along(levels), schema$unused[[match(j, schema$coded)]])
  values <- replace(rep(NA_real_, length(levels)), seen, scores[seen] %||% seen)
  column <- if (is.null(transform)) schema$names[j] else factor_column(transform, schema)
  formula <- if (is.numeric(transform$inputs[[column]])) {
    call("lookup", read_input(plan, column, "numeric"), whole_levels(transform, levels), values)
  } else {
    plan_labels(read_input(plan, column, "text"), levels, values, isTRUE(schema$any_spelling))
  }
  if (is.null(scores)) formula else call("coalesce", formula, scores[[length(levels) + 1L]])
}

#' @param values A number or NA for each of the `levels`, one of which may be NA itself.
#' @param any_spelling Whether a label may differ from its level as in `match_spellings()`.
#' @noRd
plan_labels <- function(column, levels, values, any_spelling) {
  labels <- enc2utf8(levels[!is.na(levels)])
  trims <- any_spelling &&
    identical(spelt_levels(paste0(labels, " "), levels), match(labels, levels))
  if (any_spelling) {
    labels <- union(labels, usual_spellings(printable(labels)))
  }
  found <- values[spelt_levels(labels, levels)]
  formula <- call("decode", column, labels[!is.na(found)], found[!is.na(found)], trims)
  if (!anyNA(levels)) {
    return(formula)
  }
  call("ifelse", call("lacks", column), values[is.na(levels)], formula)
}

#' The engines differ in what they take for a letter, so a plan lists the spellings that it knows
#' @noRd
usual_spellings <- function(labels) {
  labels <- union(labels, plainly_typed(labels))
  labels <- unique(c(labels, chartr(" _", "--", labels), chartr(" -", "__", labels)))
  lower <- tolower(labels)
  capitalised <- function(pattern) gsub(pattern, "\\U\\1", lower, perl = TRUE)
  c(labels, lower, toupper(labels), capitalised("^(.)"), capitalised("(?<!\\S)(\\S)"))
}

#' The position of the level that `predict()` takes each label for, or NA
#'
#' What counts as a spelling depends on the mix of labels, so they are tried a few at a time.
#' @noRd
spelt_levels <- function(labels, levels) {
  codes <- match(labels, levels)
  open <- which(is.na(codes))
  for (few in split(open, seq_along(open) %/% ceiling(length(levels) / 10))) {
    codes[few] <- match_spellings(codes[few], labels[few], levels)
  }
  codes
}

#' The column of a term such as `factor(cyl)`
#' @noRd
factor_column <- function(transform, schema) {
  term <- transform$call
  is_plain <- base_function(term, schema) %in% c("factor", "as.factor", "ordered", "as.ordered") &&
    length(term) == 2L && is.name(term[[2L]])
  if (!is_plain) {
    abort_term(term_label(transform$written), "its levels are computed")
  }
  as.character(term[[2L]])
}

#' The numbers that the levels of such a term stand for. A fraction's label stands for many.
#' @noRd
whole_levels <- function(transform, levels) {
  numbers <- suppressWarnings(as.double(levels))
  if (anyNA(numbers) || any(numbers != round(numbers))) {
    abort_term(term_label(transform$written), "its levels are not whole numbers")
  }
  numbers
}
