#include "app/document/mask_picking.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "gpu/core/color_conversion.h"
#include "gpu/core/pixel_difference.h"
#include "gpu/filters/registry.h"

namespace warpshop {
namespace {

constexpr double most_samples_across = 64;
/// What a click adds around the value under it.
constexpr double picked_margin = 0.08;

using Rgb = std::array<double, 3>;

std::vector<Rgb> colors_of(const ImageView& samples, ColorSpace space) {
    const ColorConversion to_srgb(space == ColorSpace::managed ? samples.info.colors : Colors(), {});
    std::vector<Rgb> colors;
    for (int y = 0; y < samples.info.height; ++y) {
        for (int x = 0; x < samples.info.width; ++x) {
            const Levels levels = read_levels(samples, x, y);
            const double full = samples.info.full_scale();
            for (double& fraction :
                 colors.emplace_back(to_srgb({levels.c[0] / full, levels.c[1] / full, levels.c[2] / full})))
                fraction = std::fmin(std::fmax(fraction, 0.0), 1.0);
        }
    }
    return colors;
}

double luma_of(const Rgb& color) { return 0.2126 * color[0] + 0.7152 * color[1] + 0.0722 * color[2]; }

/// As the `color` shape measures it.
double color_distance(const Rgb& one, const Rgb& other) {
    const Rgb apart{one[0] - other[0], one[1] - other[1], one[2] - other[2]};
    const double luma = luma_of(apart);
    return std::hypot((apart[2] - luma) / 1.8556, (apart[0] - luma) / 1.5748, luma / 2);
}

/// The value of `measure` that this part of the colours stays below.
template <class Measure>
double quantile_of(const std::vector<Rgb>& colors, double part, const Measure& measure) {
    std::vector<double> values(colors.size());
    std::ranges::transform(colors, values.begin(), measure);
    std::ranges::sort(values);
    return values[std::lround(part * static_cast<double>(values.size() - 1))];
}

double in_thousandths(double value) { return std::round(std::clamp(value, 0.0, 1.0) * 1000) / 1000; }

}  // namespace

Stack sampling_stack(const Stack& stack, size_t step, const ImageInfo& source, const QRectF& area) {
    const std::span<const Step> steps = stack.steps;
    const ImageInfo input = output_info(steps.first(step), source);
    const Warp to_input = to_source(steps.subspan(step), input);
    const Point one = to_input({area.left(), area.top()});
    const Point other = to_input({area.right(), area.bottom()});

    Step crop(find_filter("crop"));
    Step thin_out = parse_step("resize:filter=nearest");
    const auto cover = [&](const char* start, const char* length, double from, double to, int size) {
        const double first = std::clamp(std::floor(std::min(from, to)), 0.0, size - 1.0);
        const double count = std::clamp(std::floor(std::max(from, to)), first, size - 1.0) - first + 1;
        crop.set(start, first);
        crop.set(length, count);
        thin_out.set(length, std::min(count, most_samples_across));
    };
    cover("x", "width", one.x, other.x, input.width);
    cover("y", "height", one.y, other.y, input.height);
    return joined({{steps.begin(), steps.first(step).end()}, stack.precision}, {{crop, thin_out}});
}

Shape picked_shape(Form form, const ImageView& samples, ColorSpace space) {
    const std::vector<Rgb> colors = colors_of(samples, space);
    Shape shape{.form = form, .feather = picked_margin, .follows_edges = true};
    if (form == Form::tones) {
        shape.low = in_thousandths(quantile_of(colors, 0.05, luma_of) - picked_margin);
        shape.high = in_thousandths(quantile_of(colors, 0.95, luma_of) + picked_margin);
        return shape;
    }
    for (size_t channel = 0; channel < shape.color.size(); ++channel) {
        shape.color[channel] =
            in_thousandths(quantile_of(colors, 0.5, [channel](const Rgb& color) { return color[channel]; }));
    }
    const auto distance = [&shape](const Rgb& color) { return color_distance(color, shape.color); };
    shape.range = in_thousandths(quantile_of(colors, 0.9, distance) + picked_margin / 2);
    return shape;
}

}  // namespace warpshop
