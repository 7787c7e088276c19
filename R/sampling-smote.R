# In the order of the core's SmoteVariant.
smote_variants <- c("standard", "borderline", "borderline2", "adasyn")

#' Balance classes with synthetic rows between neighbours (SMOTE)
#'
#' Adds rows to the smaller classes. Each new row is \eqn{x + u (z - x)}, where the seed \eqn{x} is
#' a row of the class, \eqn{z} is one of its `k` nearest neighbours in that class, and the gap
#' \eqn{u} is uniform between 0 and 1.
#'
#' Neighbours are exact. Each numeric term is divided by its standard deviation among the rows that
#' are searched, so units do not matter, and each factor that differs adds 1 to the squared
#' distance, as in SMOTE-NC. Memory is linear in the rows. Time is close to linear with a few
#' columns, and nears the square of a class's size with many.
#'
#' | Column | In a new row |
#' |---|---|
#' | numbers, times | A point between the seed and its neighbour |
#' | whole numbers, dates, ordered factor | That point, rounded |
#' | numbers with only two values | The value nearer to that point |
#' | factor, character, logical | The commonest value among the `k` neighbours; ties at random |
#' | not in the formula | The seed's value |
#'
#' Numbers are judged by their values, not by how they are stored, and keep their class. A term
#' such as `log(a)` is used for the distances, and the column `a` is interpolated. A missing number
#' stands at the mean for distances, and a new cell is missing only where its seed's is. `Inf`
#' stands at the class's largest finite value, and `-Inf` at its smallest. Rows without a class are
#' kept, and never used.
#'
#' | `variant` | Seeds |
#' |---|---|
#' | `"standard"` | All rows, evenly |
#' | `"borderline"` | Rows with 5 to 9 of other classes among their 10 nearest of all rows |
#' | `"borderline2"` | The same; \eqn{z} may be of another class, at most half-way to it |
#' | `"adasyn"` | In proportion to the rows of other classes among their `k` nearest of all rows |
#'
#' If a class has no such seeds, the borderline variants warn and leave it as it is, and ADASYN is
#' an error.
#'
#' @inheritParams upsample
#' @inheritSection upsample Resample the training rows only
#' @inherit upsample return
#' @param ratio The size to which the smaller classes are raised, as a multiple of the largest.
#' @param k The number of neighbours. It is lowered, with a warning, for a class of `k` rows or
#'   fewer.
#' @param variant A string that says which rows are seeds; see Details.
#' @param perc.over,perc.under Numbers that set the sizes as in DMwR, instead of `ratio`; if one is
#'   given, the other is 200. Only the rarest class grows, by one row a row for each full 100 of
#'   `perc.over`, or by that percentage if it is under 100. The other classes together are resized,
#'   as by [rebalance()], to `perc.under` percent of the number of new rows.
#' @param gap `"row"` for one gap a row, which puts it on the segment between the two rows, or
#'   `"column"` for one a column, as in Chawla's pseudocode, which puts it in the box they span.
#' @inheritParams arboleda_inputs
#' @references
#' Chawla, N. V., Bowyer, K. W., Hall, L. O. and Kegelmeyer, W. P. (2002). SMOTE: synthetic minority
#' over-sampling technique. *Journal of Artificial Intelligence Research*, 16, 321-357.
#'
#' Han, H., Wang, W.-Y. and Mao, B.-H. (2005). Borderline-SMOTE: a new over-sampling method in
#' imbalanced data sets learning. *Advances in Intelligent Computing*, 878-887.
#'
#' He, H., Bai, Y., Garcia, E. A. and Li, S. (2008). ADASYN: adaptive synthetic sampling approach
#' for imbalanced learning. *IEEE International Joint Conference on Neural Networks*, 1322-1328.
#' @seealso [rose()], [upsample()]. Other packages have a `smote()` too: see [arboleda-package].
#' @examples
#' flowers <- iris[c(51:100, 101:115), ]
#' balanced <- smote(Species ~ ., flowers)
#' table(balanced$Species)
#' plot(Petal.Width ~ Petal.Length, balanced,
#'   col = Species, pch = ifelse(is_synthetic(balanced), 3, 19)
#' )
#'
#' table(smote(Species ~ ., flowers, perc.over = 100, perc.under = 200)$Species)
#' @export
smote <- function(formula, data, ratio = 1, k = 5,
                  variant = c("standard", "borderline", "borderline2", "adasyn"),
                  perc.over = NULL, perc.under = NULL, gap = c("row", "column"),
                  threads = getOption("arboleda.threads", 2L), ...) {
  check_dots_empty(...)
  k <- check_count(k, "k")
  variant <- check_choice(variant, "variant", smote_variants)
  gap <- check_choice(gap, "gap", c("row", "column"))
  job <- new_job(threads)
  input <- read_sampler_input()
  if (is.null(perc.over) && is.null(perc.under)) {
    plan <- plan_by_ratio(input, ratio)
  } else if (missing(ratio)) {
    plan <- plan_by_percent(input, perc.over %||% 200, perc.under %||% 200)
  } else {
    abort("Give either {.arg ratio}, or {.arg perc.over} and {.arg perc.under}.")
  }

  growing <- which(plan$counts > 0)
  sizes <- input$sizes[growing]
  check_fits_in_memory(4 * max(0, sizes) * min(k, sum(input$sizes)), "The table of neighbours")
  warn_small_classes(sizes[sizes <= k], "`k` is lowered there to the number of other rows.")
  varied <- varied_columns(input)
  settings <- list(
    k = k, gap_per_column = gap == "column", domains = varied$domains,
    variant = match(variant, smote_variants) - 1L, space = logicals_as_factors(input)
  )
  made <- synthesise(input, varied, growing, function(class) {
    others <- if (variant != "standard") unlist(input$members[-class], use.names = FALSE)
    part <- core_smote(
      varied$predictors, input$members[[class]], plan$counts[[class]],
      c(settings, list(others = as.integer(others))), draw_seed(), job
    )
    if (length(part$seeds) == 0L) report_no_seeds(names(input$sizes)[class], variant)
    part
  })
  new_resample(input, "smote", plan$kept, plan$copied, made)
}

#' @inheritParams smote
#' @return A plan: the rows of the data that are `kept` and `copied`, and the `counts` of synthetic
#'   rows by class.
#' @noRd
plan_by_ratio <- function(input, ratio) {
  wanted <- raised_sizes(input$sizes, ratio)
  check_output_size(input, wanted)
  list(kept = seq_len(input$n_rows), counts = wanted - input$sizes)
}

plan_by_percent <- function(input, over, under) {
  over <- check_number(over, "perc.over", min = 0, above = TRUE)
  under <- check_number(under, "perc.under", min = 0)
  rare <- minority(input$sizes)
  size <- input$sizes[[rare]]
  count <- if (over < 100) (size * over) %/% 100 else size * (over %/% 100)
  if (count == 0) {
    abort("{.arg perc.over} is {over}, which adds no row to a class of {size}. It is a percentage.")
  }
  wanted <- c(size, floor(count * under / 100))
  check_output_size(input, c(wanted, count))
  groups <- list(input$members[[rare]], unlist(input$members[-rare], use.names = FALSE))
  plan <- draw_rows(input, groups, wanted)
  plan$kept <- c(plan$kept, input$unlabelled)
  plan$counts <- replace(numeric(length(input$sizes)), rare, count)
  plan
}

report_no_seeds <- function(class, variant) {
  advice <- "{.code variant = \"standard\"} uses every row."
  if (variant == "adasyn") {
    abort(c("No row of class {.val {printable(class)}} has a neighbour of another class.", advice))
  }
  warn(c("No row of class {.val {printable(class)}} is on a border, so none was added.", advice))
}
