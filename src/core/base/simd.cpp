#include "core/base/simd.h"

namespace arboleda {

VectorPath widest_vector_path() {
#ifdef ARBOLEDA_AVX2
  if (__builtin_cpu_supports("avx2")) return VectorPath::kAvx2;
#endif
  return VectorPath::kBaseline;
}

}  // namespace arboleda
