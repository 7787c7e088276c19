#include "core/explain/permutation.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

#include "core/base/numbers.h"
#include "core/scoring/router.h"

namespace arboleda {
namespace {

constexpr std::uint64_t kPermutationStream = 1;
constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t kSeveral = kUnused;

// Trees are studied in waves of about this many rows in all, and their results added in order.
constexpr std::size_t kRowsPerWave = std::size_t{1} << 20;

// What permuting does to one tree.
struct TreeResult {
  struct RowRise {
    std::uint32_t variable;
    std::uint32_t row;
    double rise;
  };

  std::vector<std::uint32_t> variables;
  std::vector<double> rises;  // for each of these variables, one for each column of the result
  std::vector<std::uint32_t> rows;
  std::vector<RowRise> row_rises;
};

// The way from a node up to its parent.
struct Ascent {
  double cut;  // NaN unless the parent's split is a plain threshold
  std::uint32_t parent;
  std::uint32_t variable;  // kSeveral for a projection
  int side;                // of the parent: -1 for left, 1 for right
};

// A node on a row's path, with the row's permuted value of the variable that led there.
struct Step {
  std::uint32_t row;
  std::uint32_t node;
  const double* value;
};

// The rows of a block that permuting one variable may send another way, each at the highest split
// that might. Slot 0 takes the writes that are not wanted, which saves a branch.
struct Strays {
  std::array<Router::Walker, Router::kBlockRows + 1> slots;
  std::uint32_t size = 0;
  std::uint32_t last_row = kUnused;

  void note(std::uint32_t row, std::uint32_t node, bool may_stray) {
    const std::uint32_t mask = 0 - static_cast<std::uint32_t>(may_stray);
    size += static_cast<std::uint32_t>(last_row != row) & mask;
    last_row ^= (last_row ^ row) & mask;
    slots[size & mask] = {row, node};
  }
};

// A row is routed once as it is. Climbing back from its leaf shows which variables would turn it
// aside if permuted, and only for those is it routed again, from the turn.
class TreeStudy {
 public:
  TreeStudy(const Ensemble& ensemble, const Outcome& outcome, const TrainingSet& data,
            const Sampling& sampling, std::uint32_t n_permutations, bool by_row)
      : outcome_(outcome),
        data_(data),
        n_classes_(data.n_classes),
        n_permutations_(n_permutations),
        by_row_(by_row),
        bag_(sampling),
        router_(data.table, ensemble.format),
        place_(data.table.n_columns(), kUnused) {}

  TreeResult study(const PackedTree& tree, Random random, const Execution& execution) {
    Random shuffler = random.stream(kPermutationStream);
    bag_.draw(random);
    result_ = {};
    result_.rows.resize(data_.n_rows());
    std::size_t n_out = 0;
    for (std::uint32_t row = 0; row < data_.n_rows(); ++row) {
      result_.rows[n_out] = row;
      n_out += static_cast<std::size_t>(bag_.is_out(row));
    }
    result_.rows.resize(n_out);
    if (result_.rows.empty()) return {};
    splits_ = tree.unpack_splits();
    list_variables_and_ascents();
    draw_permutations(shuffler);
    for (std::size_t first = 0; first < result_.rows.size();) {
      execution.checkpoint();
      first = study_block(tree, first);
    }
    for (const std::uint32_t variable : result_.variables) place_[variable] = kUnused;
    take_means();
    return std::move(result_);
  }

 private:
  void list_variables_and_ascents() {
    ascents_.resize(splits_.nodes.size());
    for (std::uint32_t index = 0; index < splits_.nodes.size(); ++index) {
      const Node& node = splits_.nodes[index];
      if (node.is_leaf()) continue;
      const Question& question = node.split.question;
      const double cut = question.shape ? kNaN : question.cut;
      const std::uint32_t asked = question.projection() ? kSeveral : question.variable;
      ascents_[node.left] = {cut, index, asked, -1};
      ascents_[node.left + 1] = {cut, index, asked, 1};
      question.for_each_variable([&](std::uint32_t variable) {
        if (place_[variable] != kUnused) return;
        place_[variable] = static_cast<std::uint32_t>(result_.variables.size());
        result_.variables.push_back(variable);
      });
    }
    strays_.resize(std::max(strays_.size(), result_.variables.size()));
    result_.rises.resize(result_.variables.size() * (n_classes_ + 1));
  }

  // One shuffle, turned by a random amount, is a uniform permutation for each variable and repeat.
  void draw_permutations(Random& random) {
    donors_ = result_.rows;
    random.shuffle_front(Span<std::uint32_t>(donors_), donors_.size());
    turns_.resize(result_.variables.size() * n_permutations_);
    for (std::uint32_t& turn : turns_) {
      turn = random.below(static_cast<std::uint32_t>(donors_.size()));
    }
  }

  // Both arrays go by row of the block.
  void find_errors(const PackedTree& tree, Span<const std::uint32_t> rows,
                   const std::uint32_t* leaves, double* errors) const {
    for (const std::uint32_t row : rows) errors[row] = tree.mean_or_vote(leaves[row]);
    outcome_.judge(rows, &data_.response[begin_], errors);
  }

  // Where a variable's value lies, once permuted, for the out-of-bag row at this position.
  const double* permuted(std::uint32_t variable, std::uint32_t repeat, std::size_t position) const {
    std::size_t donor = position + turns_[std::size_t{place_[variable]} * n_permutations_ + repeat];
    donor -= donors_.size() & (0 - static_cast<std::size_t>(donor >= donors_.size()));
    return &data_.table.at(donors_[donor], variable);
  }

  // Studies the block that holds the out-of-bag row `first`, and returns the first one after it.
  std::size_t study_block(const PackedTree& tree, std::size_t first) {
    const std::vector<std::uint32_t>& rows = result_.rows;
    begin_ = rows[first] - rows[first] % Router::kBlockRows;
    router_.start_block(begin_);
    block_rows_.clear();
    for (; first < rows.size() && rows[first] < begin_ + Router::kBlockRows; ++first) {
      position_[block_rows_.emplace_back(rows[first] - begin_)] = first;
    }
    const std::uint32_t* const leaves = router_.route(tree, block_rows_);
    for (const std::uint32_t row : block_rows_) leaf_[row] = leaves[row];
    find_errors(tree, block_rows_, leaves, error_.data());
    for (std::uint32_t repeat = 0; repeat < n_permutations_; ++repeat) {
      find_strays(repeat);
      for (std::size_t place = 0; place < result_.variables.size(); ++place) {
        if (strays_[place].size > 0) follow_strays(tree, place, repeat);
      }
    }
    return first;
  }

  // The permuted values are scattered in memory, so they are fetched here and read later.
  void climb(std::uint32_t row, std::uint32_t repeat) {
    const std::size_t position = position_[row];
    for (std::uint32_t node = leaf_[row]; node != 0; node = ascents_[node].parent) {
      const std::uint32_t variable = ascents_[node].variable;
      Step& step = steps_.emplace_back();
      step.row = row;
      step.node = node;
      if (variable == kSeveral) continue;
      step.value = permuted(variable, repeat, position);
      __builtin_prefetch(step.value);
    }
  }

  void find_strays(std::uint32_t repeat) {
    steps_.clear();
    for (const std::uint32_t row : block_rows_) climb(row, repeat);
    for (const Step& step : steps_) {
      const Ascent& up = ascents_[step.node];
      if (up.variable == kSeveral) {
        splits_.nodes[up.parent].split.question.for_each_variable([&](std::uint32_t variable) {
          strays_[place_[variable]].note(step.row, up.parent, true);
        });
        continue;
      }
      // A NaN is on neither side, so the router decides.
      const int side =
          static_cast<int>(*step.value >= up.cut) - static_cast<int>(*step.value < up.cut);
      strays_[place_[up.variable]].note(step.row, up.parent, side != up.side);
    }
  }

  void follow_strays(const PackedTree& tree, std::size_t place, std::uint32_t repeat) {
    const std::uint32_t variable = result_.variables[place];
    Strays& strays = strays_[place];
    const Span<const Router::Walker> starts(&strays.slots[1], std::exchange(strays.size, 0));
    strays.last_row = kUnused;
    const Span<std::uint32_t> rows = scratch(stray_rows_, starts.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i] = starts[i].row();
      permuted_[rows[i]] = *permuted(variable, repeat, position_[rows[i]]);
    }
    moving_.assign(starts.begin(), starts.end());
    const double* const original = router_.replace_column(variable, permuted_.data());
    const std::uint32_t* const leaves = router_.route(tree, Span<Router::Walker>(moving_));
    router_.replace_column(variable, original);
    find_errors(tree, rows, leaves, stray_error_.data());

    double* const rises = &result_.rises[place * (n_classes_ + 1)];
    double overall = 0;
    for (const std::uint32_t stray : rows) {
      const auto row = static_cast<std::uint32_t>(begin_ + stray);
      const double rise = (stray_error_[stray] - error_[stray]) / n_permutations_;
      overall += data_.weight(row) * rise;
      if (data_.has_classes()) rises[data_.label(row)] += data_.weight(row) * rise;
      if (by_row_ && rise != 0) result_.row_rises.push_back({variable, row, rise});
    }
    rises[n_classes_] += overall;
  }

  void take_means() {
    std::vector<double> weights(n_classes_ + 1);
    for (const std::uint32_t row : result_.rows) {
      weights[n_classes_] += data_.weight(row);
      if (data_.has_classes()) weights[data_.label(row)] += data_.weight(row);
    }
    for (std::size_t i = 0; i < result_.rises.size(); ++i) {
      if (result_.rises[i] != 0) result_.rises[i] /= weights[i % weights.size()];
    }
  }

  const Outcome& outcome_;
  const TrainingSet& data_;
  std::size_t n_classes_;
  std::uint32_t n_permutations_;
  bool by_row_;
  Bag bag_;
  Router router_;
  TreeResult result_;
  Tree splits_;
  std::vector<Ascent> ascents_;       // by node
  std::vector<std::uint32_t> place_;  // of each variable among those that the tree uses
  std::vector<std::uint32_t> donors_;
  std::vector<std::uint32_t> turns_;

  // For the block in hand:
  std::size_t begin_ = 0;
  std::vector<std::uint32_t> block_rows_;  // those out of bag
  std::vector<Strays> strays_;             // by place
  std::vector<std::uint32_t> stray_rows_;
  std::vector<Step> steps_;
  std::vector<Router::Walker> moving_;
  std::array<std::size_t, Router::kBlockRows> position_{};  // among the out-of-bag rows
  std::array<std::uint32_t, Router::kBlockRows> leaf_{};
  std::array<double, Router::kBlockRows> error_{}, stray_error_{};
  std::array<double, Router::kBlockRows> permuted_{};
};

void add_result(const TreeResult& result, std::size_t n_variables, double n_trees,
                const PermutationImportance& wanted) {
  const std::size_t n_columns = wanted.mean.size() / n_variables;
  for (std::size_t i = 0; i < result.rises.size(); ++i) {
    const std::size_t cell = result.variables[i / n_columns] + n_variables * (i % n_columns);
    wanted.mean[cell] += result.rises[i] / n_trees;
    wanted.mean_square[cell] += result.rises[i] * result.rises[i] / n_trees;
  }
  for (const auto& [variable, row, rise] : result.row_rises) {
    wanted.by_row[variable + n_variables * row] += rise;
  }
}

}  // namespace

void permutation_importance(const Ensemble& ensemble, const Outcome& outcome,
                            const TrainingSet& data, const Sampling& sampling,
                            Span<const Random> streams, std::uint32_t n_permutations,
                            const PermutationImportance& wanted, const Execution& execution) {
  const std::size_t n_trees = ensemble.trees.size();
  const std::size_t n_variables = data.table.n_columns();
  const std::size_t wave =
      execution.threads() * (1 + kRowsPerWave / execution.threads() / data.n_rows());
  PerWorker<TreeStudy> studies(execution);
  std::vector<std::uint32_t> times_out(data.n_rows());
  for (std::size_t first = 0; first < n_trees; first += wave) {
    std::vector<TreeResult> results(std::min(wave, n_trees - first));
    execution.parallel_for(results.size(), [&](std::size_t i, const Execution& task) {
      TreeStudy& own = studies.of(task, ensemble, outcome, data, sampling, n_permutations,
                                  !wanted.by_row.empty());
      results[i] = own.study(ensemble.trees[first + i], streams[first + i], task);
      task.advance();
    });
    for (const TreeResult& result : results) {
      add_result(result, n_variables, static_cast<double>(n_trees), wanted);
      for (const std::uint32_t row : result.rows) ++times_out[row];
    }
  }
  for (std::size_t cell = 0; cell < wanted.by_row.size(); ++cell) {
    wanted.by_row[cell] /= times_out[cell / n_variables];
  }
}

}  // namespace arboleda
