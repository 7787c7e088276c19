#include "core/learners/boosting_scheme.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <utility>

namespace arboleda {
namespace {

// Weights fall geometrically. Held at this, a row can still come back, and no product of weights
// underflows.
constexpr double kLeastWeight = 1e-100;

// Scales weights to add up to 1. Zeros stay, as they mark rows that the user left out.
void normalise(std::vector<double>& weights) {
  const double scale = 1 / std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight = weight > 0 ? std::max(weight * scale, kLeastWeight) : 0;
}

std::vector<bool> classes_with_weight(const TrainingSet& data) {
  std::vector<bool> present(data.n_classes);
  for (std::uint32_t row = 0; row < data.n_rows(); ++row) {
    if (data.weight(row) > 0) present[data.label(row)] = true;
  }
  return present;
}

// M1 and SAMME, in which each tree votes for one class.
class Voting final : public BoostingScheme {
 public:
  Voting(Algorithm algorithm, const TrainingSet& data, std::vector<double> initial)
      : data_(data),
        scale_(algorithm == Algorithm::kBreiman ? 0.5 : 1),
        weights_(std::move(initial)),
        wrong_(data.n_rows()) {
    normalise(weights_);
    if (algorithm != Algorithm::kSamme) return;
    const std::vector<bool> present = classes_with_weight(data);
    n_rivals_ =
        std::max(static_cast<double>(std::count(present.begin(), present.end(), true)) - 1, 1.0);
  }

  Span<const double> row_weights() const override { return weights_; }

  double measure(const PackedTree& tree, Span<const std::uint32_t> leaves) override {
    double error = 0;
    for (std::size_t row = 0; row < leaves.size(); ++row) {
      wrong_[row] = static_cast<std::uint8_t>(tree.vote(leaves[row]) != data_.label(row));
      error += weights_[row] * wrong_[row];
    }
    return error;
  }

  double chance() const override { return n_rivals_ / (n_rivals_ + 1); }
  double coefficient(double error) const override {
    return scale_ * BoostingScheme::coefficient(error) + std::log(n_rivals_);
  }

  void reweigh(double coefficient) override {
    const std::array factors{std::max(std::exp(-coefficient), kLeastWeight), 1.0};
    for (std::size_t row = 0; row < weights_.size(); ++row) weights_[row] *= factors[wrong_[row]];
    normalise(weights_);
  }

  Pooling pooling() const override { return Pooling::kVote; }

 private:
  const TrainingSet& data_;
  double scale_;
  double n_rivals_ = 1;
  std::vector<double> weights_;
  std::vector<std::uint8_t> wrong_;
};

// M2, which weighs each pair of a row and a wrong class, and takes a leaf's class shares as the
// tree's plausibilities.
class PseudoLoss final : public BoostingScheme {
 public:
  PseudoLoss(const TrainingSet& data, std::vector<double> initial)
      : data_(data),
        n_classes_(data.n_classes),
        row_weights_(std::move(initial)),
        pair_weights_(data.n_rows() * n_classes_) {
    normalise(row_weights_);
    const std::vector<bool> present = classes_with_weight(data);
    if (std::count(present.begin(), present.end(), true) < 2) return;
    for (std::size_t row = 0; row < data.n_rows(); ++row) {
      for (std::uint32_t k = 0; k < n_classes_; ++k) {
        if (present[k] && k != data.label(row)) {
          pair_weights_[row * n_classes_ + k] = row_weights_[row];
        }
      }
    }
    normalise(pair_weights_);
  }

  Span<const double> row_weights() const override { return row_weights_; }

  double measure(const PackedTree& tree, Span<const std::uint32_t> leaves) override {
    leaves_ = leaves;
    shares_.assign(tree.n_nodes() * n_classes_, 0);
    std::vector<bool> is_read(tree.n_nodes());
    double loss = 0;
    for (std::size_t row = 0; row < leaves.size(); ++row) {
      double* shares = &shares_[leaves[row] * n_classes_];
      if (!is_read[leaves[row]]) {
        tree.for_each_share(leaves[row], [=](std::uint32_t k, double share) { shares[k] = share; });
        is_read[leaves[row]] = true;
      }
      const double doubt = 1 - shares[data_.label(row)];
      for (std::size_t k = 0; k < n_classes_; ++k) {
        loss += pair_weights_[row * n_classes_ + k] * (doubt + shares[k]);
      }
    }
    return loss / 2;
  }

  // A pair's factor, beta^((1 + h(true) - h(wrong)) / 2), is a ratio of two that belong to its
  // leaf.
  void reweigh(double coefficient) override {
    const double rate = std::min(coefficient, -std::log(kLeastWeight)) / 2;
    for (double& share : shares_) share = std::exp(rate * share);
    for (std::size_t row = 0; row < leaves_.size(); ++row) {
      const double* factors = &shares_[leaves_[row] * n_classes_];
      const double own = 1 / factors[data_.label(row)];
      for (std::size_t k = 0; k < n_classes_; ++k) {
        pair_weights_[row * n_classes_ + k] *= factors[k] * own;
      }
    }
    normalise(pair_weights_);
    for (std::size_t row = 0; row < leaves_.size(); ++row) {
      const double* pairs = &pair_weights_[row * n_classes_];
      row_weights_[row] = std::accumulate(pairs, pairs + n_classes_, 0.0);
    }
  }

  Pooling pooling() const override { return Pooling::kMean; }

 private:
  const TrainingSet& data_;
  std::size_t n_classes_;
  std::vector<double> row_weights_;
  std::vector<double> pair_weights_;
  Span<const std::uint32_t> leaves_;
  std::vector<double> shares_;  // by node and class
};

// R2, which measures each residual against the largest.
class RelativeResidual final : public BoostingScheme {
 public:
  RelativeResidual(ResidualLoss loss, const TrainingSet& data, std::vector<double> initial)
      : loss_(loss), data_(data), weights_(std::move(initial)), losses_(data.n_rows()) {
    normalise(weights_);
  }

  Span<const double> row_weights() const override { return weights_; }

  double measure(const PackedTree& tree, Span<const std::uint32_t> leaves) override {
    double largest = 0;
    for (std::size_t row = 0; row < leaves.size(); ++row) {
      const double residual = std::abs(data_.response[row] - tree.mean(leaves[row]));
      // A stored mean has lost its last bit, which must not pass for an error.
      const bool counts = weights_[row] > 0 && residual > kRounding * std::abs(data_.response[row]);
      losses_[row] = counts ? residual : 0;
      largest = std::max(largest, losses_[row]);
    }
    if (largest == 0) return 0;
    double error = 0;
    for (std::size_t row = 0; row < leaves.size(); ++row) {
      losses_[row] = loss_of(losses_[row] / largest);
      error += weights_[row] * losses_[row];
    }
    return error;
  }

  void reweigh(double coefficient) override {
    const double rate = std::min(coefficient, -std::log(kLeastWeight));
    for (std::size_t row = 0; row < weights_.size(); ++row) {
      weights_[row] *= std::exp(-rate * (1 - losses_[row]));
    }
    normalise(weights_);
  }

  Pooling pooling() const override { return Pooling::kMedian; }

 private:
  static constexpr double kRounding = 2 * std::numeric_limits<double>::epsilon();

  double loss_of(double relative) const {
    if (loss_ == ResidualLoss::kLinear) return relative;
    return loss_ == ResidualLoss::kSquare ? relative * relative : -std::expm1(-relative);
  }

  ResidualLoss loss_;
  const TrainingSet& data_;
  std::vector<double> weights_;
  std::vector<double> losses_;
};

}  // namespace

double BoostingScheme::coefficient(double error) const { return std::log((1 - error) / error); }

std::unique_ptr<BoostingScheme> make_scheme(Algorithm algorithm, ResidualLoss loss,
                                            const TrainingSet& data, std::vector<double> initial) {
  if (algorithm == Algorithm::kR2) {
    return std::make_unique<RelativeResidual>(loss, data, std::move(initial));
  }
  if (algorithm == Algorithm::kM2) {
    return std::make_unique<PseudoLoss>(data, std::move(initial));
  }
  return std::make_unique<Voting>(algorithm, data, std::move(initial));
}

}  // namespace arboleda
