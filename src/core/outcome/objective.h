#ifndef ARBOLEDA_CORE_OUTCOME_OBJECTIVE_H
#define ARBOLEDA_CORE_OUTCOME_OBJECTIVE_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/simd.h"
#include "core/base/span.h"

namespace arboleda {

// What gradient boosting minimises, as a function of a row's margins: its scores before the link.
struct Loss {
  enum class Kind : std::uint8_t {
    kSquared,
    kHuber,     // `parameter` is the residual beyond which the loss is linear
    kQuantile,  // `parameter` is the probability
    kTweedie,   // `parameter` is the power of the variance, from Poisson's 1 to the gamma's 2
    kLogistic,
    kSoftmax,
    kCox,  // the response is whether the time is an event's
  };

  Kind kind = Kind::kSquared;
  double parameter = 0;
  std::size_t n_outputs = 1;

  // Where the margin is a logarithm, a Newton step from a flat part would overshoot without end.
  double longest_step() const;
};

// The margins of some rows, with the gradient and the curvature of their weighted loss. All are in
// single precision, so a numeric response must be on a scale near 1. Each array has room for whole
// vectors, with rows of no weight at the end.
class Objective {
 public:
  Objective(const Loss& loss, std::size_t n_rows);

  // `margins[k * stride]` is the row's first margin for output k.
  void set_row(std::size_t row, double response, double weight, const double* margins,
               std::size_t stride);
  // For Cox's loss, by row.
  void set_times(std::vector<double> times);

  // Does the work that cannot be done row by row. It comes after the margins change.
  void prepare();

  // Finds the derivatives of a range of rows, whose ends are multiples of kMostLanes, and returns
  // their weighted loss.
  double derive(std::size_t begin, std::size_t end, VectorPath path);

  const float* response() const { return response_.data(); }
  const float* weights() const { return weights_.data(); }
  float* margins(std::size_t output) { return &margins_[output * stride_]; }
  const float* gradients(std::size_t output) const { return &gradients_[output * stride_]; }
  const float* curvatures(std::size_t output) const { return &curvatures_[output * stride_]; }

 private:
  template <class Floats>
  void derive_one(std::size_t row, Floats& loss);
  template <class Floats>
  void derive_softmax(std::size_t row, Floats& loss);

  const Loss& loss_;
  std::size_t stride_;
  Buffer<float> response_, weights_, margins_, gradients_, curvatures_;

  // For Cox's loss:
  std::vector<double> times_;
  std::vector<std::uint32_t> latest_first_;
  Buffer<float> hazards_;      // the baseline hazard, up to each row's time
  Buffer<float> log_at_risk_;  // the log of the total risk of the rows that lasted as long
};

// The total magnitude of whole vectors of values, added in one order on every path.
double total_magnitude(Span<const float> values, VectorPath path);

}  // namespace arboleda

#endif
