// The figures of ROC analysis.

#include <stdexcept>

#include "bridge/bridge.h"
#include "bridge/list.h"
#include "core/metrics/ranking.h"
#include "core/metrics/roc_curve.h"

using namespace arboleda;

namespace {

// The ranking of R's `list(score, is_positive, weights)`, which is read in place.
class RRanking {
 public:
  explicit RRanking(const Rcpp::List& scored)
      : scores_(scored["score"]),
        is_positive_(scored["is_positive"]),
        weights_(Rf_isNull(scored["weights"]) ? Rcpp::NumericVector() : scored["weights"]),
        ranking_(view()) {}

  const Ranking* operator->() const { return &ranking_; }

  Rcpp::NumericVector placements() const {
    auto shares = allocate<Rcpp::NumericVector>(static_cast<std::size_t>(n_rows()));
    ranking_.placements(span_of(shares));
    return shares;
  }

 private:
  R_xlen_t n_rows() const { return scores_.size(); }

  ScoredRows view() const {
    if (is_positive_.size() != n_rows() || (weights_.size() != 0 && weights_.size() != n_rows())) {
      throw std::invalid_argument("Scores, classes and weights differ in length.");
    }
    const auto n = static_cast<std::size_t>(n_rows());
    return {{scores_.begin(), n},
            {is_positive_.begin(), n},
            {weights_.begin(), static_cast<std::size_t>(weights_.size())}};
  }

  Rcpp::NumericVector scores_;
  Rcpp::LogicalVector is_positive_;
  Rcpp::NumericVector weights_;
  Ranking ranking_;
};

}  // namespace

// [[Rcpp::export(rng = false)]]
double core_auc(const Rcpp::List& scored) { return RRanking(scored)->area_under_curve(); }

// [[Rcpp::export(rng = false)]]
Rcpp::List core_tally(const Rcpp::List& scored) {
  const Tally tally = RRanking(scored)->tally();
  return Rcpp::List::create(Rcpp::Named("score") = copy_to_r(tally.scores),
                            Rcpp::Named("positives") = copy_to_r(tally.positives),
                            Rcpp::Named("negatives") = copy_to_r(tally.negatives));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_placements(const Rcpp::List& scored) {
  return RRanking(scored).placements();
}

// The curve's columns and, from the same sort, the placements if they are wanted.
// [[Rcpp::export(rng = false)]]
Rcpp::List core_roc(const Rcpp::List& scored, bool with_placements) {
  const RRanking ranking(scored);
  const Tally tally = ranking->tally();
  const std::size_t n_points = tally.scores.size() + 1;
  Rcpp::List curve;
  const auto column = [&](const char* name) {
    auto values = allocate<Rcpp::NumericVector>(n_points);
    curve.push_back(values, name);
    return span_of(values);
  };
  trace_curve(tally, {column("cutoff"), column("sensitivity"), column("specificity"),
                      column("precision"), column("flagged"), column("score")});
  // The first point flags no row, which R shows as NA rather than NaN.
  for (const char* name : {"precision", "score"}) REAL(curve[name])[0] = NA_REAL;
  return Rcpp::List::create(
      Rcpp::Named("curve") = curve,
      Rcpp::Named("placements") = with_placements ? ranking.placements() : Rcpp::NumericVector());
}
