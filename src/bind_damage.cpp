// Whether the parts of a model that R reads for a prediction still fit together. These checks run
// on every prediction, so they look at types and lengths only; trees are checked as they are read.

#include <algorithm>

#include "bridge/list.h"

using namespace arboleda;

namespace {

bool is_list(SEXP value) { return TYPEOF(value) == VECSXP; }

bool is_numeric(SEXP value) { return Rf_isReal(value) == TRUE || Rf_isInteger(value) == TRUE; }

bool is_at_least_one(SEXP value) {
  return is_numeric(value) && XLENGTH(value) == 1 && Rf_asReal(value) >= 1;
}

bool has_shape(SEXP value, int type, R_xlen_t length) {
  return TYPEOF(value) == type && XLENGTH(value) == length;
}

bool is_absent_or(SEXP value, int type) { return value == R_NilValue || TYPEOF(value) == type; }

bool is_list_of_lists(SEXP value) {
  const Span<const SEXP> parts = elements_in(value);
  return Rf_xlength(value) == 0 ||
         (is_list(value) && std::all_of(parts.begin(), parts.end(), is_list));
}

bool has_sound_coding(const Fields& schema, R_xlen_t n_columns) {
  SEXP coded = schema["coded"];
  SEXP kinds = schema["kinds"];
  SEXP unused = schema["unused"];
  if (!is_absent_or(coded, INTSXP) || !is_absent_or(kinds, STRSXP) ||
      !is_absent_or(unused, VECSXP)) {
    return false;
  }
  const Span<const int> columns = integers_in(coded);
  return Rf_xlength(kinds) == Rf_xlength(coded) && Rf_xlength(unused) == Rf_xlength(coded) &&
         std::all_of(columns.begin(), columns.end(),
                     [=](int column) { return column >= 1 && column <= n_columns; });
}

bool is_sound_schema(const Fields& schema) {
  SEXP names = schema["names"];
  SEXP ordered = schema["ordered"];
  const R_xlen_t n_columns = Rf_xlength(names);
  const Span<const int> flags = integers_in(ordered);
  return TYPEOF(names) == STRSXP && has_shape(schema["levels"], VECSXP, n_columns) &&
         has_shape(ordered, LGLSXP, n_columns) &&
         std::find(flags.begin(), flags.end(), NA_LOGICAL) == flags.end() &&
         TYPEOF(schema["named"]) == LGLSXP && is_absent_or(schema["variables"], STRSXP) &&
         has_sound_coding(schema, n_columns) && is_list_of_lists(schema["transforms"]);
}

// A model's positive and negative class are copies of two of its classes.
bool are_among(SEXP labels, SEXP classes) {
  const Span<const SEXP> known = strings_in(classes);
  const Span<const SEXP> given = strings_in(labels);
  const auto is_known = [&](SEXP label) {
    return std::find(known.begin(), known.end(), label) != known.end();
  };
  return is_absent_or(labels, STRSXP) && std::all_of(given.begin(), given.end(), is_known);
}

bool has_sound_classes(const Fields& fit) {
  SEXP classes = fit["classes"];
  return (classes == R_NilValue || !strings_in(classes).empty()) &&
         are_among(fit["positive"], classes) && are_among(fit["negative"], classes) &&
         is_absent_or(fit["asked"], VECSXP);
}

bool is_sound_tree(const Fields& fit) {
  const Fields frame(fit["frame"]);
  SEXP values = frame["yval"];
  const R_xlen_t n_nodes = Rf_xlength(frame["var"]);
  const R_xlen_t n_classes = Rf_xlength(fit["classes"]);
  const Span<const int> extents = integers_in(Rf_getAttrib(frame["yval2"], R_DimSymbol));
  const bool has_class_columns =
      extents.size() == 2 && extents[0] == n_nodes && extents[1] == 2 * n_classes + 2;
  return is_absent_or(fit["control"], VECSXP) && is_numeric(values) && XLENGTH(values) == n_nodes &&
         (n_classes == 0 ? extents.empty() : has_class_columns);
}

}  // namespace

// The first fault of a model, as a name in the R vector `model_faults`, or NULL if it has none.
// [[Rcpp::export(rng = false)]]
SEXP core_model_fault(SEXP model, int known_format) {
  const Fields fit(model);
  SEXP format = fit["format"];
  SEXP schema = fit["schema"];
  if (!is_at_least_one(format) || !is_list(schema)) return Rf_mkString("incomplete");
  if (Rf_asReal(format) > known_format) return Rf_mkString("later");
  if (!is_sound_schema(Fields(schema))) return Rf_mkString("schema");
  if (!has_sound_classes(fit)) return Rf_mkString("classes");
  const bool is_tree = Rf_inherits(model, "arboleda_cart") == TRUE;
  const bool has_sound_trees = is_tree ? is_sound_tree(fit) : is_at_least_one(fit["ntree"]);
  return has_sound_trees ? R_NilValue : Rf_mkString("trees");
}
