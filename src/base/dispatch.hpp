// Chooses among the kernels that Highway compiles. Its own HWY_DYNAMIC_DISPATCH needs libhwy, which
// takes over 4 ms to load: longer than the rest of a small job.
#pragma once

namespace badline::detail {

enum class VectorTarget { baseline, avx2, avx512 };

inline VectorTarget best_vector_target() {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2")) {
    const bool wide = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    return wide ? VectorTarget::avx512 : VectorTarget::avx2;
  }
#endif
  return VectorTarget::baseline;
}

/// Only tests change it, while no kernel runs.
inline VectorTarget& chosen_vector_target() {
  static VectorTarget chosen = best_vector_target();
  return chosen;
}

/// A kernel that was not compiled is null, and the next narrower stands in.
template <class Kernel>
Kernel choose_kernel(Kernel baseline, decltype(baseline) avx2, decltype(baseline) avx512) {
  const VectorTarget target = chosen_vector_target();
  if (avx512 && target >= VectorTarget::avx512) return avx512;
  return avx2 && target >= VectorTarget::avx2 ? avx2 : baseline;
}

}  // namespace badline::detail

#define BADLINE_DISPATCH(name) \
  choose_kernel(&HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name))
