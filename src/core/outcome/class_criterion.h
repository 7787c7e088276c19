#ifndef ARBOLEDA_CORE_OUTCOME_CLASS_CRITERION_H
#define ARBOLEDA_CORE_OUTCOME_CLASS_CRITERION_H

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/outcome/cases.h"
#include "core/outcome/criterion.h"

namespace arboleda {

enum class Impurity : std::uint8_t { kGini, kEntropy, kTwoing, kMisclassification, kCostGini };

struct ImpurityRules {
  std::uint32_t n_classes = 0;
  Impurity impurity = Impurity::kGini;
  std::vector<double> mass_factors;  // by class, all positive; empty for ones
  std::vector<double> loss;          // loss[truth + n_classes * predicted]; empty for 0-1 loss

  double mass_factor(std::uint32_t label) const {
    return mass_factors.empty() ? 1 : mass_factors[label];
  }
};

// Any impurity of any number of classes. A tally is a Quad for mass and count, then the mass of
// each class that the sample holds, so work follows the classes present and not those declared.
class ClassCriterion {
 public:
  struct Item {
    Quad head;
    std::uint32_t slot;
  };

  ClassCriterion(const ImpurityRules& rules, const LeastSide& least);

  // Turns to another sample, keeping its memory.
  void reset(const Sample& sample);

  std::uint32_t narrow(Span<Quad> tallies);

  bool tries_all_subsets() const { return rules_.n_classes > 2; }
  void set_keys(Span<Level> levels) const;

  double impurity() const { return impurity_; }
  std::size_t n_present() const { return labels_.size(); }
  std::size_t width() const { return 1 + n_quads_; }
  static const double* masses(const Quad* tally) { return doubles(tally + 1); }

  ARBOLEDA_INLINE void describe(const Case& one, Item& item) const {
    const Class& its = classes_[one.label()];
    item.head.at = Quad::Vector{one.weight * its.factor, 0, static_cast<double>(one.count), 0};
    item.slot = its.slot;
  }
  ARBOLEDA_INLINE static void add(Quad* tally, const Item& item) {
    tally->at += item.head.at;
    doubles(tally + 1)[item.slot] += item.head.at[kMass];
  }

  // It keeps the left side's masses in the criterion, so only the newest sweep may be used.
  class Sweep {
   public:
    ARBOLEDA_INLINE Sweep(ClassCriterion& criterion, int direction)
        : node_(criterion), left_(criterion.left_.data()), direction_(direction) {
      for (std::size_t q = 0; q < node_.n_quads_; ++q) left_[q].at = Quad::Vector{};
    }

    ARBOLEDA_INLINE void add(const Case& one) {
      const Class& its = node_.classes_[one.label()];
      const double mass = one.weight * its.factor;
      double& held = doubles(left_)[its.slot];
      squares_ += mass * (2 * held + mass);
      overlap_ += mass * its.share;
      held += mass;
      mass_ += mass;
      count_ += one.count;
    }
    ARBOLEDA_INLINE void add(const Quad* tally, double sign = 1) {
      Quad::Vector squares{}, overlap{};
      for (std::size_t q = 0; q < node_.n_quads_; ++q) {
        left_[q].at += sign * tally[1 + q].at;
        squares += left_[q].at * left_[q].at;
        overlap += left_[q].at * node_.shares_[q].at;
      }
      squares_ = (squares[0] + squares[2]) + (squares[1] + squares[3]);
      overlap_ = (overlap[0] + overlap[2]) + (overlap[1] + overlap[3]);
      mass_ += sign * tally->at[kMass];
      count_ += sign * tally->at[kCount];
    }

    ARBOLEDA_INLINE double gain() const {
      if (count_ < node_.least_count_ || count_ > node_.most_count_) return kNoGain;
      if (direction_ != 0 && (doubles(left_)[1] - node_.share(1) * mass_) * direction_ > 0) {
        return kNoGain;
      }
      if (node_.rules_.impurity != Impurity::kGini) return node_.gain_of(doubles(left_));
      // The sum over classes of (left mass - share * total left mass)^2, at no cost per class.
      // Twice the lighter side's mass bounds the gain, and so what cancellation can do to it.
      const double excess = squares_ - mass_ * (2 * overlap_ - mass_ * node_.squared_shares_);
      const double right = node_.right_of(mass_);
      return std::min(std::max(excess, 0.0) * node_.mass_ / (mass_ * right),
                      2 * std::min(mass_, right));
    }

    ARBOLEDA_INLINE double bound(const Quad* bin) const { return node_.bound_of(mass_, bin); }

   private:
    const ClassCriterion& node_;
    Quad* left_;
    int direction_;
    double mass_ = 0;
    double count_ = 0;
    double squares_ = 0;  // of the classes' masses
    double overlap_ = 0;  // the sum of each class's mass times its share of the node
  };

 private:
  struct Class {
    double factor;
    double share;
    std::uint32_t slot;
  };

  static double* doubles(Quad* quads) { return reinterpret_cast<double*>(quads); }
  static const double* doubles(const Quad* quads) { return reinterpret_cast<const double*>(quads); }

  double share(std::size_t slot) const { return doubles(shares_.data())[slot]; }
  double right_of(double left) const { return std::max(mass_ - left, mass_ * kLeastShare); }

  void take_totals(double count);
  template <class MassOf>
  double impurity_of(const MassOf& mass_of) const;
  double gain_of(const double* left) const;
  double bound_of(double left_mass, const Quad* bin) const;

  const ImpurityRules& rules_;
  std::vector<Class> classes_;         // by label
  std::vector<std::uint32_t> labels_;  // by slot
  std::vector<double> totals_;
  std::vector<Quad> shares_;
  std::vector<Quad> left_;
  std::size_t n_quads_ = 0;
  double mass_ = 0;
  double squared_shares_ = 0;
  double impurity_ = 0;
  double least_count_;
  double most_count_ = 0;
};

}  // namespace arboleda

#endif
