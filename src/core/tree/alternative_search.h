#ifndef ARBOLEDA_CORE_TREE_ALTERNATIVE_SEARCH_H
#define ARBOLEDA_CORE_TREE_ALTERNATIVE_SEARCH_H

#include <cstdint>
#include <vector>

#include "core/split/resolver.h"
#include "core/split/surrogates.h"
#include "core/tree/growth_rules.h"
#include "core/tree/tree.h"

namespace arboleda {

// The steps that CART adds to a split: its competitors, its surrogates, and a side for the cases
// that lack its variable. As in rpart, every split sends the lower responses left.
class AlternativeSearch {
 public:
  AlternativeSearch(const CodedTable& coded, const GrowthRules& rules, Crew& crew);

  // Gives the node its split and its competitors, and the cases their sides.
  void resolve(Tree& tree, std::uint32_t node, Span<const Finding> findings, Cases cases,
               Span<Side> sides);

  // Completes the split of `node`, which gave these sides, and places the cases it left unknown.
  void complete(Tree& tree, std::uint32_t node, Cases cases, Span<Side> sides,
                const Execution& execution);

 private:
  bool fails_held_out(const Tree& tree, std::uint32_t node);
  Side place_by_surrogate(std::vector<Surrogate>& surrogates, std::uint32_t row) const;

  const CodedTable& coded_;
  const GrowthRules& rules_;
  Crew& crew_;
  SurrogateSearch surrogate_search_;
  bool has_gaps_;                    // whether any question could leave a row without a side
  std::vector<Resolver> resolvers_;  // by hand
  PerHand<std::vector<Side>> competitor_sides_;
  // By node, the held-out rows that have come as far as it.
  std::vector<std::vector<std::uint32_t>> visitors_;
  std::uint32_t last_split_ = 0;
};

}  // namespace arboleda

#endif
