#' Write a model as an ONNX file
#'
#' The file scores rows in double precision wherever onnxruntime runs, with no R. Writing it needs
#' the package RProtoBuf.
#'
#' @inheritParams to_sql
#' @param file The path to write, a string.
#'
#' @section Inputs and outputs:
#' Each column that the model reads is an input of its name, a vector with an element for each row.
#'
#' | Column in training | Input | Missing |
#' |---|---|---|
#' | Factor or text | Strings | `""` |
#' | Number or logical | Doubles | NaN |
#' | Date, date-time | Doubles: days or seconds since 1970 began, in UTC | NaN |
#' | Time difference | Doubles, in the units of training | NaN |
#'
#' A model of classes has the outputs `label`, of strings, and `probabilities`, a matrix with a
#' column for each class in the order of the levels. The file's metadata list them as `class_1`,
#' `class_2` and so on. Any other model has one output, `value`. An output that would have the name
#' of an input ends in `.1`.
#'
#' This scores two rows with the example's model. The second lacks both predictors.
#'
#' ```python
#' import numpy, onnxruntime
#' session = onnxruntime.InferenceSession("model.onnx")
#' rows = {"breaks": [26.0, numpy.nan], "tension": ["L", ""]}
#' feed = {x.name: numpy.array(rows[x.name]) for x in session.get_inputs()}
#' label, probabilities = session.run(None, feed)
#' ```
#'
#' @inheritSection to_sql What is exported
#' @section Limits:
#' The file uses `TreeEnsemble` of `ai.onnx.ml` 5 and opset 21, and needs onnxruntime 1.24 or later.
#' It can have 40 million splits, counted as for [to_sql()], or a [cart()] with 5,000 splits and
#' surrogates. A label may have one space at either end.
#'
#' On several threads onnxruntime adds the trees in an order of its own. A row whose probability is
#' within rounding of the cut-off may then get the other class, unless the leaves are pure. Set
#' `intra_op_num_threads` to 1 to prevent it.
#'
#' @return `file`, invisibly.
#' @seealso [to_sql()], [slim()], and `vignette("deployment")`
#' @examplesIf requireNamespace("RProtoBuf", quietly = TRUE)
#' fit <- random_forest(wool ~ breaks + tension, warpbreaks, ntree = 50)
#' file <- to_onnx(fit, file.path(tempdir(), "model.onnx"))
#' file.size(file)
#' unlink(file)
#' @export
to_onnx <- function(fit, file, ...) {
  check_dots_empty(...)
  check_model(fit)
  check_given(file)
  check_string(file, "file")
  if (dir.exists(file) || file.access(dirname(file), 2L) != 0L) {
    abort("{.arg file} must be a file in a folder that can be written to, not {.file {file}}.")
  }
  check_partner("RProtoBuf")
  plan <- plan_model(fit, onnx_engine)
  RProtoBuf::readProtoFiles(system.file("proto", "onnx.proto", package = "arboleda"))
  writeBin(RProtoBuf::serialize(onnx_model(plan), NULL), file)
  invisible(file)
}

# A message has at most 2 GB, and a split with its leaf takes up to 45 bytes.
onnx_engine <- list(name = "ONNX", max_splits = 4e7, max_questions = 5000)

onnx_model <- function(plan) {
  classes <- enc2utf8(as.character(plan$classes))
  property <- function(k) onnx_message("Property", key = paste0("class_", k), value = classes[k])
  onnx_message(
    "Model",
    ir_version = 10L, producer_name = "arboleda",
    producer_version = unname(getNamespaceVersion("arboleda")), graph = onnx_graph(plan, classes),
    opset_import = list(
      onnx_message("OperatorSet", domain = "", version = 21L),
      onnx_message("OperatorSet", domain = "ai.onnx.ml", version = 5L)
    ),
    metadata_props = lapply(seq_along(classes), property)
  )
}

#' @param classes Their labels in UTF-8; none for a number.
#' @noRd
onnx_graph <- function(plan, classes) {
  inputs <- enc2utf8(names(plan$inputs))
  wanted <- if (length(classes) > 0L) c("label", "probabilities") else "value"
  names <- make.unique(c(inputs, wanted))[-seq_along(inputs)]
  graph <- new_graph(inputs)
  graph$plan <- plan
  graph$steps <- new.env()
  for (name in names(plan$steps)) {
    graph$steps[[name]] <- onnx_formula(plan$steps[[name]], graph)
  }
  results <- vapply(plan$outputs, onnx_formula, "", graph, USE.NAMES = FALSE)
  outputs <- if (length(classes) == 0L) {
    list(onnx_value(add_node(graph, "Identity", results, outputs = names), FALSE, "The prediction"))
  } else {
    number <- add_node(graph, "Cast", results[1L], to = onnx_int64)
    add_node(graph, "Gather", c(add_constant(graph, c("", classes)), number), outputs = names[1L])
    add_columns(graph, results[-1L], names[2L])
    list(
      onnx_value(names[1L], TRUE, "The class"),
      onnx_value(names[2L], FALSE, "The probability of each class", length(classes))
    )
  }
  onnx_message(
    "Graph",
    name = "arboleda", node = graph$nodes, initializer = graph$constants, output = outputs,
    input = unname(Map(onnx_value, inputs, plan$inputs == "text", plan$inputs))
  )
}
