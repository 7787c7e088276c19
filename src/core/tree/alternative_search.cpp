#include "core/tree/alternative_search.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

namespace arboleda {

AlternativeSearch::AlternativeSearch(const CodedTable& coded, const GrowthRules& rules, Crew& crew)
    : coded_(coded),
      rules_(rules),
      crew_(crew),
      surrogate_search_(coded, rules.split, rules.surrogates, crew),
      resolvers_(Crew::kMostHands, Resolver(coded, rules.split)) {
  has_gaps_ = rules.split.hyperplanes || rules.split.balls;
  for (std::size_t j = 0; j < coded.table().n_columns(); ++j) {
    has_gaps_ |= coded.coding(j).has_missing || coded.table().is_factor(j);
  }
}

void AlternativeSearch::resolve(Tree& tree, std::uint32_t node, Span<const Finding> findings,
                                Cases cases, Span<Side> sides) {
  std::vector<Split>& competitors = tree.alternatives[node].competitors;
  competitors.resize(findings.size() - 1);
  crew_.deal(cases.size(), findings.size(), [&](std::size_t item, std::size_t hand) {
    const Span<Side> own = item == 0 ? sides : scratch(competitor_sides_[hand], cases.size());
    Split& split = item == 0 ? tree.nodes[node].split : competitors[item - 1];
    split = resolvers_[hand].resolve(findings[item], cases, own);
    if (item > 0) split.question.reversed = !rules_.outcome->is_left_lower(cases, own);
  });
}

// Whether a held-out row reaches the node and cannot answer its question. The rows move on from a
// split at the next one, by when it has its children.
bool AlternativeSearch::fails_held_out(const Tree& tree, std::uint32_t node) {
  const Table& table = coded_.table();
  visitors_.resize(tree.nodes.size());
  if (node == 0) {
    visitors_[0].clear();
    for (const Case& one : *rules_.held_out) visitors_[0].push_back(one.row);
  } else {
    for (const std::uint32_t row : std::exchange(visitors_[last_split_], {})) {
      visitors_[tree.next(last_split_, table, row)].push_back(row);
    }
  }
  last_split_ = node;
  const Question& question = tree.nodes[node].split.question;
  return std::any_of(visitors_[node].begin(), visitors_[node].end(), [&](std::uint32_t row) {
    return question.side(table, row) == Side::kUnknown;
  });
}

Side AlternativeSearch::place_by_surrogate(std::vector<Surrogate>& surrogates,
                                           std::uint32_t row) const {
  for (Surrogate& surrogate : surrogates) {
    const Side side = surrogate.question.side(coded_.table(), row);
    if (side == Side::kUnknown) continue;
    ++surrogate.count;
    return side;
  }
  return Side::kUnknown;
}

void AlternativeSearch::complete(Tree& tree, std::uint32_t node, Cases cases, Span<Side> sides,
                                 const Execution& execution) {
  Split& split = tree.nodes[node].split;
  Alternatives& alternatives = tree.alternatives[node];
  const bool any_unplaced = std::find(sides.begin(), sides.end(), Side::kUnknown) != sides.end();
  if (rules_.held_out && !(has_gaps_ && fails_held_out(tree, node)) && !any_unplaced) return;

  split.question.reversed = !rules_.outcome->is_left_lower(cases, sides);
  if (split.question.reversed) {
    for (Side& side : sides) side = opposite(side);
  }
  if (rules_.surrogates.max_surrogates > 0) {
    alternatives.surrogates = surrogate_search_.search(split.question, cases, sides, execution);
  }
  if (!any_unplaced) return;

  // The majority is counted after the surrogates have acted, so it is the child that ends up
  // heavier, and prediction, which sees only the children's weights, agrees with fitting.
  std::array<double, 3> weight{};
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (sides[i] == Side::kUnknown && rules_.fallback != Fallback::kStop) {
      sides[i] = place_by_surrogate(alternatives.surrogates, cases[i].row);
    }
    weight[static_cast<std::size_t>(sides[i])] += cases[i].weight;
  }
  if (rules_.fallback == Fallback::kMajority) split.missing = heavier_side(weight[0], weight[1]);
  if (split.missing != Side::kUnknown) {
    return std::replace(sides.begin(), sides.end(), Side::kUnknown, split.missing);
  }
  std::vector<double> errors(cases.size());
  rules_.outcome->find_errors(tree.nodes[node], tree, cases, errors);
  for (std::size_t i = 0; i < cases.size(); ++i) {
    if (sides[i] == Side::kUnknown) alternatives.stopped_risk += cases[i].weight * errors[i];
  }
}

}  // namespace arboleda
