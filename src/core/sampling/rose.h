#ifndef ARBOLEDA_CORE_SAMPLING_ROSE_H
#define ARBOLEDA_CORE_SAMPLING_ROSE_H

#include <cstddef>
#include <cstdint>

#include "core/sampling/columns.h"

namespace arboleda {

struct RoseOptions {
  double hmult = 1;            // multiplies the bandwidth
  bool keep_range = false;     // reflects values back into the range of the given rows
  Span<const Domain> domains;  // required: one for each column
};

// Draws `count` rows from a kernel density estimate of `rows`, which are of one class (Menardi and
// Torelli 2014). Each is a random seed row plus normal noise in its numeric columns; factors, flags
// and missing cells are copied. No other row of `table` is read, and no rows give none.
SyntheticRows rose(const Table& table, Span<const std::uint32_t> rows, std::size_t count,
                   const RoseOptions& options, Random random, const Execution& execution);

}  // namespace arboleda

#endif
