#pragma once

#include <algorithm>
#include <array>

#include "gpu/core/affine.h"

namespace warpshop {

/// A homography: an affine map, divided by the depth `wx·x + wy·y + w`. Lines stay straight, but parallels may meet.
struct Projection {
    Affine top = {};
    double wx = 0;
    double wy = 0;
    double w = 1;

    Projection() = default;
    Projection(const Affine& map) : top(map) {}
    Projection(const Affine& map, double across, double down, double constant)
        : top(map), wx(across), wy(down), w(constant) {}

    bool is_affine() const { return wx == 0 && wy == 0 && w == 1; }

    /// A point at the horizon, or beyond it, goes very far.
    Point operator()(Point point) const {
        const double depth = std::max(wx * point.x + wy * point.y + w, 1e-6);
        const Point place = top(point);
        return {place.x / depth, place.y / depth};
    }

    /// `inner` is applied first.
    Projection after(const Projection& inner) const {
        if (is_affine() && inner.is_affine()) return top * inner.top;
        const auto row = [&inner](double x, double y, double one) {
            return std::array{x * inner.top.xx + y * inner.top.yx + one * inner.wx,
                              x * inner.top.xy + y * inner.top.yy + one * inner.wy,
                              x * inner.top.dx + y * inner.top.dy + one * inner.w};
        };
        const auto [xx, xy, dx] = row(top.xx, top.xy, top.dx);
        const auto [yx, yy, dy] = row(top.yx, top.yy, top.dy);
        const auto [across, down, constant] = row(wx, wy, w);
        return {{xx, xy, dx, yx, yy, dy}, across, down, constant};
    }

    Projection inverse() const {
        if (is_affine()) return top.inverse();
        const auto& [xx, xy, dx, yx, yy, dy] = top;
        const double volume = xx * (yy * w - dy * wy) - xy * (yx * w - dy * wx) + dx * (yx * wy - yy * wx);
        return {Affine::scale(1 / volume, 1 / volume) * Affine{yy * w - dy * wy, dx * wy - xy * w, xy * dy - dx * yy,
                                                               dy * wx - yx * w, xx * w - dx * wx, dx * yx - xx * dy},
                (yx * wy - yy * wx) / volume, (xy * wx - xx * wy) / volume, (xx * yy - xy * yx) / volume};
    }

    friend bool operator==(const Projection&, const Projection&) = default;
};

}  // namespace warpshop
