#ifndef ARBOLEDA_CORE_SAMPLING_DEALING_H
#define ARBOLEDA_CORE_SAMPLING_DEALING_H

#include <cstdint>
#include <vector>

#include "core/base/span.h"

namespace arboleda {

// Rows that are to be dealt into parts by whole groups. All numbers count from 0.
struct GroupedRows {
  std::vector<std::uint32_t> strata;  // by row
  std::vector<std::uint32_t> turns;   // by row: its group's place in the order of dealing
};

// The part for each turn. In turn, each group goes where it least unbalances the strata and the
// sizes: the imbalance is the sum, over parts and strata, of the squared fraction of the stratum
// that the part holds, over the part's share, with all the rows as one more stratum. The last
// groups go to any parts that are still empty. Of equal parts, the first in `candidates` wins.
//
// The time is that of rows times parts.
std::vector<std::uint32_t> deal_groups(const GroupedRows& rows, Span<const double> shares,
                                       std::vector<std::uint32_t> candidates);

}  // namespace arboleda

#endif
