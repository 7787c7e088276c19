#include "core/split/level_tallies.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/outcome/class_criterion.h"
#include "core/outcome/variance_criterion.h"
#include "core/split/agreement_criterion.h"

namespace arboleda {
namespace {

constexpr std::uint32_t kAbsent = std::numeric_limits<std::uint32_t>::max();
// With this many cases for each code, it pays to keep a tally for every code.
constexpr std::size_t kCasesPerCode = 2;

}  // namespace

// One pass serves all the factors of few levels. A case is then described once, and additions to
// one tally, which must wait for each other, are spread apart.
template <class Criterion>
void LevelTallies::tally(Cases cases, Span<const std::uint32_t> variables,
                         const Criterion& criterion) {
  const std::size_t width = criterion.width();
  std::array<const std::uint8_t*, kLanes> codes{};
  std::array<std::size_t, kLanes> firsts{};
  std::size_t n_shared = 0;
  cases_ = cases;
  n_shared_quads_ = 0;
  for (std::size_t lane = 0; lane < variables.size(); ++lane) {
    const std::size_t n_codes = coded_.coding(variables[lane]).largest + std::size_t{1};
    const bool is_shared = n_codes * kCasesPerCode <= cases.size();
    lanes_[lane] = {variables[lane], n_shared_quads_, is_shared ? n_codes : 0};
    if (!is_shared) continue;
    codes[n_shared] = coded_.column(variables[lane]).first;
    firsts[n_shared++] = std::exchange(n_shared_quads_, n_shared_quads_ + n_codes * width);
  }
  if (n_shared == 0) return;
  Quad* const tallies = scratch(tallies_, n_shared_quads_).data();
  std::fill_n(tallies, n_shared_quads_, Quad{});
  const CodeColumn layout = coded_.column(0);
  with_vectors(path_, [&](auto /*vectors*/) ARBOLEDA_INLINE {
    for (const Case& one : cases) {
      typename Criterion::Item item{};
      criterion.describe(one, item);
      const std::size_t offset = one.row * layout.stride;
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        if (lane == n_shared) break;
        const Code code = CodeColumn::unmasked(codes[lane] + offset) & layout.mask;
        Criterion::add(tallies + firsts[lane] + code * width, item);
      }
    }
  });
}

template <class Criterion>
Span<LevelTallies::Level> LevelTallies::levels(std::size_t index, const Criterion& criterion) {
  const Lane& lane = lanes_[index];
  const std::size_t width = criterion.width();
  levels_.clear();
  for (Code code = 0; code < lane.n_codes; ++code) {
    Quad* const tally = &tallies_[lane.first + code * width];
    if (tally->at[kCount] > 0) levels_.push_back({code, tally});
  }
  if (lane.n_codes > 0) return levels_;

  const std::size_t n_codes = coded_.coding(lane.variable).largest + std::size_t{1};
  if (place_of_code_.size() < n_codes) place_of_code_.resize(n_codes, kAbsent);
  scratch(tallies_, n_shared_quads_ + std::min(n_codes, cases_.size()) * width);
  Quad* const tallies = &tallies_[n_shared_quads_];
  const CodeColumn column = coded_.column(lane.variable);
  for (const Case& one : cases_) {
    const Code code = column[one.row];
    std::uint32_t& place = place_of_code_[code];
    if (place == kAbsent) {
      place = static_cast<std::uint32_t>(levels_.size());
      std::fill_n(tallies + place * width, width, Quad{});
      levels_.push_back({code, tallies + place * width});
    }
    typename Criterion::Item item{};
    criterion.describe(one, item);
    Criterion::add(tallies + place * width, item);
  }
  for (const Level& level : levels_) place_of_code_[level.code] = kAbsent;
  return levels_;
}

template void LevelTallies::tally(Cases, Span<const std::uint32_t>, const AgreementCriterion&);
template Span<LevelTallies::Level> LevelTallies::levels(std::size_t, const AgreementCriterion&);
template void LevelTallies::tally(Cases, Span<const std::uint32_t>, const ClassCriterion&);
template Span<LevelTallies::Level> LevelTallies::levels(std::size_t, const ClassCriterion&);
template void LevelTallies::tally(Cases, Span<const std::uint32_t>, const VarianceCriterion&);
template Span<LevelTallies::Level> LevelTallies::levels(std::size_t, const VarianceCriterion&);

}  // namespace arboleda
