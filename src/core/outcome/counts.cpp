#include "core/outcome/counts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <optional>
#include <vector>

#include "core/outcome/log_rank.h"
#include "core/outcome/numbers.h"

namespace arboleda {
namespace {

// A deviance under this share of the terms that cancel in it is rounding.
constexpr double kNegligibleDeviance = 1e-13;

double log_rate(double rate) { return rate > 0 ? std::log(rate) : 0; }

// What every tree needs of each row, beside its events.
struct Rows {
  Span<const double> exposures;
  std::vector<double> own_fits;  // events * ln(events / exposure), its likelihood at its own rate
};

// In a sample's totals, `origin` is the shrunken rate and `squares` the deviance at that rate.
class CountTotaller final : public Totaller {
 public:
  CountTotaller(const Rows& rows, const CountRules& rules, const LeastSide& least)
      : rows_(rows), rules_(rules), least_(least), log_rank_(rows.exposures, least) {}

  Sample total(Cases cases, const Sample* whole) override {
    if (cases.empty()) return {};
    const double first_events = cases[0].response, first_exposure = rows_.exposures[cases[0].row];
    Totals totals;
    double own_fit = 0;
    for (const Case& one : cases) {
      const double exposure = rows_.exposures[one.row];
      totals.count += one.count;
      totals.weight += one.weight;
      totals.events += one.weight * one.response;
      totals.exposure += one.weight * exposure;
      own_fit += one.weight * rows_.own_fits[one.row];
      const double unlikeness = one.response * first_exposure - first_events * exposure;
      totals.largest_residual = std::max(totals.largest_residual, std::abs(unlikeness));
    }
    if (whole == nullptr) root_rate_ = totals.events > 0 ? totals.events / totals.exposure : 0;
    const bool is_by_root = whole == nullptr || rules_.towards_root;
    const double rate = shrunken_rate(totals, is_by_root ? root_rate_ : whole->totals.origin);
    totals.origin = rate;
    const double half = own_fit - totals.events * (log_rate(rate) + 1) + rate * totals.exposure;
    const bool is_rounding = half < (std::abs(own_fit) + totals.events) * kNegligibleDeviance;
    totals.squares = is_rounding ? 0 : 2 * half;
    return {cases, totals, {}};
  }

  AnyCriterion criterion_for(Sample& sample) override {
    if (rules_.by_log_rank) return log_rank_.criterion_for(sample);
    return &criterion_.emplace(sample, rows_.exposures.data(), least_);
  }

 private:
  // The posterior mean under a gamma prior, as in rpart.
  double shrunken_rate(const Totals& totals, double prior_rate) const {
    if (totals.exposure == 0) return prior_rate;
    if (prior_rate == 0) return totals.events / totals.exposure;
    return (totals.events + rules_.prior_events) /
           (totals.exposure + rules_.prior_events / prior_rate);
  }

  const Rows& rows_;
  CountRules rules_;
  LeastSide least_;
  double root_rate_ = 0;  // it stays zero in a totaller that only serves a search
  std::optional<RateCriterion> criterion_;
  LogRank log_rank_;
};

class Counts final : public Numbers {
 public:
  Counts(Span<const double> exposures, Span<const double> events, const CountRules& rules)
      : rows_{exposures, std::vector<double>(events.size())}, events_(events), rules_(rules) {
    for (std::size_t row = 0; row < events.size(); ++row) {
      rows_.own_fits[row] = events[row] * log_rate(events[row] / exposures[row]);
    }
  }

  std::unique_ptr<Totaller> make_totaller(const LeastSide& least) const override {
    return std::make_unique<CountTotaller>(rows_, rules_, least);
  }

  std::vector<double> masses(Cases cases) const override {
    std::vector<double> found(cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) {
      found[i] = cases[i].weight * exposure_of(cases[i]);
    }
    return found;
  }

  // The cases above the sample's rate, and those below it.
  std::size_t group(const Sample& sample, Span<ByGroup> memberships) const override {
    const auto residual_of = [&](const Case& one) {
      return one.response / exposure_of(one) - sample.totals.events / sample.totals.exposure;
    };
    double largest = std::numeric_limits<double>::min();
    for (const Case& one : sample.cases) largest = std::max(largest, std::abs(residual_of(one)));
    for (std::size_t i = 0; i < memberships.size(); ++i) {
      const double residual = residual_of(sample.cases[i]) / largest;
      memberships[i] = {std::max(residual, 0.0), std::max(-residual, 0.0)};
    }
    return 2;
  }

  bool is_left_lower(Cases cases, Span<const Side> sides) const override {
    std::array<double, 3> exposure{}, events{};
    for (std::size_t i = 0; i < cases.size(); ++i) {
      exposure[static_cast<std::size_t>(sides[i])] += cases[i].weight * exposure_of(cases[i]);
      events[static_cast<std::size_t>(sides[i])] += cases[i].weight * cases[i].response;
    }
    return !(events[0] / exposure[0] >= events[1] / exposure[1]);
  }

  void estimate(const Sample& sample, bool with_risk, Estimate& node,
                ShareTable& table) const override {
    Numbers::estimate(sample, with_risk, node, table);
    node.events = sample.totals.events;
    node.exposure = sample.totals.exposure;
  }

  void set_height(double height, Estimate& node, ShareTable& /*table*/) const override {
    const double floored = std::max(height, node.mean * kLeastExpected);
    node.risk += 2 * (node.events * (log_rate(node.mean) - log_rate(floored)) +
                      node.exposure * (height - node.mean));
    node.mean = height;
  }

  void find_errors(const Estimate& node, const ShareTable& /*table*/, Cases cases,
                   Span<double> errors) const override {
    const double logarithm = std::log(std::max(node.mean, std::numeric_limits<double>::min()));
    for (std::size_t i = 0; i < cases.size(); ++i) {
      errors[i] = deviance(cases[i].row, node.mean, logarithm);
    }
  }

  void find_held_out_errors(const Estimate& node, const ShareTable& table, Cases cases,
                            Span<double> errors) const override {
    if (!rules_.by_square_roots) return find_errors(node, table, cases, errors);
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const double gap =
          std::sqrt(cases[i].response) - std::sqrt(node.mean * exposure_of(cases[i]));
      errors[i] = gap * gap;
    }
  }

  void judge(Span<const std::uint32_t> rows, const double* responses,
             double* predictions) const override {
    const auto first = static_cast<std::size_t>(responses - events_.data());
    for (const std::uint32_t row : rows) {
      const double rate = predictions[row];
      predictions[row] = deviance(first + row, rate, responses[row] > 0 ? std::log(rate) : 0);
    }
  }

  std::vector<double> report(const Estimate& node, const Estimate& /*root*/,
                             const ShareTable& /*table*/) const override {
    return {node.mean, node.events};
  }
  std::vector<std::string> report_names() const override { return {"", ""}; }
  double improvement(double gain, const Estimate& /*node*/) const override { return gain; }

 private:
  // Events are held to be expected at least to this share, so that one which a rate of zero ruled
  // out costs much, and not infinity.
  static constexpr double kLeastExpected = std::numeric_limits<double>::epsilon();

  double exposure_of(const Case& one) const { return rows_.exposures[one.row]; }

  double deviance(std::size_t row, double rate, double logarithm) const {
    const double events = events_[row];
    const double most = -std::log(kLeastExpected) * events;
    const double surprise = std::min(most, rows_.own_fits[row] - events * logarithm);
    return 2 * std::max(surprise - events + rate * rows_.exposures[row], 0.0);
  }

  Rows rows_;
  Span<const double> events_;
  CountRules rules_;
};

}  // namespace

std::shared_ptr<const Outcome> make_counts(Span<const double> exposures, Span<const double> events,
                                           const CountRules& rules) {
  return std::make_shared<const Counts>(exposures, events, rules);
}

}  // namespace arboleda
