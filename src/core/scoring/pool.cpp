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

// The smallest value at which the cumulative weight reaches half the total. Asked again after one
// more item, it moves on from where it was.
class Median {
 public:
  void clear() {
    items_.clear();
    n_sorted_ = at_ = 0;
    weight_ = below_ = 0;
  }
  void add(double value, double weight) {
    items_.push_back({value, weight});
    weight_ += weight;
  }
  double value() {
    if (items_.empty()) return kNaN;
    if (items_.size() == n_sorted_ + 1) {
      insert_last();
    } else if (items_.size() > n_sorted_) {
      std::sort(items_.begin(), items_.end(), [](Item a, Item b) { return a.value < b.value; });
      at_ = 0;
      below_ = 0;
    }
    n_sorted_ = items_.size();
    const double half = tie_floor(weight_ / 2);
    while (at_ > 0 && below_ >= half) below_ -= items_[--at_].weight;
    while (at_ + 1 < n_sorted_ && below_ + items_[at_].weight < half) {
      below_ += items_[at_++].weight;
    }
    return items_[at_].value;
  }

 private:
  struct Item {
    double value;
    double weight;
  };

  // By a binary search without branches, which no processor could predict.
  void insert_last() {
    const Item item = items_.back();
    std::size_t place = 0;
    for (std::size_t width = items_.size(); width > 1; width -= width / 2) {
      place +=
          width / 2 * static_cast<std::size_t>(items_[place + width / 2 - 1].value <= item.value);
    }
    std::copy_backward(&items_[place], &items_.back(), &items_.back() + 1);
    items_[place] = item;
    const bool is_below = place < at_;
    at_ += static_cast<std::size_t>(is_below);
    below_ += item.weight * static_cast<double>(is_below);
  }

  std::vector<Item> items_;
  std::size_t n_sorted_ = 0;
  std::size_t at_ = 0;
  double below_ = 0;  // the weight of the items before `at_`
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
