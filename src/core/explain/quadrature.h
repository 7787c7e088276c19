#ifndef ARBOLEDA_CORE_EXPLAIN_QUADRATURE_H
#define ARBOLEDA_CORE_EXPLAIN_QUADRATURE_H

#include <cstddef>
#include <vector>

namespace arboleda {

struct QuadraturePoint {
  double at;
  double weight;
};

// The Gauss-Legendre rule on (0, 1), exact for polynomials of degree below twice its size.
std::vector<QuadraturePoint> gauss_legendre(std::size_t n_points);

}  // namespace arboleda

#endif
