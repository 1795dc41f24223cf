// As much of CUDA C++ as a filter is likely to use, for the C++ compiler.
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define __device__
#define __host__
#define __constant__
#define __forceinline__ inline
#define __noinline__

#define WARPSHOP_VECTORS(name, T)                                      \
    struct name##2 {                                                   \
        T x, y;                                                        \
    };                                                                 \
    struct name##3 {                                                   \
        T x, y, z;                                                     \
    };                                                                 \
    struct name##4 {                                                   \
        T x, y, z, w;                                                  \
    };                                                                 \
    inline name##2 make_##name##2(T x, T y) { return {x, y}; }         \
    inline name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    inline name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
WARPSHOP_VECTORS(float, float)
WARPSHOP_VECTORS(int, int)
WARPSHOP_VECTORS(uint, unsigned)
WARPSHOP_VECTORS(uchar, unsigned char)
WARPSHOP_VECTORS(ushort, unsigned short)

// As in CUDA, a NaN gives way to the other value. Unlike the C library's, these are inlined.
template <class A, class B>
auto min(A a, B b) -> decltype(a + b) {
    return b < a || a != a ? b : a;
}
template <class A, class B>
auto max(A a, B b) -> decltype(a + b) {
    return b > a || a != a ? b : a;
}
#define fminf(...) min<float, float>(__VA_ARGS__)
#define fmaxf(...) max<float, float>(__VA_ARGS__)

inline float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
// Macros, since newer C libraries declare these names.
#define rsqrtf(x) (1 / sqrtf(x))
#define sinpif(x) ((float)sin(M_PI * (x)))
#define cospif(x) ((float)cos(M_PI * (x)))
inline float __fdividef(float x, float y) { return x / y; }
inline int __float2int_rn(float x) { return (int)rintf(x); }
inline int __float2int_rd(float x) { return (int)floorf(x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
#define __sinf sinf
#define __cosf cosf
#define __tanf tanf
#define __sincosf sincosf
#define __expf expf
#define __logf logf
#define __log2f log2f
#define __powf powf
