#ifndef ARBOLEDA_CORE_BASE_MEDIAN_H
#define ARBOLEDA_CORE_BASE_MEDIAN_H

#include <algorithm>

#include "core/base/numbers.h"
#include "core/base/span.h"

namespace arboleda {

// The median of some numbers, which are reordered. NaN if there are none.
inline double median_of(Span<double> values) {
  if (values.empty()) return kNaN;
  double* const middle = values.begin() + values.size() / 2;
  std::nth_element(values.begin(), middle, values.end());
  if (values.size() % 2 == 1) return *middle;
  return *std::max_element(values.begin(), middle) / 2 + *middle / 2;
}

}  // namespace arboleda

#endif
