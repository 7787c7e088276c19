#include "core/base/simd.h"

namespace arboleda {

VectorPath widest_vector_path() {
#ifdef ARBOLEDA_AVX2
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("bmi2")) {
    return VectorPath::kAvx512;
  }
  if (__builtin_cpu_supports("avx2")) return VectorPath::kAvx2;
#endif
  return VectorPath::kBaseline;
}

}  // namespace arboleda
