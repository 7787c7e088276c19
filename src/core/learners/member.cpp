#include "core/learners/member.h"

#include "core/tree/pruning.h"

namespace arboleda {
namespace {

Member pack_member(const Tree& tree, const Outcome& outcome, const TreeFormat& format) {
  Member member{pack(tree, outcome, format), {}};
  std::vector<std::uint32_t> place(format.n_levels.size());  // in member.gains, from 1
  const auto credit = [&](std::uint32_t variable, double gain) {
    if (place[variable] == 0) {
      member.gains.push_back({variable, 0});
      place[variable] = static_cast<std::uint32_t>(member.gains.size());
    }
    member.gains[place[variable] - 1].total += gain;
  };
  for (const Node& node : tree.nodes) {
    if (node.is_leaf()) continue;
    const Split& split = node.split;
    if (const Projection* projection = split.question.projection()) {
      for (const Projection::Term& term : projection->terms) {
        credit(term.variable, term.share * split.gain);
      }
    } else {
      credit(split.question.variable, split.gain);
    }
  }
  return member;
}

}  // namespace

Member make_member(const Tree& tree, const GrowthRules& rules, const TreeFormat& format) {
  if (!rules.cp) return pack_member(tree, *rules.outcome, format);
  std::vector<double> complexities = weakest_links(tree);
  return pack_member(prune(tree, complexities, *rules.cp * tree.nodes[0].risk), *rules.outcome,
                     format);
}

}  // namespace arboleda
