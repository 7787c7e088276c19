#ifndef ARBOLEDA_CORE_TREE_GROWTH_RULES_H
#define ARBOLEDA_CORE_TREE_GROWTH_RULES_H

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>

#include "core/outcome/outcome.h"
#include "core/split/split_rules.h"
#include "core/split/surrogates.h"

namespace arboleda {

// What becomes of a case that lacks a split's variable, under MissingValues::kLeaveOut.
enum class Fallback : std::uint8_t {
  kStop,        // it stays at the node
  kSurrogates,  // it follows the first surrogate that it can, or stays
  kMajority,    // it follows a surrogate, or the heavier child, and stays only if they are tied
};

struct GrowthRules {
  SplitRules split;
  std::shared_ptr<const Outcome> outcome;

  std::optional<std::uint32_t> mtry;  // if absent, all variables are tried, in their own order
  std::uint32_t min_split = 2;
  bool always_try_root = false;
  std::uint32_t max_depth = std::numeric_limits<std::uint32_t>::max();
  std::optional<std::uint32_t> max_leaves;  // if present, the tree grows breadth first

  // Whether nodes get their risk. With `cp`, growth stops wherever pruning is sure to cut, each
  // split costing cp times `reference_risk`, by default the root's.
  bool with_risks = false;
  std::optional<double> cp;
  std::optional<double> reference_risk;

  // Under MissingValues::kLeaveOut only:
  std::size_t max_competitors = 0;
  SurrogateRules surrogates;
  // If present, the tree will judge these rows and no others, so a split gets surrogates only if
  // they or its own cases need them.
  std::optional<Cases> held_out;
  Fallback fallback = Fallback::kMajority;
};

}  // namespace arboleda

#endif
