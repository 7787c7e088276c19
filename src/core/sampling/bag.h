#ifndef ARBOLEDA_CORE_SAMPLING_BAG_H
#define ARBOLEDA_CORE_SAMPLING_BAG_H

// A tree's sample is the first thing drawn from its stream, so a model need not store its bags:
// whoever has the stream can draw them again.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/base/buffer.h"
#include "core/base/parallel.h"
#include "core/base/random.h"
#include "core/base/span.h"

namespace arboleda {

// Units, which are rows or groups of rows, are drawn from pools, which are strata.
struct Sampling {
  struct Pool {
    std::vector<std::uint32_t> units;
    std::uint32_t n_draws;
  };

  std::uint32_t n_rows = 0;
  std::uint32_t n_units = 0;
  std::vector<Pool> pools;
  std::vector<std::uint32_t> unit_of_row;  // empty if each row is a unit
  Span<const double> weights;              // by row, or empty; a bag always holds some weight
  bool replace = true;
  // Whether a random half of the units left out is set aside for pruning. The rest then judge a
  // tree that they did nothing to shape.
  bool set_aside_for_pruning = false;
  // In a table of counts, how many people each row stands for; else empty. The units are then
  // people: first one from each row, who decides whether it is out of the bag, and then the others,
  // row by row.
  std::vector<std::uint32_t> people;

  std::uint32_t people_in(std::size_t row) const { return people.empty() ? 1 : people[row]; }
};

class Bag {
 public:
  explicit Bag(const Sampling& sampling) : sampling_(sampling) {}

  void draw(Random& random);

  std::uint32_t draws(std::size_t row) const {
    return (all_draws_.empty() ? draws_ : all_draws_)[unit(row)];
  }
  bool is_for_pruning(std::size_t row) const {
    return sampling_.set_aside_for_pruning && draws_[unit(row)] == 0 &&
           (coins_.stream(unit(row)).bits() & 1) != 0;
  }
  bool is_out(std::size_t row) const { return (draws_[unit(row)] == 0) != is_for_pruning(row); }

 private:
  std::size_t unit(std::size_t row) const {
    return sampling_.unit_of_row.empty() ? row : sampling_.unit_of_row[row];
  }
  void draw_from(const Sampling::Pool& pool, Random& random);
  void add_up_people();
  bool has_weight() const;

  const Sampling& sampling_;
  std::vector<std::uint32_t> draws_;      // by unit
  std::vector<std::uint32_t> all_draws_;  // of all the people in a row, if it has any
  std::vector<std::uint32_t> shuffled_;
  Buffer<std::uint32_t> by_place_;
  Random coins_{0};
};

// Which rows are out of each tree's bag, one bit for each pair.
class OutOfBag {
 public:
  OutOfBag(const Sampling& sampling, Span<const Random> streams, const Execution& execution);

  // Lists the tree's out-of-bag rows in [begin, begin + size), counting from `begin`, which must be
  // a multiple of 64; so must `size`, unless it reaches the last row.
  Span<const std::uint32_t> rows(std::size_t tree, std::size_t begin, std::size_t size,
                                 std::vector<std::uint32_t>& buffer) const;

 private:
  std::size_t words_per_tree_;
  std::vector<std::uint64_t> bits_;
};

}  // namespace arboleda

#endif
