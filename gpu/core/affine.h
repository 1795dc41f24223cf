#pragma once

#include <cmath>

#include "gpu/core/image_view.h"

namespace warpshop {

struct Point {
    double x = 0;
    double y = 0;

    friend bool operator==(const Point&, const Point&) = default;
};

/// Takes (x, y) to (xx·x + xy·y + dx, yx·x + yy·y + dy). A picture's top left corner is (0, 0).
struct Affine {
    double xx = 1;
    double xy = 0;
    double dx = 0;
    double yx = 0;
    double yy = 1;
    double dy = 0;

    static Affine shift(double x, double y) { return {1, 0, x, 0, 1, y}; }
    static Affine scale(double x, double y) { return {x, 0, 0, 0, y, 0}; }

    Point operator()(Point point) const { return {xx * point.x + xy * point.y + dx, yx * point.x + yy * point.y + dy}; }
    /// `inner` is applied first.
    Affine operator*(const Affine& inner) const {
        const Point origin = (*this)({inner.dx, inner.dy});
        return {xx * inner.xx + xy * inner.yx, xx * inner.xy + xy * inner.yy, origin.x,
                yx * inner.xx + yy * inner.yx, yx * inner.xy + yy * inner.yy, origin.y};
    }
    /// Of a length, on average.
    double magnification() const { return std::sqrt(std::abs(xx * yy - xy * yx)); }
    Affine inverse() const {
        const double area = xx * yy - xy * yx;
        return Affine{yy / area, -xy / area, 0, -yx / area, xx / area, 0} * shift(-dx, -dy);
    }

    friend bool operator==(const Affine&, const Affine&) = default;
};

}  // namespace warpshop
