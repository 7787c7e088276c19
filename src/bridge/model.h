#ifndef ARBOLEDA_BRIDGE_MODEL_H
#define ARBOLEDA_BRIDGE_MODEL_H

// The core's views of R's descriptions of models: their data, bags and trees.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "bridge/bridge.h"
#include "bridge/list.h"
#include "core/data/training_set.h"
#include "core/learners/member.h"
#include "core/outcome/decision.h"
#include "core/sampling/bag.h"
#include "core/scoring/ensemble.h"

namespace arboleda {

// A list of `predictors` and, if they are known, `weights` and `y`: doubles, a factor, a matrix
// of exposures and events, or a `Surv` object, which is read as counts: see log_rank.h.
class RTrainingSet {
 public:
  explicit RTrainingSet(const Rcpp::List& data, Takes takes = Takes::kDense);
  const TrainingSet& view() const { return set_; }
  const Table& table() const { return table_.view(); }
  std::uint32_t n_classes() const { return set_.n_classes; }
  Span<const double> exposures() const { return exposures_; }  // empty unless `y` holds counts
  bool has_times() const { return !hazards_.empty(); }

 private:
  RTable table_;
  std::vector<double> labels_;
  std::vector<double> hazards_;
  Span<const double> exposures_;
  TrainingSet set_;
};

// From the R function core_rule().
Decision decision_from(const Rcpp::List& rule, std::uint32_t n_classes);

// From a list of `max_total` and `factors`; none for NULL.
std::optional<Softmax> softmax_from(SEXP description, std::uint32_t n_classes);

// From the R function new_sampling().
Sampling sampling_from(const Rcpp::List& description, Span<const double> weights);

// From a list of `seed` and `index`, each with an element for each tree.
std::vector<Random> streams_from(const Rcpp::List& streams);

// A model's `$forest`: a list of `trees`, `n_classes`, `pooling` and perhaps `weights` and
// `softmax`.
class REnsemble {
 public:
  // `n_levels` describes the variables, as in a Table, and must outlive this.
  REnsemble(const Rcpp::List& forest, Span<const std::uint32_t> n_levels);
  REnsemble(const REnsemble&) = delete;
  REnsemble& operator=(const REnsemble&) = delete;
  const Ensemble& view() const { return ensemble_; }

 private:
  TreeFormat format_;
  Ensemble ensemble_;
};

// Throws unless the model predicts the kind of response that these rows have.
void check_same_outcome(const RTrainingSet& rows, const REnsemble& ensemble);

// What it takes to draw a forest's bags again, checked against the forest and its training data.
struct RBags {
  RBags(const Rcpp::List& forest, const Rcpp::List& description, const RTrainingSet& training,
        const REnsemble& ensemble);

  Sampling sampling;
  std::vector<Random> streams;
};

// A list of `trees` and of the `tree`, `variable` and `gain` of each member's gains. The members
// are emptied on the way, so that the model is never held twice.
Rcpp::List members_to_r(std::vector<Member>& members);

}  // namespace arboleda

#endif
