#include "core/ensemble/ensemble.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace arboleda {

void Softmax::apply(Span<double> votes) const {
  const double scale = std::min(1.0, max_total / std::accumulate(votes.begin(), votes.end(), 0.0));
  double total = 0;
  for (std::size_t k = 0; k < votes.size(); ++k) {
    votes[k] = factors[k] * std::exp(scale * votes[k]);
    total += votes[k];
  }
  for (double& probability : votes) probability /= total;
}

}  // namespace arboleda
