#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "gpu/filters/resize/resize.h"

namespace warpshop::filters::resize {

WARPSHOP_HD int nearest_index(int index, int input_size, int output_size) {
    return static_cast<int>((2 * static_cast<int64_t>(index) + 1) * input_size /
                            (2 * static_cast<int64_t>(output_size)));
}

/// One axis: output `i` is the sum over `k < taps` of `weights[i * taps + k]` times input `first[i] + k`.
/// Every such input is inside the picture, `first` never falls, and unused taps weigh 0.
struct AxisWeights {
    int taps = 0;
    std::vector<int> first;
    std::vector<float> weights;
};

inline double kernel_at(Kernel kernel, double distance) {
    distance = std::abs(distance);
    if (kernel == Kernel::bilinear) return std::max(1 - distance, 0.0);
    if (distance >= 3 || distance == std::floor(distance)) return distance == 0 ? 1 : 0;
    const double angle = std::numbers::pi * distance;
    return 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
}

/// For `lanczos3` and `bilinear`.
inline AxisWeights axis_weights(Kernel kernel, int input_size, int output_size) {
    const double scale = static_cast<double>(input_size) / output_size;
    const double widening = std::max(scale, 1.0);
    const double reach = (kernel == Kernel::lanczos3 ? 3 : 1) * widening;
    AxisWeights axis;
    axis.taps = static_cast<int>(std::min<double>(std::ceil(2 * reach), input_size));
    axis.first.reserve(output_size);
    axis.weights.reserve(static_cast<size_t>(output_size) * axis.taps);
    std::vector<double> raw(axis.taps);
    for (int index = 0; index < output_size; ++index) {
        const double center = (index + 0.5) * scale - 0.5;
        const int first =
            static_cast<int>(std::clamp<double>(std::floor(center - reach) + 1, 0, input_size - axis.taps));
        double total = 0;
        for (int tap = 0; tap < axis.taps; ++tap) {
            raw[tap] = kernel_at(kernel, (first + tap - center) / widening);
            total += raw[tap];
        }
        axis.first.push_back(first);
        for (const double weight : raw) axis.weights.push_back(static_cast<float>(weight / total));
    }
    return axis;
}

}  // namespace warpshop::filters::resize
