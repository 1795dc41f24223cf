#pragma once

// Why it is fast: an integer picture has few levels, so the curve is worked out once for each and then looked up
// inside the copy-shaped kernel of map.cuh. The 8-bit table rides in the kernel's arguments and needs no upload.

#include "gpu/filters/common/map.cuh"

namespace warpshop::filters {

template <class T>
struct Lookup {
    static constexpr int levels = 1 << (8 * sizeof(T));
    /// One run of levels for each colour.
    const T* table;

    template <class P>
    __device__ P operator()(P pixel) const {
        for (int c = 0; c < P::colors; ++c) pixel.c[c] = table[c * levels + pixel.c[c]];
        return pixel;
    }
};

struct ByteTable {
    static constexpr int vectors = 3 * 256 / sizeof(uint4);
    alignas(uint4) uint8_t table[3 * 256];

    /// Constant memory serves one address at a time; shared memory serves a warp's 32.
    __device__ Lookup<uint8_t> stage() const {
        __shared__ uint4 copy[vectors];
        static_assert(vectors <= fewest_mapping_threads);
        if (threadIdx.x < vectors) copy[threadIdx.x] = reinterpret_cast<const uint4*>(table)[threadIdx.x];
        __syncthreads();
        return {reinterpret_cast<const uint8_t*>(copy)};
    }
};

template <class Tone>
struct FloatTone {
    Tone tone;

    template <class P>
    __device__ P operator()(P pixel) const {
        for (int c = 0; c < P::colors; ++c) pixel.c[c] = tone(c, pixel.c[c]);
        return pixel;
    }
};

template <class T, class Tone>
WARPSHOP_HD T table_entry(const Tone& tone, int index) {
    constexpr double full = full_scale<T>;
    return to_sample<T>(static_cast<float>(tone(index / Lookup<T>::levels, index % Lookup<T>::levels / full) * full));
}

template <class Tone>
__global__ void tabulate(cuda::Slice, uint16_t* table, const __grid_constant__ Tone tone) {
    const int index = blockIdx.x * blockDim.x + threadIdx.x;
    table[index] = table_entry<uint16_t>(tone, index);
}

template <class T, class Tone>
auto tone_formula(const Job& job, const Tone& tone) {
    const int colors = job.output.info.is_gray() ? 1 : 3;
    if constexpr (std::is_same_v<T, float>) {
        return FloatTone<Tone>{tone};
    } else if constexpr (sizeof(T) == 1) {
        ByteTable bytes{};
        for (int index = 0; index < colors * 256; ++index) bytes.table[index] = table_entry<T>(tone, index);
        return bytes;
    } else {
        const int entries = colors * Lookup<T>::levels;
        auto* table = reinterpret_cast<T*>(job.gpu->scratch(0, entries * sizeof(T)));
        job.gpu->launch("tone_table", tabulate<Tone>, {entries / 256, 1, dim3(256), 500}, table, tone);
        return Lookup<T>{table};
    }
}

/// Applies `tone(channel, fraction of full scale)` to each colour.
template <Reshape Change, class Tone>
void map_tone(const Job& job, const Tone& tone) {
    visit_formats<Change>(job.input.info, job.output.info, [&]<class In, class Out>(In, Out) {
        map_as<In, Out>(*job.gpu, job.step.filter->id.c_str(), job.input, job.output,
                        tone_formula<typename In::Sample>(job, tone));
    });
}

}  // namespace warpshop::filters
