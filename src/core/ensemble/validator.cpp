#include "core/ensemble/validator.h"

#include <numeric>
#include <utility>

namespace arboleda {

Validator::Validator(const TrainingSet& rows, const TreeFormat& format, Pooling pooling,
                     Decision decision, const std::optional<Softmax>& softmax)
    : rows_(rows),
      decision_(std::move(decision)),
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
  double total = 0;
  double error = 0;
  for (const std::uint32_t row : all_rows_) {
    total += rows_.weight(row);
    error += rows_.weight(row) * errors_[row];
  }
  return error / total;
}

}  // namespace arboleda
