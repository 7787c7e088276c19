#ifndef ARBOLEDA_CORE_LEARNERS_OWN_TABLE_H
#define ARBOLEDA_CORE_LEARNERS_OWN_TABLE_H

// A tree whose sample holds rows that were made for it cannot share the coded training table.

#include <vector>

#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/data/table.h"
#include "core/outcome/cases.h"
#include "core/tree/growth_rules.h"
#include "core/tree/tree.h"

namespace arboleda {

// Copies the cases' rows into a new table, and points the cases at the copies.
OwnedTable copy_rows(const Table& table, Span<Case> cases);

// Adds rows that have the table's columns.
void append_rows(OwnedTable& table, const OwnedTable& rows);

// Codes the table and grows a tree on cases of it. The tree's questions hold values, not codes, so
// it serves any table with the same columns.
Tree grow_on_own_table(const OwnedTable& table, std::vector<Case> cases, const GrowthRules& rules,
                       Random& random, const Execution& execution);

}  // namespace arboleda

#endif
