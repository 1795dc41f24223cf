#pragma once

#include <algorithm>

#include "gpu/core/pixel.h"
#include "gpu/present/view.h"

/// A Histogram as one row of counters, filled alike on the CPU and on a device.
namespace warpshop::present {

inline constexpr int clipped_low_counter = 3 * Histogram::bins;
inline constexpr int clipped_high_counter = clipped_low_counter + 1;
inline constexpr int counter_count = clipped_high_counter + 1;

using Counters = std::array<uint32_t, counter_count>;

template <class T>
WARPSHOP_HD int bin_of(T sample) {
    if constexpr (std::is_same_v<T, float>) {
        return sample >= 1.F ? Histogram::bins - 1 : sample > 0.F ? static_cast<int>(sample * Histogram::bins) : 0;
    } else {
        return sample >> (8 * (sizeof(T) - 1));
    }
}

/// Calls `raise` with each counter that the pixel adds one to. Gray raises only the first channel's.
template <class K, class Raise>
WARPSHOP_HD void tally(const typename K::Pixel pixel, const Raise& raise) {
    using Sample = typename K::Sample;
    if constexpr (K::has_alpha) {
        if (pixel.c[3] <= Sample{0}) return;
    }
    Sample lowest = pixel.c[0];
    Sample highest = pixel.c[0];
    for (int color = 0; color < K::Pixel::colors; ++color) {
        const Sample sample = pixel.c[color];
        raise(color * Histogram::bins + bin_of(sample));
        lowest = sample < lowest ? sample : lowest;
        highest = sample > highest ? sample : highest;
    }
    if (lowest <= Sample{0}) raise(clipped_low_counter);
    if (highest >= static_cast<Sample>(full_scale<Sample>)) raise(clipped_high_counter);
}

inline Histogram to_histogram(const Counters& counters, const ImageInfo& picture) {
    Histogram histogram{.clipped_low = counters[clipped_low_counter], .clipped_high = counters[clipped_high_counter]};
    for (size_t color = 0; color < histogram.counts.size(); ++color) {
        const size_t first = picture.is_gray() ? 0 : color * Histogram::bins;
        std::copy_n(&counters[first], Histogram::bins, histogram.counts[color].begin());
    }
    return histogram;
}

}  // namespace warpshop::present
