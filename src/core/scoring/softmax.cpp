#include "core/scoring/softmax.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/outcome/criterion.h"

namespace arboleda {

void Softmax::apply(Span<double> votes) const {
  const double scale = std::min(1.0, max_total / std::accumulate(votes.begin(), votes.end(), 0.0));
  const double most = *std::max_element(votes.begin(), votes.end());
  double total = 0;
  for (std::size_t k = 0; k < votes.size(); ++k) {
    // Trees of equal error tie, whatever rounding has done to their weights.
    votes[k] = factors[k] * std::exp(scale * (exceeds(most, votes[k]) ? votes[k] : most));
    total += votes[k];
  }
  for (double& probability : votes) probability /= total;
}

bool Softmax::keeps_order() const {
  return std::all_of(factors.begin(), factors.end(),
                     [](double factor) { return factor == 0 || factor == 1; });
}

}  // namespace arboleda
