#include "core/ensemble/pool.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

namespace arboleda {
namespace {

constexpr double kNoScore = std::numeric_limits<double>::quiet_NaN();

class ClassPool final : public Pool {
 public:
  ClassPool(std::size_t n_classes, bool by_vote, std::optional<Softmax> softmax)
      : n_classes_(n_classes), by_vote_(by_vote), softmax_(std::move(softmax)) {}

  void reset(std::size_t n_rows) override { sums_.assign(n_rows * n_classes_, 0); }

  void add(const PackedTree& tree, double weight, Span<const std::uint32_t> rows,
           const std::uint32_t* leaves) override {
    for (const std::uint32_t row : rows) {
      double* sums = &sums_[row * n_classes_];
      if (by_vote_) {
        sums[tree.vote(leaves[row])] += weight;
      } else {
        tree.for_each_share(leaves[row],
                            [=](std::uint32_t k, double share) { sums[k] += weight * share; });
      }
    }
  }

  void judge(Span<const std::uint32_t> rows, const double* truth, const Decision& decision,
             double* errors) override {
    // Without losses or cut-offs, the softmax leaves the leader where it is.
    const bool needs_softmax = softmax_ && !(decision.loss.empty() && decision.cutoffs.empty());
    for (const std::uint32_t row : rows) {
      Span<const double> sums(&sums_[row * n_classes_], n_classes_);
      if (needs_softmax) {
        probabilities_.assign(sums.begin(), sums.end());
        softmax_->apply(probabilities_);
        sums = probabilities_;
      }
      errors[row] = static_cast<double>(decision.of(sums) != truth[row]);
    }
  }

  void write(double* scores, std::size_t stride) override {
    for (std::size_t row = 0; row * n_classes_ < sums_.size(); ++row) {
      const double* sums = &sums_[row * n_classes_];
      const double total = std::accumulate(sums, sums + n_classes_, 0.0);
      for (std::size_t k = 0; k < n_classes_; ++k) {
        scores[row + k * stride] = total > 0 ? sums[k] / total : kNoScore;
      }
    }
  }

 private:
  std::size_t n_classes_;
  bool by_vote_;
  std::optional<Softmax> softmax_;
  std::vector<double> sums_;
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
    for (const std::uint32_t row : rows) summaries_[row].add(tree.mean(leaves[row]), weight);
  }

  void judge(Span<const std::uint32_t> rows, const double* truth, const Decision& /*decision*/,
             double* errors) override {
    for (const std::uint32_t row : rows) {
      const double residual = truth[row] - summaries_[row].value();
      errors[row] = residual * residual;
    }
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
  double value() const { return weight_ > 0 ? sum_ / weight_ : kNoScore; }

 private:
  double sum_ = 0;
  double weight_ = 0;
};

// The smallest value at which the cumulative weight reaches half the total.
class Median {
 public:
  void clear() {
    items_.clear();
    n_sorted_ = 0;
    weight_ = 0;
  }
  void add(double value, double weight) {
    items_.emplace_back(value, weight);
    weight_ += weight;
  }
  double value() {
    if (items_.size() == n_sorted_ + 1) {
      const auto last = items_.end() - 1;
      std::rotate(std::upper_bound(items_.begin(), last, *last), last, items_.end());
    } else if (items_.size() > n_sorted_) {
      std::sort(items_.begin(), items_.end());
    }
    n_sorted_ = items_.size();
    double cumulative = 0;
    for (const auto& [value, weight] : items_) {
      cumulative += weight;
      if (cumulative >= weight_ / 2) return value;
    }
    return kNoScore;
  }

 private:
  std::vector<std::pair<double, double>> items_;
  std::size_t n_sorted_ = 0;
  double weight_ = 0;
};

}  // namespace

std::unique_ptr<Pool> make_pool(std::uint32_t n_classes, Pooling pooling,
                                const std::optional<Softmax>& softmax) {
  if (n_classes > 0)
    return std::make_unique<ClassPool>(n_classes, pooling == Pooling::kVote, softmax);
  if (pooling == Pooling::kMedian) return std::make_unique<NumberPool<Median>>();
  return std::make_unique<NumberPool<Mean>>();
}

}  // namespace arboleda
