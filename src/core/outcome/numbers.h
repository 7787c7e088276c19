#ifndef ARBOLEDA_CORE_OUTCOME_NUMBERS_H
#define ARBOLEDA_CORE_OUTCOME_NUMBERS_H

#include <algorithm>
#include <optional>

#include "core/outcome/outcome.h"

namespace arboleda {

class NumberTotaller : public Totaller {
 public:
  explicit NumberTotaller(const LeastSide& least) : least_(least) {}

  Sample total(Cases cases, const Sample* /*whole*/) override {
    if (cases.empty()) return {};
    const double origin = cases[0].response;
    std::uint32_t count = 0;
    double weight = 0, sum = 0, squares = 0, lowest = 0, highest = 0;
    for (const Case& one : cases) {
      const double deviation = one.response - origin;
      count += one.count;
      weight += one.weight;
      sum += one.weight * deviation;
      squares += one.weight * deviation * deviation;
      lowest = std::min(lowest, deviation);
      highest = std::max(highest, deviation);
    }
    const double offset = weight > 0 ? sum / weight : 0;
    squares = std::max(squares - sum * offset, 0.0);
    const double largest_residual = std::max(highest - offset, offset - lowest);
    return {cases, {count, false, weight, origin, offset, squares, largest_residual}, {}};
  }

  AnyCriterion criterion_for(Sample& sample) override {
    return &criterion_.emplace(sample, least_);
  }

 private:
  LeastSide least_;
  std::optional<VarianceCriterion> criterion_;
};

// A number, predicted by a mean and judged by squared error. Other outcomes whose leaves hold one
// number can derive from it, and replace what differs.
class Numbers : public Outcome {
 public:
  std::unique_ptr<Totaller> make_totaller(const LeastSide& least) const override {
    return std::make_unique<NumberTotaller>(least);
  }

  std::vector<double> masses(Cases cases) const override {
    std::vector<double> weights(cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) weights[i] = cases[i].weight;
    return weights;
  }

  // The cases above the mean, and those below it.
  std::size_t group(const Sample& sample, Span<ByGroup> memberships) const override {
    for (std::size_t i = 0; i < memberships.size(); ++i) {
      const double residual =
          (sample.cases[i].response - sample.totals.mean()) / sample.totals.largest_residual;
      memberships[i] = {std::max(residual, 0.0), std::max(-residual, 0.0)};
    }
    return 2;
  }

  bool is_left_lower(Cases cases, Span<const Side> sides) const override {
    const auto [left, right] =
        side_means(cases, sides, cases[0].response, [](const Case& one) { return one.weight; });
    return !(left >= right);
  }

  void estimate(const Sample& sample, bool /*with_risk*/, Estimate& node,
                ShareTable& /*table*/) const override {
    node.mean = sample.totals.mean();
    node.risk = sample.totals.squares;
  }

  double pooling_mass(const Estimate& node, const ShareTable& /*table*/,
                      double draws) const override {
    return node.weight / draws;
  }

  double height(const Estimate& node, const ShareTable& /*table*/) const override {
    return node.mean;
  }

  void set_height(double height, Estimate& node, ShareTable& /*table*/) const override {
    node.risk += node.weight * (height - node.mean) * (height - node.mean);
    node.mean = height;
  }

  void find_errors(const Estimate& node, const ShareTable& /*table*/, Cases cases,
                   Span<double> errors) const override {
    for (std::size_t i = 0; i < cases.size(); ++i) {
      errors[i] = square(cases[i].response - node.mean);
    }
  }

  void judge(Span<const std::uint32_t> rows, const double* responses,
             double* predictions) const override {
    for (const std::uint32_t row : rows) {
      predictions[row] = square(responses[row] - predictions[row]);
    }
  }

  std::vector<double> report(const Estimate& node, const Estimate& /*root*/,
                             const ShareTable& /*table*/) const override {
    return {node.mean};
  }

  double improvement(double gain, const Estimate& node) const override { return gain / node.risk; }

 private:
  static double square(double value) { return value * value; }
};

}  // namespace arboleda

#endif
