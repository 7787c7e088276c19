// The importance of a tree's variables, from its table of splits.

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <vector>

#include "bridge/cart.h"
#include "bridge/cells.h"

using namespace arboleda;
using namespace rpart_layout;

namespace {

// By variable; nothing for one that no split or surrogate names.
using Credits = std::vector<std::optional<double>>;

void add_credit(Credits& credits, const SplitVariables& variables, std::size_t row, double credit) {
  const auto add = [&](std::uint32_t variable, double amount) {
    credits[variable] = credits[variable].value_or(0) + amount;
  };
  if (variables.projection(row) == R_NilValue) return add(variables.variable(row), credit);
  const Fields terms(variables.projection(row));
  const Cells members(terms["variable"]);
  const Cells shares(terms["share"]);
  for (std::size_t i = 0; i < members.n_rows(); ++i) {
    add(members.index(credits.size(), i), credit * shares.at(i));
  }
}

Credits credits_of(const Fields& fit, const SplitVariables& variables) {
  const Fields frame(fit["frame"]);
  const Span<const SEXP> labels = strings_in(frame["var"]);
  const Cells splits(fit["splits"]);
  const Cells risks(frame["dev"]);
  const Cells n_competitors(frame["ncompete"]);
  const Cells n_surrogates(frame["nsurrogate"]);
  const bool gains_are_shares = Rf_isNull(fit["classes"]) == TRUE;
  SEXP leaf_label = interned(kLeafLabel);
  Credits credits(variables.names().size());
  std::size_t row = 0;
  for (std::size_t node = 0; node < labels.size(); ++node) {
    if (labels[node] == leaf_label) continue;
    const double gain = splits.at(row, kImprove) * (gains_are_shares ? risks.at(node) : 1);
    add_credit(credits, variables, row, gain);
    row += 1 + std::size_t{n_competitors.count(node)};
    for (const std::size_t end = row + n_surrogates.count(node); row < end; ++row) {
      add_credit(credits, variables, row, gain * splits.at(row, kAdj));
    }
  }
  return credits;
}

}  // namespace

// Each split credits its variable with its gain, and each surrogate with a share `adj` of that. The
// variables of a projection divide the credit by their `share`. The result is a named vector in
// decreasing order, with ties in the order of their names; NULL for a root.
// [[Rcpp::export(rng = false)]]
SEXP core_variable_importance(SEXP model) {
  const Fields fit(model);
  const SplitVariables variables(fit);
  const Credits credits = credits_of(fit, variables);
  std::vector<std::uint32_t> credited;
  for (std::uint32_t variable = 0; variable < credits.size(); ++variable) {
    if (credits[variable]) credited.push_back(variable);
  }
  if (credited.empty()) return R_NilValue;
  const auto count = static_cast<int>(credited.size());
  Rcpp::NumericVector totals(count);
  Rcpp::CharacterVector names(count);
  const auto fill = [&](const std::vector<int>& order, double sign) {
    for (int i = 0; i < count; ++i) {
      const std::uint32_t variable = credited[order[i]];
      totals[i] = sign * credits[variable].value_or(0);
      names[i] = variables.names()[variable];
    }
  };
  std::vector<int> order(credited.size());
  std::iota(order.begin(), order.end(), 0);
  fill(order, -1);
  const Rcpp::Shield<SEXP> keys(Rf_list2(totals, names));
  Rcpp::unwindProtect([&] {
    R_orderVector(order.data(), count, keys, TRUE, FALSE);
    return R_NilValue;
  });
  fill(order, 1);
  totals.names() = names;
  return totals;
}
