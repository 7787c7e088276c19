#ifndef ARBOLEDA_CORE_SPLIT_NETWORK_SEARCH_H
#define ARBOLEDA_CORE_SPLIT_NETWORK_SEARCH_H

// The threshold search for small nodes. Keys of (code, position) for all lanes go through one
// sorting network of lane-wise minima and maxima, with no branch and no shuffle.

#include <cstddef>

#include "core/base/simd.h"
#include "core/outcome/outcome.h"
#include "core/split/batch.h"

namespace arboleda {

// A key has room for this many cases, with codes up to this.
constexpr std::size_t kNetworkCases = 128;
constexpr Code kNetworkCodes = 16'000'000;

void search_by_network(Batch& batch, AnyCriterion criterion, VectorPath path);

}  // namespace arboleda

#endif
