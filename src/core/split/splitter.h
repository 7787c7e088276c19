#ifndef ARBOLEDA_CORE_SPLIT_SPLITTER_H
#define ARBOLEDA_CORE_SPLIT_SPLITTER_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/base/parallel.h"
#include "core/data/coded_table.h"
#include "core/split/batch.h"
#include "core/split/class_criterion.h"
#include "core/split/histogram_search.h"
#include "core/split/resolver.h"
#include "core/split/split_rules.h"
#include "core/split/subset_search.h"

namespace arboleda {

// The one way in to the searches. It gives each candidate to the search that suits it and its
// missing values. One splitter serves one thread.
class Splitter {
 public:
  Splitter(const CodedTable& coded, const SplitRules& rules);

  // The best splits of at most `n_wanted` of these variables, best first. They last until the next
  // search. Cases may have no weight only under MissingValues::kLeaveOut. Hyperplanes and balls,
  // if the rules ask for them, are made of the `combinable` variables.
  Span<const Finding> search(const Sample& sample, Span<const std::uint32_t> variables,
                             std::size_t n_wanted, const Execution& execution,
                             Span<const std::uint32_t> combinable = {});

  // The finding as a split of these cases, and the side on which it puts each of them.
  Split resolve(const Finding& finding, Cases cases, Span<Side> sides) {
    return resolver_.resolve(finding, cases, sides);
  }
  const Resolver& resolver() const { return resolver_; }

  // The codes that the last search gathered for a variable, at intervals of kLanes, or null if
  // they are gone. Under MissingValues::kLearnSide they are those of the whole sample.
  const Code* gathered_codes(std::uint32_t variable) const;

 private:
  struct Candidate {
    std::uint32_t rank;
    std::uint32_t variable;
    const std::shared_ptr<const Shape>* projection;  // null for a variable
  };

  // Missing values have the lowest code, so a lane sends them left. To try them on the right, a
  // second lane holds the other codes in reverse.
  struct Lane {
    Candidate candidate;
    Code largest;
    Side missing;
  };

  // Some of a sample's cases, with the memory that they need.
  struct Subsample {
    template <class Keep>
    Sample take(const Sample& sample, const Keep& keep);

    Totaller totaller;
    std::vector<Case> cases;
  };

  void list_candidates(const Sample& sample, Span<const std::uint32_t> variables,
                       Span<const std::uint32_t> combinable);
  bool may_be_missing(const Candidate& candidate) const;
  void search_leaving_out_missing(const Sample& sample, const Execution& execution);
  void search_sample(const Sample& sample, Span<const Candidate> candidates,
                     const Execution& execution);
  template <class Criterion>
  void search_with(Criterion& criterion, const Sample& sample, Span<const Candidate> candidates,
                   const Execution& execution);
  template <class Criterion>
  void search_factors(Criterion& criterion, const Sample& sample, Span<const Candidate> candidates,
                      const Execution& execution);
  template <class Criterion>
  void search_lanes(Criterion& criterion, const Sample& sample);
  void load_lanes();
  void add_mirror_lane(std::size_t lane);
  void note_cut(std::size_t lane, const Sample& sample);
  Finding* admit(const Candidate& candidate, double gain, std::uint32_t count);
  void put_best_first();

  const CodedTable& coded_;
  const SplitRules& rules_;
  ClassCriterion class_criterion_;
  HistogramSearch histogram_search_;
  SubsetSearch subset_search_;
  Resolver resolver_;

  std::size_t n_wanted_ = 1;
  double least_gain_ = 0;
  std::vector<Candidate> candidates_;
  std::vector<std::shared_ptr<const Shape>> projections_;
  std::vector<Finding> findings_;

  Batch batch_;
  std::array<Lane, kLanes> lanes_{};
  std::size_t n_gathered_ = 0;
  Buffer<LaneCodes> lane_codes_;
  Subsample weighted_;
  Subsample present_;
  Ranker ranker_;
  std::vector<double> projected_;
};

}  // namespace arboleda

#endif
