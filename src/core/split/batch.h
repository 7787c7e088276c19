#ifndef ARBOLEDA_CORE_SPLIT_BATCH_H
#define ARBOLEDA_CORE_SPLIT_BATCH_H

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/base/buffer.h"
#include "core/base/numbers.h"
#include "core/base/span.h"
#include "core/data/coded_table.h"
#include "core/outcome/cases.h"
#include "core/outcome/criterion.h"
#include "core/split/crew.h"

namespace arboleda {

// Candidates are searched eight at a time, one in each lane of a vector.
constexpr std::size_t kLanes = 8;

// A bit for each of some lanes.
using LaneSet = std::uint32_t;

// The lanes from `begin` up to `end`.
inline LaneSet lanes_between(std::size_t begin, std::size_t end) {
  return (LaneSet{1} << end) - (LaneSet{1} << begin);
}

// Searches of fewer cases are over too soon to be worth a checkpoint.
constexpr std::size_t kCheckpointCases = 2048;

// Tallies that different threads add to lie this far apart, so that they share no cache line.
constexpr std::size_t kQuadsApart = 2 * kCacheLine / sizeof(Quad);

// A code, or a number of codes, for each lane.
struct alignas(32) LaneCodes {
  std::array<Code, kLanes> at;
};

// A threshold on codes: those up to `code` go left.
struct Cut {
  double gain = kNoGain;
  Code code = 0;

  // Keeps the greater gain and, of two that tie, the lower cut.
  ARBOLEDA_INLINE void offer(double other_gain, Code other_code) {
    if (!(other_gain >= tie_floor(gain))) return;
    if (other_code < code || exceeds(other_gain, gain)) *this = {other_gain, other_code};
  }
};

// What a threshold search is asked, and its answer. It knows nothing of variables: to it, each
// lane is just an order of the cases.
class Batch {
 public:
  explicit Batch(Crew& crew) : crew_(crew) {}

  // Turns to these cases, with no lanes yet.
  void start(Cases cases) {
    cases_ = cases;
    n_lanes = 0;
    stride_ = column_stride(cases.size() + kMostLanes);
    scratch(codes_, kLanes * stride_);
  }

  Cases cases() const { return cases_; }
  Crew& crew() const { return crew_; }
  bool is_shared() const { return crew_.hands_for(cases_.size()) > 1; }
  LaneSet all_lanes() const { return lanes_between(0, n_lanes); }
  // By case, with room for a vector more. The lanes past `n_lanes` hold anything.
  Span<Code> codes(std::size_t lane) { return {&codes_[lane * stride_], cases_.size()}; }
  Span<const Code> codes(std::size_t lane) const {
    return {&codes_[lane * stride_], cases_.size()};
  }

  std::size_t n_lanes = 0;
  std::array<int, kLanes> directions{};
  bool has_directions = false;
  std::array<const Coding*, kLanes> codings{};  // a guide to each lane's common codes, and no more

  // A search may miss a cut that gains less than `floor`, or, unless `every_lane`, less than
  // another lane's best.
  double floor = 0;
  bool every_lane = false;

  std::array<Cut, kLanes> best{};
  std::array<std::uint32_t, kLanes> n_present{};  // the sample's size, less any values left out

 private:
  // A small batch's idle lanes are read along with the others, so they start as zeros.
  static constexpr std::size_t kZeroedCodes = 2048;

  Crew& crew_;
  Cases cases_;
  std::size_t stride_ = 0;
  Buffer<Code> codes_ = Buffer<Code>(kZeroedCodes, 0);
};

// Fills the batch's lanes with its cases' codes of these variables.
void gather_codes(Batch& batch, const CodedTable& coded,
                  const std::array<std::uint32_t, kLanes>& variables);

}  // namespace arboleda

#endif
