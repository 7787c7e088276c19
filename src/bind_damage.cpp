// Whether the parts of a model that R reads for a prediction still fit together. These checks run
// on every prediction, so they look at types and lengths only; trees are checked as they are read.

#include <algorithm>

#include "bridge_list.h"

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

bool has_sound_coding(SEXP schema, R_xlen_t n_columns) {
  SEXP coded = element(schema, "coded");
  SEXP kinds = element(schema, "kinds");
  SEXP unused = element(schema, "unused");
  if (!is_absent_or(coded, INTSXP) || !is_absent_or(kinds, STRSXP) ||
      !is_absent_or(unused, VECSXP)) {
    return false;
  }
  const Span<const int> columns = integers_in(coded);
  return Rf_xlength(kinds) == Rf_xlength(coded) && Rf_xlength(unused) == Rf_xlength(coded) &&
         std::all_of(columns.begin(), columns.end(),
                     [=](int column) { return column >= 1 && column <= n_columns; });
}

bool is_sound_schema(SEXP schema) {
  SEXP names = element(schema, "names");
  SEXP ordered = element(schema, "ordered");
  const R_xlen_t n_columns = Rf_xlength(names);
  const Span<const int> flags = integers_in(ordered);
  return TYPEOF(names) == STRSXP && has_shape(element(schema, "levels"), VECSXP, n_columns) &&
         has_shape(ordered, LGLSXP, n_columns) &&
         std::find(flags.begin(), flags.end(), NA_LOGICAL) == flags.end() &&
         TYPEOF(element(schema, "named")) == LGLSXP &&
         is_absent_or(element(schema, "variables"), STRSXP) &&
         has_sound_coding(schema, n_columns) && is_list_of_lists(element(schema, "transforms"));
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

bool has_sound_classes(SEXP fit) {
  SEXP classes = element(fit, "classes");
  return (classes == R_NilValue || !strings_in(classes).empty()) &&
         are_among(element(fit, "positive"), classes) &&
         are_among(element(fit, "negative"), classes) &&
         is_absent_or(element(fit, "asked"), VECSXP);
}

bool has_sound_trees(SEXP fit) {
  if (Rf_inherits(fit, "arboleda_cart") == FALSE) return is_at_least_one(element(fit, "ntree"));
  SEXP frame = element(fit, "frame");
  SEXP values = element(frame, "yval");
  const R_xlen_t n_nodes = Rf_xlength(element(frame, "var"));
  const R_xlen_t n_classes = Rf_xlength(element(fit, "classes"));
  const Span<const int> extents = integers_in(Rf_getAttrib(element(frame, "yval2"), R_DimSymbol));
  const bool has_class_columns =
      extents.size() == 2 && extents[0] == n_nodes && extents[1] == 2 * n_classes + 2;
  return is_absent_or(element(fit, "control"), VECSXP) && is_numeric(values) &&
         XLENGTH(values) == n_nodes && (n_classes == 0 ? extents.empty() : has_class_columns);
}

}  // namespace

// The first fault of a model, as a name in the R vector `model_faults`, or NULL if it has none.
// [[Rcpp::export(rng = false)]]
SEXP core_model_fault(SEXP fit, int known_format) {
  SEXP format = element(fit, "format");
  SEXP schema = element(fit, "schema");
  if (!is_at_least_one(format) || !is_list(schema)) return Rf_mkString("incomplete");
  if (Rf_asReal(format) > known_format) return Rf_mkString("later");
  if (!is_sound_schema(schema)) return Rf_mkString("schema");
  if (!has_sound_classes(fit)) return Rf_mkString("classes");
  return has_sound_trees(fit) ? R_NilValue : Rf_mkString("trees");
}
