#pragma once

#include <cmath>
#include <type_traits>

#include "gpu/core/image_view.h"

namespace warpshop {

template <class T>
inline constexpr float full_scale = std::is_same_v<T, float> ? 1.F
                                    : sizeof(T) == 1         ? 255.F
                                                             : 65535.F;

template <class T, int Channels>
struct alignas(sizeof(T) * (Channels == 3 ? 1 : Channels)) Pixel {
    using Sample = T;
    static constexpr int channels = Channels;
    static constexpr int colors = Channels == 1 ? 1 : 3;
    T c[Channels];
};

/// A pixel format as a type, with the planes that a filter must compute: 1 (gray), 3 (opaque) or 4 (alpha).
template <class T, int Planes, int Channels = Planes == 1 ? 1 : 4>
struct Kind {
    using Sample = T;
    static constexpr int planes = Planes;
    static constexpr int channels = Channels;
    static constexpr bool has_alpha = Planes == 4;
    using Pixel = warpshop::Pixel<T, channels>;
};

/// RGB with no fourth sample, as other libraries' arrays have it; see ForArrays.
template <class T>
using Packed = Kind<T, 3, 3>;

/// Calls `visit` with a value of the depth's sample type.
template <class Visit>
void visit_depth(Depth depth, Visit&& visit) {
    if (depth == Depth::u8) return visit(uint8_t{});
    if (depth == Depth::u16) return visit(uint16_t{});
    return visit(float{});
}

/// Calls `visit` with a Pixel of the image's format.
template <class Visit>
void visit_pixel(const ImageInfo& info, Visit&& visit) {
    visit_depth(info.depth(), [&]<class T>(T) { info.is_gray() ? visit(Pixel<T, 1>{}) : visit(Pixel<T, 4>{}); });
}

/// Calls `visit` with the image's Kind.
template <class Visit>
void visit_kind(const ImageInfo& info, Visit&& visit) {
    visit_depth(info.depth(), [&]<class T>(T) {
        if (info.is_gray()) return visit(Kind<T, 1>{});
        return info.has_alpha ? visit(Kind<T, 4>{}) : visit(Kind<T, 3>{});
    });
}

/// Integers round halves up and saturate; floats pass.
template <class T>
WARPSHOP_HD T to_sample(float level) {
    if constexpr (std::is_same_v<T, float>) {
        return level;
    } else {
        // Adding a whole half would round the float just below a half up.
        return static_cast<T>(static_cast<int>(fminf(level > 0.F ? level : 0.F, full_scale<T>) + 0.49999997F));
    }
}

enum class Border { clamp, mirror, wrap };

/// The index inside [0, size) that stands for `index`, at any distance.
WARPSHOP_HD int border_index(int index, int size, Border border) {
    if (index >= 0 && index < size) return index;
    if (border == Border::clamp || size == 1) return index < 0 ? 0 : size - 1;
    const int period = border == Border::wrap ? size : 2 * size - 2;
    const int phase = index % period + (index % period < 0 ? period : 0);
    return phase < size ? phase : period - phase;
}

WARPSHOP_HD int clamp_index(int index, int size) { return index < 0 ? 0 : index < size ? index : size - 1; }

template <class T>
WARPSHOP_HD constexpr T divide_up(T value, std::type_identity_t<T> divisor) {
    return (value + divisor - 1) / divisor;
}

template <class T>
WARPSHOP_HD constexpr T round_up(T value, std::type_identity_t<T> multiple) {
    return divide_up(value, multiple) * multiple;
}

}  // namespace warpshop
