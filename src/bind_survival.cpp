// Times to an event.

#include <algorithm>

#include "bridge/bridge.h"
#include "bridge/leaf_rows.h"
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

// For each row, Kaplan and Meier's curve of the training rows under its weights, at `times`, which
// rise. `exits` and `statuses` are in the weighing's order: by time, and events first.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix core_survival_curves(const Rcpp::List& weighing, SEXP exits, SEXP statuses,
                                         SEXP times, const Rcpp::List& job) {
  const Span<const double> exit = doubles_in(exits), status = doubles_in(statuses);
  const Span<const double> wanted = doubles_in(times);
  const std::size_t n_rows = integers_in(element(weighing, "order")).size();
  require(exit.size() == n_rows && status.size() == n_rows, "response");

  const auto find_curve = [&](Span<const RankWeight> weights, ResultRow curve) {
    double at_risk = 0, surviving = 1;
    for (const RankWeight& one : weights) at_risk += one.weight;
    const RankWeight* next = weights.begin();
    for (std::size_t column = 0; column < wanted.size(); ++column) {
      for (; next != weights.end() && exit[next->rank] <= wanted[column]; ++next) {
        surviving *= 1 - status[next->rank] * next->weight / std::max(at_risk, next->weight);
        at_risk -= next->weight;
      }
      curve[column] = surviving;
    }
  };
  return summarise_weights(weighing, wanted.size(), job, find_curve);
}
