#include "core/learners/boosted_rows.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/base/numbers.h"
#include "core/base/shuffles.h"

namespace arboleda {
namespace {

constexpr std::size_t kBlockRows = 2048;

// What the magnitudes of the rounded gradients, or curvatures, add up to. It leaves room for each
// of them to be rounded up.
constexpr double kRoundedTotal = 1 << 30;

// Leaves' weights are added as integers, in these parts, so that their order does not matter.
constexpr float kPartsOfWeight = 1 << 20;

// Each fork is put to the whole block, and moves the rows that have its number.
template <class Bytes>
ARBOLEDA_INLINE inline void number_leaves(const BinnedTable& table, std::size_t begin,
                                          std::size_t size, Span<const BinFork> forks,
                                          Bin* numbers) {
  Bytes next{};
  alignas(kCacheLine) std::array<Bin, kBlockRows> room;
  for (const BinFork fork : forks) {
    const Bin* const column = table.column(fork.question.column, begin, room);
    next += 1;
    for (std::size_t row = 0; row < size; row += sizeof(Bytes)) {
      Bytes bins, own;
      decltype(bins == own) goes_left;
      load(bins, column + row);
      load(own, numbers + row);
      fork.question.ask(bins, goes_left);
      keep_greatest(own, Bytes(next & Bytes((own == fork.number) & ~goes_left)));
      store(numbers + row, own);
    }
  }
}

}  // namespace

BoostedRows::BoostedRows(const BoostingSet& set, Span<const std::uint32_t> rows,
                         Span<const Bins> bins, const Loss& loss, const Execution& execution)
    : table_(set.table, rows, bins, execution),
      objective_(loss, rows.size()),
      path_(execution.vector_path()),
      n_blocks_(divide_up(rows.size(), kBlockRows)) {
  const bool by_row = set.margins.size() > loss.n_outputs;
  std::vector<double> times;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    objective_.set_row(i, set.response[row], set.weight(row), &set.margins[by_row ? row : 0],
                       by_row ? set.table.n_rows : 1);
    weight_ += set.weight(row);
    if (!set.times.empty()) times.push_back(set.times[row]);
  }
  if (loss.kind == Loss::Kind::kCox) objective_.set_times(std::move(times));
}

// Calls visit(stripe, block, begin, end). The last block's end is rounded up to whole vectors.
template <class Visit>
void BoostedRows::for_each_block(Team& team, const Visit& visit) const {
  const auto step = [&](std::size_t stripe) {
    const std::size_t last = (stripe + 1) * n_blocks_ / team.size();
    for (std::size_t block = stripe * n_blocks_ / team.size(); block < last; ++block) {
      const std::size_t end = std::min((block + 1) * kBlockRows, table_.n_rows());
      visit(stripe, block, block * kBlockRows, round_up(end, kMostLanes));
    }
  };
  team.run(std::ref(step));
}

double BoostedRows::derive(Team& team) {
  objective_.prepare();
  sums_.resize(n_blocks_);
  for_each_block(team, [&](std::size_t, std::size_t block, std::size_t begin, std::size_t end) {
    sums_[block] = objective_.derive(begin, end, path_);
  });
  return std::accumulate(sums_.begin(), sums_.end(), 0.0);
}

// One random word serves four rows.
void BoostedRows::draw(Span<const double> chances, Random& random, Team& team,
                       GradientNodes::Sample& sample) {
  sample.table = &table_;
  const Random streams(random.bits());
  std::vector<std::uint32_t> limits;
  for (const double chance : chances) limits.push_back(std::ceil(chance * (1 << 16)));
  drawn_.resize(table_.n_rows());
  std::fill(sample.rows.begin(), sample.rows.end(), Span<const std::uint32_t>());
  const float* const labels = limits.size() > 1 ? objective_.response() : nullptr;
  for_each_block(team,
                 [&](std::size_t stripe, std::size_t block, std::size_t begin, std::size_t end) {
                   Span<const std::uint32_t>& so_far = sample.rows[stripe];
                   if (so_far.data() == nullptr) so_far = {&drawn_[begin], 0};
                   std::uint32_t* next = drawn_.data() + (so_far.end() - drawn_.data());
                   Random stream = streams.stream(block);
                   std::uint64_t bits = 0;
                   const std::uint32_t common = limits[0];
                   end = std::min(end, table_.n_rows());
#pragma GCC unroll 4
                   for (std::size_t row = begin; row < end; ++row) {
                     bits = row % 4 == 0 ? stream.bits() : bits >> 16;
                     *next = static_cast<std::uint32_t>(row);
                     const std::uint32_t limit =
                         labels == nullptr ? common : limits[static_cast<std::size_t>(labels[row])];
                     next += static_cast<std::size_t>((bits & 0xffff) < limit);
                   }
                   so_far = {so_far.data(), static_cast<std::size_t>(next - so_far.data())};
                 });
}

void BoostedRows::round_derivatives(std::size_t output, double penalty, Team& team,
                                    GradientNodes::Sample& sample) {
  const float* const gradients = objective_.gradients(output);
  const float* const curvatures = objective_.curvatures(output);
  sums_.resize(2 * n_blocks_);
  for_each_block(team, [&](std::size_t, std::size_t block, std::size_t begin, std::size_t end) {
    sums_[block] = total_magnitude({gradients + begin, end - begin}, path_);
    sums_[n_blocks_ + block] = total_magnitude({curvatures + begin, end - begin}, path_);
  });
  const auto scale_for = [&](std::size_t first, double extra) {
    const double total = std::accumulate(&sums_[first], &sums_[first] + n_blocks_, extra);
    return static_cast<float>(kRoundedTotal / std::max(total, 1e-20));
  };
  const float gradient_scale = scale_for(0, 0), curvature_scale = scale_for(n_blocks_, penalty);
  sample.gradient_unit = 1.0 / gradient_scale;
  sample.curvature_unit = 1.0 / curvature_scale;

  Derivatives* const rounded = scratch(sample.derivatives, n_blocks_ * kBlockRows).data();
  for_each_block(team, [&](std::size_t, std::size_t block, std::size_t begin, std::size_t end) {
    with_vectors(path_, [&, gradients, curvatures, rounded](auto vectors) ARBOLEDA_INLINE {
      using Ints = typename decltype(vectors)::Ints;
      typename decltype(vectors)::Floats g, h;
      const auto g_scale = decltype(g){} + gradient_scale,
                 h_scale = decltype(g){} + curvature_scale;
      Ints greatest{};
      for (std::size_t row = begin, last = end; row < last; row += kElements<Ints>) {
        load(g, gradients + row);
        load(h, curvatures + row);
        // A row always has some curvature, so only an empty bin has none.
        const Ints low = __builtin_convertvector(h * h_scale, Ints) + 1;
        const Ints high = __builtin_convertvector(g * g_scale + (g < 0 ? -0.5F : 0.5F), Ints);
        keep_greatest(greatest, low);
        store_pairs(rounded + row, low, high);
      }
      sums_[block] = greatest_in(greatest);
    });
  });
  sample.greatest_curvature =
      static_cast<std::int32_t>(*std::max_element(&sums_[0], &sums_[n_blocks_]));
}

void BoostedRows::add_tree(std::size_t output, Span<const BinFork> forks, Span<const float> steps,
                           Span<double> weights, Team& team) {
  if (table_.n_rows() == 0) return;  // no row is held out
  float* const margins = objective_.margins(output);
  const float* const row_weights = objective_.weights();
  std::vector<std::array<std::int64_t, kMostGradientLeaves>> parts(weights.empty() ? 0
                                                                                   : team.size());
  for_each_block(team, [&](std::size_t stripe, std::size_t, std::size_t begin, std::size_t end) {
    alignas(kCacheLine) std::array<Bin, kBlockRows> numbers{};
    with_vectors(path_, [&](auto vectors) ARBOLEDA_INLINE {
      number_leaves<typename decltype(vectors)::Bytes>(table_, begin, end - begin, forks,
                                                       numbers.data());
    });
#pragma GCC unroll 4
    for (std::size_t row = begin; row < end; ++row) margins[row] += steps[numbers[row - begin]];
    if (weights.empty()) return;
    std::int64_t* const own = parts[stripe].data();
#pragma GCC unroll 4
    for (std::size_t row = begin; row < end; ++row) {
      own[numbers[row - begin]] += static_cast<std::int64_t>(row_weights[row] * kPartsOfWeight);
    }
  });
  for (std::size_t leaf = 0; leaf < weights.size(); ++leaf) {
    std::int64_t total = 0;
    for (const auto& own : parts) total += own[leaf];
    weights[leaf] = static_cast<double>(std::max<std::int64_t>(total, 1)) / kPartsOfWeight;
  }
}

}  // namespace arboleda
