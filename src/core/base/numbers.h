#ifndef ARBOLEDA_CORE_BASE_NUMBERS_H
#define ARBOLEDA_CORE_BASE_NUMBERS_H

#include <cstddef>
#include <limits>

namespace arboleda {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr float kFloatInfinity = std::numeric_limits<float>::infinity();
constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

// How many groups of at most `size` it takes to hold `count` things.
constexpr std::size_t divide_up(std::size_t count, std::size_t size) {
  return (count + size - 1) / size;
}

// The room in those groups.
constexpr std::size_t round_up(std::size_t count, std::size_t size) {
  return divide_up(count, size) * size;
}

}  // namespace arboleda

#endif
