#ifndef ARBOLEDA_CORE_SPLIT_THRESHOLD_SEARCH_H
#define ARBOLEDA_CORE_SPLIT_THRESHOLD_SEARCH_H

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/base/parallel.h"
#include "core/data/coded_table.h"
#include "core/split/batch.h"
#include "core/split/count_search.h"
#include "core/split/findings.h"
#include "core/split/histogram_search.h"
#include "core/split/resolver.h"
#include "core/split/sparse_screen.h"
#include "core/split/split_rules.h"

namespace arboleda {

// The search for thresholds, on numbers and on projections. It deals the candidates into the lanes
// of batches, and gives each batch to the kernel that suits its size and its missing values.
class ThresholdSearch {
 public:
  ThresholdSearch(const CodedTable& coded, const SplitRules& rules, const Resolver& resolver,
                  Findings& findings, Crew& crew);

  // Offers the findings the best cuts of all the candidates that are not factors.
  void search(AnyCriterion criterion, const Sample& sample, Span<const Candidate> candidates,
              const Execution& execution);

  // The codes that the last search gathered for a variable, or null if they are gone. Under
  // MissingValues::kLearnSide they are those of the whole sample. Of a sparse table, the best
  // finding's are never gone.
  const Code* gathered_codes(std::uint32_t variable) const;

 private:
  // Missing values have the lowest code, so a lane sends them left. To try them on the right, a
  // second lane, its mirror, holds the other codes in reverse.
  struct Lane {
    Candidate candidate;
    Code largest;
    Side missing;
  };

  bool may_need_mirror(const Candidate& candidate) const;
  void search_lanes(AnyCriterion criterion, const Sample& sample);
  void run_kernel(AnyCriterion criterion, const Sample& sample, Code largest);
  void load_lanes();
  void expand_lanes(std::size_t n_lanes);
  void keep_best_codes();
  void add_mirror_lane(std::size_t lane);
  void note_cut(std::size_t lane);

  const CodedTable& coded_;
  const SplitRules& rules_;
  const Resolver& resolver_;
  Findings& findings_;
  CountSearch count_search_;
  HistogramSearch histogram_search_;
  std::optional<SparseScreen> screen_;

  Batch batch_;
  std::array<Lane, kLanes> lanes_{};
  std::size_t n_gathered_ = 0;
  Ranker ranker_;
  std::vector<double> projected_;
};

}  // namespace arboleda

#endif
