# Factors of many levels in a fit by blocks. All trees must see a level as the same number, so the
# blocks send totals, and `number_levels()` takes each hand for a group.

#' The names of the predictors that become numbers
#' @noRd
many_level_columns <- function(plan) {
  names <- intersect(plan$predictors, names(plan$levels))
  names[lengths(plan$levels[names]) > max_subset_levels]
}

#' Each row's level, or one more if it is missing, and its `cell`, which is that level in its hand
#' @noRd
level_cells <- function(block, name) {
  column <- block$rows[[name]]
  n_codes <- nlevels(column) + 1L
  codes <- replace(as.integer(column), is.na(column), n_codes)
  list(code = codes, cell = codes + as.double(n_codes) * block$hand)
}

#' On a worker: by factor, one weighted row for each cell and class, or each cell's mean response
#' @noRd
total_block_levels <- function(block, plan) {
  reader <- function(formula, data, weights, groups, strata) read_training()
  input <- do.call(reader, c(list(plan$formula, quote(block$rows)), plan$by_row))
  weights <- input$weights %||% rep(1, length(input$rows))
  used <- which(weights > 0)
  kept <- input$rows[used]
  block <- list(rows = block$rows[kept, , drop = FALSE], hand = block$hand[kept])
  y <- input$y[used]
  weights <- weights[used]
  lapply(stats::setNames(nm = many_level_columns(plan)), function(name) {
    cells <- level_cells(block, name)
    part <- if (is.factor(y)) cells$cell * nlevels(y) + as.integer(y) else cells$cell
    part <- number_by_appearance(part)
    first <- !duplicated(part)
    total <- function(values) unname(rowsum(values, part)[, 1L])
    c(lapply(c(cells, block["hand"]), `[`, first), list(
      y = if (is.factor(y)) y[first] else total(weights * y) / total(weights),
      weight = total(weights), n_rows = length(y)
    ))
  })
}

#' @param totals A list of results of `total_block_levels()`, one for each block.
#' @return By factor, a list from `number_levels()` whose rows are each `cell`.
#' @noRd
pool_levels <- function(totals, plan) {
  lapply(stats::setNames(nm = many_level_columns(plan)), function(name) {
    cells <- bind_fields(lapply(totals, `[[`, name))
    n_codes <- length(plan$levels[[name]]) + 1L
    numbers <- number_levels(
      cells$code, n_codes, cells$y, cells$weight, cells$hand, sum(as.double(cells$n_rows))
    )
    first <- !duplicated(cells$cell)
    c(numbers["scores"], lapply(c(numbers[c("fitting", "held_out")], cells["cell"]), `[`, first))
  })
}

#' @param numbers `NULL`, or a list from `pool_levels()`.
#' @return `NULL` or, by factor, a list from `number_levels()` for the block's rows.
#' @noRd
block_level_numbers <- function(block, numbers) {
  if (is.null(numbers)) {
    return(NULL)
  }
  Map(numbers, names(numbers), f = function(found, name) {
    places <- match(level_cells(block, name)$cell, found$cell)
    # Only a row without a weight or a response can be in no cell.
    by_row <- function(by_cell) replace(by_cell[places], is.na(places), 0)
    c(found["scores"], lapply(found[c("fitting", "held_out")], by_row))
  })
}

#' `with_level_numbers()` for a block, whose numbers are given
#' @param input A list whose `shared_numbers` are from `block_level_numbers()`, with the `schema`
#'   and the block's `rows` that are in use.
#' @noRd
with_shared_numbers <- function(input) {
  shared <- unname(input$shared_numbers[input$schema$names])
  input$level_numbers <- list(
    scores = lapply(shared, `[[`, "scores"),
    fitting = lapply(shared, function(numbers) numbers$fitting[input$rows]),
    held_out = lapply(shared, function(numbers) numbers$held_out[input$rows])
  )
  input
}
