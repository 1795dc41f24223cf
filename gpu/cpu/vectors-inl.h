// Vectors of samples as floats. Highway's toggling guard lets it be read once for each instruction set.
#if defined(WARPSHOP_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WARPSHOP_VECTORS_INL_H
#undef WARPSHOP_VECTORS_INL_H
#else
#define WARPSHOP_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <cstring>

#include "gpu/core/pixel.h"

HWY_BEFORE_NAMESPACE();
namespace warpshop::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;

/// 4, 8 or 16: always whole RGBA pixels.
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(Floats()));

/// For 8-bit pictures, whose sums often fit 16 bits: twice as many to a vector.
using Shorts = hn::ScalableTag<int16_t>;
using ShortVector = hn::Vec<Shorts>;
inline constexpr int short_lanes = 2 * lanes;

HWY_INLINE ShortVector load_shorts(const uint8_t* from) {
    return hn::PromoteTo(Shorts(), hn::LoadU(hn::Rebind<uint8_t, Shorts>(), from));
}

/// Saturates.
HWY_INLINE auto to_bytes(ShortVector levels) { return hn::DemoteTo(hn::Rebind<uint8_t, Shorts>(), levels); }

/// Fixed-point levels have this many bits of fraction, which lets the sum of two fit 16 bits.
inline constexpr int level_fraction_bits = 6;

HWY_INLINE ShortVector load_fixed(const uint8_t* from) { return hn::ShiftLeft<level_fraction_bits>(load_shorts(from)); }

HWY_INLINE auto fixed_to_bytes(ShortVector levels) {
    return to_bytes(hn::ShiftRight<level_fraction_bits>(levels + hn::Set(Shorts(), 1 << (level_fraction_bits - 1))));
}

HWY_INLINE FloatVector splat(float value) { return hn::Set(Floats(), value); }

HWY_INLINE FloatVector each_pixel(float red, float green, float blue, float alpha) {
    alignas(16) const float pixel[4] = {red, green, blue, alpha};
    return hn::LoadDup128(Floats(), pixel);
}

HWY_INLINE auto alpha_lanes() { return hn::Gt(each_pixel(0, 0, 0, 1), splat(0)); }

template <class T>
HWY_INLINE IntVector load_ints(const T* from) {
    return hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<T, Ints>(), from));
}

template <class T>
HWY_INLINE FloatVector load(const T* from) {
    if constexpr (std::is_same_v<T, float>) {
        return hn::LoadU(Floats(), from);
    } else {
        return hn::ConvertTo(Floats(), load_ints(from));
    }
}

HWY_INLINE void store(FloatVector vector, float* to) { hn::StoreU(vector, Floats(), to); }

/// Stores no more than `room` lanes, for the end of a picture's row.
template <class V, class T>
HWY_INLINE void store_within(V vector, T* to, ptrdiff_t room) {
    constexpr hn::DFromV<V> tag;
    constexpr auto count = static_cast<ptrdiff_t>(hn::MaxLanes(tag));
    if (HWY_LIKELY(room >= count)) return hn::StoreU(vector, tag, to);
    T all[count];
    hn::StoreU(vector, tag, all);
    std::memcpy(to, all, room * sizeof(T));
}

/// The vector form of to_sample.
template <class T>
HWY_INLINE auto to_samples(FloatVector levels) {
    if constexpr (std::is_same_v<T, float>) {
        return levels;
    } else {
        // A NaN would convert to the largest integer.
        levels = hn::IfThenElseZero(hn::Gt(levels, splat(0)), levels);
        return hn::DemoteTo(hn::Rebind<T, Floats>(), hn::ConvertTo(Ints(), levels + splat(0.49999997F)));
    }
}

/// The highest power's coefficient comes first.
template <class... Rest>
HWY_INLINE FloatVector polynomial(FloatVector x, float first, Rest... rest) {
    FloatVector sum = splat(first);
    ((sum = hn::MulAdd(sum, x, splat(rest))), ...);
    return sum;
}

/// Of a positive, normal number. It is 2^n times m, with m between √½ and √2, and the polynomial is log2(m) / (m - 1).
HWY_INLINE FloatVector logarithm(FloatVector value) {
    constexpr int root_half_bits = 0x3f3504f3;
    const IntVector bits = hn::BitCast(Ints(), value);
    const IntVector n = hn::ShiftRight<23>(bits - hn::Set(Ints(), root_half_bits));
    const FloatVector excess = hn::BitCast(Floats(), bits - hn::ShiftLeft<23>(n)) - splat(1);
    return hn::MulAdd(excess,
                      polynomial(excess, -0.142759734F, 0.232652579F, -0.249271822F, 0.287288882F, -0.360225182F,
                                 0.480916708F, -0.721352931F, 1.44269499F),
                      hn::ConvertTo(Floats(), n));
}

/// For exponents from -125 to 127.
HWY_INLINE FloatVector two_to_the(FloatVector exponent) {
    // Adding this leaves the nearest whole number in the lowest bits.
    const FloatVector rounder = splat(0x1.8p23F);
    const FloatVector shifted = exponent + rounder;
    const FloatVector fraction = polynomial(exponent - (shifted - rounder), 0.000154531629F, 0.00133908634F,
                                            0.00961808256F, 0.0555035711F, 0.240226508F, 0.693147188F, 1.F);
    return hn::BitCast(Floats(), hn::BitCast(Ints(), fraction) + hn::ShiftLeft<23>(hn::BitCast(Ints(), shifted)));
}

/// Colour times alpha as a fraction of `full`.
HWY_INLINE FloatVector premultiplied(FloatVector pixels, float full) {
    return hn::IfThenElse(alpha_lanes(), pixels, pixels * (hn::Broadcast<3>(pixels) * splat(1 / full)));
}

/// The inverse. Colour is 0 where alpha is, and where an integer's alpha is negative.
HWY_INLINE FloatVector unpremultiplied(FloatVector pixels, float full) {
    const FloatVector opacity = hn::Broadcast<3>(pixels) * splat(1 / full);
    const auto has_color = hn::Gt(full == 1 ? hn::Abs(opacity) : opacity, splat(0));
    return hn::IfThenElse(alpha_lanes(), pixels, hn::IfThenElseZero(has_color, pixels / opacity));
}

}  // namespace warpshop::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
