// Choosing rows of a data frame.

#include <algorithm>
#include <climits>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "bridge/bridge.h"
#include "core/sampling/dealing.h"

using namespace arboleda;

namespace {

// A column's rows, but for the last ones if there are `endings` to take their place.
template <class Vector, class Cell>
Rcpp::RObject gather(const Cell* cells, const std::vector<std::uint32_t>& rows,
                     const std::vector<Span<const Cell>>& endings = {}) {
  auto taken = allocate<Vector>(rows.size());
  std::size_t n_own = rows.size();
  for (const Span<const Cell> ending : endings) n_own -= ending.size();
  Cell* next = std::transform(rows.data(), rows.data() + n_own, taken.begin(),
                              [=](std::uint32_t row) { return cells[row]; });
  for (const Span<const Cell> ending : endings) {
    next = std::copy(ending.begin(), ending.end(), next);
  }
  return taken;
}

bool is_bare_double(SEXP column) {
  return TYPEOF(column) == REALSXP && Rcpp::RObject(column).attributeNames().empty();
}

// Whether these are integers or a factor, with no attribute that `[` would drop.
bool is_plain_integer(SEXP column) {
  if (TYPEOF(column) != INTSXP) return false;
  const std::size_t n_attributes = Rcpp::RObject(column).attributeNames().size();
  if (n_attributes != 2) return n_attributes == 0;
  return Rf_isFactor(column) == TRUE && Rf_getAttrib(column, R_LevelsSymbol) != R_NilValue &&
         Rf_length(Rf_getAttrib(column, R_ClassSymbol)) == 1;
}

// What `sample.int(n) - 1` would draw.
std::vector<std::uint32_t> draw_shuffle(std::size_t n) {
  std::vector<std::uint32_t> left(n), drawn(n);
  std::iota(left.begin(), left.end(), 0);
  for (std::uint32_t& number : drawn) {
    const auto place = static_cast<std::size_t>(R_unif_index(static_cast<double>(left.size())));
    number = std::exchange(left[place], left.back());
    left.pop_back();
  }
  return drawn;
}

}  // namespace

// Whether each column is a double vector without attributes.
// [[Rcpp::export(rng = false)]]
Rcpp::LogicalVector core_is_bare_double(SEXP columns) {
  const Span<const SEXP> all = elements_in(columns);
  Rcpp::LogicalVector is_bare(all.size());
  std::transform(all.begin(), all.end(), is_bare.begin(), is_bare_double);
  return is_bare;
}

// The rows of each column that is plain numbers or a factor; NULL for any other. A bare double
// column that has a place above 0 ends with the values at that place in each of the `pieces`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_take_rows(SEXP columns, const Rcpp::IntegerVector& numbers, SEXP pieces,
                          SEXP places) {
  const std::vector<std::uint32_t> rows = rows_from(numbers, INT_MAX);
  const R_xlen_t last = rows.empty() ? -1 : R_xlen_t{*std::max_element(rows.begin(), rows.end())};
  Rcpp::List taken(Rf_xlength(columns));
  std::vector<Span<const double>> endings;
  for (R_xlen_t j = 0; j < taken.size(); ++j) {
    SEXP column = VECTOR_ELT(columns, j);
    if (Rf_xlength(column) <= last) continue;
    if (is_bare_double(column)) {
      const int place = Rf_isNull(places) ? 0 : INTEGER_ELT(places, j);
      endings.clear();
      for (SEXP piece : elements_in(place > 0 ? pieces : R_NilValue)) {
        endings.push_back(doubles_in(VECTOR_ELT(piece, place - 1)));
      }
      taken[j] = gather<Rcpp::NumericVector>(REAL_RO(column), rows, endings);
    } else if (is_plain_integer(column)) {
      taken[j] = gather<Rcpp::IntegerVector>(INTEGER_RO(column), rows);
      SHALLOW_DUPLICATE_ATTRIB(taken[j], column);
    }
  }
  // data.table changes names in place.
  const Rcpp::Shield<SEXP> names(Rf_duplicate(Rf_getAttrib(columns, R_NamesSymbol)));
  Rf_setAttrib(taken, R_NamesSymbol, names);
  return taken;
}

// Each row's part, drawn with R's generator.
// [[Rcpp::export]]
Rcpp::IntegerVector core_deal_rows(SEXP shares, const Rcpp::IntegerVector& strata, int n_strata) {
  const Shuffles drawn{draw_shuffle(doubles_in(shares).size()), draw_shuffle(n_strata),
                       draw_shuffle(strata.size())};
  return rows_to_r(deal_rows(doubles_in(shares), rows_from(strata, drawn.strata.size()), drawn));
}
