#include "core/outcome/classes.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "core/outcome/decision.h"

namespace arboleda {
namespace {

// Whether all weights are whole numbers, as a bootstrap's are, so that their sums are exact.
bool have_whole_weights(Cases cases) {
  constexpr double kHeaviest = 1 << 20;
  return std::all_of(cases.begin(), cases.end(), [=](const Case& one) {
    return one.weight < kHeaviest && one.weight == static_cast<std::int32_t>(one.weight);
  });
}

// Whether some case is so small a part of the sample that it would be lost in its squared mass.
bool has_light_case(const Sample& sample, const ImpurityRules& rules) {
  constexpr double kLightShare = 1e-5;
  double light = 0;
  for (const ClassTotal& total : sample.classes) {
    light += kLightShare * total.weight * rules.mass_factor(total.label);
  }
  return std::any_of(sample.cases.begin(), sample.cases.end(), [&](const Case& one) {
    return one.weight * rules.mass_factor(one.label()) < light;
  });
}

// It looks only at the classes of the whole, so a small node costs nothing for those it has left.
class ClassTotaller final : public Totaller {
 public:
  ClassTotaller(const ImpurityRules& rules, const LeastSide& least)
      : rules_(rules),
        least_(least),
        criterion_(rules, least),
        unit_costs_{rules.n_classes, Impurity::kCostGini, rules.mass_factors, {}},
        by_unit_costs_(unit_costs_, least),
        sums_(kParts * rules.n_classes) {
    for (std::uint32_t label = 0; label < rules.n_classes; ++label) all_.push_back({label, 0, 0});
    present_.fill(all_);
  }

  Sample total(Cases cases, const Sample* whole) override {
    if (whole != nullptr) return add_up(cases, whole->classes, present_[0]);
    sums_are_exact_ = have_whole_weights(cases);
    Sample root = add_up(cases, all_, present_[0]);
    root.totals.can_be_counted =
        sums_are_exact_ && rules_.impurity == Impurity::kGini && rules_.mass_factors.empty();
    return root;
  }

  std::array<Sample, 2> total_sides(const std::array<Cases, 2>& sides,
                                    const Sample& whole) override {
    const bool subtracts =
        sums_are_exact_ && sides[0].size() + sides[1].size() == whole.cases.size();
    const std::size_t larger = sides[1].size() > sides[0].size() ? 1 : 0;
    std::array<Sample, 2> samples;
    const Sample& part = samples[1 - larger] =
        add_up(sides[1 - larger], whole.classes, present_[0]);
    samples[larger] = subtracts ? subtract(sides[larger], whole, part)
                                : add_up(sides[larger], whole.classes, present_[1]);
    for (Sample& sample : samples) sample.totals.can_be_counted = whole.totals.can_be_counted;
    return samples;
  }

  AnyCriterion criterion_for(Sample& sample) override {
    if (sample.classes.size() > 2 || rules_.impurity != Impurity::kGini) {
      const bool needs_digits = rules_.impurity == Impurity::kGini &&
                                !sample.totals.can_be_counted && has_light_case(sample, rules_);
      ClassCriterion& criterion = needs_digits ? by_unit_costs_ : criterion_;
      criterion.reset(sample);
      return &criterion;
    }
    const ClassTotal &first = sample.classes[0], &second = sample.classes[1];
    VarianceCriterion& criterion = of_two_.emplace(sample, least_);
    criterion.take_classes(first, second,
                           {rules_.mass_factor(first.label), rules_.mass_factor(second.label)},
                           rules_.n_classes > 2);
    return &criterion;
  }

 private:
  // Each class is summed in this many parts, so that a run of one class is not one chain of adds.
  static constexpr std::size_t kParts = 4;

  Sample add_up(Cases cases, Span<const ClassTotal> possible, Span<ClassTotal> present) {
    Totals totals;
    for (std::size_t i = 0; i < cases.size(); ++i) {
      totals.count += cases[i].count;
      sums_[cases[i].label() * kParts + i % kParts] += cases[i].weight;
    }
    std::size_t n_present = 0;
    for (const ClassTotal& candidate : possible) {
      double* parts = &sums_[candidate.label * kParts];
      const double weight = (parts[0] + parts[1]) + (parts[2] + parts[3]);
      std::fill_n(parts, kParts, 0.0);
      totals.weight += weight;
      present[n_present] = {candidate.label, weight, 0};
      n_present += static_cast<std::size_t>(weight > 0);
    }
    return {cases, totals, present.subspan(0, n_present)};
  }

  // The totals of the `cases` that `whole` holds besides `part`.
  Sample subtract(Cases cases, const Sample& whole, const Sample& part) {
    for (const ClassTotal& total : part.classes) sums_[total.label * kParts] = total.weight;
    std::size_t n_present = 0;
    for (const ClassTotal& total : whole.classes) {
      const double weight = total.weight - std::exchange(sums_[total.label * kParts], 0);
      present_[1][n_present] = {total.label, weight, 0};
      n_present += static_cast<std::size_t>(weight > 0);
    }
    const Totals totals{whole.totals.count - part.totals.count, false,
                        whole.totals.weight - part.totals.weight};
    return {cases, totals, {present_[1].data(), n_present}};
  }

  const ImpurityRules& rules_;
  LeastSide least_;
  ClassCriterion criterion_;
  // Gini's index again, as that of unit costs. Its gains are added up class by class, which is
  // slower than the running sums of squares, and keeps twice the digits.
  ImpurityRules unit_costs_;
  ClassCriterion by_unit_costs_;
  std::optional<VarianceCriterion> of_two_;
  bool sums_are_exact_ = false;
  std::vector<double> sums_;
  std::vector<ClassTotal> all_;
  std::array<std::vector<ClassTotal>, 2> present_;
};

class Classes final : public Outcome {
 public:
  explicit Classes(ClassRules rules) : rules_(std::move(rules)) {}

  std::unique_ptr<Totaller> make_totaller(const LeastSide& least) const override {
    return std::make_unique<ClassTotaller>(rules_, least);
  }

  std::vector<double> masses(Cases cases) const override {
    std::vector<double> found(cases.size());
    for (std::size_t i = 0; i < cases.size(); ++i) found[i] = mass_of(cases[i]);
    return found;
  }

  // The heaviest classes.
  std::size_t group(const Sample& sample, Span<ByGroup> memberships) const override {
    std::array<ClassTotal, kMaxGroups> heaviest{};
    std::partial_sort_copy(sample.classes.begin(), sample.classes.end(), heaviest.begin(),
                           heaviest.end(), [](const ClassTotal& a, const ClassTotal& b) {
                             return a.weight != b.weight ? a.weight > b.weight : a.label < b.label;
                           });
    const std::size_t n_groups = std::min(sample.classes.size(), kMaxGroups);
    for (std::size_t i = 0; i < memberships.size(); ++i) {
      for (std::size_t g = 0; g < n_groups; ++g) {
        memberships[i][g] = sample.cases[i].label() == heaviest[g].label ? 1 : 0;
      }
    }
    return n_groups;
  }

  // By the mean class number.
  bool is_left_lower(Cases cases, Span<const Side> sides) const override {
    const auto [left, right] =
        side_means(cases, sides, 0, [this](const Case& one) { return mass_of(one); });
    return !(left >= right - right * kTieTolerance);
  }

  std::uint32_t n_labels() const override { return rules_.n_classes; }

  void estimate(const Sample& sample, bool with_risk, Estimate& node,
                ShareTable& table) const override {
    const Span<ClassTotal> classes = table.set_classes(node, sample.classes);
    const double total = weight_under_priors(classes);
    for (ClassTotal& one : classes) one.share = one.weight * prior_factor(one.label) / total;
    if (with_risk) node.risk = risk_of(classes);
  }

  std::uint32_t vote(Span<const ClassTotal> shares) const override {
    if (shares.empty()) return 0;
    if (rules_.loss.empty()) {
      const auto n_present = static_cast<std::uint32_t>(shares.size());
      return shares[most_deserving(n_present, [&](std::size_t i) { return shares[i].share; })]
          .label;
    }
    return most_deserving(rules_.n_classes, [&](std::size_t predicted) {
      double expected = 0;
      for (const ClassTotal& one : shares) expected += one.share * loss(one.label, predicted);
      return -expected;
    });
  }

  // A ratio of monotone sums need not be monotone. It is if a mass depends on the class shares
  // alone, as it would were all rows of a class to weigh the same.
  double pooling_mass(const Estimate& node, const ShareTable& table, double draws) const override {
    if (rules_.class_masses.empty()) return weight_under_priors(table.classes_of(node)) / draws;
    double draws_per_weight = 0;
    for (const ClassTotal& one : table.classes_of(node)) {
      draws_per_weight += one.share / rules_.class_masses[one.label];
    }
    return 1 / draws_per_weight;
  }

  // The share of the second of two classes.
  double height(const Estimate& node, const ShareTable& table) const override {
    return share_of(table.classes_of(node), 1);
  }

  void set_height(double height, Estimate& node, ShareTable& table) const override {
    std::array<ClassTotal, 2> classes{{{0, 0, 1 - height}, {1, 0, height}}};
    for (const ClassTotal& held : table.classes_of(node)) classes[held.label].weight = held.weight;
    node.risk = risk_of(table.set_classes(node, classes));
  }

  void find_errors(const Estimate& node, const ShareTable& table, Cases cases,
                   Span<double> errors) const override {
    const Verdict verdict = verdict_of(table.classes_of(node));
    for (std::size_t i = 0; i < cases.size(); ++i) errors[i] = error_of(verdict, cases[i].label());
  }

  void judge(Span<const std::uint32_t> rows, const double* responses,
             double* predictions) const override {
    for (const std::uint32_t row : rows) {
      predictions[row] = static_cast<double>(predictions[row] != responses[row]);
    }
  }

  // The node's class, the classes' weights, their probabilities, and its own probability.
  std::vector<double> report(const Estimate& node, const Estimate& root,
                             const ShareTable& table) const override {
    std::vector<double> columns(2 * rules_.n_classes + 2);
    columns[0] = vote(table.classes_of(node)) + 1;
    for (const ClassTotal& one : table.classes_of(node)) {
      columns[1 + one.label] = one.weight;
      columns[1 + rules_.n_classes + one.label] = one.share;
      columns.back() += one.weight * prior_factor(one.label) / root.weight;
    }
    return columns;
  }

  std::vector<std::string> report_names() const override {
    std::vector<std::string> names(2 * rules_.n_classes + 2);
    names.back() = "nodeprob";
    return names;
  }

 private:
  // What a node's errors depend on.
  struct Verdict {
    Span<const ClassTotal> classes;
    std::uint32_t vote;
    double squared_shares;
  };

  double mass_of(const Case& one) const { return one.weight * rules_.mass_factor(one.label()); }
  double prior_factor(std::uint32_t label) const {
    return rules_.prior_factors.empty() ? 1 : rules_.prior_factors[label];
  }
  double loss(std::size_t truth, std::size_t predicted) const {
    if (rules_.loss.empty()) return static_cast<double>(truth != predicted);
    return rules_.loss[truth + rules_.n_classes * predicted];
  }

  double weight_under_priors(Span<const ClassTotal> classes) const {
    double total = 0;
    for (const ClassTotal& one : classes) total += one.weight * prior_factor(one.label);
    return total;
  }

  Verdict verdict_of(Span<const ClassTotal> classes) const {
    Verdict verdict{classes, rules_.brier ? 0 : vote(classes), 0};
    for (const ClassTotal& one : classes) verdict.squared_shares += one.share * one.share;
    return verdict;
  }

  double error_of(const Verdict& verdict, std::uint32_t label) const {
    if (!rules_.brier) return prior_factor(label) * loss(label, verdict.vote);
    return prior_factor(label) *
           (1 - 2 * share_of(verdict.classes, label) + verdict.squared_shares);
  }

  double risk_of(Span<const ClassTotal> classes) const {
    const Verdict verdict = verdict_of(classes);
    double risk = 0;
    for (const ClassTotal& one : classes) risk += one.weight * error_of(verdict, one.label);
    return risk;
  }

  ClassRules rules_;
};

}  // namespace

std::shared_ptr<const Outcome> make_classes(ClassRules rules) {
  return std::make_shared<const Classes>(std::move(rules));
}

}  // namespace arboleda
