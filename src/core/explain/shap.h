#ifndef ARBOLEDA_CORE_EXPLAIN_SHAP_H
#define ARBOLEDA_CORE_EXPLAIN_SHAP_H

#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/span.h"
#include "core/explain/tree_sum.h"

namespace arboleda {

// The Shapley values of the game of Lundberg et al. (2020), in which a row follows the splits on
// the variables that are known, and at the others divides as the training weight did.
//
// An output is a class, kMassOutput, or none for the mean; each leaf counts by its mass.
// The values are added to `contributions`, an array of
// rows by variables by outputs, and each output's baseline is returned. The time for a row is that
// of the nodes times half the variables on a path. Throws if a split is a projection.
std::vector<double> shap(const TreeSum& sum, const Table& table,
                         Span<const std::optional<std::uint32_t>> outputs,
                         Span<double> contributions, const Execution& execution);

}  // namespace arboleda

#endif
