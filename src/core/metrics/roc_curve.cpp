#include "core/metrics/roc_curve.h"

#include <cstddef>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

// A cut-off that `upper` reaches and `lower` does not. Nothing lies between neighbouring doubles,
// or halfway to minus infinity.
double cutoff_between(double upper, double lower) {
  const double middle = upper / 2 + lower / 2;
  return middle > lower ? middle : upper;
}

}  // namespace

void trace_curve(const Tally& tally, const RocCurve& curve) {
  const std::size_t n_ties = tally.scores.size();
  const auto write = [&](std::size_t at, ClassWeights called, double score, double cutoff) {
    const ClassWeights total{tally.positives.back(), tally.negatives.back()};
    const double flagged = called.positive + called.negative;
    curve.cutoff[at] = cutoff;
    curve.sensitivity[at] = called.positive / total.positive;
    curve.specificity[at] = (total.negative - called.negative) / total.negative;
    curve.precision[at] = flagged > 0 ? called.positive / flagged : kNaN;
    curve.flagged[at] = flagged / (total.positive + total.negative);
    curve.score[at] = score;
  };
  if (n_ties == 0) return;
  write(0, {}, kNaN, kInfinity);
  for (std::size_t tie = 0; tie < n_ties; ++tie) {
    const double score = tally.scores[tie];
    const double cutoff =
        tie + 1 < n_ties ? cutoff_between(score, tally.scores[tie + 1]) : -kInfinity;
    write(tie + 1, {tally.positives[tie], tally.negatives[tie]}, score, cutoff);
  }
}

}  // namespace arboleda
