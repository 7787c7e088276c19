#ifndef ARBOLEDA_CORE_LEARNERS_MEMBER_H
#define ARBOLEDA_CORE_LEARNERS_MEMBER_H

#include <cstdint>
#include <vector>

#include "core/scoring/packed_tree.h"
#include "core/tree/growth_rules.h"

namespace arboleda {

// A finished tree of an ensemble.
struct Member {
  struct Gain {
    std::uint32_t variable;
    double total;
  };

  std::vector<Word> words;
  std::vector<Gain> gains;  // for each variable that it uses; a projection's is shared out
};

// Prunes a grown tree at the rules' cp, if they have one, and packs it.
Member make_member(const Tree& tree, const GrowthRules& rules, const TreeFormat& format);

}  // namespace arboleda

#endif
