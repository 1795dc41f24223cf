#include "gpu/masks/extent.h"

#include <algorithm>
#include <cmath>

#include "gpu/core/error.h"
#include "gpu/core/filter.h"
#include "gpu/core/selection.h"
#include "gpu/core/spots.h"
#include "gpu/masks/weights.h"

namespace warpshop::masks {
namespace {

/// An upright box in the masks' plane. It begins empty.
struct Bounds {
    Point low{INFINITY, INFINITY};
    Point high{-INFINITY, -INFINITY};

    void take_in(Point point, double margin) {
        low = {std::min(low.x, point.x - margin), std::min(low.y, point.y - margin)};
        high = {std::max(high.x, point.x + margin), std::max(high.y, point.y + margin)};
    }
    Bounds within(Point extent) const {
        return {{std::max(low.x, 0.0), std::max(low.y, 0.0)}, {std::min(high.x, extent.x), std::min(high.y, extent.y)}};
    }
    bool is_empty() const { return low.x >= high.x || low.y >= high.y; }
};

/// Of the part of the source to which a shape can give weight.
Bounds bounds_of(const Shape& shape, const MaskSpace& space) {
    Bounds bounds;
    if (!shape.invert && (shape.form == Form::rectangle || shape.form == Form::ellipse)) {
        const ShapeBox box = ShapeBox::of(shape, space);
        const auto [x, y] = box.half_size;
        for (const Point corner : {Point{x, y}, {-x, y}, {x, -y}, {-x, -y}})
            bounds.take_in(box.to_plane()(corner), shape.feather);
    } else if (!shape.invert && shape.form == Form::brush) {
        for (const Stroke* stroke : shape.strokes.list()) {
            for (const StrokePoint& point : stroke->points) {
                if (!stroke->erase) bounds.take_in(space.from_fractions({point.x, point.y}), stroke->radius);
            }
        }
    } else if (!shape.invert && shape.form == Form::object && shape.selection.content->outline) {
        if (const auto corners = shape.selection.content->outline->bounds()) {
            for (const Point corner : *corners) bounds.take_in(space.from_fractions(corner), 0);
        }
    } else {
        bounds = {{}, space.extent};
    }
    return bounds.within(space.extent);
}

bool adds_to(const Mask& mask, const Shape& shape) {
    return shape.combine == Combine::add || (&shape == mask.data() && shape.combine == Combine::intersect);
}

/// The most that the mask can be at a pixel, whatever the picture holds and wherever the brushes went.
float most_weight(std::span<const PlacedShape> shapes, int x, int y) {
    float mask = shapes.front().start();
    for (const PlacedShape& shape : shapes) {
        shape.visit_form([&](auto form) {
            constexpr bool is_known = form == Form::gradient || form == Form::rectangle || form == Form::ellipse;
            const float best = shape.invert == (shape.combine == Combine::subtract) ? 1 : 0;
            mask = shape.combined(mask, is_known ? shape.weight<form>(x, y, Rgb(), 0.F) : best);
        });
    }
    return mask;
}

/// Tries a grid of pixels, the middle one included.
bool has_weight_in(const Bounds& bounds, std::span<const PlacedShape> shapes, const ImageInfo& source) {
    constexpr int probes = 65;
    const double longer = std::max(source.width, source.height);
    const auto pixel = [longer](int probe, double low, double high) {
        return static_cast<int>(longer * (low + (high - low) * (probe + 0.5) / probes));
    };
    for (int probe = 0; probe < probes * probes && !bounds.is_empty(); ++probe) {
        const int x = pixel(probe % probes, bounds.low.x, bounds.high.x);
        if (most_weight(shapes, x, pixel(probe / probes, bounds.low.y, bounds.high.y)) > 0) return true;
    }
    return false;
}

/// What of a step covers no pixel, or nothing.
std::string missing_part(const Step& step, const ImageInfo& source) {
    const MaskSpace space = MaskSpace::of({}, source);
    for (const Parameter& parameter : step.filter->parameters) {
        if (parameter.type != ParameterType::spots) continue;
        const auto misses = [&](const Spot& spot) {
            Bounds bounds;
            bounds.take_in(space.from_fractions(spot.center), spot.radius);
            return bounds.within(space.extent).is_empty();
        };
        if (std::ranges::all_of(step.get<Spots>(parameter.id), misses)) return "its spot";
    }
    if (step.mask.empty()) return {};
    const std::vector<PlacedShape> placed = place_shapes(step.mask, space);
    bool covers = has_weight_in({{}, space.extent}, placed, source);
    for (size_t index = 0; index < placed.size(); ++index) {
        const Bounds bounds = bounds_of(step.mask[index], space);
        if (adds_to(step.mask, step.mask[index]) && !has_weight_in(bounds, {&placed[index], 1}, source))
            return "mask shape " + std::to_string(index + 1);
        covers = covers || has_weight_in(bounds, placed, source);
    }
    return covers ? "" : "its mask";
}

}  // namespace

double largest_shape_pixels(const Mask& mask, const MaskSpace& space) {
    double longest = 0;
    for (const Shape& shape : mask) {
        const Bounds bounds = bounds_of(shape, space);
        if (adds_to(mask, shape) && !bounds.is_empty())
            longest = std::max({longest, bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y});
    }
    const Affine map = space.typical();
    return (longest > 0 ? longest : 1) / std::min(std::hypot(map.xx, map.yx), std::hypot(map.xy, map.yy));
}

bool may_reach(const Mask& mask, const MaskSpace& space, const Rect& part) {
    const auto shape_reaches = [&](const Shape& shape) {
        const bool is_bounded = shape.form == Form::rectangle || shape.form == Form::ellipse;
        if (shape.invert || (!is_bounded && shape.form != Form::gradient)) return true;
        // Rectangles count in whole numbers.
        constexpr double fine = 4096;
        const Rect seen =
            (Affine::scale(fine, fine) * plane_to_shape(shape, space) * space.from_picture).bounds_of(part.grown(1));
        if (!is_bounded) return seen.left <= fine;
        const Point half = ShapeBox::of(shape, space).half_size;
        return seen.meets(Rect{-1, -1, 1, 1}
                              .mapped(Affine::scale(fine * (half.x + shape.feather), fine * (half.y + shape.feather)))
                              .grown(1));
    };
    return mask.empty() || mask.front().combine != Combine::add || std::ranges::any_of(mask, [&](const Shape& shape) {
               return shape.combine == Combine::add && shape_reaches(shape);
           });
}

void check_hiding(std::span<const Step> steps, const ImageInfo& source, bool are_masked) {
    for (const Step& step : steps) {
        if (!step.enabled) continue;
        const bool is_masked = are_masked || !step.mask.empty();
        check_hiding(step.members, source, is_masked);
        if (step.filter->fills_mask && !is_masked)
            throw UsageError(step.filter->id + ": it needs a mask, which says what to take out");
        const std::string part = step.hides() ? missing_part(step, source) : std::string();
        if (part.empty()) continue;
        throw UsageError(step.filter->id + ": " + part +
                         " covers no pixel of the picture, so it hides nothing; places are fractions of the width and "
                         "the height, from 0 to 1");
    }
}

}  // namespace warpshop::masks
