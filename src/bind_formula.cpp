// The parts of a formula that have an element for each predictor.

#include <cstddef>

#include "bridge/list.h"

using namespace arboleda;

namespace {

// R recurses through nested calls on its C stack, so a longer sum is halved.
constexpr std::size_t kMaxNesting = 500;

SEXP sum_of(Span<const SEXP> terms) {
  SEXP plus = Rf_install("+");
  if (terms.size() > kMaxNesting) {
    const std::size_t half = terms.size() / 2;
    const Rcpp::Shield<SEXP> first(sum_of(terms.subspan(0, half)));
    const Rcpp::Shield<SEXP> second(sum_of(terms.subspan(half, terms.size() - half)));
    return Rf_lang3(plus, first, second);
  }
  Rcpp::Armor<SEXP> total(terms[0]);
  for (SEXP term : terms.subspan(1, terms.size() - 1)) total = Rf_lang3(plus, total, term);
  return total;
}

}  // namespace

// The call that adds up a list of expressions, which is not empty.
// [[Rcpp::export(rng = false)]]
SEXP core_sum_of(SEXP expressions) {
  if (elements_in(expressions).empty()) throw std::invalid_argument("A sum must have a term.");
  return sum_of(elements_in(expressions));
}

// A list of as.name() of each string.
// [[Rcpp::export(rng = false)]]
SEXP core_symbols(SEXP labels) {
  return Rcpp::unwindProtect([names = strings_in(labels)] {
    SEXP symbols = PROTECT(Rf_allocVector(VECSXP, static_cast<R_xlen_t>(names.size())));
    R_xlen_t place = 0;
    for (SEXP name : names) SET_VECTOR_ELT(symbols, place++, Rf_installTrChar(name));
    UNPROTECT(1);
    return symbols;
  });
}
