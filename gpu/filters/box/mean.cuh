#pragma once

#include <bit>

#include "gpu/cuda/samples.cuh"

namespace warpshop::filters::box {

/// Turns a window's sums into a pixel, rounding exactly and with no division.
class Mean {
public:
    explicit Mean(int radius)
        : area_((2 * radius + 1) * (2 * radius + 1)),
          shift_(std::bit_width(area_) - 1),
          multiplier_((uint64_t{1} << (32 + shift_)) / area_ + 1),
          inverse_area_(1.0 / area_) {}

    template <class K, class Sum, class Target>
    __device__ void write(const Sum (&sums)[K::planes], Target& pixels, int index) const {
        const int first = K::channels * index;
        if constexpr (K::has_alpha) {
            // With no alpha the sums of colour are 0, and so is their quotient by 1.
            const Sum weight = max(sums[3], Sum{1});
            const float inverse_alpha = __fdividef(1, static_cast<float>(weight));
#pragma unroll
            for (int c = 0; c < 3; ++c) {
                pixels.set_bits(first + c, quotient(sums[c], weight, inverse_alpha));
            }
            pixels.set_bits(first + 3, over_area(sums[3]));
        } else {
#pragma unroll
            for (int c = 0; c < K::planes; ++c) pixels.set_bits(first + c, over_area(sums[c]));
            if constexpr (K::channels == 4) pixels.set(first + 3, full_scale<typename K::Sample>);
        }
    }

private:
    /// Exact below 2^31.
    __device__ uint32_t over_area(uint32_t sum) const { return __umulhi(sum + area_ / 2, multiplier_) >> shift_; }
    __device__ uint32_t over_area(uint64_t sum) const { return quotient<uint64_t>(sum, area_, inverse_area_); }

    /// The float estimate is far closer than a half, so the remainder of its floor says whether to round up.
    template <class Sum>
    __device__ static uint32_t quotient(Sum sum, Sum weight, float inverse_weight) {
        const uint32_t estimate =
            __float_as_uint(__fmaf_rd(static_cast<float>(sum), inverse_weight, 0x1p23F)) & 0xFFFFF;
        const std::make_signed_t<Sum> excess = 2 * sum - (2 * estimate + 1) * weight;
        return estimate + (excess >= 0 ? 1 : 0);
    }

    uint32_t area_;
    int shift_;
    uint32_t multiplier_;
    float inverse_area_;
};

}  // namespace warpshop::filters::box
