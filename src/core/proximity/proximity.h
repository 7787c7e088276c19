#ifndef ARBOLEDA_CORE_PROXIMITY_PROXIMITY_H
#define ARBOLEDA_CORE_PROXIMITY_PROXIMITY_H

// The proximity of two rows is the share of trees in which they meet in a leaf (Breiman 2002).
// Proximities are handed over one query row at a time, so nobody has to hold them all.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "core/base/parallel.h"
#include "core/proximity/leaf_index.h"

namespace arboleda {

struct Neighbour {
  std::uint32_t row;
  double proximity;
};

class Proximities {
 public:
  // Gets a place among the queries and that query's neighbours, which it may reorder: the other
  // rows whose proximity to it is above zero. Their order depends on nothing but the data.
  using Visitor = std::function<void(std::size_t, Span<Neighbour>)>;

  virtual ~Proximities() = default;
  virtual std::size_t n_queries() const = 0;
  virtual std::size_t n_rows() const = 0;
  // Whether the queries are the rows themselves. Each is then at proximity 1 from itself.
  virtual bool is_square() const = 0;
  // Calls `visit` from several threads.
  virtual void for_each(Span<const std::uint32_t> queries, const Execution& execution,
                        const Visitor& visit) const = 0;
  // Each row's sum of squared proximities to the rows with its label, itself included. The
  // proximities must be square.
  virtual std::vector<double> squares_in_class(Span<const std::int32_t> labels,
                                               const Execution& execution) const;

  // for_each() over all the queries, in order.
  void for_all(const Execution& execution, const Visitor& visit) const;
};

// Proximities of `queries` to `rows`, which may be the same index and must outlive the result. Out
// of bag they must be the same, and the share is of the trees that left out both rows.
std::unique_ptr<Proximities> proximities_in_leaves(const LeafIndex& queries, const LeafIndex& rows,
                                                   const Execution& execution);

// A view of a symmetric matrix. Reading it throws on a value outside [0, 1].
std::unique_ptr<Proximities> proximities_in_matrix(const double* cells, std::size_t n_rows);

}  // namespace arboleda

#endif
