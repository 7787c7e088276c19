#ifndef ARBOLEDA_CORE_SAMPLING_DEALING_H
#define ARBOLEDA_CORE_SAMPLING_DEALING_H

#include <cstdint>
#include <vector>

#include "core/base/span.h"

namespace arboleda {

// Random permutations, counted from 0, which settle every tie of a deal.
struct Shuffles {
  std::vector<std::uint32_t> parts;
  std::vector<std::uint32_t> strata;
  std::vector<std::uint32_t> rows;
};

// Each row's part, given its stratum and the parts' shares, which sum to 1.
//
// The rows are lined up by stratum, and dealt to parts that take evenly spaced turns. Any stretch
// of such a deal, and so any stratum, is shared in nearly the right proportions. Its start is the
// most exact, so the rarest stratum goes first.
std::vector<std::uint32_t> deal_rows(Span<const double> shares, Span<const std::uint32_t> strata,
                                     const Shuffles& shuffles);

}  // namespace arboleda

#endif
