# An ONNX graph as it is being built, and the messages of inst/proto/onnx.proto.

onnx_message <- function(.type, ...) {
  RProtoBuf::new(RProtoBuf::P(paste0("arboleda.onnx.", .type)), ...)
}

#' @param values A vector of doubles, integers, text or bytes.
#' @param dims Its extents; none for a scalar.
#' @noRd
onnx_tensor <- function(values, dims = length(values), name = "") {
  tensor <- function(...) onnx_message("Tensor", name = name, dims = dims, ...)
  switch(typeof(values),
    double = tensor(data_type = "DOUBLE", raw_data = writeBin(values, raw(), endian = "little")),
    integer = tensor(data_type = "INT64", int64_data = values),
    character = tensor(data_type = "STRING", string_data = values),
    raw = tensor(data_type = "UINT8", raw_data = values)
  )
}

#' @param value One integer; integers in `I()`; text; or doubles or bytes, which make a tensor.
#' @noRd
onnx_attribute <- function(name, value) {
  attribute <- function(...) onnx_message("Attribute", name = name, ...)
  if (inherits(value, "AsIs")) {
    attribute(type = "INTS", ints = as.integer(value))
  } else if (is.integer(value)) {
    attribute(type = "INT", i = value)
  } else if (is.character(value)) {
    attribute(type = "STRINGS", strings = value)
  } else {
    attribute(type = "TENSOR", t = onnx_tensor(value))
  }
}

#' An input or an output, with an element for each row or, given their number, for each class too
#' @noRd
onnx_value <- function(name, is_text, about, n_classes = NULL) {
  extents <- c(
    onnx_message("Dimension", dim_param = "rows"),
    if (!is.null(n_classes)) onnx_message("Dimension", dim_value = n_classes)
  )
  tensor <- onnx_message(
    "TensorType",
    elem_type = if (is_text) "STRING" else "DOUBLE", shape = onnx_message("Shape", dim = extents)
  )
  onnx_message(
    "Value", name = name, doc_string = about, type = onnx_message("Type", tensor_type = tensor)
  )
}

#' @param taken The names of the inputs and outputs, which no other value may have.
#' @return An environment with the `nodes` and `constants` so far, and the values already `made`.
#' @noRd
new_graph <- function(taken) {
  list2env(list(
    nodes = list(), constants = list(), made = new.env(), prefix = unused_prefix(taken)
  ))
}

ml_operators <- c("LabelEncoder", "TreeEnsemble")

#' Apply an operator, unless the graph has already done just that
#' @param inputs The names of values.
#' @param ... Its attributes.
#' @param outputs Their names, if they are not to be made up.
#' @return The names of its outputs.
#' @noRd
add_node <- function(graph, operator, inputs, ..., outputs = NULL) {
  force(inputs)
  key <- if (...length() == 0L && is.null(outputs)) paste(operator, toString(dQuote(inputs, FALSE)))
  if (!is.null(key) && !is.null(graph$made[[key]])) {
    return(graph$made[[key]])
  }
  outputs <- outputs %||% paste0(graph$prefix, length(graph$nodes))
  graph$nodes[[length(graph$nodes) + 1L]] <- onnx_message(
    "Node",
    op_type = operator, domain = if (operator %in% ml_operators) "ai.onnx.ml" else "",
    input = inputs, output = outputs, attribute = unname(Map(onnx_attribute, ...names(), list(...)))
  )
  if (!is.null(key)) {
    graph$made[[key]] <- outputs
  }
  outputs
}

#' @param is_scalar Whether the tensor has no extent.
#' @return The constant's name.
#' @noRd
add_constant <- function(graph, values, is_scalar = FALSE) {
  key <- if (is_scalar) paste(typeof(values), sprintf("%a", as.double(values)))
  if (is_scalar && !is.null(graph$made[[key]])) {
    return(graph$made[[key]])
  }
  name <- paste0(graph$prefix, "constant", length(graph$constants))
  dims <- if (is_scalar) integer() else length(values)
  graph$constants[[length(graph$constants) + 1L]] <- onnx_tensor(values, dims, name)
  if (is_scalar) {
    graph$made[[key]] <- name
  }
  name
}

#' Vectors by row, side by side as a matrix
#' @noRd
add_columns <- function(graph, vectors, outputs = NULL) {
  axis <- add_constant(graph, 1L)
  columns <- vapply(vectors, function(vector) add_node(graph, "Unsqueeze", c(vector, axis)), "")
  add_node(graph, "Concat", unname(columns), axis = 1L, outputs = outputs)
}
