#include "core/ensemble/member.h"

#include "core/tree/pruning.h"

namespace arboleda {
namespace {

Member pack_member(const Tree& tree, const Outcome& outcome, const TreeFormat& format) {
  Member member{pack(tree, outcome, format), {}};
  std::vector<std::uint32_t> place(format.n_levels.size());  // in member.gains, from 1
  for (const Node& node : tree.nodes) {
    if (node.is_leaf()) continue;
    const Question& question = node.split.question;
    const std::size_t n_variables = question.projection() ? question.projection()->terms.size() : 1;
    question.for_each_variable([&](std::uint32_t variable) {
      if (place[variable] == 0) {
        member.gains.push_back({variable, 0});
        place[variable] = static_cast<std::uint32_t>(member.gains.size());
      }
      member.gains[place[variable] - 1].total += node.split.gain / static_cast<double>(n_variables);
    });
  }
  return member;
}

}  // namespace

Member make_member(const Tree& tree, const GrowthRules& rules, const TreeFormat& format) {
  if (!rules.cp) return pack_member(tree, rules.outcome, format);
  std::vector<double> complexities = weakest_links(tree);
  return pack_member(prune(tree, complexities, *rules.cp * tree.nodes[0].risk), rules.outcome,
                     format);
}

}  // namespace arboleda
