# Times arboleda beside its peers. bench/README.md explains the options and the method.
#
#   Rscript bench/run.R [suite ...] [--only PATTERN] [--peers PATTERN] [--installed] [--save]

bench <- normalizePath(dirname(sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))))
for (file in c("declare.R", "install.R", "measure.R", "report.R")) {
  source(file.path(bench, "harness", file))
}
source(file.path(bench, "workloads.R"))

parse_request <- function(words, all_suites) {
  request <- list(suites = NULL, only = "", peers = "", installed = FALSE, save = FALSE)
  while (length(words) > 0L) {
    option <- sub("^--", "", words[1L])
    if (words[1L] %in% all_suites) {
      request$suites <- c(request$suites, words[1L])
    } else if (words[1L] %in% c("--installed", "--save")) {
      request[[option]] <- TRUE
    } else if (words[1L] %in% c("--only", "--peers") && length(words) > 1L) {
      words <- words[-1L]
      request[[option]] <- words[1L]
    } else {
      stop("Cannot use '", words[1L], "'. The suites are ", toString(all_suites), "; the options ",
           "are --only PATTERN, --peers PATTERN, --installed and --save.", call. = FALSE)
    }
    words <- words[-1L]
  }
  if (is.null(request$suites)) request$suites <- all_suites
  request
}

# The suite of this name, cut down to the workloads and peers that were asked for and can run.
load_suite <- function(name, request) {
  suite <- source(file.path(bench, "suites", paste0(name, ".R")), local = new.env())$value
  suite$name <- name
  suite$workloads <- suite$workloads[grepl(request$only, names(suite$workloads))]
  wanted <- names(suite$tools) == "arboleda" | grepl(request$peers, names(suite$tools))
  runs <- vapply(suite$tools, function(tool) tool$language == "R" || nzchar(python()), NA)
  if (any(wanted & !runs)) {
    message("Set ARBOLEDA_BENCH_PYTHON to time ", toString(names(suite$tools)[wanted & !runs]), ".")
  }
  suite$tools <- suite$tools[wanted & runs]
  suite
}

all_suites <- tools::file_path_sans_ext(list.files(file.path(bench, "suites"), "[.]R$"))
request <- parse_request(commandArgs(trailingOnly = TRUE), all_suites)
suites <- lapply(request$suites, load_suite, request)
if (!request$installed) install_for(suites, bench)

cat(describe_machine(), "\n")
met <- logical()
failed <- FALSE
for (suite in suites) {
  rows <- NULL
  for (workload in names(suite$workloads)) {
    data <- make_workload(workload)
    if (is.null(data)) next
    cat("\n==", suite$name, "/", workload, "==\n")
    figures <- measure_workload(suite, workload, data, bench)
    failed <- failed || attr(figures, "failed")
    if (nrow(figures) == 0L) next
    verdicts <- judge(figures, suite$targets, workload)
    print_workload(figures, verdicts)
    met <- c(met, verdicts$met)
    rows <- rbind(rows, result_rows(workload, figures, verdicts))
  }
  if (request$save && !is.null(rows)) {
    save_results(rows, file.path(bench, "results", paste0(suite$name, ".csv")))
  }
}
cat(sprintf("\n%d of %d targets met\n", sum(met), length(met)))
quit(status = as.integer(failed))
