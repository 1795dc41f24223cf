#include "gpu/masks/trails.h"

#include <algorithm>
#include <cfloat>
#include <span>

namespace warpshop::masks {
namespace {

/// As many as a warp has lanes.
constexpr int most_trail_legs = 32;

class LegMaker {
public:
    LegMaker(const MaskSpace& space, const Job& job)
        : space_(space),
          origin_{1.0 * job.left, 1.0 * job.top},
          pixel_(space.typical().magnification()),
          info_(job.output.info) {}

    /// The stroke without the points that lie so nearly on a line that no weight changes by a quarter of an 8-bit
    /// level.
    Stroke thinned(const Stroke& stroke) const {
        // Of a run of points, which bounds the search.
        constexpr size_t longest_run = 256;
        const std::vector<StrokePoint>& points = stroke.points;
        Stroke thin{{points.front()}, stroke.radius, stroke.hardness, stroke.flow, stroke.erase};
        for (size_t first = 0, last = 1; last < points.size(); first = last++) {
            while (last + 1 < points.size() && last - first < longest_run &&
                   points[last].pressure == points[first].pressure &&
                   points[last + 1].pressure == points[first].pressure)
                ++last;
            add_corners(std::span(points).subspan(first, last - first + 1), rim_of(stroke) / 1600, thin.points);
        }
        return thin;
    }

    Leg operator()(const Stroke& stroke, const StrokePoint& first, const StrokePoint& second) const {
        const Point from = space_.from_fractions({first.x, first.y});
        const Point to = space_.from_fractions({second.x, second.y});
        const Point along{to.x - from.x, to.y - from.y};
        const double length = std::hypot(along.x, along.y);
        const double rim = rim_of(stroke);
        return {reach(from, to, stroke.radius),
                {static_cast<float>(from.x), static_cast<float>(from.y)},
                {static_cast<float>(along.x), static_cast<float>(along.y)},
                length < least_mask_length ? 0 : static_cast<float>(1 / (length * length)),
                static_cast<float>(stroke.flow * first.pressure),
                static_cast<float>(stroke.flow * (second.pressure - first.pressure)),
                static_cast<float>(stroke.radius - rim),
                static_cast<float>(1 / rim)};
    }

private:
    /// The hardest brush still fades over one pixel.
    double rim_of(const Stroke& stroke) const { return std::max((1 - stroke.hardness) * stroke.radius, pixel_); }

    /// Douglas-Peucker simplification. The run's first point is there already.
    void add_corners(std::span<const StrokePoint> run, double tolerance, std::vector<StrokePoint>& corners) const {
        const Point from = space_.from_fractions({run.front().x, run.front().y});
        const Point to = space_.from_fractions({run.back().x, run.back().y});
        const Point along{to.x - from.x, to.y - from.y};
        const double square_length = std::max(along.x * along.x + along.y * along.y, DBL_MIN);
        size_t corner = 0;
        double farthest = tolerance * tolerance;
        for (size_t index = 1; index + 1 < run.size(); ++index) {
            const Point place = space_.from_fractions({run[index].x, run[index].y});
            const Point off{place.x - from.x, place.y - from.y};
            const double part = std::clamp((off.x * along.x + off.y * along.y) / square_length, 0.0, 1.0);
            const double square_distance = std::pow(off.x - part * along.x, 2) + std::pow(off.y - part * along.y, 2);
            if (square_distance <= farthest) continue;
            farthest = square_distance;
            corner = index;
        }
        if (corner == 0) return corners.push_back(run.back());
        add_corners(run.first(corner + 1), tolerance, corners);
        add_corners(run.subspan(corner), tolerance, corners);
    }

    /// A bend curves a straight leg, and may widen it a little more between the points that are tried.
    Rect reach(Point from, Point to, double radius) const {
        const bool bends = !space_.from_picture.is_affine();
        const int pieces =
            bends ? 1 + static_cast<int>(std::min(32 * std::hypot(to.x - from.x, to.y - from.y), 256.0)) : 1;
        const double margin = bends ? 1.5 * radius + 0.002 : radius;
        Rect bounds;
        for (int piece = 0; piece <= pieces; ++piece) {
            const Point point{std::lerp(from.x, to.x, 1.0 * piece / pieces),
                              std::lerp(from.y, to.y, 1.0 * piece / pieces)};
            const Affine back = space_.around(point).inverse();
            const Point middle = back(point);
            const Affine to_box =
                Affine::shift(middle.x - origin_.x, middle.y - origin_.y) *
                Affine::scale(margin * std::hypot(back.xx, back.xy) + 1, margin * std::hypot(back.yx, back.yy) + 1);
            bounds = bounds.joined(Rect{-1, -1, 1, 1}.mapped(to_box));
        }
        return {std::clamp(bounds.left, 0, info_.width), std::clamp(bounds.top, 0, info_.height),
                std::clamp(bounds.right, 0, info_.width), std::clamp(bounds.bottom, 0, info_.height)};
    }

    MaskSpace space_;
    Point origin_;
    /// A pixel's side in the plane.
    double pixel_;
    ImageInfo info_;
};

Stroke made_solid(Stroke stroke) {
    stroke.hardness = stroke.flow = 1;
    for (StrokePoint& point : stroke.points) point.pressure = 1;
    return stroke;
}

}  // namespace

Trails::Trails(const Painting& painting, const Job& job) {
    const LegMaker make_leg(painting.space, job);
    const Rect output = Rect::of(job.output.info);
    int number = 0;
    for (const Stroke* drawn : painting.strokes.list(painting.skipped)) {
        ++number;
        const Stroke stroke = painting.solid ? make_leg.thinned(made_solid(*drawn)) : make_leg.thinned(*drawn);
        const std::vector<StrokePoint>& points = stroke.points;
        const size_t last = points.size() - 1;
        for (size_t index = 0; index < std::max<size_t>(last, 1); ++index) {
            const Leg leg = make_leg(stroke, points[index], points[std::min(index + 1, last)]);
            if (!leg.reach.meets(output)) continue;
            const int place = static_cast<int>(legs.size());
            legs.push_back(leg);
            if (list.empty() || list.back().stroke != number || place - list.back().first_leg == most_trail_legs) {
                list.push_back({leg.reach, place, place, number, stroke.erase});
            }
            list.back().reach = list.back().reach.joined(leg.reach);
            ++list.back().end_leg;
        }
    }
}

}  // namespace warpshop::masks
