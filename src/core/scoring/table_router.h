#ifndef ARBOLEDA_CORE_SCORING_TABLE_ROUTER_H
#define ARBOLEDA_CORE_SCORING_TABLE_ROUTER_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/scoring/router.h"

namespace arboleda {

// Takes all the rows of a table through one tree after another, as boosting grows them.
class TableRouter {
 public:
  TableRouter(const Table& table, const TreeFormat& format)
      : router_(table, format), leaves_(table.n_rows) {}

  // The leaf that each row reaches. They last until the next call.
  Span<const std::uint32_t> route(const PackedTree& tree) {
    for (std::size_t begin = 0; begin < leaves_.size(); begin += Router::kBlockRows) {
      router_.start_block(begin);
      std::copy_n(router_.route(tree), router_.block().n_rows, &leaves_[begin]);
    }
    return leaves_;
  }

 private:
  Router router_;
  std::vector<std::uint32_t> leaves_;
};

}  // namespace arboleda

#endif
