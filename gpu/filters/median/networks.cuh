#pragma once

#include <cuda_fp16.h>

#include "gpu/cuda/samples.cuh"

/// Medians from minima and maxima alone, so that there is no branch and two samples can share a register.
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

template <class V>
__device__ __forceinline__ V middle(V a, V b, V c) {
    return upper(lower(a, b), lower(upper(a, b), c));
}

template <class V>
__device__ __forceinline__ void sort(V (&v)[3]) {
    order(v[0], v[1]), order(v[1], v[2]), order(v[0], v[1]);
}

template <class V>
__device__ __forceinline__ void sort(V (&v)[5]) {
    order(v[0], v[3]), order(v[1], v[4]), order(v[0], v[2]), order(v[1], v[3]), order(v[0], v[1]);
    order(v[2], v[4]), order(v[1], v[2]), order(v[3], v[4]), order(v[2], v[3]);
}

/// The median of a square whose rows are sorted. Once its columns are sorted too, the median is the middle one of:
/// the greatest value on the diagonal before the antidiagonal, the median on it, and the least on the one after.
/// The compiler drops every comparison that none of these needs.
template <int Side, class V>
__device__ __forceinline__ V median_of_sorted_rows(const V (*rows)[Side]) {
    V columns[Side][Side];
#pragma unroll
    for (int column = 0; column < Side; ++column) {
#pragma unroll
        for (int row = 0; row < Side; ++row) columns[column][row] = rows[row][column];
        sort(columns[column]);
    }
    V diagonal[Side];
#pragma unroll
    for (int i = 0; i < Side; ++i) diagonal[i] = columns[i][Side - 1 - i];
    if constexpr (Side == 3) {
        return middle(diagonal[0], diagonal[1], diagonal[2]);
    } else {
        V before = columns[0][Side - 2];
        V after = columns[1][Side - 1];
#pragma unroll
        for (int i = 1; i < Side - 1; ++i) {
            before = upper(before, columns[i][Side - 2 - i]);
            after = lower(after, columns[i + 1][Side - 1 - i]);
        }
        order(diagonal[0], diagonal[1]), order(diagonal[3], diagonal[4]);
        const V on = middle(upper(diagonal[0], diagonal[3]), diagonal[2], lower(diagonal[1], diagonal[4]));
        return middle(before, on, after);
    }
}

}  // namespace warpshop::filters::median
