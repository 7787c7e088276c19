#ifndef ARBOLEDA_CORE_OUTCOME_OUTCOME_H
#define ARBOLEDA_CORE_OUTCOME_OUTCOME_H

// Kinds of response differ in three things: how a split is scored, what a leaf holds, and what an
// error costs. Each kind is one Outcome, chosen at the top of a call and shared by its threads. It
// is asked once for a node or a block of rows; only criteria, which are templates, see single
// cases.

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/outcome/cases.h"
#include "core/outcome/class_criterion.h"
#include "core/outcome/rate_criterion.h"
#include "core/outcome/variance_criterion.h"

namespace arboleda {

// Every search is built for each of these.
using AnyCriterion = std::variant<VarianceCriterion*, ClassCriterion*, RateCriterion*>;

// Calls search(criterion) with the criterion's own type.
template <class Search>
auto with_criterion(AnyCriterion criterion, const Search& search) {
  return std::visit([&](auto* own) { return search(*own); }, criterion);
}

// What a node holds of the response, and so predicts if it is a leaf: a mean, or shares.
struct Estimate {
  double weight = 0;
  double mean = 0;
  double risk = 0;  // its cases' total error, where the tree is to be pruned
  // The mean weight of its draws. A pure leaf predicts the same whatever its rows weigh, so a
  // forest pools its leaves by their masses (Athey, Tibshirani and Wager 2019).
  double mass = 1;
  double events = 0;  // of counts, as in Totals
  double exposure = 0;
  std::uint32_t count = 0;
  std::uint32_t first_class = 0;  // its range of a ShareTable
  std::uint32_t n_classes = 0;
};

// The shares of all the nodes of a tree. A node lists only the labels that it has, in order.
struct ShareTable {
  std::vector<ClassTotal> classes;

  Span<const ClassTotal> classes_of(const Estimate& node) const {
    return {classes.data() + node.first_class, node.n_classes};
  }

  // Makes these the classes of `node`, and returns its copy of them.
  Span<ClassTotal> set_classes(Estimate& node, Span<const ClassTotal> totals) {
    node.first_class = static_cast<std::uint32_t>(classes.size());
    node.n_classes = static_cast<std::uint32_t>(totals.size());
    for (const ClassTotal& total : totals) classes.push_back(total);
    return {classes.data() + node.first_class, node.n_classes};
  }
};

// The part of an outcome that has working memory. It serves one thread, and what it returns lasts
// until it is next asked for the same.
class Totaller {
 public:
  virtual ~Totaller() = default;

  // The cases are some of `whole` or, if that is null, those of a new tree.
  virtual Sample total(Cases cases, const Sample* whole) = 0;
  virtual std::array<Sample, 2> total_sides(const std::array<Cases, 2>& sides,
                                            const Sample& whole) {
    return {total(sides[0], &whole), total(sides[1], &whole)};
  }

  // For a sample that is not pure. An outcome that scores its cases afresh at each node may point
  // the sample to its own copies of them, in the same order.
  virtual AnyCriterion criterion_for(Sample& sample) = 0;
};

// How far a case belongs, from 0 to 1, to each group that a projection might set apart.
constexpr std::size_t kMaxGroups = 4;
using ByGroup = std::array<double, kMaxGroups>;

class Outcome {
 public:
  virtual ~Outcome() = default;

  // How a split is scored.

  virtual std::unique_ptr<Totaller> make_totaller(const LeastSide& least) const = 0;
  virtual std::vector<double> masses(Cases cases) const = 0;
  // Sets each case's memberships, and returns the number of groups.
  virtual std::size_t group(const Sample& sample, Span<ByGroup> memberships) const = 0;
  // Whether the left side has the lower responses, as CART wants it to.
  virtual bool is_left_lower(Cases cases, Span<const Side> sides) const = 0;

  // What a leaf holds.

  // The number of labels that shares can have; zero if a leaf holds a mean.
  virtual std::uint32_t n_labels() const { return 0; }
  // Completes a node that has the sample's count and weight.
  virtual void estimate(const Sample& sample, bool with_risk, Estimate& node,
                        ShareTable& table) const = 0;
  // The label that a leaf with these shares votes for.
  virtual std::uint32_t vote(Span<const ClassTotal> /*shares*/) const { return 0; }
  // The Estimate::mass of a node whose rows were drawn so many times.
  virtual double pooling_mass(const Estimate& node, const ShareTable& table,
                              double draws) const = 0;
  // The number that a monotone variable may move only one way. Setting it renews the risk.
  virtual double height(const Estimate& node, const ShareTable& table) const = 0;
  virtual void set_height(double height, Estimate& node, ShareTable& table) const = 0;

  // What an error costs, for each unit of weight.

  // Of a node's prediction, for each case.
  virtual void find_errors(const Estimate& node, const ShareTable& table, Cases cases,
                           Span<double> errors) const = 0;
  // The same for cases that choose among subtrees, which may be judged in another way.
  virtual void find_held_out_errors(const Estimate& node, const ShareTable& table, Cases cases,
                                    Span<double> errors) const {
    find_errors(node, table, cases, errors);
  }
  // Replaces predictions[row], a mean or a vote, by its error against responses[row]. These point
  // into the response of the data for which the outcome was made.
  virtual void judge(Span<const std::uint32_t> rows, const double* responses,
                     double* predictions) const = 0;

  // How rpart's layout reports it.

  // A node's `yval` and then, if there are names for its columns, the rest of its `yval2`.
  virtual std::vector<double> report(const Estimate& node, const Estimate& root,
                                     const ShareTable& table) const = 0;
  virtual std::vector<std::string> report_names() const { return {}; }
  // A split's `improve`.
  virtual double improvement(double gain, const Estimate& /*node*/) const { return gain; }

 protected:
  // The mean of the responses less `origin`, on the left and on the right.
  template <class MassOf>
  static std::array<double, 2> side_means(Cases cases, Span<const Side> sides, double origin,
                                          const MassOf& mass_of) {
    std::array<double, 3> mass{}, sum{};
    for (std::size_t i = 0; i < cases.size(); ++i) {
      const double own = mass_of(cases[i]);
      mass[static_cast<std::size_t>(sides[i])] += own;
      sum[static_cast<std::size_t>(sides[i])] += own * (cases[i].response - origin);
    }
    return {sum[0] / mass[0], sum[1] / mass[1]};
  }
};

}  // namespace arboleda

#endif
