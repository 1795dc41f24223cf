#pragma once

#include "gpu/filters/grayscale/point.h"
#include "gpu/filters/sobel/sobel.h"

namespace warpshop::filters::sobel {

inline float scale_of(const Step& step) { return static_cast<float>(step.number("scale")); }

/// The tuned kernel for a gray8 result.
void find_gray8_edges(const Job& job);

/// Floats hold the gradients of 16-bit samples exactly.
template <class T>
__device__ __forceinline__ T strength(float across, float down, float scale) {
    const float product = __fmul_rn(fabsf(across) + fabsf(down), scale);
    if constexpr (std::is_same_v<T, float>) {
        return product;
    } else {
        return static_cast<T>(static_cast<uint32_t>(fminf(product, full_scale<T>)));
    }
}

/// The arithmetic that all variants share, for edges in one plane (the luma) or in three.
template <class Input, class Output, int Planes>
struct Edges {
    using In = Input;
    using Out = Output;
    using Sample = typename In::Sample;
    static constexpr int planes = Planes;

    /// What the gradients are taken of.
    struct Levels {
        float plane[Planes];
    };

    __device__ static Levels levels(const In& pixel) {
        if constexpr (Planes == 1 && In::channels == 4 && std::is_same_v<Sample, float>) {
            // A gradient does not need the luma rounded once, which takes ten times the arithmetic.
            constexpr grayscale::Luma luma{};
            constexpr float total = luma.total;
            return {{fmaf(luma.red / total, pixel.c[0],
                          fmaf(luma.green / total, pixel.c[1], __fmul_rn(luma.blue / total, pixel.c[2])))}};
        } else if constexpr (Planes == 1) {
            return {{static_cast<float>(grayscale::Luma{}(pixel))}};
        } else {
            return {{static_cast<float>(pixel.c[0]), static_cast<float>(pixel.c[1]), static_cast<float>(pixel.c[2])}};
        }
    }

    /// From the 3×3 neighbourhood; `center` gives its alpha.
    __device__ static Out result(const Levels (&around)[3][3], const In& center, float scale) {
        Out pixel;
#pragma unroll
        for (int c = 0; c < Out::colors; ++c) {
            const auto at = [&](int row, int column) { return around[row][column].plane[c % Planes]; };
            const auto slope = [&](int row) { return at(row, 2) - at(row, 0); };
            const auto blur = [&](int row) { return at(row, 0) + 2 * at(row, 1) + at(row, 2); };
            pixel.c[c] = strength<Sample>(slope(0) + 2 * slope(1) + slope(2), blur(2) - blur(0), scale);
        }
        if constexpr (Out::channels == 4) pixel.c[3] = center.c[3];
        return pixel;
    }
};

/// Calls `visit` with the job's Edges.
template <class Visit>
void visit_edges(const Job& job, Visit&& visit) {
    visit_depth(job.input.info.depth(), [&]<class T>(T) {
        using Gray = Pixel<T, 1>;
        using Rgba = Pixel<T, 4>;
        if (job.input.info.is_gray()) return visit(Edges<Gray, Gray, 1>{});
        if (job.output.info.is_gray()) return visit(Edges<Rgba, Gray, 1>{});
        if (job.step.choice<Color>("color") == Color::luma) return visit(Edges<Rgba, Rgba, 1>{});
        return visit(Edges<Rgba, Rgba, 3>{});
    });
}

}  // namespace warpshop::filters::sobel
