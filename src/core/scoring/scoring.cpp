#include "core/scoring/scoring.h"

#include <algorithm>
#include <memory>

#include "core/scoring/block_router.h"

namespace arboleda {
namespace {

// The weight of the rows of one class that have been judged so far, and their weighted error.
struct ErrorSum {
  double weight = 0;
  double error = 0;
};

bool needs_pool(const Scores& wanted) {
  return !wanted.scores.empty() || !wanted.error_curve.empty();
}

// Takes one block after another through all the trees.
class BlockScorer {
 public:
  BlockScorer(const Ensemble& ensemble, const TrainingSet& rows, const OutOfBag* out_of_bag,
              const Judge& judge, const Scores& wanted)
      : ensemble_(ensemble),
        rows_(rows),
        out_of_bag_(out_of_bag),
        judge_(judge),
        wanted_(wanted),
        pool_(needs_pool(wanted) ? make_pool(ensemble.format, ensemble.pooling, ensemble.softmax)
                                 : nullptr),
        votes_(wanted.votes.empty() ? nullptr : make_pool(ensemble.format, Pooling::kVote)) {}

  void score(BlockRouter& router, ErrorSum* curve, const Execution& execution) {
    const std::size_t begin = router.begin();
    const std::size_t size = router.size();
    if (pool_) pool_->reset(size);
    if (votes_) votes_->reset(size);
    const bool counts_trees = curve != nullptr || !wanted_.n_trees.empty();
    if (counts_trees) n_trees_.assign(size, 0);
    if (curve != nullptr) errors_.assign(size, 0);

    const auto add_tree = [&](std::size_t t, Span<const std::uint32_t> met,
                              const std::uint32_t* leaves) {
      const PackedTree& tree = ensemble_.trees[t];
      if (wanted_.visit_leaves) wanted_.visit_leaves(t, begin, {leaves, size});
      if (curve != nullptr) {
        const Judging judging{&rows_.response[begin], judge_, errors_.data()};
        pool_->add_and_judge(tree, ensemble_.weight(t), met, leaves, judging);
      } else if (pool_) {
        pool_->add(tree, ensemble_.weight(t), met, leaves);
      }
      if (votes_) votes_->add(tree, ensemble_.weight(t), met, leaves);
      if (!counts_trees) return;
      for (const std::uint32_t row : met) ++n_trees_[row];
      if (!wanted_.masses.empty()) {
        for (const std::uint32_t row : met) wanted_.masses[begin + row] += tree.mass(leaves[row]);
      }
      if (curve == nullptr) return;
      if (t == 0) group_rows(begin, size);
      add_errors(curve + t * ensemble_.n_outputs());
    };
    router.route_each(out_of_bag_, execution, add_tree);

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

  // With the rows in order of class, each class is summed in registers. Its rows stay in order, so
  // a stripe's sums do not depend on how it is cut into blocks.
  void group_rows(std::size_t begin, std::size_t size) {
    judged_.clear();
    for (std::uint32_t row = 0; row < size; ++row) {
      const std::uint32_t label = rows_.has_classes() ? rows_.label(begin + row) : 0;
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
  const Judge& judge_;
  const Scores& wanted_;
  std::unique_ptr<Pool> pool_;
  std::unique_ptr<Pool> votes_;
  std::vector<std::int32_t> n_trees_;
  std::vector<double> errors_;
  std::vector<Judged> judged_;
};

void write_curve(const Ensemble& ensemble, const std::vector<std::vector<ErrorSum>>& stripes,
                 bool by_class, Span<double> curve) {
  const std::size_t n_trees = ensemble.trees.size();
  for (std::size_t t = 0; t < n_trees; ++t) {
    ErrorSum all;
    for (std::size_t k = 0; k < ensemble.n_outputs(); ++k) {
      ErrorSum one;
      for (const std::vector<ErrorSum>& stripe : stripes) {
        one.weight += stripe[t * ensemble.n_outputs() + k].weight;
        one.error += stripe[t * ensemble.n_outputs() + k].error;
      }
      if (by_class) curve[t + (1 + k) * n_trees] = one.error / one.weight;
      all = {all.weight + one.weight, all.error + one.error};
    }
    curve[t] = all.error / all.weight;
  }
}

}  // namespace

void score(const Ensemble& ensemble, const TrainingSet& rows, const OutOfBag* out_of_bag,
           const Judge& judge, const Scores& wanted, const Execution& execution) {
  const bool with_curve = !wanted.error_curve.empty();
  const std::size_t row_bytes = needs_pool(wanted) ? pool_row_bytes(ensemble) : 0;
  const BlockPlan plan(ensemble, rows.table, row_bytes, execution, with_curve);
  std::vector<std::vector<ErrorSum>> curves(with_curve ? plan.n_stripes : 0);
  for (auto& curve : curves) curve.resize(ensemble.trees.size() * ensemble.n_outputs());
  PerWorker<BlockRouter> routers(execution);
  PerWorker<BlockScorer> scorers(execution);
  execution.parallel_for(plan.n_stripes, [&](std::size_t stripe, const Execution& task) {
    BlockRouter& router = routers.of(task, ensemble, rows.table, plan);
    BlockScorer& scorer = scorers.of(task, ensemble, rows, out_of_bag, judge, wanted);
    const std::size_t end = std::min((stripe + 1) * plan.stripe_size, rows.table.n_rows);
    for (std::size_t begin = stripe * plan.stripe_size; begin < end; begin += plan.block_size) {
      task.checkpoint();
      router.start_block(begin, std::min(plan.block_size, end - begin));
      scorer.score(router, with_curve ? curves[stripe].data() : nullptr, task);
    }
  });
  if (with_curve) write_curve(ensemble, curves, rows.has_classes(), wanted.error_curve);
}

void for_each_leaf(const Ensemble& ensemble, const Table& table, const Execution& execution,
                   const LeafVisitor& visit, Span<double> scores) {
  score(ensemble, {table, {}, {}}, nullptr, {}, {scores, {}, {}, {}, visit}, execution);
}

}  // namespace arboleda
