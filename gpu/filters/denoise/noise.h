#pragma once

#include <algorithm>

#include "gpu/filters/denoise/shrink.h"

namespace warpshop::filters::denoise {

/// The places at which noise is measured.
struct Lattice {
    int columns;
    int rows;

    WARPSHOP_HD int size() const { return columns * rows; }
};

inline Lattice lattice_of(const ImageInfo& info) {
    return {std::clamp(info.width / side, 1, 48), std::clamp(info.height / side, 1, 48)};
}

/// Noise is measured in checkerboards whose fields are 1, 2 and 4 pixels wide.
inline constexpr int scales = 3;
/// A median for each plane and scale, then two percentiles of the brightness.
enum Statistic { darkest = 3 * scales, brightest, statistics };

/// In most places a checkerboard holds next to nothing but noise.
struct Measure {
    ImageInfo info;
    Planes noisy;
    Lattice lattice;
    float* lists;

    WARPSHOP_HD void operator()(int place, int list) const {
        const int left = place % lattice.columns * info.width / lattice.columns;
        const int top = place / lattice.columns * info.height / lattice.rows;
        const auto at = [&](int i, int j) {
            return *noisy.at(list == darkest || info.is_gray() ? 0 : list / scales,
                             side + clamp_index(left + i, info.width), side + clamp_index(top + j, info.height));
        };
        const int field = 1 << list % scales;
        float sum = 0;
        for (int j = 0; j < field; ++j) {
            for (int i = 0; i < field; ++i)
                sum += at(i, j) - at(i + field, j) - at(i, j + field) + at(i + field, j + field);
        }
        const float value = list == darkest ? at(0, 0) : fabsf(sum) / static_cast<float>(2 * field);
        lists[list * lattice.size() + place] = fabsf(value) <= FLT_MAX ? value : 0;
    }
};

/// A camera's noise is weakest in the finest checkerboard, as demosaicing and compression have smeared it. The larger
/// ones also hold detail, of brightness far more than of colour.
struct ChooseThreshold {
    const float* measured;
    float strength;
    float color;
    /// For each plane, and then for the two coarse ones.
    float* thresholds;

    WARPSHOP_HD void operator()(int plane, int /*row*/) const {
        const float* own = measured + ptrdiff_t{plane} * scales;
        // Noise is about as strong in the largest as in the middle one, and detail far stronger.
        const float of_noise = larger_of(1.2F * measured[1], plane == 0 ? 0 : own[2]);
        const float share = measured[2] > of_noise ? of_noise / measured[2] : 1;
        const float median = plane == 0 ? held_within(0.75F * share * own[1], own[0], 2 * own[0])
                                        : larger_of(own[0], 0.75F * share * larger_of(own[1], own[2]));
        // The median of normal noise's magnitude is 0.6745 sigma. The factors did best on photographs with known noise.
        const float sigma = median / 0.6745F + 0.002F * (measured[brightest] - measured[darkest]);
        thresholds[plane] = (plane == 0 ? strength * 2.3F : color * 3.2F) / 0.3F * sigma;
        // Where the noise is as fine as the pixels, the first round has left little of it.
        if (plane > 0)
            thresholds[2 + plane] = color * 3.2F / 0.3F * larger_of(share * own[2] - 0.6F * own[0], 0) / 0.6745F;
    }
};

/// Each value counts those before it in order, and so learns whether it is a wanted percentile.
struct Rank {
    int count;
    const float* lists;
    float* results;

    WARPSHOP_HD void operator()(int place, int list) const {
        const float* values = lists + list * count;
        const float own = values[place];
        int rank = 0;
        for (int other = 0; other < count; ++other)
            rank += (other < place ? values[other] <= own : values[other] < own) ? 1 : 0;
        if (rank == count * (list == darkest ? 5 : 50) / 100) results[list] = own;
        if (list == darkest && rank == count * 95 / 100) results[brightest] = own;
    }
};

}  // namespace warpshop::filters::denoise
