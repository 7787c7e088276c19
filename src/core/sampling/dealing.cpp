#include "core/sampling/dealing.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <tuple>
#include <utility>

namespace arboleda {
namespace {

// The numbers from 0, in order of key(number) and then of their places in `shuffle`.
template <class Key>
std::vector<std::uint32_t> order_by(Span<const std::uint32_t> shuffle, const Key& key) {
  std::vector<std::uint32_t> order(shuffle.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) {
    return std::pair(key(a), shuffle[a]) < std::pair(key(b), shuffle[b]);
  });
  return order;
}

// Each part's due, of which the greatest remainders are rounded up.
std::vector<std::size_t> part_sizes(Span<const double> shares, const Shuffles& shuffles) {
  const auto due = [&](std::size_t part) {
    return shares[part] * static_cast<double>(shuffles.rows.size());
  };
  std::vector<std::size_t> sizes(shares.size());
  for (std::size_t part = 0; part < sizes.size(); ++part) {
    sizes[part] = static_cast<std::size_t>(std::floor(due(part) + 1e-9));
  }
  std::size_t total = std::accumulate(sizes.begin(), sizes.end(), std::size_t{0});
  const auto excess = [&](std::uint32_t part) {
    return static_cast<double>(sizes[part]) - due(part);
  };
  for (const std::uint32_t part : order_by(shuffles.parts, excess)) {
    if (total++ < shuffles.rows.size()) ++sizes[part];
  }
  return sizes;
}

// The parts, in the order of their turns.
std::vector<std::uint32_t> take_turns(Span<const double> shares, const Shuffles& shuffles) {
  struct Turn {
    double time;
    std::uint32_t precedence;
    std::uint32_t part;
  };
  const std::vector<std::size_t> sizes = part_sizes(shares, shuffles);
  std::vector<Turn> turns;
  turns.reserve(shuffles.rows.size());
  std::vector<std::ptrdiff_t> starts{0};
  for (std::uint32_t part = 0; part < sizes.size(); ++part) {
    for (std::size_t i = 0; i < sizes[part]; ++i) {
      turns.push_back({(static_cast<double>(i) + 0.5) / shares[part], shuffles.parts[part], part});
    }
    starts.push_back(static_cast<std::ptrdiff_t>(turns.size()));
  }
  // Each part's turns are in order already, so neighbouring runs are merged until one is left.
  const auto start = [&](std::size_t part) {
    return turns.begin() + starts[std::min(part, sizes.size())];
  };
  for (std::size_t width = 1; width < sizes.size(); width *= 2) {
    for (std::size_t part = 0; part < sizes.size(); part += 2 * width) {
      std::inplace_merge(start(part), start(part + width), start(part + 2 * width),
                         [](const Turn& a, const Turn& b) {
                           return std::tie(a.time, a.precedence) < std::tie(b.time, b.precedence);
                         });
    }
  }
  std::vector<std::uint32_t> parts(shuffles.rows.size());
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i] = turns.at(i).part;
  return parts;
}

}  // namespace

std::vector<std::uint32_t> deal_rows(Span<const double> shares, Span<const std::uint32_t> strata,
                                     const Shuffles& shuffles) {
  std::vector<std::uint32_t> places(shuffles.strata.size());  // each stratum's next in the line
  for (const std::uint32_t stratum : strata) ++places[stratum];
  const auto size = [&](std::uint32_t stratum) { return places[stratum]; };
  std::uint32_t n_before = 0;
  for (const std::uint32_t stratum : order_by(shuffles.strata, size)) {
    n_before += std::exchange(places[stratum], n_before);
  }

  std::vector<std::uint32_t> shuffled(strata.size());
  for (std::uint32_t row = 0; row < strata.size(); ++row) shuffled[shuffles.rows[row]] = row;
  const std::vector<std::uint32_t> turns = take_turns(shares, shuffles);
  std::vector<std::uint32_t> parts(strata.size());
  for (const std::uint32_t row : shuffled) parts[row] = turns[places[strata[row]]++];
  return parts;
}

}  // namespace arboleda
