#pragma once

#include <cmath>
#include "gpu/core/lane.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/core/pixel_map.h"
#include "gpu/present/presenter.h"

/// The colour of one screen pixel, computed alike on the CPU and on a device.
namespace warpshop::present {

using ScreenPixel = Pixel<uint8_t, 4>;

/// Places in a picture are fixed-point: a float is too coarse for a long side, and GeForce cards are slow with doubles.
inline constexpr int fraction_bits = 39;
inline constexpr uint64_t one_pixel = uint64_t{1} << fraction_bits;

/// Rounded up, so that a screen pixel which begins on a pixel's edge does not begin just before it.
inline uint64_t scale_of(int picture_length, int64_t screen_length) {
    return divide_up(picture_length * one_pixel, screen_length);
}

/// What floats are held within before they are averaged, so that one wild value cannot spoil its neighbours.
struct Bounds {
    float least = 0;
    float most = 1;
};

/// A Composition as plain data that a kernel can take.
struct Plan {
    struct Side {
        Layer layer;
        /// Pixels of the picture for each screen pixel.
        uint64_t scale_x;
        uint64_t scale_y;
        Bounds bounds;
        ValueRange range;
    };

    struct Tint {
        /// Empty if no mask is shown.
        ImageView weights;
        /// From a screen pixel to the weights' column and row.
        PixelMap to_weights;
    };

    View view;
    Side left;
    Side right;
    /// Columns before `left_end` show the left side, and those from `right_start` the right.
    int left_end;
    int right_start;
    const float* color_table;
    int color_table_size;
    bool is_linear;
    std::array<float, 9> from_linear;
    Tint tint;
};

inline Plan::Tint make_tint(const MaskLayer& mask, const Placement& place) {
    const Affine to_layer = Affine::scale(1 / static_cast<double>(place.width), 1 / static_cast<double>(place.height)) *
                            Affine::shift(-static_cast<double>(place.left), -static_cast<double>(place.top));
    return {mask.weights,
            PixelMap(Affine::scale(mask.weights.info.width, mask.weights.info.height) * mask.from_layer * to_layer)};
}

/// `color_table` holds the composition's table where the pictures live.
inline Plan make_plan(const Composition& composition, const float* color_table) {
    const auto from_linear = composition.colors ? composition.colors->from_linear : std::nullopt;
    const auto side = [&from_linear](const Layer& layer, ValueRange range) {
        // Linear light is clipped only after its matrix.
        const float reach = brightest_light * (range.high - range.low);
        const Bounds bounds =
            from_linear ? Bounds{range.low - reach, range.low + reach} : Bounds{range.low, range.high};
        return Plan::Side{layer, scale_of(layer.picture.info.width, layer.placement.width),
                          scale_of(layer.picture.info.height, layer.placement.height), bounds, range};
    };
    const View& view = composition.view;
    const int split = split_column(view);
    return {.view = view,
            .left = side(composition.left, view.left_range.value_or(view.range)),
            .right = side(composition.right, view.range),
            .left_end = view.compare == CompareMode::side_by_side ? pane_width(view) : split,
            .right_start = split,
            .color_table = color_table,
            .color_table_size = composition.colors ? composition.colors->size : 0,
            .is_linear = from_linear.has_value(),
            .from_linear = from_linear.value_or(std::array<float, 9>()),
            .tint = composition.mask ? make_tint(*composition.mask, composition.right.placement) : Plan::Tint{}};
}

/// The picture's pixels under a screen pixel, along one axis; the two at the ends may be covered in part.
struct Span {
    int first;
    int last;
    float first_weight;
    float last_weight;

    WARPSHOP_HD float weight(int index) const {
        return index == first ? first_weight : index == last ? last_weight : 1.F;
    }
    WARPSHOP_HD float total() const {
        return first == last ? first_weight : first_weight + last_weight + static_cast<float>(last - first - 1);
    }
};

/// The nearest pixel when zoomed in; all that are covered when zoomed out.
WARPSHOP_HD Span span_under(int64_t offset, uint64_t scale, int size) {
    const auto pixel_at = [size](uint64_t place) {
        return clamp_index(static_cast<int>(place >> fraction_bits), size);
    };
    const uint64_t begin = offset * scale;
    if (scale <= one_pixel) {
        const int nearest = pixel_at(begin + scale / 2);
        return {nearest, nearest, 1.F, 1.F};
    }
    // A float holds 24 bits, and converting from 64 is as slow as a double.
    const auto in_pixels = [](uint64_t length) {
        return static_cast<float>(static_cast<uint32_t>(length >> (fraction_bits - 24))) * 0x1p-24F;
    };
    const uint64_t end = begin + scale;
    const int first = pixel_at(begin);
    const int last = pixel_at(end);
    return {first, last, in_pixels((first + 1) * one_pixel - begin), in_pixels(end - last * one_pixel)};
}

struct Footprint {
    Span across;
    Span down;
};

WARPSHOP_HD bool covers(const Plan::Side& side, int x, int y) {
    const Placement& place = side.layer.placement;
    return x >= place.left && x < place.left + place.width && y >= place.top && y < place.top + place.height;
}

WARPSHOP_HD Span span_across(const Plan::Side& side, int x) {
    return span_under(x - side.layer.placement.left, side.scale_x, side.layer.picture.info.width);
}

WARPSHOP_HD Span span_down(const Plan::Side& side, int y) {
    return span_under(y - side.layer.placement.top, side.scale_y, side.layer.picture.info.height);
}

/// NaN becomes 0.
template <class Real>
WARPSHOP_HD Real shown_level(const Real& level, Bounds bounds) {
    return select(level > bounds.least, at_most(level, bounds.most), select(level <= bounds.least, bounds.least, 0));
}

/// Adds a pixel to weighted sums of the planes: colour times alpha, where there is alpha.
template <class K, class Real>
WARPSHOP_HD void add_to_average(LevelsOf<Real>& sums, const LevelsOf<Real>& pixel, const Real& share, Bounds bounds) {
    constexpr bool is_float = std::is_same_v<typename K::Sample, float>;
    const Real weight = K::has_alpha ? share * (is_float ? shown_level(pixel.c[3], {}) : pixel.c[3]) : share;
    if constexpr (K::has_alpha) sums.c[3] += weight;
    for (int color = 0; color < K::Pixel::colors; ++color)
        sums.c[color] += weight * (is_float ? shown_level(pixel.c[color], bounds) : pixel.c[color]);
}

/// From those sums to straight values from 0 to 1.
template <class K, class Real>
WARPSHOP_HD LevelsOf<Real> finish_average(const LevelsOf<Real>& sums, const Real& weight) {
    const Real full_weight = weight * full_scale<typename K::Sample>;
    if constexpr (K::has_alpha) {
        const Real scale = select(sums.c[3] > 0, 1 / (sums.c[3] * full_scale<typename K::Sample>), 0);
        return {{sums.c[0] * scale, sums.c[1] * scale, sums.c[2] * scale, sums.c[3] / full_weight}};
    } else {
        const Real scale = 1 / full_weight;
        return {{sums.c[0] * scale, sums.c[K::planes / 2] * scale, sums.c[K::planes - 1] * scale, 1.F}};
    }
}

template <class K>
WARPSHOP_HD Levels average_of_kind(const ImageView& picture, const Footprint& area, Bounds bounds) {
    Levels sums{};
    for (int y = area.down.first; y <= area.down.last; ++y) {
        const auto* row = picture.row<const typename K::Pixel>(y);
        const float row_weight = area.down.weight(y);
        for (int x = area.across.first; x <= area.across.last; ++x) {
            const typename K::Pixel pixel = row[x];
            Levels levels{};
            for (int channel = 0; channel < K::channels; ++channel) levels.c[channel] = pixel.c[channel];
            add_to_average<K>(sums, levels, row_weight * area.across.weight(x), bounds);
        }
    }
    return finish_average<K>(sums, area.across.total() * area.down.total());
}

template <class T>
WARPSHOP_HD Levels average_of_depth(const ImageView& picture, const Footprint& area, Bounds bounds) {
    if (picture.info.is_gray()) return average_of_kind<Kind<T, 1>>(picture, area, bounds);
    if (picture.info.has_alpha) return average_of_kind<Kind<T, 4>>(picture, area, bounds);
    return average_of_kind<Kind<T, 3>>(picture, area, bounds);
}

/// The mean of what a side shows at a screen pixel that it covers.
WARPSHOP_HD Levels average(const Plan::Side& side, int x, int y) {
    const ImageView& picture = side.layer.picture;
    const Footprint area{span_across(side, x), span_down(side, y)};
    if (picture.info.depth() == Depth::u8) return average_of_depth<uint8_t>(picture, area, side.bounds);
    if (picture.info.depth() == Depth::u16) return average_of_depth<uint16_t>(picture, area, side.bounds);
    return average_of_depth<float>(picture, area, side.bounds);
}

template <class Real>
WARPSHOP_HD Real table_coordinate(const Plan& plan, const LevelsOf<Real>& stored, int axis) {
    if (!plan.is_linear) return held_within(stored.c[axis], 0, 1);
    Real light = 0;
    for (int color = 0; color < 3; ++color) light += plan.from_linear[3 * axis + color] * stored.c[color];
    return square_root(held_within(light, 0, 1));
}

/// Trilinear interpolation in the colour table.
template <class Real>
WARPSHOP_HD LevelsOf<Real> to_monitor(const Plan& plan, const LevelsOf<Real>& stored) {
    const int size = plan.color_table_size;
    Real first_point = 0;
    Real fraction[3];
    for (int axis = 2; axis >= 0; --axis) {
        const Real position = table_coordinate(plan, stored, axis) * static_cast<float>(size - 1);
        const Real cell = at_most(whole_part(position), static_cast<float>(size - 2));
        fraction[axis] = position - cell;
        first_point = first_point * static_cast<float>(size) + cell;
    }
    LevelsOf<Real> shown{{0.F, 0.F, 0.F, stored.c[3]}};
    for (int corner = 0; corner < 8; ++corner) {
        Real weight = 1.F;
        ptrdiff_t offset = 0;
        for (int axis = 2; axis >= 0; --axis) {
            const int upper = (corner >> axis) & 1;
            weight *= upper != 0 ? fraction[axis] : 1.F - fraction[axis];
            offset = offset * size + upper;
        }
        for (int color = 0; color < 3; ++color)
            shown.c[color] += weight * look_up(plan.color_table + 3 * offset + color, 3 * first_point);
    }
    return shown;
}

WARPSHOP_HD ScreenPixel to_screen(const Levels& color) {
    return {{to_sample<uint8_t>(255.F * color.c[0]), to_sample<uint8_t>(255.F * color.c[1]),
             to_sample<uint8_t>(255.F * color.c[2]), 255}};
}

WARPSHOP_HD ScreenPixel backdrop() { return {{backdrop_level, backdrop_level, backdrop_level, 255}}; }

WARPSHOP_HD float mask_weight(const Plan::Tint& tint, float x, int y) {
    const auto [column, row] = tint.to_weights.at(x, static_cast<float>(y));
    const ImageInfo& info = tint.weights.info;
    if (column < 0 || row < 0 || column >= static_cast<float>(info.width) || row >= static_cast<float>(info.height))
        return 0;
    return static_cast<float>(tint.weights.row<const uint8_t>(static_cast<int>(row))[static_cast<int>(column)]) *
           (1.F / 255);
}

template <class Real>
WARPSHOP_HD void mark_clipping(const LevelsOf<Real>& stored, LevelsOf<Real>& color) {
    // An average of equal values is off by less than this, which is less than a level of 16 bits.
    constexpr float rounding = 1e-5F;
    const auto is_white = at_least(stored.c[0], at_least(stored.c[1], stored.c[2])) >= 1 - rounding;
    const auto is_black = at_most(stored.c[0], at_most(stored.c[1], stored.c[2])) <= rounding;
    const float blue[] = {0, 0.4F, 1};
    for (int channel = 0; channel < 3; ++channel)
        color.c[channel] =
            select(is_white, channel == 0 ? 1.F : 0.F, select(is_black, blue[channel], color.c[channel]));
}

/// The gray of the checkerboard, which moves with the picture.
template <class Real>
WARPSHOP_HD Real checker_at(const Plan& plan, const Placement& place, const Real& x, int y) {
    const int size = plan.view.checker_size;
    const int64_t row = (y - place.top) / size;
    const auto phase = static_cast<float>((row * size - place.left) % (2 * size) + 2 * size);
    const Real pairs = (x + (phase + 0.5F)) / static_cast<float>(2 * size);
    return select(pairs - whole_part(pairs) < 0.5F, 0.6F, 0.4F);
}

/// A side's average in the monitor's colours, from 0 to 1.
template <class Real>
WARPSHOP_HD LevelsOf<Real> shade(const Plan& plan, const Plan::Side& side, LevelsOf<Real> stored, const Real& x,
                                 int y) {
    if (const ValueRange range = side.range; !range.is_whole()) {
        for (int channel = 0; channel < 3; ++channel)
            stored.c[channel] = (stored.c[channel] - range.low) / (range.high - range.low);
    }
    LevelsOf<Real> color = plan.color_table_size > 0 ? to_monitor(plan, stored) : stored;
    if (plan.view.marks_clipping) mark_clipping(stored, color);
    if (side.layer.picture.info.has_alpha) {
        const Real square = checker_at(plan, side.layer.placement, x, y);
        for (int channel = 0; channel < 3; ++channel)
            color.c[channel] = square + (color.c[channel] - square) * color.c[3];
    }
    if (plan.tint.weights.data != nullptr) {
        const Real red = 0.5F * lane_by_lane([&](float column) { return mask_weight(plan.tint, column, y); }, x);
        for (int channel = 0; channel < 3; ++channel)
            color.c[channel] += red * ((channel == 0 ? 1.F : 0.F) - color.c[channel]);
    }
    return color;
}

/// Raises each colour of `largest` to the distance of the two pixels; alpha raises all three.
WARPSHOP_HD void raise_to_distance(Levels& largest, const Levels& first, const Levels& second) {
    const float alpha = level_distance(first.c[3], second.c[3]);
    for (int color = 0; color < 3; ++color) {
        const float own = level_distance(first.c[color], second.c[color]);
        const float distance = own > alpha ? own : alpha;
        largest.c[color] = distance > largest.c[color] ? distance : largest.c[color];
    }
}

/// The largest difference under the screen pixel, not the mean, so that a single wrong pixel shows at any zoom.
/// Sides of two sizes have no common pixels; there it is the difference of what each would show.
WARPSHOP_HD ScreenPixel difference_pixel(const Plan& plan, int x, int y) {
    const bool has_left = covers(plan.left, x, y);
    const bool has_right = covers(plan.right, x, y);
    if (!has_left && !has_right) return backdrop();

    const ImageView& left = plan.left.layer.picture;
    const ImageView& right = plan.right.layer.picture;
    Levels largest{};
    float gain = plan.view.difference_gain;
    if (has_left && has_right && left.info.width == right.info.width && left.info.height == right.info.height) {
        const ImageInfo& deep = deeper(left.info, right.info);
        const Footprint area{span_across(plan.right, x), span_down(plan.right, y)};
        for (int row = area.down.first; row <= area.down.last; ++row) {
            for (int column = area.across.first; column <= area.across.last; ++column) {
                if (area.down.weight(row) * area.across.weight(column) < 1e-6F) continue;
                raise_to_distance(largest, read_levels(left, column, row, deep.depth()),
                                  read_levels(right, column, row, deep.depth()));
            }
        }
        gain /= deep.full_scale();
    } else {
        raise_to_distance(largest, has_left ? average(plan.left, x, y) : Levels{},
                          has_right ? average(plan.right, x, y) : Levels{});
    }
    for (float& distance : largest.c) distance *= gain;
    return to_screen(largest);
}

WARPSHOP_HD ScreenPixel screen_pixel(const Plan& plan, int x, int y) {
    if (plan.view.compare == CompareMode::difference) return difference_pixel(plan, x, y);
    const Plan::Side& side = x < plan.left_end ? plan.left : plan.right;
    if ((x >= plan.left_end && x < plan.right_start) || !covers(side, x, y)) return backdrop();
    return to_screen(shade(plan, side, average(side, x, y), place_of(x), y));
}

}  // namespace warpshop::present
