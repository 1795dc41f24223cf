#pragma once

#include <algorithm>
#include <cmath>

#include "gpu/core/affine.h"
#include "gpu/core/image_view.h"

namespace warpshop {

/// Whole pixels of a picture. The right and the bottom lie outside it.
struct Rect {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    static Rect of(const ImageInfo& info) { return {0, 0, info.width, info.height}; }

    int width() const { return right - left; }
    int height() const { return bottom - top; }
    size_t pixels() const { return static_cast<size_t>(width()) * height(); }
    bool is_empty() const { return right <= left || bottom <= top; }
    bool contains(const Rect& other) const {
        return left <= other.left && top <= other.top && right >= other.right && bottom >= other.bottom;
    }
    WARPSHOP_HD bool meets(const Rect& other) const {
        return left < other.right && top < other.bottom && right > other.left && bottom > other.top;
    }
    /// Grown to begin at multiples of these. Its corner must not be negative.
    Rect aligned(int columns, int rows = 1) const { return {left - left % columns, top - top % rows, right, bottom}; }
    Rect grown(int margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }

    /// Its part of the picture, or else the nearest pixel.
    Rect within(const ImageInfo& info) const {
        const int x = std::clamp(left, 0, info.width - 1);
        const int y = std::clamp(top, 0, info.height - 1);
        return {x, y, std::clamp(right, x + 1, info.width), std::clamp(bottom, y + 1, info.height)};
    }

    Rect joined(const Rect& other) const {
        if (is_empty()) return other;
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }

    /// The smallest that holds its image.
    Rect mapped(const Affine& map) const {
        const auto span = [&](double across, double down, double shift) {
            const auto whole = [](double place) { return static_cast<int>(std::clamp(place, -1e9, 1e9)); };
            return std::pair(whole(std::floor(std::min(across * left, across * right) +
                                              std::min(down * top, down * bottom) + shift)),
                             whole(std::ceil(std::max(across * left, across * right) +
                                             std::max(down * top, down * bottom) + shift)));
        };
        const auto [new_left, new_right] = span(map.xx, map.xy, map.dx);
        const auto [new_top, new_bottom] = span(map.yx, map.yy, map.dy);
        return {new_left, new_top, new_right, new_bottom};
    }

    friend bool operator==(const Rect&, const Rect&) = default;
};

/// Of a view that shows `place` of its picture.
inline ImageView part_of(const ImageView& image, const Rect& place, const Rect& part) {
    return part_of(image, part.left - place.left, part.top - place.top, part.width(), part.height());
}

}  // namespace warpshop
