#pragma once

#include <algorithm>
#include <bit>

#include "gpu/filters/median/ordering.cuh"

/// Batcher's odd-even merge sort. Its comparisons do not depend on the values, so once the loops are unrolled the
/// lists dissolve into registers, and every comparison whose result is not used is dropped.
namespace warpshop::filters::median {

/// Merges each two neighbouring runs of `Run` sorted values, where `Run` is a power of two. The list is thought to
/// begin with `Skipped` values below all others, and to go on with values above all others, which never move.
template <int Run, int Skipped, int Distance = Run, class V, int Length>
__device__ __forceinline__ void merge_runs(V (&list)[Length]) {
#pragma unroll
    for (int i = 0; i + Distance < Length; ++i) {
        const int place = (i + Skipped) % (2 * Run);
        if (place / Distance % 2 == (Distance == Run ? 0 : 1) && place + Distance < 2 * Run)
            order(list[i], list[i + Distance]);
    }
    if constexpr (Distance > 1) merge_runs<Run, Skipped, Distance / 2>(list);
}

template <int Run = 1, class V, int Length>
__device__ __forceinline__ void sort_list(V (&list)[Length]) {
    if constexpr (Run < Length) {
        merge_runs<Run, 0>(list);
        sort_list<2 * Run>(list);
    }
}

/// The first `Sorted` values are in order, and so are the rest.
template <int Sorted, class V, int Length>
__device__ __forceinline__ void merge_list(V (&list)[Length]) {
    constexpr int run = std::bit_ceil<unsigned>(std::max(Sorted, Length - Sorted));
    merge_runs<run, run - Sorted>(list);
}

/// The values of a rectangle that is `Width` wide, in rows that are `Pitch` apart.
template <int Width, int Pitch, class V, int Length>
__device__ __forceinline__ void load_sorted(V (&list)[Length], const V* corner) {
#pragma unroll
    for (int i = 0; i < Length; ++i) list[i] = corner[i / Width * Pitch + i % Width];
    sort_list(list);
}

}  // namespace warpshop::filters::median
