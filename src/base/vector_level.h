#pragma once

#include <cstdint>

namespace effarchive {

// The vector instructions that are used. On 64-bit Arm the baseline is NEON.
enum class VectorLevel : std::uint8_t { kBaseline, kAvx2, kAvx512 };

inline VectorLevel HighestVectorLevel() noexcept {
#if defined(__x86_64__)
  __builtin_cpu_init();
  // Processors that have AVX-512 without these, from before Ice Lake, slow their clock for it.
  const bool has_avx512 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2") &&
                          __builtin_cpu_supports("avx512bitalg") && __builtin_cpu_supports("avx512vpopcntdq");
  if (has_avx512) return VectorLevel::kAvx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2")) return VectorLevel::kAvx2;
#endif
  return VectorLevel::kBaseline;
}

// Only tests change it, to run the lower levels too.
inline VectorLevel vector_level = HighestVectorLevel();

}  // namespace effarchive
