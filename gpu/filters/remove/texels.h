#pragma once

#include <algorithm>
#include <cmath>

#include "gpu/core/pixel.h"
#include "gpu/filters/remove/layout.h"

/// What patches are compared by. It is all whole numbers, so that every device chooses the same ones.
namespace warpshop::filters::remove {

/// Red, green, blue and alpha. Then the detail across and down that the last halving lost, and that the earlier ones
/// did: without it, grass would look like a green wall from afar. The hole's texels are 0.
struct alignas(8) Texel {
    uint8_t c[8];
};
inline constexpr int texel_channels = 8;

/// Exact on every device, as a float's square root is.
WARPSHOP_HD int root_of(int square) { return static_cast<int>(sqrtf(static_cast<float>(square))); }

WARPSHOP_HD int squared_distance(const Texel* one, const Texel* other, int count) {
    int sum = 0;
#ifdef __CUDA_ARCH__
    for (int x = 0; x < count; ++x) {
        const uint2 a = reinterpret_cast<const uint2*>(one)[x];
        const uint2 b = reinterpret_cast<const uint2*>(other)[x];
        const uint2 gap{__vabsdiffu4(a.x, b.x), __vabsdiffu4(a.y, b.y)};
        sum = static_cast<int>(__dp4a(gap.x, gap.x, __dp4a(gap.y, gap.y, static_cast<unsigned>(sum))));
    }
#else
    const auto* const a = reinterpret_cast<const uint8_t*>(one);
    const auto* const b = reinterpret_cast<const uint8_t*>(other);
    for (int index = 0; index < count * texel_channels; ++index) sum += (a[index] - b[index]) * (a[index] - b[index]);
#endif
    return sum;
}

/// A storey, where the passes can read it.
struct Floor {
    Plane<Texel> texels;
    Plane<uint8_t> hole;
    Plane<const int> numbers;
    const Place* cells;
    const Place* patches;
    int cell_count;
    int patch_count;
    Place refuge;

    WARPSHOP_HD bool is_kept(Place pixel) const {
        return hole.contains(pixel.x, pixel.y) && hole.at(pixel.x, pixel.y) == 0;
    }
    WARPSHOP_HD Place last_origin() const { return {texels.width - patch_side, texels.height - patch_side}; }
    WARPSHOP_HD Place held_inside(Place origin) const {
        return {clamp_index(origin.x, last_origin().x + 1), clamp_index(origin.y, last_origin().y + 1)};
    }
    /// The last patch of a row or a column ends at the edge.
    WARPSHOP_HD Place origin_of(Place patch) const { return held_inside({patch.x * cell_side, patch.y * cell_side}); }
    WARPSHOP_HD int number_of(Place patch) const {
        return numbers.contains(patch.x, patch.y) ? numbers.at(patch.x, patch.y) : -1;
    }
    WARPSHOP_HD Place source_of(Place pixel, const Move& move) const {
        const Place source = move(pixel);
        return {clamp_index(source.x, texels.width), clamp_index(source.y, texels.height)};
    }
    WARPSHOP_HD Texel borrowed(Place pixel, const Move& move) const {
        const Place source = source_of(pixel, move);
        return texels.at(source.x, source.y);
    }
    /// What a move brings to a rectangle, row by row.
    template <int Width, int Height>
    WARPSHOP_HD void borrow(Place origin, const Move& move, Texel* to) const {
        if (!move.stretches()) {
            const Place source = move(origin);
            for (int y = 0; y < Height; ++y) {
                const Texel* const row = &texels.at(source.x, source.y + y);
                for (int x = 0; x < Width; ++x) to[y * Width + x] = row[x];
            }
            return;
        }
        int columns[Width];
        for (int x = 0; x < Width; ++x) columns[x] = source_of(origin + Place{x, 0}, move).x;
        for (int y = 0; y < Height; ++y) {
            const Texel* const row = &texels.at(0, source_of(origin + Place{0, y}, move).y);
            for (int x = 0; x < Width; ++x) to[y * Width + x] = row[columns[x]];
        }
    }
    /// The root of the squared differences between what two moves bring.
    template <int Width, int Height>
    WARPSHOP_HD int distance(Place origin, const Move& first, const Move& second) const {
#ifdef __CUDA_ARCH__
        constexpr int rows = 1;  // More would not fit the registers.
#else
        constexpr int rows = Height;
#endif
        int sum = 0;
        for (int y = 0; y < Height; y += rows) {
            Texel one[Width * rows];
            Texel other[Width * rows];
            borrow<Width, rows>(origin + Place{0, y}, first, one);
            borrow<Width, rows>(origin + Place{0, y}, second, other);
            sum += squared_distance(one, other, Width * rows);
        }
        return root_of(sum);
    }
    /// Whether all that a patch would borrow lies inside, and clear of the hole.
    WARPSHOP_HD bool can_lend(Place origin, const Move& move = {}) const {
        // At twice the size, a stretched patch may round to the next pixel.
        const int slack = move.stretches() ? 1 : 0;
        const Place low = move(origin) - Place{slack, slack};
        const Place high = move(origin + Place{patch_side - 1, patch_side - 1}) + Place{slack, slack};
        if (!texels.contains(low.x, low.y) || !texels.contains(high.x, high.y)) return false;
        // Four patches cover it, and are mostly clear.
        const Place first{clamp_index(low.x / cell_side, numbers.width),
                          clamp_index(low.y / cell_side, numbers.height)};
        const Place last{clamp_index(high.x / cell_side - 1, numbers.width),
                         clamp_index(high.y / cell_side - 1, numbers.height)};
        if ((numbers.at(first.x, first.y) & numbers.at(last.x, first.y) & numbers.at(first.x, last.y) &
             numbers.at(last.x, last.y)) < 0)
            return true;
        if ((hole.at(high.x, low.y) | hole.at(low.x, high.y) | hole.at(high.x, high.y)) != 0) return false;
        for (int y = low.y; y <= high.y; ++y) {
            for (int x = low.x; x <= high.x; ++x) {
                if (hole.at(x, y) != 0) return false;
            }
        }
        return true;
    }
};

}  // namespace warpshop::filters::remove
