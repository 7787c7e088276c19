#ifndef ARBOLEDA_CORE_SPLIT_PROJECTIONS_H
#define ARBOLEDA_CORE_SPLIT_PROJECTIONS_H

#include <cstdint>
#include <vector>

#include "core/data/table.h"
#include "core/outcome/outcome.h"
#include "core/split/question.h"
#include "core/split/split_rules.h"

namespace arboleda {

// The hyperplanes and balls worth searching at a node, in its numeric candidates, each standardised
// within the node. A hyperplane's direction is the ridge regression of the response, or of a
// class's indicator, which for two classes is the regularised linear discriminant. A ball is
// centred on a class, or on the rows above or below the mean. Both keep only the terms that matter,
// so that they can be read and noise does not blur them.
std::vector<Projection> propose_projections(const Table& table, const Sample& sample,
                                            Span<const std::uint32_t> variables,
                                            const SplitRules& rules, const Outcome& outcome);

}  // namespace arboleda

#endif
