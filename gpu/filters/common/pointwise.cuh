#pragma once

#include "gpu/core/filter.h"
#include "gpu/core/pixel.h"

/// What the variants of filters that read no neighbours share. Their formula is a function from a pixel to a pixel.
namespace warpshop::filters {

/// How a filter's output may differ from its input, which decides the kernels that are compiled.
enum class Reshape { none, to_gray, to_rgba, to_depth };

/// Calls `visit` with a Pixel of the input's format and one of the output's.
template <Reshape Change, class Visit>
void visit_formats(const ImageInfo& input, const ImageInfo& output, Visit&& visit) {
    visit_pixel(input, [&]<class In>(In in) {
        using Sample = typename In::Sample;
        if constexpr (Change == Reshape::to_depth) {
            visit_depth(output.depth(), [&]<class T>(T) { visit(in, Pixel<T, In::channels>{}); });
        } else if constexpr (Change == Reshape::none) {
            visit(in, in);
        } else if (input.format == output.format) {
            visit(in, in);
        } else {
            visit(in, Pixel < Sample, Change == Reshape::to_gray ? 1 : 4 > {});
        }
    });
}

/// Gray becomes opaque RGB before the formula, and a gray result is the formula's red.
template <class Out, class Formula, class In>
__device__ __forceinline__ Out evaluate(const Formula& formula, const In& in) {
    using Sample = typename In::Sample;
    if constexpr (!std::is_same_v<Sample, typename Out::Sample>) {
        return formula.template convert<Out>(in);
    } else if constexpr (Out::channels > In::channels) {
        return formula(Out{{in.c[0], in.c[0], in.c[0], static_cast<Sample>(full_scale<Sample>)}});
    } else if constexpr (Out::channels < In::channels) {
        return {{formula(in).c[0]}};
    } else {
        return formula(in);
    }
}

struct Unchanged {
    template <class P>
    __device__ P operator()(const P& pixel) const {
        return pixel;
    }
};

}  // namespace warpshop::filters
