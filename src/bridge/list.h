#ifndef ARBOLEDA_BRIDGE_LIST_H
#define ARBOLEDA_BRIDGE_LIST_H

// The lists that pass between R and the bindings. R has checked what users type, so what is wrong
// in one was changed in a stored model.

#include <Rcpp/Lightest>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "core/base/span.h"

namespace arboleda {

inline void require(bool condition, const char* what) {
  if (condition) return;
  throw std::invalid_argument(std::string("The model is damaged, in its ") + what + ".");
}

// The cells of a vector in place; none if it is of another type. R keeps one copy of each string in
// each encoding, so strings with the same address are equal, and copies of a string share one.
inline Span<const SEXP> strings_in(SEXP values) {
  if (TYPEOF(values) != STRSXP) return {};
  return {STRING_PTR_RO(values), static_cast<std::size_t>(XLENGTH(values))};
}

inline Span<const SEXP> elements_in(SEXP list) {
  if (TYPEOF(list) != VECSXP) return {};
  return {static_cast<const SEXP*>(DATAPTR_RO(list)), static_cast<std::size_t>(XLENGTH(list))};
}

// Logicals too.
inline Span<const int> integers_in(SEXP values) {
  if (TYPEOF(values) != INTSXP && TYPEOF(values) != LGLSXP) return {};
  return {INTEGER_RO(values), static_cast<std::size_t>(XLENGTH(values))};
}

// R's NULL if there is none of that name, or if this is no list.
inline SEXP element(SEXP list, const char* name) {
  const Span<const SEXP> values = elements_in(list);
  if (values.empty()) return R_NilValue;
  const Span<const SEXP> names = strings_in(Rf_getAttrib(list, R_NamesSymbol));
  for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i) {
    if (std::strcmp(CHAR(names[i]), name) == 0) return values[i];
  }
  return R_NilValue;
}

template <class T>
inline constexpr bool kHoldsCounts = std::is_unsigned_v<T> && !std::is_same_v<T, bool>;
template <class T>
inline constexpr bool kHoldsCounts<std::vector<T>> = kHoldsCounts<T>;

// Rcpp reads counts by a cast from double, which is undefined for NA and out of range.
template <class T>
T required_element(SEXP list, const char* name) {
  SEXP value = element(list, name);
  if constexpr (kHoldsCounts<T>) {
    for (const double count : Rcpp::NumericVector(value)) {
      require(count >= 0 && count <= std::numeric_limits<std::uint32_t>::max(), name);
    }
  }
  return Rcpp::as<T>(value);
}

template <class T>
std::optional<T> optional_element(SEXP list, const char* name) {
  if (Rf_isNull(element(list, name))) return std::nullopt;
  return required_element<T>(list, name);
}

// Leaves the setting as it is if the element is absent.
template <class T>
void read_into(T& setting, SEXP list, const char* name) {
  setting = optional_element<T>(list, name).value_or(setting);
}

// The enumerator whose name is at the same place in `names`; the first if the element is absent.
template <class Enum>
Enum enum_element(SEXP list, const char* name, std::initializer_list<const char*> names) {
  const auto value = optional_element<std::string>(list, name).value_or(*names.begin());
  const auto* const found = std::find(names.begin(), names.end(), value);
  require(found != names.end(), name);
  return static_cast<Enum>(found - names.begin());
}

// A vector that is absent or has this length.
template <class T>
std::vector<T> sized_element(SEXP list, const char* name, std::size_t length) {
  auto values = optional_element<std::vector<T>>(list, name).value_or(std::vector<T>());
  require(values.empty() || values.size() == length, name);
  return values;
}

// A vector of doubles in place; empty for NULL.
inline Span<const double> doubles_in(SEXP values) {
  if (Rf_isNull(values)) return {};
  require(TYPEOF(values) == REALSXP, "numbers");
  return {REAL_RO(values), static_cast<std::size_t>(Rf_xlength(values))};
}

template <class Vector>
Span<typename Vector::stored_type> span_of(Vector& vector) {
  return {vector.begin(), static_cast<std::size_t>(vector.size())};
}

}  // namespace arboleda

#endif
