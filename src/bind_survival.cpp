// Times to an event.

#include "bridge/bridge.h"
#include "core/metrics/concordance.h"

using namespace arboleda;

// `followed` is a list of doubles by row: `risks`, `exits`, `statuses`, and perhaps `entries` and
// `weights`.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_weigh_pairs(const Rcpp::List& followed) {
  const Span<const double> risks = doubles_in(element(followed, "risks"));
  const auto by_row = [&](const char* name, bool is_optional) {
    const Span<const double> values = doubles_in(element(followed, name));
    require(values.size() == risks.size() || (is_optional && values.empty()), name);
    return values;
  };
  const PairWeights pairs = weigh_pairs({risks, by_row("entries", true), by_row("exits", false),
                                         by_row("statuses", false), by_row("weights", true)});
  return Rcpp::List::create(Rcpp::Named("all") = copy_to_r(pairs.all),
                            Rcpp::Named("agreeing") = copy_to_r(pairs.agreeing));
}
