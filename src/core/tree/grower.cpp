#include "core/tree/grower.h"

#include <algorithm>
#include <numeric>

#include "core/base/numbers.h"
#include "core/tree/monotone.h"

namespace arboleda {

Grower::Grower(const CodedTable& coded, const GrowthRules& rules)
    : coded_(coded),
      rules_(rules),
      splitter_(coded, rules.split, *rules.outcome, crew_),
      totaller_(rules.outcome->make_totaller(rules.split.least_side)),
      growth_(rules, coded.table().n_columns()) {
  // A search reads sorted cases from anywhere in a node.
  for (std::vector<Case>& buffer : buffers_) {
    buffer.reserve(coded.table().n_rows);
    advise_huge_pages(buffer.data(), buffer.capacity() * sizeof(Case));
  }
  if (rules.split.missing_values == MissingValues::kLeaveOut) {
    alternative_search_.emplace(coded, rules, crew_);
  }
}

Tree& Grower::grow(Random& random, const Execution& execution) {
  crew_.muster(execution, cases().size());
  growth_.grow(*this, random, execution);
  crew_.dismiss();
  if (!rules_.split.directions.empty()) make_monotone(tree_, rules_);
  return tree_;
}

Grower::Task Grower::root() {
  tree_.nodes.clear();
  tree_.classes.clear();
  cases_by_node_.clear();
  tree_.alternatives.clear();
  tree_.uses_surrogates = rules_.fallback != Fallback::kStop;
  scratch(buffers_[1], cases().size());

  const Task task = add_node(totaller_->total(cases(), nullptr), 0);
  alpha_ = rules_.cp.value_or(0) * rules_.reference_risk.value_or(tree_.nodes[0].risk);
  return task;
}

inline Grower::Task Grower::add_node(const Sample& sample, std::uint32_t depth) {
  const auto index = static_cast<std::uint32_t>(tree_.nodes.size());
  Node& node = tree_.nodes.emplace_back();
  node.count = sample.totals.count;
  node.weight = sample.totals.weight;
  rules_.outcome->estimate(sample, rules_.with_risks, node, tree_);
  if (alternative_search_) tree_.alternatives.emplace_back();
  cases_by_node_.push_back(sample.cases);
  const auto begin = static_cast<std::size_t>(sample.cases.data() - buffers_[depth % 2].data());
  return {index,    depth, node.count, begin, sample.cases.size(), sample.totals, sample.is_pure(),
          kInfinity};
}

inline Sample Grower::sample_of(const Task& task) const {
  const Cases cases{&buffers_[task.depth % 2][task.begin], task.size};
  return {cases, task.totals, tree_.classes_of(tree_.nodes[task.node])};
}

inline bool Grower::is_promising(const Task& task) const {
  if (task.is_pure) return false;
  return !rules_.cp || std::min(tree_.nodes[task.node].risk, task.budget) > alpha_;
}

std::optional<std::array<Grower::Task, 2>> Grower::split(const Task& task,
                                                         Span<const std::uint32_t> drawn,
                                                         Random& random,
                                                         const Execution& execution) {
  Node& node = tree_.nodes[task.node];
  const Sample sample = sample_of(task);
  const Span<const Finding> findings =
      splitter_.search(sample, drawn.subspan(0, rules_.mtry.value_or(drawn.size())),
                       1 + rules_.max_competitors, random, execution, drawn);
  if (findings.empty()) return std::nullopt;

  const Finding& best = findings[0];
  if (!alternative_search_ && !best.split.question.shape && !rules_.split.random_cuts) {
    node.split = best.split;
    return add_children(task, partition_by_threshold(task, best));
  }
  const Span<Side> sides = scratch(sides_, task.size);
  if (alternative_search_) {
    alternative_search_->resolve(tree_, task.node, findings, sample.cases, sides);
    alternative_search_->complete(tree_, task.node, sample.cases, sides, execution);
  } else {
    node.split = splitter_.resolve(best, sample.cases, sides);
  }
  return add_children(task,
                      partition(task, [=](std::size_t i, std::uint32_t) { return sides[i]; }));
}

Tree& Grower::settle() {
  for (const OpenCut& open : open_cuts_) {
    Question& question = tree_.nodes[open.node].split.question;
    question.cut = splitter_.resolver().cut_of(question.variable, open.threshold);
  }
  open_cuts_.clear();
  return tree_;
}

Grower::Children Grower::partition_by_threshold(const Task& parent, const Finding& finding) {
  Threshold threshold(finding.code, finding.split.missing);
  const auto partition_by = [&](const auto& code_of) ARBOLEDA_INLINE {
    if (crew_.hands_for(parent.size) > 1) return partition_together(parent, threshold, code_of);
    return partition(parent, [&](std::size_t i, std::uint32_t row) {
      return threshold.place(code_of(i, row), row);
    });
  };
  const std::uint32_t variable = finding.split.question.variable;
  const Code* gathered = splitter_.threshold_search().gathered_codes(variable);
  const Cases cases = sample_of(parent).cases;
  const CodeColumn column = coded_.column(variable);
  const Children children =
      gathered != nullptr ? partition_by([=](std::size_t i, std::uint32_t) { return gathered[i]; })
                          : partition_by([=](std::size_t i, std::uint32_t row) ARBOLEDA_INLINE {
                              prefetch_ahead(column, cases, i);
                              return column[row];
                            });
  splitter_.resolver().prefetch(variable, threshold);
  open_cuts_.push_back({parent.node, threshold});
  return children;
}

// The children fill the range from its two ends, without a branch. A case that stops at the node
// is written to a free place and left there.
template <class SideOf>
ARBOLEDA_INLINE inline Grower::Children Grower::partition(const Task& parent,
                                                          const SideOf& side_of) {
  const std::size_t size = parent.size;
  const Case* const from = &buffers_[parent.depth % 2][parent.begin];
  Case* const to = &buffers_[(parent.depth + 1) % 2][parent.begin];
  // In bytes, which spares the loop its multiplications.
  char* first_free = reinterpret_cast<char*>(to);
  std::size_t gap = (size - 1) * sizeof(Case);  // from there to the last free place
  for (std::size_t i = 0; i < size; ++i) {
    const Side side = side_of(i, from[i].row);
    const std::size_t stays = static_cast<std::size_t>(side == Side::kLeft) - 1;
    *reinterpret_cast<Case*>(first_free + (gap & stays)) = from[i];
    first_free += sizeof(Case) & ~stays;
    gap -= side == Side::kUnknown ? 0 : sizeof(Case);
  }
  const auto n_left = static_cast<std::size_t>(reinterpret_cast<Case*>(first_free) - to);
  const std::size_t first_right = n_left + (gap + sizeof(Case)) / sizeof(Case);
  return {Cases{to, n_left}, Cases{to + first_right, size - first_right}};
}

// The same order as partition() gives. Each stretch of the cases is first counted, and so learns
// where its own go.
template <class CodeOf>
Grower::Children Grower::partition_together(const Task& parent, Threshold& threshold,
                                            const CodeOf& code_of) {
  const std::size_t size = parent.size, n_stretches = crew_.hands_for(size);
  const Case* const from = &buffers_[parent.depth % 2][parent.begin];
  Case* const to = &buffers_[(parent.depth + 1) % 2][parent.begin];
  Side* const sides = scratch(sides_, size).data();
  const auto start_of = [=](std::size_t stretch) { return stretch * size / n_stretches; };
  std::vector<Threshold> seen(n_stretches, threshold);
  std::array<std::size_t, Crew::kMostHands + 1> n_left{};
  crew_.deal(size, n_stretches, [&](std::size_t stretch, std::size_t /*hand*/) {
    Threshold own = threshold;
    std::size_t count = 0;
    for (std::size_t i = start_of(stretch), end = start_of(stretch + 1); i < end; ++i) {
      sides[i] = own.place(code_of(i, from[i].row), from[i].row);
      count += static_cast<std::size_t>(sides[i] == Side::kLeft);
    }
    seen[stretch] = own;
    n_left[stretch + 1] = count;
  });
  for (const Threshold& own : seen) threshold.join(own);
  std::partial_sum(n_left.begin(), n_left.end(), n_left.begin());
  crew_.deal(size, n_stretches, [&](std::size_t stretch, std::size_t /*hand*/) {
    std::size_t left = n_left[stretch];
    for (std::size_t i = start_of(stretch), end = start_of(stretch + 1); i < end; ++i) {
      const auto goes_right = static_cast<std::size_t>(sides[i]);
      to[left + goes_right * (size - 1 - i)] = from[i];
      left += 1 - goes_right;
    }
  });
  return {Cases{to, n_left.back()}, Cases{to + n_left.back(), size - n_left.back()}};
}

std::array<Grower::Task, 2> Grower::add_children(const Task& parent, const Children& children) {
  const std::array<Sample, 2> samples = totaller_->total_sides(children, sample_of(parent));
  Task left = add_node(samples[0], parent.depth + 1);
  Task right = add_node(samples[1], parent.depth + 1);
  Node& node = tree_.nodes[parent.node];
  node.left = left.node;
  if (node.split.missing == Side::kUnknown && rules_.fallback == Fallback::kMajority) {
    // Only CART lets a row stop short of a leaf, when the sides are tied.
    node.split.missing = alternative_search_
                             ? heavier_side(left.totals.weight, right.totals.weight)
                             : static_cast<Side>(exceeds(right.totals.weight, left.totals.weight));
  }

  // The split costs alpha, and the sibling at least its risk as a leaf or another alpha.
  const double budget = std::min(node.risk, parent.budget) - alpha_;
  left.budget = budget - std::min(tree_.nodes[right.node].risk, alpha_);
  right.budget = budget - std::min(tree_.nodes[left.node].risk, alpha_);
  return {left, right};
}

}  // namespace arboleda
