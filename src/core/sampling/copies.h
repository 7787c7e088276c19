#ifndef ARBOLEDA_CORE_SAMPLING_COPIES_H
#define ARBOLEDA_CORE_SAMPLING_COPIES_H

#include <cstdint>
#include <vector>

#include "core/base/span.h"
#include "core/data/table.h"

namespace arboleda {

// By class: how many different rows it has, and how many of those occur more than once.
struct CopyCounts {
  std::vector<int> distinct;
  std::vector<int> repeated;
};

// `classes` holds each row's class, from 1 as in R. Rows are compared by a 64-bit hash, in time
// that is at most linear in the cells: a row that a few columns set apart is read no further.
CopyCounts count_copies(const Table& table, Span<const int> classes, std::uint32_t n_classes);

}  // namespace arboleda

#endif
