#include "core/sampling/bag.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include "core/base/bits.h"
#include "core/base/numbers.h"

namespace arboleda {
namespace {

constexpr int kMaxAttempts = 1000;

}  // namespace

void Bag::draw_from(const Sampling::Pool& pool, Random& random) {
  if (!sampling_.replace) {
    shuffled_ = pool.units;
    random.shuffle_front(Span<std::uint32_t>(shuffled_), pool.n_draws);
    for (std::uint32_t i = 0; i < pool.n_draws; ++i) ++draws_[shuffled_[i]];
    return;
  }
  const auto size = static_cast<std::uint32_t>(pool.units.size());
  // Counted by place in the pool, a draw misses the cache once and not twice.
  by_place_.assign(size, 0);
  Random stream = random;
  std::uint32_t* const by_place = by_place_.data();
  for (std::uint32_t i = pool.n_draws; i > 0; --i) ++by_place[stream.below(size)];
  random = stream;
  for (std::uint32_t place = 0; place < size; ++place) draws_[pool.units[place]] += by_place[place];
}

void Bag::add_up_people() {
  all_draws_.resize(sampling_.people.size());
  const std::uint32_t* others = draws_.data() + sampling_.n_rows;
  for (std::size_t row = 0; row < all_draws_.size(); ++row) {
    const std::uint32_t* const end = others + sampling_.people[row] - 1;
    all_draws_[row] = std::accumulate(others, end, draws_[row]);
    others = end;
  }
}

bool Bag::has_weight() const {
  for (std::size_t row = 0; row < sampling_.n_rows; ++row) {
    if (draws(row) > 0 && (sampling_.weights.empty() || sampling_.weights[row] > 0)) return true;
  }
  return false;
}

void Bag::draw(Random& random) {
  for (int attempt = 0; attempt < kMaxAttempts; ++attempt) {
    draws_.assign(sampling_.n_units, 0);
    for (const Sampling::Pool& pool : sampling_.pools) draw_from(pool, random);
    add_up_people();
    coins_ = Random(random.bits());
    if (has_weight()) return;
  }
  throw std::invalid_argument(
      "The trees' samples hold only rows of zero weight. Raise `sampsize`.");
}

OutOfBag::OutOfBag(const Sampling& sampling, Span<const Random> streams, const Execution& execution)
    : words_per_tree_(divide_up(sampling.n_rows, 64)), bits_(words_per_tree_ * streams.size()) {
  std::vector<Bag> bags(execution.threads(), Bag(sampling));
  const Execution sized = execution.for_values(sampling.n_rows * streams.size());
  sized.parallel_for(streams.size(), [&](std::size_t tree, const Execution& task) {
    Bag& bag = bags[task.worker()];
    Random random = streams[tree];
    bag.draw(random);
    for (std::size_t word = 0; word < words_per_tree_; ++word) {
      const std::size_t end = std::min<std::size_t>(64 * (word + 1), sampling.n_rows);
      std::uint64_t bits = 0;
      for (std::size_t row = end; row-- > 64 * word;) {
        bits = bits << 1 | static_cast<std::uint64_t>(bag.is_out(row));
      }
      bits_[tree * words_per_tree_ + word] = bits;
    }
  });
}

Span<const std::uint32_t> OutOfBag::rows(std::size_t tree, std::size_t begin, std::size_t size,
                                         std::vector<std::uint32_t>& buffer) const {
  std::uint32_t* const found = scratch(buffer, size).data();
  std::size_t n_found = 0;
  for (std::uint32_t first = 0; first < size; first += 64) {
    for_each_bit(bits_[tree * words_per_tree_ + (begin + first) / 64],
                 [&](std::uint32_t bit) { found[n_found++] = first + bit; });
  }
  return {found, n_found};
}

}  // namespace arboleda
