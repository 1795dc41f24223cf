#pragma once

#include <algorithm>
#include <cfloat>

#include "gpu/core/pixel.h"
#include "gpu/present/view.h"

/// A Histogram as one row of counters, filled alike on the CPU and on a device.
namespace warpshop::present {

inline constexpr int clipped_low_counter = 3 * Histogram::bins;
inline constexpr int clipped_high_counter = clipped_low_counter + 1;
inline constexpr int counter_count = clipped_high_counter + 1;

using Counters = std::array<uint32_t, counter_count>;

/// Spreads a range of levels over the bins.
struct Binning {
    Binning(ValueRange range, const ImageInfo& picture)
        : low(range.low * picture.full_scale()),
          high(range.high * picture.full_scale()),
          bins_a_level(Histogram::bins / (high - low)),
          is_whole(range.is_whole()) {}

    template <class T>
    WARPSHOP_HD int operator()(T sample) const {
        if constexpr (!std::is_same_v<T, float>) {
            if (is_whole) return sample >> (8 * (sizeof(T) - 1));
        }
        const float bin = (static_cast<float>(sample) - low) * bins_a_level;
        return bin >= Histogram::bins ? Histogram::bins - 1 : bin > 0 ? static_cast<int>(bin) : 0;
    }

    float low;
    float high;
    float bins_a_level;
    bool is_whole;
};

template <class K>
WARPSHOP_HD bool is_counted(const typename K::Pixel& pixel) {
    if constexpr (K::has_alpha)
        return !(pixel.c[3] < least_alpha);
    else
        return true;
}

/// Calls `raise` with each counter that the pixel adds one to. Gray raises only the first channel's.
template <class K, class Raise>
WARPSHOP_HD void tally(const typename K::Pixel pixel, const Binning& bin_of, const Raise& raise) {
    using Sample = typename K::Sample;
    if (!is_counted<K>(pixel)) return;
    Sample lowest = pixel.c[0];
    Sample highest = pixel.c[0];
    for (int color = 0; color < K::Pixel::colors; ++color) {
        const Sample sample = pixel.c[color];
        raise(color * Histogram::bins + bin_of(sample));
        lowest = sample < lowest ? sample : lowest;
        highest = sample > highest ? sample : highest;
    }
    if (static_cast<float>(lowest) <= bin_of.low) raise(clipped_low_counter);
    if (static_cast<float>(highest) >= bin_of.high) raise(clipped_high_counter);
}

/// The Extent of so few pixels that a float holds their sum to six digits.
struct ShortExtent {
    float least = INFINITY;
    float most = -INFINITY;
    float sum = 0;
    unsigned count = 0;

    template <class K>
    WARPSHOP_HD void add(const typename K::Pixel pixel) {
        if (!is_counted<K>(pixel)) return;
        for (int color = 0; color < K::Pixel::colors; ++color) {
            const auto level = static_cast<float>(pixel.c[color]);
            if (!(fabsf(level) <= FLT_MAX)) continue;
            least = level < least ? level : least;
            most = level > most ? level : most;
            sum += level;
            ++count;
        }
    }
    WARPSHOP_HD Extent widened() const { return {least, most, sum, count}; }
};

inline Histogram to_histogram(const Counters& counters, const ImageInfo& picture) {
    Histogram histogram{.clipped_low = counters[clipped_low_counter], .clipped_high = counters[clipped_high_counter]};
    for (size_t color = 0; color < histogram.counts.size(); ++color) {
        const size_t first = picture.is_gray() ? 0 : color * Histogram::bins;
        std::copy_n(&counters[first], Histogram::bins, histogram.counts[color].begin());
    }
    return histogram;
}

}  // namespace warpshop::present
