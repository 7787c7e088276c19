#ifndef ARBOLEDA_CORE_BASE_RANDOM_H
#define ARBOLEDA_CORE_BASE_RANDOM_H

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/base/span.h"

namespace arboleda {

// A random stream: SplitMix64 (Steele, Lea and Flood 2014). The distributions are our own because
// the standard library's differ between compilers.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix(seed)) {}

  // An independent stream for the `index`-th tree, row or purpose. The pair is hashed, so that
  // neighbouring seeds share no streams.
  Random stream(std::uint64_t index) const { return Random(state_ ^ mix(index + kStep)); }

  std::uint64_t bits() { return mix(state_ += kStep); }

  // Uniform on 0, ..., bound - 1, without bias (Lemire 2019).
  std::uint32_t below(std::uint32_t bound) {
    for (;;) {
      const std::uint64_t product = (bits() >> 32) * bound;
      const auto fraction = static_cast<std::uint32_t>(product);
      if (fraction >= bound || fraction >= (0U - bound) % bound) {
        return static_cast<std::uint32_t>(product >> 32);
      }
    }
  }

  // Uniform on [0, 1).
  double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }

  // Standard normal, by the ziggurat (Marsaglia and Tsang 2000). The layer and the point in it come
  // from separate bits, as Doornik (2005) advises.
  double normal() {
    static const Ziggurat ziggurat;
    for (;;) {
      const std::uint64_t word = bits();
      const std::size_t layer = word % Ziggurat::kLayers;
      const double x = (static_cast<double>(word >> 11) * 0x1p-52 - 1) * ziggurat.width[layer];
      if (std::abs(x) < ziggurat.width[layer + 1]) return x;
      if (layer == 0) return std::copysign(normal_tail(), x);
      const double floor = ziggurat.height[layer];
      if (floor + uniform() * (ziggurat.height[layer + 1] - floor) < Ziggurat::curve(x)) return x;
    }
  }

  // Moves a uniform sample of `count` items, in random order, to the front (Fisher and Yates).
  template <class T>
  void shuffle_front(Span<T> items, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
      std::swap(items[i], items[i + below(static_cast<std::uint32_t>(items.size() - i))]);
    }
  }

 private:
  static constexpr std::uint64_t kStep = 0x9e3779b97f4a7c15;

  // Layers of equal area that cover the normal curve, widest first. The lowest stands for the tail
  // as well.
  struct Ziggurat {
    static constexpr std::size_t kLayers = 256;
    static constexpr double kTailStart = 3.6541528853610088;
    static constexpr double kArea = 0.00492867323399;
    static double curve(double x) { return std::exp(-0.5 * x * x); }

    Ziggurat() : width{kArea / curve(kTailStart), kTailStart}, height{0, curve(kTailStart)} {
      for (std::size_t layer = 2; layer < kLayers; ++layer) {
        height[layer] = height[layer - 1] + kArea / width[layer - 1];
        width[layer] = std::sqrt(-2 * std::log(height[layer]));
      }
      height[kLayers] = 1;
    }

    std::array<double, kLayers + 1> width;
    std::array<double, kLayers + 1> height;
  };

  double normal_tail() {
    for (;;) {
      const double excess = -std::log(1 - uniform()) / Ziggurat::kTailStart;
      if (-2 * std::log(1 - uniform()) > excess * excess) return Ziggurat::kTailStart + excess;
    }
  }

  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace arboleda

#endif
