# Spark's part of a fit, done slowly in R, so that the rest is tested without Java.

# What read_spark_table() would say of a data frame's columns.
spark_columns_of <- function(data) {
  types <- c(
    numeric = "Double", integer = "Integer", logical = "Boolean", character = "String",
    Date = "Date", POSIXct = "Timestamp", list = "Array"
  )
  type <- unname(types[vapply(data, function(column) class(column)[1L], "")])
  data.frame(name = names(data), id = names(data), type = type, kind = unname(packed_kinds[type]))
}

chunk_of <- function(rows, slot) {
  is_text <- vapply(rows, is.character, NA)
  by_row <- function(columns, convert) c(do.call(rbind, lapply(columns, convert)))
  strings <- by_row(rows[is_text], function(x) ifelse(is.na(x), "", paste0("+", enc2utf8(x))))
  text <- writeBin(as.character(strings), raw(), useBytes = TRUE)
  c(
    writeBin(as.integer(c(slot, nrow(rows), length(text))), raw(), endian = "big"),
    writeBin(as.double(by_row(rows[!is_text], as.double)), raw(), endian = "big"), text
  )
}

plan_without_spark <- function(formula, data, blocks, ntree = 40L, ..., by_row = list(),
                               learner = "random_forest") {
  columns <- spark_columns_of(data)
  terms <- read_spark_terms(formula, columns, c(by_row$weights, by_row$groups))
  labels <- lapply(data[category_columns(terms, columns)$name], function(column) {
    counts <- table(column)
    list(label = names(counts), count = as.vector(counts), is_sample = FALSE)
  })
  design <- spark_design(terms, environment(formula), columns, labels, by_row)
  plan_spark_fit(learner, design, by_row, list(..., threads = 1L), ntree, blocks, nrow(data))
}

fit_without_spark <- function(formula, data, ...) {
  plan <- plan_without_spark(formula, data, ...)
  fit_dealt <- function(together) {
    units <- if (is.null(together)) seq_len(nrow(data)) else do.call(paste, data[together])
    slots <- sample.int(plan$n_slots, nrow(data), TRUE)[match(units, units)] - 1L
    parts <- split(data[plan$columns$name], slots)
    chunks <- Map(chunk_of, parts, names(parts))
    fit_in_blocks(plan = plan, may_part_copies = is.null(together), function(
      name, arguments = list(), n_slots = plan$n_slots
    ) {
      bytes <- unlist(chunks[as.integer(names(chunks)) < n_slots], use.names = FALSE)
      work_on_blocks(bytes, name, plan, arguments)
    })
  }
  fit <- fit_dealt(plan$by_row$groups) %||% fit_dealt(plan$predictors)
  as_spark_fit(fit, plan, quote(random_forest()))
}

# Loans whose `risk` of failing is known, sorted by class as a warehouse might keep them.
known_loans <- function(n, intercept = -1) {
  towns <- sprintf("town %s", c(letters, paste0(letters, "x")))
  loans <- data.frame(
    debt = rnorm(n), cash = rnorm(n), town = sample(towns, n, TRUE),
    sector = sample(c("it's", "a\\b", "caf\u00e9", NA), n, TRUE), id = sprintf("L%06d", seq_len(n))
  )
  loans$risk <- plogis(intercept + 1.5 * loans$debt + 1.5 * sin(match(loans$town, towns)))
  loans$cash[seq_len(n / 10)] <- NA
  loans$failed <- ifelse(runif(n) < loans$risk, "yes", "no")
  loans[order(loans$failed), ]
}
