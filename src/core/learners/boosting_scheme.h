#ifndef ARBOLEDA_CORE_LEARNERS_BOOSTING_SCHEME_H
#define ARBOLEDA_CORE_LEARNERS_BOOSTING_SCHEME_H

#include <cstdint>
#include <memory>
#include <vector>

#include "core/data/training_set.h"
#include "core/scoring/ensemble.h"

namespace arboleda {

enum class Algorithm : std::uint8_t {
  kSamme,    // Zhu et al. 2009
  kM1,       // Freund and Schapire 1997
  kBreiman,  // M1 with its coefficient halved, in the votes and the reweighting alike
  kM2,       // Freund and Schapire 1997
  kR2,       // Drucker 1997
};

enum class ResidualLoss : std::uint8_t { kLinear, kSquare, kExponential };

// What differs between the variants of AdaBoost: how a tree's error is measured, what it earns the
// tree, and how it moves the rows' weights.
class BoostingScheme {
 public:
  virtual ~BoostingScheme() = default;

  // The weights for the next tree. They add up to 1.
  virtual Span<const double> row_weights() const = 0;

  // The weighted error, from 0 to 1, of a tree in which the rows reach these leaves.
  virtual double measure(const PackedTree& tree, Span<const std::uint32_t> leaves) = 0;

  // The error of guessing, and the weight of a tree whose error lies between zero and that.
  virtual double chance() const { return 0.5; }
  virtual double coefficient(double error) const;

  // Moves weight towards the rows on which the tree last measured did badly.
  virtual void reweigh(double coefficient) = 0;

  virtual Pooling pooling() const = 0;
};

// `initial` gives each row's weight before the first tree, on any scale.
std::unique_ptr<BoostingScheme> make_scheme(Algorithm algorithm, ResidualLoss loss,
                                            const TrainingSet& data, std::vector<double> initial);

}  // namespace arboleda

#endif
