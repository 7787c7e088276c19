#ifndef ARBOLEDA_CORE_SAMPLING_SMOTE_H
#define ARBOLEDA_CORE_SAMPLING_SMOTE_H

#include <cstddef>
#include <cstdint>

#include "core/sampling/columns.h"

namespace arboleda {

enum class SmoteVariant : std::uint8_t {
  kStandard,     // every row seeds equally (Chawla et al. 2002)
  kBorderline,   // only rows near the other classes seed (Han, Wang and Mao 2005)
  kBorderline2,  // the same, and they step towards those classes too
  kAdasyn        // rows seed in proportion to their neighbours of other classes (He et al. 2008)
};

struct SmoteOptions {
  std::size_t k = 5;
  bool gap_per_column = false;
  Span<const Domain> domains;  // required: one for each column
  SmoteVariant variant = SmoteVariant::kStandard;
  Span<const std::uint32_t> others;  // the rows of the other classes, for the variants alone
  const Table* space = nullptr;      // other columns of the same rows to find neighbours by
};

// Makes `count` rows, each between a seed among `rows`, which are of one class, and one of its k
// nearest neighbours there. Factors take the commonest level of those neighbours. A cell is
// missing only where its seed's is. No other row of `table` is read.
//
// With too few rows k is lowered, and a lone row is copied. A row listed twice is its own
// neighbour. The result is empty if there are no rows, or if a variant finds no seed.
SyntheticRows smote(const Table& table, Span<const std::uint32_t> rows, std::size_t count,
                    const SmoteOptions& options, Random random, const Execution& execution);

}  // namespace arboleda

#endif
