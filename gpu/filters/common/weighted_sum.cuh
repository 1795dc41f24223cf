#pragma once

#include "gpu/cuda/samples.cuh"

namespace warpshop::filters {

/// What a weight is multiplied by before it meets a pixel: it lifts Samples::tiny into the normal floats.
template <class K>
inline constexpr float weight_gain = std::is_same_v<typename K::Sample, float> ? 1.F : 0x1p100F;

/// Σ w·c for each plane, or Σ w·c·a and Σ w·a where there is alpha, in the scale that weight_gain leaves.
template <class K>
struct WeightedSum {
    using Sample = typename K::Sample;
    static constexpr int colors = K::Pixel::colors;
    static constexpr float to_level = std::is_same_v<Sample, float> ? 1.F : 0x1p49F;

    float planes[K::planes] = {};

    /// Adds pixel `index` of `pixels`; `weight` includes weight_gain.
    template <class Source>
    __device__ void add_pixel(const Source& pixels, int index, float weight) {
        if constexpr (K::has_alpha) {
            weight *= pixels.level(4 * index + 3);
            planes[3] += weight;
        }
#pragma unroll
        for (int c = 0; c < colors; ++c) planes[c] = fmaf(pixels.tiny(K::channels * index + c), weight, planes[c]);
    }

    /// Adds an earlier sum with a plain weight.
    __device__ void add(const WeightedSum& other, float weight) {
#pragma unroll
        for (int c = 0; c < K::planes; ++c) planes[c] = fmaf(other.planes[c], weight, planes[c]);
    }

    /// A pixel that add() turns into the same sum as add_pixel(), for pixels that are added many times.
    template <class Source>
    __device__ static WeightedSum unpack(const Source& pixels, int index) {
        WeightedSum pixel;
#pragma unroll
        for (int c = 0; c < colors; ++c) pixel.planes[c] = pixels.tiny(K::channels * index + c);
        if constexpr (K::has_alpha) {
            const float alpha = pixels.level(4 * index + 3);
#pragma unroll
            for (int c = 0; c < colors; ++c) pixel.planes[c] *= alpha;
            pixel.planes[3] = alpha;
        }
        return pixel;
    }

    /// Unrounded, for weights that sum to 1.
    __device__ float color(int c) const {
        if constexpr (K::has_alpha) {
            const float total = alpha();
            return (std::is_same_v<Sample, float> ? fabsf(total) : total) > 1e-30F
                       ? planes[c] * to_level * __frcp_rn(total)
                       : 0.F;
        } else {
            return planes[c] * to_level;
        }
    }

    __device__ float alpha() const {
        if constexpr (K::has_alpha) {
            return planes[3] * (1.F / weight_gain<K>);
        } else {
            return full_scale<Sample>;
        }
    }

    /// Rounds into pixel `index`. With no negative weights, `Overshoots` may be false, which saves the clamp.
    template <bool Overshoots = true, class Target>
    __device__ void write(Target& pixels, int index) const {
#pragma unroll
        for (int c = 0; c < colors; ++c) {
            if constexpr (Overshoots || K::has_alpha || std::is_same_v<Sample, float>) {
                pixels.set_level(K::channels * index + c, color(c));
            } else {
                pixels.set_bits(K::channels * index + c, __float_as_uint(fmaf(planes[c], to_level, 0x1p23F)));
            }
        }
        if constexpr (K::channels == 4) pixels.set_level(4 * index + 3, alpha());
    }
};

}  // namespace warpshop::filters
