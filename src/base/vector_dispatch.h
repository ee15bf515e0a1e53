// Picks among the versions of a function that Highway compiled. Include it before Highway's headers.
//
// Highway's own dispatch is in its shared library, which spends 4 ms on calibrating a timer whenever it is loaded:
// a tenth of a whole report. So only its headers are used.
#pragma once

#include "base/vector_level.h"

#define HWY_WANT_AVX3_DL
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

#if defined(__x86_64__)
#define EFFARCHIVE_VECTORISED(function)                                                                 \
  (vector_level == VectorLevel::kAvx512                                  ? HWY_CHOOSE_AVX3_DL(function) \
   : vector_level == VectorLevel::kAvx2 && HWY_STATIC_TARGET >= HWY_AVX2 ? HWY_CHOOSE_AVX2(function)    \
                                                                         : &HWY_STATIC_DISPATCH(function))
#else
#define EFFARCHIVE_VECTORISED(function) HWY_STATIC_DISPATCH(function)
#endif
