#pragma once

#include <cuda_fp16.h>

#include "gpu/cuda/samples.cuh"

/// Ordering by minima and maxima alone, so that there is no branch and two samples can share a register.
namespace warpshop::filters::median {

/// Two 16-bit numbers, ordered each on its own. Only cards from Hopper on do that in one instruction.
struct Pair {
    uint32_t bits;
};

/// Two bytes, each in its half of the word. Read as half-precision floats they are denormals, in the same order.
struct BytePair {
    uint32_t bits;

    __device__ half2 halves() const { return reinterpret_cast<const half2&>(bits); }
    __device__ static BytePair of(half2 halves) { return {reinterpret_cast<const uint32_t&>(halves)}; }
};

#if __CUDA_ARCH__ >= 900
inline constexpr bool orders_pairs = true;
#else
inline constexpr bool orders_pairs = false;
#endif

/// Floats order as integers once the positive ones have their sign bit flipped and the negative ones every bit.
template <class T>
__device__ __forceinline__ uint32_t key_of(uint32_t bits) {
    return sizeof(T) < 4 ? bits : bits >> 31 ? ~bits : bits ^ 0x80000000;
}
template <class T>
__device__ __forceinline__ uint32_t bits_of(uint32_t key) {
    return sizeof(T) < 4 ? key : key >> 31 ? key ^ 0x80000000 : ~key;
}

__device__ __forceinline__ uint32_t lower(uint32_t a, uint32_t b) { return min(a, b); }
__device__ __forceinline__ uint32_t upper(uint32_t a, uint32_t b) { return max(a, b); }
__device__ __forceinline__ Pair lower(Pair a, Pair b) { return {__vminu2(a.bits, b.bits)}; }
__device__ __forceinline__ Pair upper(Pair a, Pair b) { return {__vmaxu2(a.bits, b.bits)}; }

#if __CUDA_ARCH__ >= 800
__device__ __forceinline__ BytePair lower(BytePair a, BytePair b) { return a.of(__hmin2(a.halves(), b.halves())); }
__device__ __forceinline__ BytePair upper(BytePair a, BytePair b) { return a.of(__hmax2(a.halves(), b.halves())); }
#else
/// Turing has no minimum of halves, but a saturating subtraction gives what `a` exceeds `b` by, or zero.
__device__ __forceinline__ half2 excess(BytePair a, BytePair b) { return __hsub2_sat(a.halves(), b.halves()); }
__device__ __forceinline__ BytePair lower(BytePair a, BytePair b) { return a.of(__hsub2(a.halves(), excess(a, b))); }
__device__ __forceinline__ BytePair upper(BytePair a, BytePair b) { return a.of(__hadd2(b.halves(), excess(a, b))); }
#endif

template <class V>
__device__ __forceinline__ void order(V& a, V& b) {
    const V least = lower(a, b);
    b = upper(a, b);
    a = least;
}

}  // namespace warpshop::filters::median
