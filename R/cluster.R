#' Fitting on a cluster
#'
#' `cluster =` spreads the trees of [random_forest()], [bagging()] and [grow()], or the folds of
#' [cross_validate()], over the workers of any cluster that the parallel package can drive. That
#' includes [parallel::makeCluster()]'s and those of `mirai::make_cluster()`, which reach other
#' machines by SSH or through a scheduler.
#'
#' @section What is spread:
#' Each worker gets the data once, and a range of the trees or a share of the folds and settings.
#' The rows are not spread: every worker holds them all. Out-of-bag figures, permutation importance
#' and proximities are worked out in your own session, from the merged trees.
#'
#' Each worker runs `threads` threads. On one machine, threads alone are faster than a cluster, as
#' they copy nothing.
#'
#' @section Results:
#' The result is identical to a local one from the same [set.seed()], whatever the number of
#' workers, as long as they are of your session's platform. Their own random streams are neither
#' used nor moved.
#'
#' A learner, sampler or formula of your own travels with the functions and values that it names.
#' What it finds in other ways, such as an S3 method that you defined, must be put on the workers
#' first, by [parallel::clusterExport()].
#'
#' @section Failures:
#' Every worker needs the version of arboleda that your session has. A worker's warnings and errors
#' are raised again in your session. If one dies, the call is an error, and never a smaller forest.
#' After that, or after an interrupt, stop the cluster and make another.
#'
#' @examples
#' cluster <- parallel::makeCluster(2)
#' set.seed(1)
#' random_forest(cultivar ~ ., wine, ntree = 100, cluster = cluster, threads = 1)
#' parallel::stopCluster(cluster)
#' @name arboleda_clusters
NULL

check_cluster <- function(cluster) {
  if (!is.null(cluster) && (!inherits(cluster, "cluster") || length(cluster) == 0L)) {
    abort_argument(cluster, "cluster", "a cluster, as from parallel::makeCluster()")
  }
  # mirai would queue the work until a worker connects, which a dead one never does.
  connected <- n_connected(cluster)
  if (connected < length(cluster)) {
    abort(c(
      "The cluster has {length(cluster)} worker{?s}, of which {connected} {?is/are} connected.",
      "Wait for those that are starting, or stop the cluster and make another."
    ))
  }
}

#' How many workers are connected. Only mirai can tell; a socket fails as soon as it is used.
#' @noRd
n_connected <- function(cluster) {
  if (inherits(cluster, "miraiCluster")) mirai::status(cluster)$connections else length(cluster)
}

#' Wait, for up to a second, until mirai has struck off a worker whose death it has just reported.
#' A retry could otherwise pass `check_cluster()`, and wait for that worker for ever.
#' @noRd
await_disconnection <- function(cluster) {
  for (attempt in seq_len(if (inherits(cluster, "miraiCluster")) 100L else 0L)) {
    if (n_connected(cluster) < length(cluster)) break
    Sys.sleep(0.01)
  }
}

#' Call a function of ours once on each worker
#'
#' Nothing is left on a worker between calls, as mirai gives a call to whichever worker is free.
#' @param shares A list of no more elements than there are workers.
#' @param name The function's name, a string. Its first argument is a share.
#' @param arguments A named list of its other arguments.
#' @return A list with the value for each share.
#' @noRd
on_workers <- function(cluster, shares, name, arguments) {
  order <- list(
    name = name, arguments = arguments, version = getNamespaceVersion(topenv()),
    ticket = basename(tempfile())
  )
  work <- `environment<-`(work_on_share, baseenv())
  lost <- function(error) {
    await_disconnection(cluster)
    abort(c(
      "A worker of the cluster died or could not be reached: {conditionMessage(error)}",
      "Stop the cluster and make another."
    ))
  }
  check_cluster(cluster)
  replies <- tryCatch(parallel::clusterApply(cluster, shares, work, order), error = lost)
  lapply(replies, read_reply, order$ticket)
}

#' What a worker runs. It uses only base R until it has found this package.
#' @return A list of the `ticket`, any `warnings`, and the `value` or the `error`'s message.
#' @noRd
work_on_share <- function(share, order) {
  reply <- list(ticket = order$ticket)
  keep_warning <- function(warning) {
    reply$warnings <<- c(reply$warnings, list(warning))
    invokeRestart("muffleWarning")
  }
  tryCatch(error = function(error) reply$error <<- conditionMessage(error), {
    package <- loadNamespace("arboleda")
    if (getNamespaceVersion(package) != order$version) {
      stop("it has arboleda ", getNamespaceVersion(package), ", but needs ", order$version)
    }
    work <- function(...) package[[order$name]](share, ...)
    value <- withCallingHandlers(do.call(work, order$arguments), warning = keep_warning)
    reply$value <- value
  })
  reply
}

read_reply <- function(reply, ticket) {
  # An interrupted call leaves its replies in the sockets, where the next call finds them.
  if (!is.list(reply) || !identical(reply[["ticket"]], ticket)) {
    abort(c(
      "A worker of the cluster answered an earlier call, which was interrupted or failed.",
      "Stop the cluster and make another."
    ))
  }
  for (condition in reply$warnings) warning(condition)
  if (!is.null(reply$error)) {
    abort("A worker of the cluster failed: {reply$error}")
  }
  reply$value
}

#' `grow_trees()`, with a range of the trees for each worker
#' @noRd
grow_trees_on <- function(cluster, input, rules, sampling, streams, threads) {
  n_trees <- length(streams$index)
  ranges <- parallel::splitIndices(n_trees, min(length(cluster), n_trees))
  shares <- lapply(ranges, function(range) lapply(streams, `[`, range))
  parts <- on_workers(cluster, shares, "grow_trees", list(
    input = input[c("predictors", "y", "weights")], rules = rules, sampling = sampling,
    threads = threads
  ))
  for (i in seq_along(parts)) {
    parts[[i]]$tree <- ranges[[i]][parts[[i]]$tree]
  }
  bind_fields(parts)
}

#' `run_tasks()`, dealt in turn so that each worker gets some of the dearer settings
#' @noRd
run_tasks_on <- function(cluster, tasks, plan) {
  plan$learner <- portable(plan$learner)
  plan$own_metric <- portable(plan$own_metric)
  environment(plan$formula) <- copy_bindings(
    setdiff(names_in(plan$formula), names(plan$data)), environment(plan$formula) %||% globalenv(),
    new.env(parent = globalenv())
  )
  worker <- rep_len(seq_along(cluster), length(tasks))
  shares <- split(lapply(tasks, portable), worker)
  results <- on_workers(cluster, shares, "run_share", list(plan = plan, kinds = RNGkind()))
  unsplit(results, worker)
}

#' Run some tasks on a worker, under the session's kind of generator, and put the worker's back
#' @param kinds The session's `RNGkind()`.
#' @noRd
run_share <- function(tasks, plan, kinds) {
  keeping_random_state({
    # The session has had any warning about its choice.
    suppressWarnings(do.call(RNGkind, as.list(kinds)))
    lapply(tasks, run_task, plan)
  })
}
