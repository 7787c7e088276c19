#include "core/proximity/imputation.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <utility>

#include "core/base/median.h"
#include "core/base/numbers.h"

namespace arboleda {
namespace {

constexpr std::size_t kTreesPerCheckpoint = 16;

double median(const double* column, Span<const std::uint32_t> rows) {
  std::vector<double> donors;
  donors.reserve(rows.size());
  for (const std::uint32_t row : rows) {
    if (std::isfinite(column[row])) donors.push_back(column[row]);
  }
  return median_of(donors);
}

double mode(const double* column, std::uint32_t n_levels, Span<const std::uint32_t> rows) {
  std::vector<std::uint32_t> counts(std::size_t{n_levels} + 1);
  for (const std::uint32_t row : rows) ++counts[level_in(column[row], n_levels)];
  const auto commonest = std::max_element(counts.begin() + 1, counts.end());
  return *commonest == 0 ? kNaN : static_cast<double>(commonest - counts.begin());
}

// Some donors' values, each scaled so that no sum overflows.
struct Total {
  double sum = 0;
  double count = 0;

  void add(const Total& other) {
    sum += other.sum;
    count += other.count;
  }
};

using Rows = std::vector<std::uint32_t>;

// `held` has the rows of each tree.
std::vector<double> weighted_means(Span<const double> column, Span<const std::uint32_t> missing,
                                   const LeafIndex& index, Span<const Rows> held,
                                   const Execution& execution) {
  double lowest = std::numeric_limits<double>::max();
  double highest = -lowest;
  for (const double value : column) {
    if (!std::isfinite(value)) continue;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  const double scale = std::max({-lowest, highest, std::numeric_limits<double>::min()});
  std::vector<Total> of_row(column.size());
  for (std::size_t row = 0; row < column.size(); ++row) {
    if (std::isfinite(column[row])) of_row[row] = {column[row] / scale, 1};
  }

  std::vector<Total> totals(missing.size());
  std::vector<Total> of_leaf;
  for (std::size_t tree = 0; tree < index.n_trees(); ++tree) {
    if (tree % kTreesPerCheckpoint == 0) execution.checkpoint();
    const Span<const std::uint32_t> leaves = index.leaves(tree);
    of_leaf.assign(index.leaf_limit(tree), {});
    for (const std::uint32_t row : held[tree]) of_leaf[leaves[row]].add(of_row[row]);
    for (std::size_t i = 0; i < missing.size(); ++i) totals[i].add(of_leaf[leaves[missing[i]]]);
  }
  std::vector<double> means(missing.size(), kNaN);
  for (std::size_t i = 0; i < missing.size(); ++i) {
    if (totals[i].count == 0) continue;
    means[i] = std::clamp(totals[i].sum / totals[i].count * scale, lowest, highest);
  }
  return means;
}

struct LevelCount {
  std::uint32_t level;
  double count;
};

// Counts of levels, in time that follows the levels met and not their number.
class LevelTally {
 public:
  explicit LevelTally(std::uint32_t n_levels) : counts_(std::size_t{n_levels} + 1) {}

  void add(const LevelCount& item) {
    if (counts_[item.level] == 0) met_.push_back(item.level);
    counts_[item.level] += item.count;
  }

  void move_to(std::vector<LevelCount>& items) {
    for (const std::uint32_t level : met_) {
      items.push_back({level, std::exchange(counts_[level], 0)});
    }
    met_.clear();
  }

 private:
  std::vector<double> counts_;
  std::vector<std::uint32_t> met_;
};

// The counts of a factor's levels among each leaf's donors.
class LeafLevels {
 public:
  LeafLevels(Span<const std::uint32_t> levels, const LeafRows& rows, std::uint32_t leaf_limit,
             LevelTally& tally)
      : starts_{0} {
    for (std::uint32_t leaf = 0; leaf < leaf_limit; ++leaf) {
      for (const std::uint32_t row : rows.of(leaf)) {
        if (levels[row] > 0) tally.add({levels[row], 1});
      }
      tally.move_to(counts_);
      starts_.push_back(static_cast<std::uint32_t>(counts_.size()));
    }
  }

  Span<const LevelCount> of(std::uint32_t leaf) const {
    return {counts_.data() + starts_[leaf], starts_[leaf + 1] - starts_[leaf]};
  }

 private:
  std::vector<std::uint32_t> starts_;
  std::vector<LevelCount> counts_;
};

std::vector<double> nearest_levels(Span<const double> column, std::uint32_t n_levels,
                                   Span<const std::uint32_t> missing, const LeafIndex& index,
                                   Span<const LeafRows> grouped, const Execution& execution) {
  std::vector<std::uint32_t> levels;
  std::vector<double> n_donors(std::size_t{n_levels} + 1);
  for (const double value : column) ++n_donors[levels.emplace_back(level_in(value, n_levels))];
  LevelTally tally(n_levels);
  std::vector<LeafLevels> trees;
  for (std::size_t tree = 0; tree < index.n_trees(); ++tree) {
    execution.checkpoint();
    trees.emplace_back(levels, grouped[tree], index.leaf_limit(tree), tally);
  }

  const auto is_nearer = [&](const LevelCount& a, const LevelCount& b) {
    const double lead = a.count * n_donors[b.level] - b.count * n_donors[a.level];
    return lead != 0 ? lead > 0 : a.level < b.level;
  };
  std::vector<double> chosen;
  std::vector<LevelCount> met;
  for (const std::uint32_t row : missing) {
    execution.checkpoint();
    for (std::size_t tree = 0; tree < trees.size(); ++tree) {
      for (const LevelCount& item : trees[tree].of(index.leaves(tree)[row])) tally.add(item);
    }
    met.clear();
    tally.move_to(met);
    const auto best = std::min_element(met.begin(), met.end(), is_nearer);
    chosen.push_back(met.empty() ? kNaN : best->level);
  }
  return chosen;
}

}  // namespace

std::vector<double> typical_values(const Table& table, Span<const std::uint32_t> rows,
                                   const Execution& execution) {
  std::vector<double> values(table.n_columns());
  const Execution sized = execution.for_values(rows.size() * values.size());
  sized.parallel_for(values.size(), [&](std::size_t j, const Execution&) {
    const double* column = table.columns[j];
    values[j] = table.is_factor(j) ? mode(column, table.n_levels[j], rows) : median(column, rows);
  });
  return values;
}

std::vector<std::vector<double>> values_from_leaves(const Table& table, const LeafIndex& index,
                                                    const Execution& execution) {
  const bool has_factors =
      std::any_of(table.n_levels.begin(), table.n_levels.end(), [](auto n) { return n > 0; });
  std::vector<Rows> held(index.n_trees());
  std::vector<LeafRows> grouped(index.n_trees());
  index.for_pass(execution).parallel_for(held.size(), [&](std::size_t tree, const Execution&) {
    held[tree] = index.rows_in(tree);
    if (has_factors) grouped[tree] = LeafRows(index, tree);
  });
  std::vector<std::vector<double>> values(table.n_columns());
  execution.parallel_for(values.size(), [&](std::size_t j, const Execution& task) {
    const Span<const double> column(table.columns[j], table.n_rows);
    std::vector<std::uint32_t> missing;
    for (std::uint32_t row = 0; row < column.size(); ++row) {
      if (std::isnan(column[row])) missing.push_back(row);
    }
    if (missing.empty()) return;
    values[j] = table.is_factor(j)
                    ? nearest_levels(column, table.n_levels[j], missing, index, grouped, task)
                    : weighted_means(column, missing, index, held, task);
  });
  return values;
}

}  // namespace arboleda
