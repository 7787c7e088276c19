#include "bridge/model.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "core/outcome/log_rank.h"

namespace arboleda {
namespace {

constexpr std::uint32_t kMaxClasses = 1 << 16;

}  // namespace

RTrainingSet::RTrainingSet(const Rcpp::List& data, Takes takes)
    : table_(element(data, "predictors"), takes),
      set_{table_.view(), {}, doubles_in(element(data, "weights"))} {
  SEXP y = element(data, "y");
  if (Rf_isFactor(y)) {
    set_.n_classes = static_cast<std::uint32_t>(Rf_nlevels(y));
    labels_.assign(INTEGER_RO(y), INTEGER_RO(y) + Rf_xlength(y));
    for (double& label : labels_) label -= 1;
    const auto is_class = [&](double label) { return label >= 0 && label < n_classes(); };
    require(std::all_of(labels_.begin(), labels_.end(), is_class), "response");
    set_.response = labels_;
  } else if (Rf_isMatrix(y)) {
    const Span<const double> cells = doubles_in(y);
    require(cells.size() == 2 * set_.table.n_rows, "response");
    exposures_ = cells.subspan(0, set_.table.n_rows);
    set_.response = cells.subspan(set_.table.n_rows, set_.table.n_rows);
  } else {
    set_.response = doubles_in(y);
  }
  require(Rf_isNull(y) || set_.response.size() == set_.table.n_rows, "response");
  require(set_.weights.empty() || set_.weights.size() == set_.table.n_rows, "weights");
  if (Rf_inherits(y, "Surv")) {
    hazards_ = cumulative_hazards(exposures_, set_.response, set_.weights);
    exposures_ = hazards_;
  }
}

Decision decision_from(const Rcpp::List& rule, std::uint32_t n_classes) {
  Decision decision{sized_element<double>(rule, "cutoff", n_classes),
                    sized_element<double>(rule, "loss", std::size_t{n_classes} * n_classes),
                    {}};
  const auto pair = sized_element<std::uint32_t>(rule, "pair", 2);
  if (!pair.empty()) {
    require(pair[0] - 1 < n_classes && pair[1] - 1 < n_classes, "positive class");
    decision.pair = {pair[0] - 1, pair[1] - 1, required_element<double>(rule, "threshold")};
  }
  return decision;
}

std::optional<Softmax> softmax_from(SEXP description, std::uint32_t n_classes) {
  if (Rf_isNull(description)) return std::nullopt;
  Softmax softmax{Rcpp::as<double>(element(description, "max_total")),
                  sized_element<double>(description, "factors", n_classes)};
  require(softmax.factors.size() == n_classes, "classes");
  return softmax;
}

Sampling sampling_from(const Rcpp::List& description, Span<const double> weights) {
  Sampling sampling;
  read_into(sampling.n_rows, description, "n_rows");
  read_into(sampling.replace, description, "replace");
  read_into(sampling.set_aside_for_pruning, description, "prune");
  sampling.weights = weights;
  require(weights.empty() || weights.size() == sampling.n_rows, "weights");

  const auto n_draws = required_element<std::vector<std::uint32_t>>(description, "sizes");
  for (const std::uint32_t n : n_draws) sampling.pools.push_back({{}, n});
  const auto n_units = required_element<std::uint32_t>(description, "n_units");
  sampling.n_units = n_units;
  sampling.people = sized_element<std::uint32_t>(description, "people", sampling.n_rows);
  const std::vector<std::uint32_t>& people = sampling.people;
  const bool has_groups = !Rf_isNull(element(description, "groups"));
  const std::size_t n_people = people.empty()
                                   ? sampling.n_rows
                                   : std::accumulate(people.begin(), people.end(), std::size_t{0});
  require(std::count(people.begin(), people.end(), 0U) == 0 &&
              (has_groups ? people.empty() && n_units <= n_people : n_units == n_people),
          "groups");
  const auto pool_of_unit = sized_element<std::uint32_t>(description, "pool_of_unit", n_units);
  for (std::uint32_t unit = 0; unit < n_units; ++unit) {
    const std::uint32_t pool = pool_of_unit.empty() ? 0 : pool_of_unit[unit] - 1;
    require(pool < sampling.pools.size(), "strata");
    sampling.pools[pool].units.push_back(unit);
  }
  for (const Sampling::Pool& pool : sampling.pools) {
    require(pool.n_draws <= pool.units.size() || (sampling.replace && !pool.units.empty()),
            "sampsize");
  }
  sampling.unit_of_row = sized_element<std::uint32_t>(description, "groups", sampling.n_rows);
  for (std::uint32_t& unit : sampling.unit_of_row) --unit;
  require(!has_groups || !sampling.unit_of_row.empty(), "groups");
  const auto is_unit = [&](std::uint32_t unit) { return unit < n_units; };
  require(std::all_of(sampling.unit_of_row.begin(), sampling.unit_of_row.end(), is_unit), "groups");
  return sampling;
}

std::vector<Random> streams_from(const Rcpp::List& streams) {
  const Span<const double> seeds = doubles_in(element(streams, "seed"));
  const auto indices = required_element<std::vector<std::uint32_t>>(streams, "index");
  require(indices.size() == seeds.size(), "seeds");
  std::vector<Random> result;
  result.reserve(seeds.size());
  for (std::size_t i = 0; i < seeds.size(); ++i) {
    result.push_back(random_from(seeds[i]).stream(indices[i]));
  }
  return result;
}

REnsemble::REnsemble(const Rcpp::List& forest, Span<const std::uint32_t> n_levels)
    : format_(n_levels, required_element<std::uint32_t>(forest, "n_classes"),
              optional_element<bool>(forest, "has_masses").value_or(false)),
      ensemble_{format_,
                {},
                doubles_in(element(forest, "weights")),
                enum_element<Pooling>(forest, "pooling", {"mean", "vote", "median"}),
                softmax_from(element(forest, "softmax"), format_.n_classes)} {
  SEXP trees = element(forest, "trees");
  require(TYPEOF(trees) == VECSXP && Rf_xlength(trees) > 0 && format_.n_classes < kMaxClasses,
          "trees");
  const R_xlen_t n_trees = Rf_xlength(trees);
  ensemble_.trees.reserve(static_cast<std::size_t>(n_trees));
  for (R_xlen_t t = 0; t < n_trees; ++t) {
    SEXP tree = VECTOR_ELT(trees, t);
    if (TYPEOF(tree) != INTSXP) throw DamagedModel();
    const auto* words = reinterpret_cast<const Word*>(INTEGER_RO(tree));
    ensemble_.trees.emplace_back(Span<const Word>(words, static_cast<std::size_t>(XLENGTH(tree))),
                                 format_);
  }
  require(ensemble_.weights.empty() || ensemble_.weights.size() == ensemble_.trees.size(),
          "weights");
}

void check_same_outcome(const RTrainingSet& rows, const REnsemble& ensemble) {
  require(rows.n_classes() == ensemble.view().format.n_classes, "classes");
  require(rows.view().response.size() == rows.table().n_rows, "response");
}

RBags::RBags(const Rcpp::List& forest, const Rcpp::List& description, const RTrainingSet& training,
             const REnsemble& ensemble)
    : sampling(sampling_from(description, training.view().weights)), streams(streams_from(forest)) {
  check_same_outcome(training, ensemble);
  require(sampling.n_rows == training.view().n_rows(), "number of rows");
  require(streams.size() == ensemble.view().trees.size(), "seeds");
}

Rcpp::List members_to_r(std::vector<Member>& members) {
  Rcpp::List trees(members.size());
  std::vector<int> tree_of_gain, variables;
  std::vector<double> gains;
  for (int t = 0; t < trees.size(); ++t) {
    const Member member = std::move(members[static_cast<std::size_t>(t)]);
    auto words = allocate<Rcpp::IntegerVector>(member.words.size());
    std::memcpy(words.begin(), member.words.data(), member.words.size() * sizeof(Word));
    trees[t] = words;
    for (const Member::Gain& gain : member.gains) {
      tree_of_gain.push_back(t + 1);
      variables.push_back(static_cast<int>(gain.variable) + 1);
      gains.push_back(gain.total);
    }
  }
  return Rcpp::List::create(
      Rcpp::Named("trees") = trees, Rcpp::Named("tree") = copy_to_r(tree_of_gain),
      Rcpp::Named("variable") = copy_to_r(variables), Rcpp::Named("gain") = copy_to_r(gains));
}

}  // namespace arboleda
