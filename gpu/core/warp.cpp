#include "gpu/core/warp.h"

#include "gpu/core/error.h"

namespace warpshop {

double Bend::factor_at(double distance) const {
    double sum = 0;
    for (int term = terms; term-- > 0;) sum = sum * std::min(distance, 1.0) + factors[term];
    return sum;
}

Point Bend::operator()(Point point) const {
    const double factor = factor_at(std::hypot(point.x, point.y));
    return {point.x * factor, point.y * factor};
}

Point Bend::back(Point point) const {
    const double reached = std::hypot(point.x, point.y);
    double low = 0;
    double high = 1;
    for (int bit = 0; bit < 40; ++bit) {
        const double middle = (low + high) / 2;
        (middle * factor_at(middle) < reached ? low : high) = middle;
    }
    return {point.x / factor_at(high), point.y / factor_at(high)};
}

bool Bend::keeps_order() const {
    constexpr int steps = 64;
    double reached = 0;
    for (int step = 1; step <= steps; ++step) {
        const double farther = step * factor_at(1.0 * step / steps);
        if (!(farther > reached + 0.1) || !(farther < reached + 10)) return false;
        reached = farther;
    }
    return true;
}

Affine Warp::near(Point point) const {
    if (is_affine()) return inner.top;
    const Point here = (*this)(point);
    const Point right = (*this)({point.x + 1, point.y});
    const Point below = (*this)({point.x, point.y + 1});
    return Affine{right.x - here.x, below.x - here.x, here.x, right.y - here.y, below.y - here.y, here.y} *
           Affine::shift(-point.x, -point.y);
}

Rect Warp::bounds_of(const Rect& rect) const {
    if (is_affine()) return rect.mapped(inner.top);
    const int pieces = bend ? 64 : 1;
    Rect bounds;
    for (int piece = 0; piece <= pieces; ++piece) {
        const double x = rect.left + rect.width() * static_cast<double>(piece) / pieces;
        const double y = rect.top + rect.height() * static_cast<double>(piece) / pieces;
        for (const Point edge :
             {Point{x, 1.0 * rect.top}, {x, 1.0 * rect.bottom}, {1.0 * rect.left, y}, {1.0 * rect.right, y}}) {
            const Point there = (*this)(edge);
            bounds = bounds.joined(Rect{0, 0, 1, 1}.mapped(Affine::shift(there.x - 0.5, there.y - 0.5)));
        }
    }
    return bounds;
}

Warp operator*(const Warp& last, const Warp& first) {
    if (last.bend && first.bend) throw UsageError("only one step of a stack can correct a lens's distortion");
    if (first.bend) return {first.inner, *first.bend, last.inner.after(first.outer)};
    Warp both = last;
    both.inner = last.inner.after(first.inner);
    return both;
}

}  // namespace warpshop
