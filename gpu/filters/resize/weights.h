#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gpu/core/pixel.h"
#include "gpu/filters/resize/resize.h"

namespace warpshop::filters::resize {

WARPSHOP_HD int nearest_index(int index, int input_size, int output_size) {
    return static_cast<int>((2 * static_cast<int64_t>(index) + 1) * input_size /
                            (2 * static_cast<int64_t>(output_size)));
}

/// The CPU mixes so many output rows downwards together, so that they share the loading of the input.
inline constexpr int rows_at_once = 4;

/// One axis: output `i` is the sum over `k < taps` of `weights[i * taps + k]` times input `first[i] + k`.
/// Every such input is inside the picture, `first` never falls, and unused taps weigh 0.
struct AxisWeights {
    int taps = 0;
    std::vector<int> first;
    std::vector<float> weights;
};

/// Which inputs each output along one axis is mixed from, for `lanczos3` and `bilinear`.
struct Axis {
    Kernel kernel;
    int input_size;
    int output_size;
    double scale;
    double reach;
    int taps;

    Axis(Kernel chosen, int from, int to)
        : kernel(chosen),
          input_size(from),
          output_size(to),
          scale(static_cast<double>(from) / to),
          reach((kernel == Kernel::lanczos3 ? 3 : 1) * std::max(scale, 1.0)),
          taps(static_cast<int>(std::min<double>(std::ceil(2 * reach), from))) {}

    WARPSHOP_HD double center(int index) const { return (index + 0.5) * scale - 0.5; }
    WARPSHOP_HD int first(int index) const {
        return clamp_index(static_cast<int>(floor(center(index) - reach)) + 1, input_size - taps + 1);
    }
    /// Before the output's weights are normalised.
    WARPSHOP_HD double raw_weight(int index, int tap) const {
        // Exact up to the one division, so that a tap on one of the kernel's zeros weighs nothing on any processor.
        const double distance = fabs((first(index) + tap + 0.5) * output_size - (index + 0.5) * input_size) /
                                (input_size > output_size ? input_size : output_size);
        if (kernel == Kernel::bilinear) return fmax(1 - distance, 0.0);
        if (distance >= 3 || distance == floor(distance)) return distance == 0 ? 1 : 0;
        const double angle = std::numbers::pi * distance;
        const double third = sin(angle / 3);
        // The sine of the whole angle is (3 - 4 third²) times third.
        return 3 * (3 - 4 * third * third) * third * third / (angle * angle);
    }
};

/// The outputs that a job makes along one axis, and where its input begins.
struct Stretch {
    int first;
    int count;
    int input_origin;
};

inline Stretch columns_of(const Job& job) { return {job.left, job.output.info.width, job.input_place().left}; }
inline Stretch rows_of(const Job& job) { return {job.top, job.output.info.height, job.input_place().top}; }

inline std::vector<int> nearest_indices(int input_size, int output_size) {
    std::vector<int> indices(output_size);
    for (int index = 0; index < output_size; ++index) indices[index] = nearest_index(index, input_size, output_size);
    return indices;
}

inline AxisWeights axis_weights(const Axis& shape, const Stretch& made) {
    AxisWeights axis{shape.taps, {}, {}};
    axis.first.reserve(made.count);
    axis.weights.reserve(static_cast<size_t>(made.count) * axis.taps);
    std::vector<double> raw(axis.taps);
    for (int index = made.first; index < made.first + made.count; ++index) {
        double total = 0;
        for (int tap = 0; tap < axis.taps; ++tap) total += raw[tap] = shape.raw_weight(index, tap);
        axis.first.push_back(shape.first(index) - made.input_origin);
        for (const double weight : raw) axis.weights.push_back(static_cast<float>(weight / total));
    }
    return axis;
}

}  // namespace warpshop::filters::resize
