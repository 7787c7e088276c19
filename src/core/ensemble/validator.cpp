#include "core/ensemble/validator.h"

#include <cmath>
#include <numeric>
#include <utility>

namespace arboleda {

Validator::Validator(const TrainingSet& rows, const TreeFormat& format, Pooling pooling,
                     Decision decision, const std::optional<Softmax>& softmax)
    : rows_(rows),
      decision_(std::move(decision)),
      softmax_(softmax),
      router_(rows.table, format),
      pool_(make_pool(format.n_classes, pooling, softmax)),
      all_rows_(rows.n_rows()),
      errors_(rows.n_rows()) {
  pool_->reset(rows.n_rows());
  std::iota(all_rows_.begin(), all_rows_.end(), 0);
}

double Validator::add(const PackedTree& tree, double weight) {
  const Judging judging{rows_.response.data(), decision_, errors_.data()};
  pool_->add_and_judge(tree, weight, all_rows_, router_.route(tree).data(), judging);
  total_votes_ += weight;
  return mean_of(errors_);
}

double Validator::loss() {
  if (!softmax_) return mean_of(errors_);
  const std::size_t n_rows = all_rows_.size();
  std::vector<double> votes(softmax_->factors.size());
  std::vector<double> deviances(n_rows);
  pool_->write(scratch(shares_, n_rows * votes.size()).data(), n_rows);
  for (std::size_t row = 0; row < n_rows; ++row) {
    for (std::size_t k = 0; k < votes.size(); ++k)
      votes[k] = total_votes_ * shares_[row + k * n_rows];
    softmax_->apply(votes);
    // A class that training lacks has no probability in any round.
    const double probability = votes[rows_.label(row)];
    deviances[row] = probability > 0 ? -2 * std::log(probability) : 0;
  }
  return mean_of(deviances);
}

double Validator::mean_of(const std::vector<double>& by_row) const {
  double weight = 0, sum = 0;
  for (const std::uint32_t row : all_rows_) {
    weight += rows_.weight(row);
    sum += rows_.weight(row) * by_row[row];
  }
  return sum / weight;
}

}  // namespace arboleda
