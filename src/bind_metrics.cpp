#include <stdexcept>

#include "bridge.h"
#include "core/metrics/ranking.h"

namespace {

// The ranking of R's `list(score, is_positive, weights)`, which is read in place.
class RRanking {
 public:
  explicit RRanking(const Rcpp::List& scored)
      : scores_(scored["score"]),
        is_positive_(scored["is_positive"]),
        weights_(Rf_isNull(scored["weights"]) ? Rcpp::NumericVector() : scored["weights"]),
        ranking_(view()) {}

  const arboleda::Ranking* operator->() const { return &ranking_; }
  R_xlen_t n_rows() const { return scores_.size(); }

 private:
  arboleda::ScoredRows view() const {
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
  arboleda::Ranking ranking_;
};

}  // namespace

// [[Rcpp::export(rng = false)]]
double core_auc(const Rcpp::List& scored) { return RRanking(scored)->area_under_curve(); }

// [[Rcpp::export(rng = false)]]
Rcpp::List core_tally(const Rcpp::List& scored) {
  const arboleda::Tally tally = RRanking(scored)->tally();
  return Rcpp::List::create(Rcpp::Named("score") = tally.scores,
                            Rcpp::Named("positives") = tally.positives,
                            Rcpp::Named("negatives") = tally.negatives);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector core_placements(const Rcpp::List& scored) {
  const RRanking ranking(scored);
  Rcpp::NumericVector shares(Rcpp::no_init(ranking.n_rows()));
  ranking->placements({shares.begin(), static_cast<std::size_t>(shares.size())});
  return shares;
}
