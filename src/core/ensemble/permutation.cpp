#include "core/ensemble/permutation.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

#include "core/tree/router.h"

namespace arboleda {
namespace {

constexpr std::uint64_t kPermutationStream = 1;
constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();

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

class TreeStudy {
 public:
  TreeStudy(const Ensemble& ensemble, const TrainingSet& data, const Sampling& sampling,
            std::uint32_t n_permutations, bool by_row)
      : data_(data),
        n_classes_(ensemble.format.n_classes),
        n_permutations_(n_permutations),
        by_row_(by_row),
        bag_(sampling),
        router_(data.table, ensemble.format),
        place_(data.table.n_columns(), kUnused) {}

  TreeResult study(const PackedTree& tree, Random random, const Execution& execution) {
    Random shuffler = random.stream(kPermutationStream);
    bag_.draw(random);
    result_ = {};
    for (std::uint32_t row = 0; row < data_.n_rows(); ++row) {
      if (bag_.is_out(row)) result_.rows.push_back(row);
    }
    if (result_.rows.empty()) return {};
    const Tree unpacked = tree.unpack();
    list_variables(unpacked);
    draw_permutations(shuffler);
    for (std::size_t first = 0; first < result_.rows.size();) {
      execution.checkpoint();
      first = study_block(tree, unpacked, first);
    }
    for (const std::uint32_t variable : result_.variables) place_[variable] = kUnused;
    take_means();
    return std::move(result_);
  }

 private:
  void list_variables(const Tree& tree) {
    for (const Node& node : tree.nodes) {
      if (node.is_leaf()) continue;
      node.split.question.for_each_variable([&](std::uint32_t variable) {
        if (place_[variable] != kUnused) return;
        place_[variable] = static_cast<std::uint32_t>(result_.variables.size());
        result_.variables.push_back(variable);
      });
    }
    walkers_.resize(std::max(walkers_.size(), result_.variables.size()));
    result_.rises.resize(result_.variables.size() * (n_classes_ + 1));
  }

  // One shuffle, turned by a random amount, is a uniform permutation for each variable and repeat.
  void draw_permutations(Random& random) {
    donors_ = result_.rows;
    random.shuffle_front(Span<std::uint32_t>(donors_), donors_.size());
    turns_.resize(result_.variables.size() * n_permutations_);
    for (std::uint32_t& turn : turns_)
      turn = random.below(static_cast<std::uint32_t>(donors_.size()));
  }

  double error(const PackedTree& tree, std::uint32_t leaf, std::size_t row) const {
    if (n_classes_ > 0) return static_cast<double>(tree.vote(leaf) != data_.label(row));
    const double residual = data_.response[row] - tree.mean(leaf);
    return residual * residual;
  }

  // Studies the block that holds the out-of-bag row `first`, and returns the first one after it.
  std::size_t study_block(const PackedTree& tree, const Tree& unpacked, std::size_t first) {
    const std::vector<std::uint32_t>& rows = result_.rows;
    begin_ = rows[first] - rows[first] % Router::kBlockRows;
    router_.start_block(begin_);
    for (; first < rows.size() && rows[first] < begin_ + Router::kBlockRows; ++first) {
      const auto row = static_cast<std::uint32_t>(rows[first] - begin_);
      const std::uint32_t leaf = unpacked.descend(router_.block(), row, [&](std::uint32_t node) {
        if (unpacked.nodes[node].is_leaf()) return;
        unpacked.nodes[node].split.question.for_each_variable([&](std::uint32_t variable) {
          std::vector<Router::Walker>& walkers = walkers_[place_[variable]];
          if (walkers.empty() || walkers.back().row() != row) walkers.push_back({row, node});
        });
      });
      position_[row] = first;
      error_[row] = error(tree, leaf, rows[first]);
    }
    for (std::size_t place = 0; place < result_.variables.size(); ++place) {
      if (!walkers_[place].empty()) permute(tree, place);
      walkers_[place].clear();
    }
    return first;
  }

  void permute(const PackedTree& tree, std::size_t place) {
    const std::uint32_t variable = result_.variables[place];
    const std::vector<Router::Walker>& starts = walkers_[place];
    const double* const original = router_.replace_column(variable, permuted_.data());
    double* const rises = &result_.rises[place * (n_classes_ + 1)];
    for (std::uint32_t repeat = 0; repeat < n_permutations_; ++repeat) {
      for (const Router::Walker& start : starts) {
        std::size_t donor = position_[start.row()] + turns_[place * n_permutations_ + repeat];
        donor -= donor >= donors_.size() ? donors_.size() : 0;
        permuted_[start.row()] = data_.table.at(donors_[donor], variable);
      }
      moving_ = starts;
      const std::uint32_t* leaves = router_.route(tree, Span<Router::Walker>(moving_));
      for (const Router::Walker& start : starts) {
        const auto row = static_cast<std::uint32_t>(begin_ + start.row());
        const double rise =
            (error(tree, leaves[start.row()], row) - error_[start.row()]) / n_permutations_;
        if (rise == 0) continue;
        rises[n_classes_] += data_.weight(row) * rise;
        if (n_classes_ > 0) rises[data_.label(row)] += data_.weight(row) * rise;
        if (by_row_) result_.row_rises.push_back({variable, row, rise});
      }
    }
    router_.replace_column(variable, original);
  }

  void take_means() {
    std::vector<double> weights(n_classes_ + 1);
    for (const std::uint32_t row : result_.rows) {
      weights[n_classes_] += data_.weight(row);
      if (n_classes_ > 0) weights[data_.label(row)] += data_.weight(row);
    }
    for (std::size_t i = 0; i < result_.rises.size(); ++i) {
      if (result_.rises[i] != 0) result_.rises[i] /= weights[i % weights.size()];
    }
  }

  const TrainingSet& data_;
  std::size_t n_classes_;
  std::uint32_t n_permutations_;
  bool by_row_;
  Bag bag_;
  Router router_;
  TreeResult result_;
  std::vector<std::uint32_t> place_;  // of each variable among those that the tree uses
  std::vector<std::uint32_t> donors_;
  std::vector<std::uint32_t> turns_;

  // For the block in hand:
  std::size_t begin_ = 0;
  std::vector<std::vector<Router::Walker>> walkers_;  // where rows first meet each variable
  std::vector<Router::Walker> moving_;
  std::array<std::size_t, Router::kBlockRows> position_{};  // among the out-of-bag rows
  std::array<double, Router::kBlockRows> error_{};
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

void permutation_importance(const Ensemble& ensemble, const TrainingSet& data,
                            const Sampling& sampling, Span<const Random> streams,
                            std::uint32_t n_permutations, const PermutationImportance& wanted,
                            const Execution& execution) {
  const std::size_t n_trees = ensemble.trees.size();
  const std::size_t n_variables = data.table.n_columns();
  const std::size_t wave =
      execution.threads() * (1 + kRowsPerWave / execution.threads() / data.n_rows());
  std::vector<std::unique_ptr<TreeStudy>> studies(execution.threads());
  std::vector<std::uint32_t> times_out(data.n_rows());
  for (std::size_t first = 0; first < n_trees; first += wave) {
    std::vector<TreeResult> results(std::min(wave, n_trees - first));
    execution.parallel_for(results.size(), [&](std::size_t i, const Execution& task) {
      std::unique_ptr<TreeStudy>& study = studies[task.worker()];
      if (!study) {
        study = std::make_unique<TreeStudy>(ensemble, data, sampling, n_permutations,
                                            !wanted.by_row.empty());
      }
      results[i] = study->study(ensemble.trees[first + i], streams[first + i], task);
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
