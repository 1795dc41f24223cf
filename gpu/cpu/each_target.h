// Compiles the file named by HWY_TARGET_INCLUDE once for each instruction set. Include it after all other headers but
// vectors-inl.h. It has no guard, as it is read again with that file.

#include <hwy/detect_compiler_arch.h>

// On x86 that leaves portable code, AVX2 and AVX-512. Every one has vectors of a fixed size that hold an RGBA pixel.
#define HWY_DISABLED_TARGETS \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
// Under GCC 12.2 Highway would fall back to single lanes, for a fault in MulHigh, which is not used here.
#define HWY_BROKEN_EMU128 0

#include <hwy/foreach_target.h>
// Only after foreach_target.h.
#include <hwy/highway.h>
