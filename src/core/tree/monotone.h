#ifndef ARBOLEDA_CORE_TREE_MONOTONE_H
#define ARBOLEDA_CORE_TREE_MONOTONE_H

#include "core/tree/growth_rules.h"
#include "core/tree/tree.h"

namespace arboleda {

// Makes a tree's predictions monotone in the variables that have a direction. That each split on
// one goes the right way is not enough, as the subtrees below it may still overlap. So the point
// midway between its children becomes a ceiling for one subtree and a floor for the other. Inner
// nodes obey their limits too, so the tree stays monotone however it is pruned.
void make_monotone(Tree& tree, const GrowthRules& rules);

}  // namespace arboleda

#endif
