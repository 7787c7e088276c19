#include "core/learners/validator.h"

#include <numeric>
#include <utility>

namespace arboleda {

Validator::Validator(const TrainingSet& rows, const TreeFormat& format, Pooling pooling,
                     Judge judge, const std::optional<Softmax>& softmax)
    : rows_(rows),
      judge_(std::move(judge)),
      router_(rows.table, format),
      pool_(make_pool(format, pooling, softmax)),
      all_rows_(rows.n_rows()),
      errors_(rows.n_rows()) {
  pool_->reset(rows.n_rows());
  std::iota(all_rows_.begin(), all_rows_.end(), 0);
  if (!softmax) return;
  recalibration_.emplace(format.n_classes);
  shares_.resize(all_rows_.size() * format.n_classes);
}

double Validator::add(const PackedTree& tree, double weight) {
  const Judging judging{rows_.response.data(), judge_, errors_.data()};
  pool_->add_and_judge(tree, weight, all_rows_, router_.route_table(tree).data(), judging);
  return mean_of(errors_);
}

double Validator::loss() {
  if (!recalibration_) return mean_of(errors_);
  pool_->write(shares_.data(), all_rows_.size());
  return recalibration_->mean_deviance(shares_, rows_);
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
