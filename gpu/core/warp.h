#pragma once

#include <array>
#include <optional>

#include "gpu/core/projection.h"
#include "gpu/core/rect.h"

namespace warpshop {

/// Radial distortion. A point's distance r from the origin is multiplied by a polynomial in r; beyond 1, by its value
/// at 1.
struct Bend {
    static constexpr int terms = 7;
    std::array<double, terms> factors{1};

    double factor_at(double distance) const;
    Point operator()(Point point) const;
    Point back(Point point) const;
    /// Whether farther points stay farther, so that there is a way back.
    bool keeps_order() const;

    friend bool operator==(const Bend&, const Bend&) = default;
};

/// From a place in one picture to the place in another that shows the same, and back. It is `outer`, after any bend,
/// after `inner`.
struct Warp {
    Projection inner = {};
    std::optional<Bend> bend = {};
    /// The identity where there is no bend.
    Projection outer = {};

    Warp() = default;
    Warp(const Affine& map) : inner(map) {}
    Warp(const Projection& map) : inner(map) {}
    Warp(const Projection& first, const Bend& curve, const Projection& last) : inner(first), bend(curve), outer(last) {}

    bool is_affine() const { return !bend && inner.is_affine(); }
    Point operator()(Point point) const { return bend ? outer((*bend)(inner(point))) : inner(point); }
    Point back(Point point) const { return inner.inverse()(bend ? bend->back(outer.inverse()(point)) : point); }
    /// The affine map that it is like around a point.
    Affine near(Point point) const;
    /// The smallest rectangle that holds the image of another, to within a pixel.
    Rect bounds_of(const Rect& rect) const;

    friend bool operator==(const Warp&, const Warp&) = default;
};

/// `first` is applied first. Throws UsageError if both bend.
Warp operator*(const Warp& last, const Warp& first);

}  // namespace warpshop
