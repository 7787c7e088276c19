#ifndef ARBOLEDA_BRIDGE_CELLS_H
#define ARBOLEDA_BRIDGE_CELLS_H

// Reading the vectors and matrices of a tree in rpart's layout, which users can alter.

#include <cstddef>
#include <cstdint>
#include <unordered_map>

#include "bridge/bridge.h"
#include "core/scoring/packed_tree.h"

namespace arboleda {

// Apart from check_tree(), which is then small enough to be inlined.
[[noreturn]] inline void refuse_tree() { throw DamagedModel(); }

inline void check_tree(bool is_sound) {
  if (!is_sound) refuse_tree();
}

// A vector or matrix of R's, which is empty if absent and checks each index.
class Cells {
 public:
  explicit Cells(SEXP values) {
    if (values == R_NilValue) return;
    const int type = TYPEOF(values);
    check_tree(type == REALSXP || type == INTSXP || type == LGLSXP);
    if (type == REALSXP) {
      doubles_ = REAL_RO(values);
    } else {
      integers_ = INTEGER_RO(values);
    }
    n_rows_ = static_cast<std::size_t>(Rf_nrows(values));
    n_columns_ = n_rows_ == 0 ? 0 : static_cast<std::size_t>(XLENGTH(values)) / n_rows_;
  }

  std::size_t n_rows() const { return n_rows_; }
  std::size_t n_columns() const { return n_columns_; }

  double at(std::size_t row, std::size_t column = 0) const {
    check_tree(row < n_rows_ && column < n_columns_);
    const std::size_t cell = row + column * n_rows_;
    return doubles_ != nullptr ? doubles_[cell] : number_from(integers_[cell]);
  }
  std::uint32_t count(std::size_t row, std::size_t column = 0) const {
    const double value = at(row, column);
    check_tree(value >= 0 && value <= INT32_MAX);
    return static_cast<std::uint32_t>(value);
  }
  // The cell as an index from 0, which R holds from 1 to `size`.
  std::uint32_t index(std::size_t size, std::size_t row, std::size_t column = 0) const {
    const std::uint32_t number = count(row, column);
    check_tree(number >= 1 && number <= size);
    return number - 1;
  }

 private:
  const double* doubles_ = nullptr;
  const int* integers_ = nullptr;
  std::size_t n_rows_ = 0;
  std::size_t n_columns_ = 0;
};

// The variable that each row of a tree's `splits` is named after.
class SplitVariables {
 public:
  SplitVariables(SEXP fit, std::size_t n_variables)
      : projections_(elements_in(element(fit, "projections"))) {
    std::uint32_t place = 0;
    for (SEXP name : strings_in(element(element(fit, "schema"), "names"))) places_[name] = place++;
    check_tree(place == n_variables);
    const auto dimnames = elements_in(Rf_getAttrib(element(fit, "splits"), R_DimNamesSymbol));
    if (!dimnames.empty()) labels_ = strings_in(dimnames[0]);
    check_tree(projections_.empty() || projections_.size() == labels_.size());
  }

  std::uint32_t variable(std::size_t row) const {
    check_tree(row < labels_.size());
    const auto found = places_.find(labels_[row]);
    check_tree(found != places_.end());
    return found->second;
  }
  // The terms of the projection that the row cuts instead, or R's NULL.
  SEXP projection(std::size_t row) const {
    return row < projections_.size() ? projections_[row] : R_NilValue;
  }

 private:
  std::unordered_map<SEXP, std::uint32_t> places_;  // R keeps one copy of each string
  Span<const SEXP> projections_;
  Span<const SEXP> labels_;
};

}  // namespace arboleda

#endif
