#pragma once

#include "gpu/core/lane.h"
#include "gpu/core/pixel.h"
#include "gpu/core/point_formula.h"
#include "gpu/filters/grayscale/grayscale.h"

#ifdef __CUDACC__
#include "gpu/cuda/exact_sum.cuh"
#endif

namespace warpshop::filters::grayscale {

/// Weights in ten-thousandths; the default is Rec. 601.
struct Luma {
    static constexpr uint32_t total = 10000;
    uint32_t red = 2990;
    uint32_t green = 5870;
    uint32_t blue = 1140;

    template <class T>
    WARPSHOP_HD T operator()(T r, T g, T b) const {
        if constexpr (std::is_same_v<T, float>) {
            // Rounded once, so that a gray pixel keeps its value and `threshold` cuts it on the right side.
#ifdef __CUDA_ARCH__
            // Scaling by a power of two is exact, and keeps the largest floats from overflowing.
            constexpr float unit = 0x1p-14F;
            cuda::ExactSum sum;
            sum.add_product(red * unit, r);
            sum.add_product(green * unit, g);
            sum.add_product(blue * unit, b);
            return sum.over(total * unit);
#else
            const double sum =
                red * static_cast<double>(r) + green * static_cast<double>(g) + blue * static_cast<double>(b);
            return static_cast<float>(sum * (1.0 / total));
#endif
        } else {
            return static_cast<T>((red * r + green * g + blue * b + total / 2) / total);
        }
    }

    template <class T, int Channels>
    WARPSHOP_HD T operator()(const Pixel<T, Channels>& pixel) const {
        if constexpr (Channels == 1) {
            return pixel.c[0];
        } else {
            return (*this)(pixel.c[0], pixel.c[1], pixel.c[2]);
        }
    }
};

/// The same of levels that are held in floats.
struct LevelLuma {
    static constexpr PointKind kind = PointKind::mixer;
    Luma luma;
    bool is_integer;

    template <class Real>
    WARPSHOP_HD Real operator()(int /*channel*/, const Real& red, const Real& green, const Real& blue) const {
        if (!is_integer) return lane_by_lane(luma, red, green, blue);
        return lane_by_lane(
            [this](auto... levels) { return static_cast<float>(luma(static_cast<uint32_t>(levels)...)); }, red, green,
            blue);
    }
    template <class Real>
    WARPSHOP_HD Real operator()(const Real& gray) const {
        return gray;
    }
};

using Formulas = FormulaList<LevelLuma>;

inline Luma luma_of(const Step& step) {
    return step.choice<Weights>("weights") == Weights::rec709 ? Luma{2126, 7152, 722} : Luma{};
}

}  // namespace warpshop::filters::grayscale
