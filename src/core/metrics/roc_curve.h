#ifndef ARBOLEDA_CORE_METRICS_ROC_CURVE_H
#define ARBOLEDA_CORE_METRICS_ROC_CURVE_H

#include "core/base/span.h"
#include "core/metrics/ranking.h"

namespace arboleda {

// Columns with an element for each way to cut the scores: first above them all, then below each
// tie. A row is called positive when its score is at least the cut-off.
struct RocCurve {
  Span<double> cutoff;
  Span<double> sensitivity;
  Span<double> specificity;
  Span<double> precision;
  Span<double> flagged;  // The share of rows that are called positive.
  Span<double> score;    // The lowest score among them.
};

// Fills columns that are one longer than the tally, which must hold both classes.
void trace_curve(const Tally& tally, const RocCurve& curve);

}  // namespace arboleda

#endif
