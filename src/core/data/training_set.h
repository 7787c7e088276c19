#ifndef ARBOLEDA_CORE_DATA_TRAINING_SET_H
#define ARBOLEDA_CORE_DATA_TRAINING_SET_H

#include <cstddef>
#include <cstdint>

#include "core/base/span.h"
#include "core/data/table.h"

namespace arboleda {

// Rows whose response is known, to fit a model or to judge one.
struct TrainingSet {
  const Table& table;
  Span<const double> response;  // numbers, or classes from 0
  Span<const double> weights;   // empty for ones
  std::uint32_t n_classes = 0;  // if the response has any, errors are also reported by class

  bool has_classes() const { return n_classes > 0; }
  std::uint32_t n_rows() const { return static_cast<std::uint32_t>(table.n_rows); }
  double weight(std::size_t row) const { return weights.empty() ? 1 : weights[row]; }
  std::uint32_t label(std::size_t row) const { return static_cast<std::uint32_t>(response[row]); }
};

}  // namespace arboleda

#endif
