#pragma once

#include "gpu/filters/common/convert.cuh"
#include "gpu/filters/common/weighted_sum.cuh"
#include "gpu/filters/rotate/geometry.h"

namespace warpshop::filters::rotate {

/// The pixels along each axis that one result is mixed from.
template <Interpolation Method>
inline constexpr int taps = Method == Interpolation::nearest    ? 1
                            : Method == Interpolation::bilinear ? 2
                                                                : 4;

/// Added to a position, so that its floor is the first of those pixels.
template <Interpolation Method>
inline constexpr double first_tap_offset = 1 - taps<Method> / 2.0;

template <class K>
__device__ __forceinline__ cuda::Pixels<K> bordered_pixel(const ImageView& image, int x, int y, Edge edge) {
    const ImageInfo& info = image.info;
    if (x < 0 || y < 0 || x >= info.width || y >= info.height) {
        if (is_constant(edge)) {
            cuda::Pixels<K> black;
            if constexpr (K::planes == 3) black.set(3, full_scale<typename K::Sample>);
            return black;
        }
        x = cuda::outside_index(x, info.width, border_in_x(edge));
        y = cuda::outside_index(y, info.height, border_in_y(edge));
    }
    return cuda::load_pixels<K>(image, x, y);
}

/// Mixes the pixels `tap(column, row)` for a position with the given fractions.
template <class K, Interpolation Method, class Tap>
__device__ __forceinline__ cuda::Pixels<K> interpolate(float fraction_x, float fraction_y, Tap tap) {
    if constexpr (Method == Interpolation::nearest) {
        return tap(0, 0);
    } else if constexpr (Method == Interpolation::bilinear) {
        const float lower = fraction_y * weight_gain<K>;
        const float row_weights[2] = {weight_gain<K> - lower, lower};
        WeightedSum<K> sum;
#pragma unroll
        for (int row = 0; row < 2; ++row) {
            const float right = row_weights[row] * fraction_x;
            sum.add_pixel(tap(0, row), 0, row_weights[row] - right);
            sum.add_pixel(tap(1, row), 0, right);
        }
        cuda::Pixels<K> result;
        sum.template write<false>(result, 0);
        return result;
    } else {
        float across[4];
        float down[4];
        cubic_weights(fraction_x, across);
        cubic_weights(fraction_y, down);
        WeightedSum<K> sum;
#pragma unroll
        for (int row = 0; row < 4; ++row) {
            WeightedSum<K> line;
#pragma unroll
            for (int column = 0; column < 4; ++column)
                line.add_pixel(tap(column, row), 0, across[column] * weight_gain<K>);
            sum.add(line, down[row]);
        }
        cuda::Pixels<K> result;
        sum.write(result, 0);
        return result;
    }
}

template <Interpolation Method>
using MethodTag = std::integral_constant<Interpolation, Method>;

/// Calls `visit(kind, method, input, geometry)`, where the input has the output's format.
template <class Visit>
void visit_rotation(const Job& job, Visit&& visit) {
    const Geometry geometry = geometry_of(job.step, job.whole_input(), output_info(job.step, job.whole_input()));
    const Interpolation method = interpolation_of(job.step, geometry);
    const ImageView input = job.output.info.is_gray() ? job.input : as_rgba_picture(*job.gpu, job.input);
    visit_kind(job.output.info, [&](auto kind) {
        if (method == Interpolation::nearest) return visit(kind, MethodTag<Interpolation::nearest>{}, input, geometry);
        if (method == Interpolation::bilinear)
            return visit(kind, MethodTag<Interpolation::bilinear>{}, input, geometry);
        return visit(kind, MethodTag<Interpolation::bicubic>{}, input, geometry);
    });
}

}  // namespace warpshop::filters::rotate
