#' Fitting and scoring on Spark
#'
#' [random_forest()] and [bagging()] take a sparklyr table as their `data`, and grow an ordinary
#' model on the workers. [augment()][augment.arboleda_ensemble] scores such a table there, with any
#' model. Neither collects the rows.
#'
#' ```r
#' sc <- sparklyr::spark_connect("local[2]")
#' loans <- sparklyr::spark_read_parquet(sc, "loans", "loans.parquet", memory = FALSE)
#' fit <- random_forest(factor(failed) ~ ., loans, maxdepth = 12, balance = "down", groups = firm)
#' augment(fit, loans) |> sparklyr::spark_write_parquet("scored.parquet")
#' ```
#'
#' @section Fitting:
#' The rows are dealt at random into blocks, however the table is sorted, and each block grows an
#' equal share of the trees in memory. A tree thus sees one block, so fewer blocks give a better
#' forest. By default a block has up to 128 MB of numbers, or two million rows. `blocks =` gives
#' their number instead: at most `ntree`, and enough that each is under 1 GB.
#'
#' The same [set.seed()] and the same rows give the same model, in whatever order and partitions
#' they are stored. The rows of a group stay in one block. So do copied rows, if there are enough
#' for a block to notice them; with dozens of blocks, give `groups`.
#'
#' | Argument | On Spark |
#' |---|---|
#' | `formula` | Text is categories, and so are the numbers in `factor(column)`. |
#' | `weights`, `groups`, `strata` | Each is a column's name. |
#' | `sampsize` | It is drawn from the tree's block. |
#' | `threads` | It is for each task, and 1 by default. |
#' | `subset`, `na.action` | Use `dplyr::filter()`. Rows without a response are dropped. |
#' | `x`, `y`, `xtest`, `ytest`, `quantreg`, `localImp`, `proximity` | Refused. |
#' | `keep.inbag`, `keep.forest`, `do.trace`, `cluster` | Refused. |
#'
#' The response is classes or numbers. A predictor has at most 50,000 categories, and all blocks
#' order them alike, by totals from the whole table. A term that is learnt from the rows, such as
#' `scale(a)`, needs a single block.
#'
#' @section Out-of-bag figures:
#' With several blocks, a row is judged by the trees of all the blocks but its own. That is done for
#' a random 250,000 rows or, up to five million, for enough to hold 1,000 of the rarest class. The
#' model keeps their responses, weights and scores, in no useful order, and no predictors. Its
#' errors, `$confusion`, `$predicted`, [assess()], [set_cutoff()], [calibrate()] and the calibration
#' of [balance] all rest on them. Importance is the mean over all trees, each on its own block.
#'
#' What needs the training rows again, such as [grow()], is refused.
#'
#' @section Scoring:
#' `augment()` returns a lazy table with the columns that a data frame would get, and exactly their
#' values. The class is text, and a quote in it becomes `_` in its column's name. The rows may come
#' in another order. The table is read twice, so one that gives other rows each time needs
#' `dplyr::compute()` first. Levels that training never saw count as missing, without a warning.
#'
#' @section Workers:
#' They need Spark 3.5 or later, R, and your version of arboleda, which they look for in your
#' session's libraries and then in their own. A worker's error is raised in your session, by a fit
#' at once and by `augment()` when its rows are read. Nothing stays cached.
#'
#' Allow each task 1 GB of Spark's heap for a default block, and as much again for R. The trees must
#' fit in `spark.driver.maxResultSize`, and in 2 GB: limit them with `maxdepth` or `minbucket`.
#'
#' All of this is tested on one machine, with the master `local[2]`, and not on a cluster.
#' @seealso `vignette("deployment")`, which sizes a large job, and [arboleda_clusters].
#' @name arboleda_spark
NULL

# The arguments that mean in a block what they mean in any fit.
spark_settings <- c(
  "mtry", "nodesize", "control", "replace", "sampsize", "classwt", "cutoff", "loss", "positive",
  "balance", "maxnodes", "maxdepth", "minbucket", "prune", "monotone", "questions", "importance",
  "nPerm", "norm.votes", "threads"
)

spark_row_arguments <- c("weights", "groups", "strata")

#' Whether the `data` of the model function that calls this are a Spark table
#' @noRd
is_on_spark <- function(frame = parent.frame()) is_spark_table(argument_value("data", frame))

#' Fit the model function that calls this, whose `data` are a Spark table
#' @param learner That function's name, a string.
#' @param call Its `match.call()`.
#' @param ... Its dots.
#' @param blocks `NULL`, or what the user passed.
#' @noRd
fit_on_spark <- function(learner, call, ..., blocks = NULL) {
  frame <- parent.frame()
  caller <- parent.frame(2L)
  check_dots_empty(..., .known = c(names(formals(learner)), "blocks"))
  allowed <- c("formula", "data", "ntree", "blocks", spark_row_arguments, spark_settings)
  refused <- setdiff(names(call)[-1L], allowed)
  if (length(refused) > 0L) {
    abort("A fit on Spark cannot take {.arg {refused}}. See {.code ?arboleda_spark}.")
  }
  settings <- mget(intersect(names(call), spark_settings), frame)
  settings$threads <- settings$threads %||% 1L
  ntree <- check_count(frame$ntree, "ntree", max = max_trees)
  formula <- read_formula(frame, caller, TRUE)
  table <- read_spark_table(frame$data)
  by_row <- spark_row_columns(frame, table$columns$name)
  terms <- read_spark_terms(formula, table$columns, c(by_row$weights, by_row$groups))
  check_spark_response(terms$left, environment(formula), table$columns)
  counts <- count_labels(table$frame, category_columns(terms, table$columns))
  design <- spark_design(terms, environment(formula), table$columns, counts$labels, by_row)
  plan <- plan_spark_fit(learner, design, by_row, settings, ntree, blocks, counts$n_rows)
  fit <- deal_and_fit(table$frame, plan, by_row$groups) %||%
    deal_and_fit(table$frame, plan, plan$predictors)
  as_spark_fit(fit, plan, stored_call(call, frame))
}

#' The columns that `weights`, `groups` and `strata` name, as a list by argument
#' @param names A character vector, the table's columns.
#' @noRd
spark_row_columns <- function(frame, names) {
  given <- Filter(function(argument) is_given(argument, frame), spark_row_arguments)
  Filter(Negate(is.null), lapply(stats::setNames(nm = given), function(argument) {
    written <- argument_expression(argument, frame)
    is_column <- is.name(written) && as.character(written) %in% names
    column <- if (is_column) as.character(written) else try(frame[[argument]], silent = TRUE)
    if (!is.null(column) && !(is.character(column) && length(column) == 1L && column %in% names)) {
      abort("On Spark, {.arg {argument}} must be the name of one of the table's columns.")
    }
    column
  }))
}

#' All that the workers need to know
#' @param design A list from `spark_design()`.
#' @param settings A list of the `spark_settings` that were given.
#' @noRd
plan_spark_fit <- function(learner, design, by_row, settings, ntree, blocks, n_rows) {
  deal <- plan_deal(blocks, n_rows, nrow(design$columns), ntree)
  seeds <- sample.int(.Machine$integer.max, deal$n_blocks + 1L)
  c(design, deal, list(
    learner = learner, by_row = by_row, settings = settings, ntree = ntree, seed = seeds[1L],
    block_seeds = seeds[-1L]
  ))
}

#' `fit_in_blocks()` on one deal of the rows, which is cached for as long as that takes
#' @inheritParams deal_chunks
#' @noRd
deal_and_fit <- function(frame, plan, together) {
  chunks <- sparklyr::invoke(deal_chunks(frame, plan, together), "cache")
  on.exit(sparklyr::invoke(chunks, "unpersist", TRUE))
  ask <- function(name, arguments = list(), n_slots = plan$n_slots) {
    results <- do.call(c, ask_spark_workers(
      filter_sql(chunks, sprintf("slot < %d", n_slots)), "work_on_blocks",
      list(name = name, plan = plan, arguments = arguments)
    ))
    results[order(as.integer(names(results)))]
  }
  fit_in_blocks(ask, plan, may_part_copies = is.null(together))
}

#' A forest from `fit_in_blocks()` as the user's, with no trace of the blocks' order of the rows
#' @noRd
as_spark_fit <- function(fit, plan, call) {
  fit$call <- call
  fit$blocks <- plan$n_blocks
  fit$schema["left_out"] <- list(c(plan$left_out, fit$schema$left_out))
  fit$row_names <- NULL
  fit$used_rows <- pack_rows(integer())
  fit$fingerprint <- NULL
  fit
}

check_not_from_spark <- function(fit) {
  if (!is.null(fit[["blocks"]])) {
    abort("This needs the training rows, which a model that was grown on Spark cannot find again.")
  }
}

describe_blocks <- function(fit) {
  if (isTRUE(fit[["blocks"]] > 1L)) {
    sprintf(
      "Grown on Spark in %s. Out-of-bag figures are from %s, each judged by the other blocks.",
      count_of(fit$blocks, "block"), count_of(length(fit$y), "row")
    )
  }
}
