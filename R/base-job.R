#' Describe how the core should run a job
#'
#' @param threads The user's `threads` argument, a positive whole number.
#' @param progress `NULL`, or a function of the number of finished units.
#' @noRd
new_job <- function(threads = getOption("arboleda.threads", 2L), progress = NULL) {
  list(threads = check_count(threads, "threads", 1L, 1024L), progress = progress)
}

#' A function that moves a progress bar, which lives as long as `env`
#'
#' The bar is made at the first report, so a short job pays nothing for it.
#' @param name A string that says what is being done.
#' @param env The frame of the function that runs the job.
#' @noRd
progress_bar <- function(name, total, env = parent.frame()) {
  force(env)
  if (isTRUE(getOption("knitr.in.progress"))) {
    return(NULL)
  }
  bar <- NULL
  # A bar that is interrupted half drawn fails as it closes, and that error would hide the cause.
  function(done) {
    suspendInterrupts({
      if (is.null(bar)) {
        bar <<- cli::cli_progress_bar(name, total = total, auto_terminate = FALSE, .envir = env)
      }
      cli::cli_progress_update(id = bar, set = done, .envir = env)
    })
  }
}

#' Evaluate a call to the core, so that its exceptions are errors of our class
#' @param expr A call to a `core_*()` binding.
#' @noRd
in_core <- function(expr) {
  withCallingHandlers(expr, "C++Error" = abort_from_core)
}

abort_from_core <- function(error) {
  if (inherits(error, "std::bad_alloc")) {
    abort("There is not enough memory for this job.")
  }
  abort("{conditionMessage(error)}")
}

#' One seed for the core's streams, drawn from R's generator so that `set.seed()` governs it
#' @return A whole number below 2^52, as a double.
#' @noRd
draw_seed <- function() {
  sum(floor(stats::runif(2L) * 2^26) * c(2^26, 1))
}

#' Evaluate code that seeds R's generator, and then put back the generator's kind and state
#' @noRd
keeping_random_state <- function(expr) {
  session <- globalenv()
  was_unseeded <- is.null(session$.Random.seed)
  if (was_unseeded) {
    set.seed(NULL)
  }
  state <- session$.Random.seed
  on.exit({
    session$.Random.seed <- state
    RNGkind() # R takes the kind from the state only when it next reads it.
    if (was_unseeded) rm(".Random.seed", envir = session)
  })
  expr
}
