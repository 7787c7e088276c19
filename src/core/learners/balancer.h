#ifndef ARBOLEDA_CORE_LEARNERS_BALANCER_H
#define ARBOLEDA_CORE_LEARNERS_BALANCER_H

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/table.h"
#include "core/outcome/cases.h"
#include "core/sampling/columns.h"

namespace arboleda {

enum class Balance : std::uint8_t {
  kNone,
  kDown,   // every class is cut to the size of the smallest (Chen, Liaw and Breiman 2004)
  kUp,     // every class is raised to the size of the largest, by repeating its draws
  kSmote,  // the same, by new rows between neighbours
  kRose,   // every class is replaced by an equal share of new rows, from its kernel density
};

inline bool makes_rows(Balance method) {
  return method == Balance::kSmote || method == Balance::kRose;
}

// Gives the classes of one tree's sample equal sizes, reading no row outside that sample. It keeps
// its memory from tree to tree, and serves one thread.
class Balancer {
 public:
  Balancer(Balance method, const Table& table, std::uint32_t n_classes);

  // A case's count is its number of draws, before and after. Each class keeps its share of the
  // weight, and the mean weight of a draw becomes 1. If rows were made, the cases point into the
  // table that is returned.
  std::optional<OwnedTable> rebalance(std::vector<Case>& cases, Random& random,
                                      const Execution& execution);

 private:
  std::size_t target_size() const;
  void redraw(std::vector<Case>& cases, Random& random);
  OwnedTable add_new_rows(std::vector<Case>& cases, Random& random, const Execution& execution);
  SyntheticRows make_rows(const Table& table, Span<const std::uint32_t> rows, std::size_t count,
                          Random random, const Execution& execution) const;

  Balance method_;
  const Table& table_;
  std::vector<Domain> domains_;
  std::vector<std::vector<std::uint32_t>> draws_;  // by class, each draw's place among the cases
  std::vector<std::uint32_t> counts_;
};

// Scales the weights so that all the classes that are present weigh the same.
void equalise_classes(Span<Case> cases, std::uint32_t n_classes);

}  // namespace arboleda

#endif
