#include "core/scoring/pool.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "core/base/numbers.h"

namespace arboleda {
namespace {

class ClassPool final : public Pool {
 public:
  ClassPool(std::size_t n_classes, bool by_vote, std::optional<Softmax> softmax)
      : n_classes_(n_classes), by_vote_(by_vote), softmax_(std::move(softmax)) {}

  void reset(std::size_t n_rows) override {
    sums_.assign(n_rows * n_classes_, 0);
    rivals_.assign(n_rows, 0);
  }

  void add(const PackedTree& tree, double weight, Span<const std::uint32_t> rows,
           const std::uint32_t* leaves) override {
    for (const std::uint32_t row : rows) add_leaf(tree, weight, row, leaves[row], [](auto...) {});
  }

  // Sums only grow. So where the greatest sum wins, it is enough to follow the true class and
  // its strongest rival, and to look at the others only when those two are close.
  void add_and_judge(const PackedTree& tree, double weight, Span<const std::uint32_t> rows,
                     const std::uint32_t* leaves, const Judging& judging) override {
    const bool greatest_wins =
        judging.judge.decision.takes_likeliest() && (!softmax_ || softmax_->keeps_order());
    for (const std::uint32_t row : rows) {
      const auto truth = static_cast<std::uint32_t>(judging.truth[row]);
      double rival = rivals_[row];
      add_leaf(tree, weight, row, leaves[row], [&](std::uint32_t k, double sum) {
        rival = std::max(rival, sum * static_cast<double>(k != truth));
      });
      rivals_[row] = rival;
      const double own = sums_[row * n_classes_ + truth];
      const bool is_clear = greatest_wins && std::abs(own - rival) > kTieTolerance * rival;
      const bool is_wrong = is_clear ? own < rival : decide(row, judging.judge.decision) != truth;
      judging.errors[row] = static_cast<double>(is_wrong);
    }
  }

  void write(double* scores, std::size_t stride) override {
    for (std::size_t row = 0; row * n_classes_ < sums_.size(); ++row) {
      const double* sums = &sums_[row * n_classes_];
      const double total = std::accumulate(sums, sums + n_classes_, 0.0);
      for (std::size_t k = 0; k < n_classes_; ++k) {
        scores[row + k * stride] = total > 0 ? sums[k] / total : kNaN;
      }
    }
  }

 private:
  // Calls on_sum(class, sum) for each sum that it changes.
  template <class OnSum>
  void add_leaf(const PackedTree& tree, double weight, std::size_t row, std::uint32_t leaf,
                const OnSum& on_sum) {
    double* const sums = &sums_[row * n_classes_];
    const double mass = weight * tree.mass(leaf);
    const auto add_share = [&](std::uint32_t k, double share) {
      on_sum(k, sums[k] += mass * share);
    };
    by_vote_ ? add_share(tree.vote(leaf), 1) : tree.for_each_share(leaf, add_share);
  }

  std::uint32_t decide(std::size_t row, const Decision& decision) {
    const Span<const double> sums(&sums_[row * n_classes_], n_classes_);
    probabilities_.assign(sums.begin(), sums.end());
    if (softmax_) {
      softmax_->apply(probabilities_);
    } else {
      const double total = std::accumulate(sums.begin(), sums.end(), 0.0);
      for (double& probability : probabilities_) probability /= total;
    }
    return decision.of(probabilities_);
  }

  std::size_t n_classes_;
  bool by_vote_;
  std::optional<Softmax> softmax_;
  std::vector<double> sums_;
  std::vector<double> rivals_;
  std::vector<double> probabilities_;
};

// A pool of numbers, given how one row's are kept and summarised.
template <class Summary>
class NumberPool final : public Pool {
 public:
  void reset(std::size_t n_rows) override {
    summaries_.resize(n_rows);
    for (Summary& summary : summaries_) summary.clear();
  }

  void add(const PackedTree& tree, double weight, Span<const std::uint32_t> rows,
           const std::uint32_t* leaves) override {
    for (const std::uint32_t row : rows) {
      summaries_[row].add(tree.mean(leaves[row]), weight * tree.mass(leaves[row]));
    }
  }

  void add_and_judge(const PackedTree& tree, double weight, Span<const std::uint32_t> rows,
                     const std::uint32_t* leaves, const Judging& judging) override {
    add(tree, weight, rows, leaves);
    for (const std::uint32_t row : rows) judging.errors[row] = summaries_[row].value();
    judging.judge.outcome->judge(rows, judging.truth, judging.errors);
  }

  void write(double* scores, std::size_t /*stride*/) override {
    for (Summary& summary : summaries_) *scores++ = summary.value();
  }

 private:
  std::vector<Summary> summaries_;
};

class Mean {
 public:
  void clear() { *this = {}; }
  void add(double value, double weight) {
    sum_ += weight * value;
    weight_ += weight;
  }
  double value() const { return weight_ > 0 ? sum_ / weight_ : kNaN; }

 private:
  double sum_ = 0;
  double weight_ = 0;
};

// The smallest value at which the cumulative weight reaches half the total. The items are in two
// heaps that meet at the median, so asking again after one more item takes logarithmic time.
class Median {
 public:
  void clear() {
    lower_.clear();
    upper_.clear();
    weight_ = lower_weight_ = 0;
  }
  void add(double value, double weight) {
    weight_ += weight;
    if (lower_.empty() || value <= lower_.front().key) {
      push(lower_, {value, weight});
      lower_weight_ += weight;
    } else {
      push(upper_, {-value, weight});
    }
  }
  double value() {
    if (lower_.empty()) return kNaN;
    const double half = tie_floor(weight_ / 2);
    while (lower_.size() > 1 && lower_weight_ - lower_.front().weight >= half) {
      lower_weight_ -= move_top(lower_, upper_);
    }
    while (!upper_.empty() && lower_weight_ < half) lower_weight_ += move_top(upper_, lower_);
    return lower_.front().key;
  }

 private:
  struct Item {
    double key;
    double weight;

    bool operator<(const Item& other) const { return key < other.key; }
  };
  using Heap = std::vector<Item>;

  static void push(Heap& heap, Item item) {
    heap.push_back(item);
    std::push_heap(heap.begin(), heap.end());
  }

  // Returns the item's weight.
  static double move_top(Heap& from, Heap& to) {
    const Item top = from.front();
    std::pop_heap(from.begin(), from.end());
    from.pop_back();
    push(to, {-top.key, top.weight});
    return top.weight;
  }

  Heap lower_;  // the values up to the median, which is on top
  Heap upper_;  // the others, negated so that the least is on top
  double lower_weight_ = 0;
  double weight_ = 0;
};

}  // namespace

std::unique_ptr<Pool> make_pool(const TreeFormat& format, Pooling pooling,
                                const std::optional<Softmax>& softmax) {
  if (format.holds_shares()) {
    return std::make_unique<ClassPool>(format.n_classes, pooling == Pooling::kVote, softmax);
  }
  if (pooling == Pooling::kMedian) return std::make_unique<NumberPool<Median>>();
  return std::make_unique<NumberPool<Mean>>();
}

std::size_t pool_row_bytes(const Ensemble& ensemble) {
  const bool keeps_each_tree = ensemble.pooling == Pooling::kMedian;
  return sizeof(double) * (keeps_each_tree ? 2 * ensemble.trees.size() : ensemble.n_outputs() + 1);
}

}  // namespace arboleda
