#include "core/ensemble/scoring.h"

#include <algorithm>
#include <memory>
#include <numeric>

#include "core/base/numbers.h"
#include "core/ensemble/pool.h"
#include "core/tree/router.h"

namespace arboleda {
namespace {

// The blocks are dealt into at most this many stripes, however many threads there are. A stripe is
// one task, and has its own sums.
constexpr std::size_t kMaxStripes = 64;

// Fewer walks than this are over before another thread could start.
constexpr std::size_t kWalksPerThread = 8192;

// A block may meet a million trees, so it is not too short a job to be cancelled.
constexpr std::size_t kTreesPerCheckpoint = 1024;

// Sums over rows are split as if for this many threads, so that they do not depend on how many run.
constexpr std::size_t kNominalThreads = 4;

std::size_t count_stripes(const Table& table, std::size_t block_size) {
  return std::min(divide_up(table.n_rows, block_size), kMaxStripes);
}

// The size of blocks that share some rows evenly among the threads that they can keep busy. It is
// a multiple of 64, as OutOfBag asks.
std::size_t block_size_for(const Ensemble& ensemble, std::size_t n_rows, std::size_t threads) {
  if (n_rows == 0) return Router::kBlockRows;
  threads = std::clamp<std::size_t>(n_rows * ensemble.trees.size() / kWalksPerThread, 1, threads);
  const std::size_t n_blocks = threads * divide_up(n_rows, threads * Router::kBlockRows);
  return 64 * divide_up(n_rows, 64 * n_blocks);
}

// Calls visit(stripe, first_row, router, execution) with a router turned to each block.
template <class Visit>
void for_each_block(const Table& table, const TreeFormat& format, std::size_t block_size,
                    const Execution& execution, const Visit& visit) {
  const std::size_t n_blocks = divide_up(table.n_rows, block_size);
  const std::size_t n_stripes = count_stripes(table, block_size);
  PerWorker<Router> routers(execution);
  execution.parallel_for(n_stripes, [&](std::size_t stripe, const Execution& task) {
    Router& router = routers.of(task, table, format);
    const std::size_t end = (stripe + 1) * n_blocks / n_stripes;
    for (std::size_t block = stripe * n_blocks / n_stripes; block < end; ++block) {
      task.checkpoint();
      router.start_block(block * block_size, block_size);
      visit(stripe, block * block_size, router, task);
    }
  });
}

// The weight of the rows of one class that have been judged so far, and their weighted error.
struct ErrorSum {
  double weight = 0;
  double error = 0;
};

// Takes one block after another through all the trees.
class BlockScorer {
 public:
  BlockScorer(const Ensemble& ensemble, const TrainingSet& rows, const OutOfBag* out_of_bag,
              const Decision& decision, const Scores& wanted)
      : ensemble_(ensemble),
        rows_(rows),
        out_of_bag_(out_of_bag),
        decision_(decision),
        wanted_(wanted),
        pool_(make_pool(ensemble.format.n_classes, ensemble.pooling, ensemble.softmax)),
        votes_(wanted.votes.empty() ? nullptr
                                    : make_pool(ensemble.format.n_classes, Pooling::kVote)) {}

  void score(std::size_t begin, Router& router, ErrorSum* curve, const Execution& execution) {
    const std::size_t size = router.block().n_rows;
    pool_->reset(size);
    if (votes_) votes_->reset(size);
    n_trees_.assign(size, 0);
    errors_.assign(size, 0);
    Span<const std::uint32_t> met = scratch(met_, size);
    std::iota(met_.begin(), met_.end(), 0);

    const auto add_tree = [&](std::size_t t, const std::uint32_t* leaves) {
      if ((t + 1) % kTreesPerCheckpoint == 0) execution.checkpoint();
      const PackedTree& tree = ensemble_.trees[t];
      if (curve == nullptr) {
        pool_->add(tree, ensemble_.weight(t), met, leaves);
      } else {
        const Judging judging{&rows_.response[begin], decision_, errors_.data()};
        pool_->add_and_judge(tree, ensemble_.weight(t), met, leaves, judging);
      }
      if (votes_) votes_->add(tree, ensemble_.weight(t), met, leaves);
      if (curve == nullptr && wanted_.n_trees.empty()) return;
      for (const std::uint32_t row : met) ++n_trees_[row];
      if (curve == nullptr) return;
      if (t == 0) group_rows(begin, size);
      add_errors(curve + t * ensemble_.n_outputs());
    };
    if (out_of_bag_ == nullptr) {
      router.route_each(ensemble_.trees, add_tree);
    } else {
      for (std::size_t t = 0; t < ensemble_.trees.size(); ++t) {
        met = out_of_bag_->rows(t, begin, size, met_);
        add_tree(t, router.route(ensemble_.trees[t], met));
      }
    }

    if (!wanted_.scores.empty()) pool_->write(&wanted_.scores[begin], rows_.table.n_rows);
    if (votes_) votes_->write(&wanted_.votes[begin], rows_.table.n_rows);
    if (!wanted_.n_trees.empty()) {
      std::copy(n_trees_.begin(), n_trees_.end(), &wanted_.n_trees[begin]);
    }
  }

 private:
  struct Judged {
    std::uint32_t row;
    std::uint32_t label;
    double weight;
  };

  // With the rows in order of class, each class is summed in registers.
  void group_rows(std::size_t begin, std::size_t size) {
    judged_.clear();
    for (std::uint32_t row = 0; row < size; ++row) {
      const std::uint32_t label = ensemble_.format.n_classes == 0 ? 0 : rows_.label(begin + row);
      judged_.push_back({row, label, rows_.weight(begin + row)});
    }
    std::stable_sort(judged_.begin(), judged_.end(),
                     [](const Judged& a, const Judged& b) { return a.label < b.label; });
  }

  void add_errors(ErrorSum* by_class) const {
    for (auto one = judged_.begin(); one != judged_.end();) {
      const std::uint32_t label = one->label;
      ErrorSum sum = by_class[label];
      for (; one != judged_.end() && one->label == label; ++one) {
        sum.weight += one->weight * static_cast<double>(n_trees_[one->row] > 0);
        sum.error += one->weight * errors_[one->row];
      }
      by_class[label] = sum;
    }
  }

  const Ensemble& ensemble_;
  const TrainingSet& rows_;
  const OutOfBag* out_of_bag_;
  const Decision& decision_;
  const Scores& wanted_;
  std::unique_ptr<Pool> pool_;
  std::unique_ptr<Pool> votes_;
  std::vector<std::uint32_t> met_;
  std::vector<std::int32_t> n_trees_;
  std::vector<double> errors_;
  std::vector<Judged> judged_;
};

void write_curve(const Ensemble& ensemble, const std::vector<std::vector<ErrorSum>>& stripes,
                 Span<double> curve) {
  const std::size_t n_trees = ensemble.trees.size();
  for (std::size_t t = 0; t < n_trees; ++t) {
    ErrorSum all;
    for (std::size_t k = 0; k < ensemble.n_outputs(); ++k) {
      ErrorSum one;
      for (const std::vector<ErrorSum>& stripe : stripes) {
        one.weight += stripe[t * ensemble.n_outputs() + k].weight;
        one.error += stripe[t * ensemble.n_outputs() + k].error;
      }
      if (ensemble.format.n_classes > 0) curve[t + (1 + k) * n_trees] = one.error / one.weight;
      all = {all.weight + one.weight, all.error + one.error};
    }
    curve[t] = all.error / all.weight;
  }
}

}  // namespace

void score(const Ensemble& ensemble, const TrainingSet& rows, const OutOfBag* out_of_bag,
           const Decision& decision, const Scores& wanted, const Execution& execution) {
  const bool with_curve = !wanted.error_curve.empty();
  const std::size_t block_size =
      block_size_for(ensemble, rows.n_rows(), with_curve ? kNominalThreads : execution.threads());
  std::vector<std::vector<ErrorSum>> curves(with_curve ? count_stripes(rows.table, block_size) : 0);
  for (auto& curve : curves) curve.resize(ensemble.trees.size() * ensemble.n_outputs());
  PerWorker<BlockScorer> scorers(execution);
  const auto score_block = [&](std::size_t stripe, std::size_t begin, Router& router,
                               const Execution& task) {
    BlockScorer& scorer = scorers.of(task, ensemble, rows, out_of_bag, decision, wanted);
    scorer.score(begin, router, with_curve ? curves[stripe].data() : nullptr, task);
  };
  for_each_block(rows.table, ensemble.format, block_size, execution, score_block);
  if (with_curve) write_curve(ensemble, curves, wanted.error_curve);
}

void for_each_leaf(const Ensemble& ensemble, const Table& table, const Execution& execution,
                   const LeafVisitor& visit) {
  const auto route_block = [&](std::size_t, std::size_t begin, Router& router,
                               const Execution& task) {
    router.route_each(ensemble.trees, [&](std::size_t t, const std::uint32_t* leaves) {
      if ((t + 1) % kTreesPerCheckpoint == 0) task.checkpoint();
      visit(t, begin, {leaves, router.block().n_rows});
    });
  };
  const std::size_t block_size = block_size_for(ensemble, table.n_rows, execution.threads());
  for_each_block(table, ensemble.format, block_size, execution, route_block);
}

}  // namespace arboleda
