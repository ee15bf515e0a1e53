// Picks among the versions of a function that Highway compiled. Include it before Highway's headers.
//
// Highway's own dispatch is in its shared library, which spends 4 ms on calibrating a timer whenever it is loaded:
// a tenth of a whole report. So only its headers are used, for AVX2 and for the processor's baseline.
#pragma once

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL)

#if defined(__x86_64__)
#define EFFARCHIVE_VECTORISED(function)                                                         \
  (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? HWY_CHOOSE_AVX2(function) \
                                                                    : &HWY_STATIC_DISPATCH(function))
#else
#define EFFARCHIVE_VECTORISED(function) HWY_STATIC_DISPATCH(function)
#endif
