#include "tests/gpu/masks/plain_masks.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "gpu/core/filter.h"
#include "gpu/core/pixel_difference.h"

namespace warpshop::test {
namespace {

using Color = std::array<double, 3>;
/// In pixels.
using Spot = std::complex<double>;

double falling(double t) {
    t = std::clamp(t, 0.0, 1.0);
    return 1 - (3 * t * t - 2 * t * t * t);
}

double fading(double outside, double feather) {
    return outside <= 0 ? 1 : feather == 0 ? 0 : falling(outside / feather);
}

double luma(const Color& c) { return 0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2]; }

class PlainShapes {
public:
    explicit PlainShapes(const ImageInfo& info) : info_(info), longer_(std::max(info.width, info.height)) {}

    double mask(const Mask& shapes, Spot spot, const Color& input) const {
        double m = !shapes.empty() && shapes[0].combine == Combine::add ? 0 : 1;
        for (const Shape& shape : shapes) {
            const double s = shape.invert ? 1 - weight(shape, spot, input) : weight(shape, spot, input);
            m = shape.combine == Combine::add ? std::max(m, s) : m * (shape.combine == Combine::subtract ? 1 - s : s);
        }
        return m;
    }

private:
    Spot at(Point point) const { return {point.x * info_.width, point.y * info_.height}; }

    double weight(const Shape& shape, Spot spot, const Color& input) const {
        const Spot from = at(shape.from);
        const Spot to = at(shape.to);
        const Spot turn_back = std::polar(1.0, shape.angle * std::numbers::pi / 180);
        const double feather = shape.feather * longer_;
        switch (shape.form) {
            case Form::gradient:
                return falling(((spot - from) / (to - from)).real());
            case Form::rectangle: {
                const Spot own = (spot - (from + to) / 2.0) * turn_back;
                const Spot half = (to - from) / 2.0;
                return fading(std::hypot(std::max(std::abs(own.real()) - std::abs(half.real()), 0.0),
                                         std::max(std::abs(own.imag()) - std::abs(half.imag()), 0.0)),
                              feather);
            }
            case Form::ellipse: {
                const Spot own = (spot - at(shape.center)) * turn_back;
                const auto edge = [&](double margin) {
                    return 1 / std::hypot(std::cos(std::arg(own)) / (shape.radii.x * longer_ + margin),
                                          std::sin(std::arg(own)) / (shape.radii.y * longer_ + margin));
                };
                return fading(std::abs(own) - edge(0), edge(feather) - edge(0));
            }
            case Form::tones:
                return fading(std::max(shape.low - luma(input), luma(input) - shape.high), shape.feather);
            case Form::color: {
                const Color apart{input[0] - shape.color[0], input[1] - shape.color[1], input[2] - shape.color[2]};
                const double y = luma(apart);
                return fading(std::hypot((apart[2] - y) / 1.8556, (apart[0] - y) / 1.5748, y / 2) - shape.range,
                              shape.feather);
            }
            case Form::brush:
            case Form::object:
                break;
        }
        double painted = 0;
        for (const Stroke* stroke : shape.strokes.list()) {
            const double s = strength(*stroke, spot);
            painted = stroke->erase ? painted * (1 - s) : 1 - (1 - painted) * (1 - s);
        }
        return painted;
    }

    double strength(const Stroke& stroke, Spot spot) const {
        const double radius = stroke.radius * longer_;
        const double rim = std::max((1 - stroke.hardness) * radius, 1.0);
        double most = 0;
        for (size_t index = stroke.points.size() > 1 ? 1 : 0; index < stroke.points.size(); ++index) {
            const StrokePoint& first = stroke.points[std::max<size_t>(index, 1) - 1];
            const StrokePoint& second = stroke.points[index];
            const Spot from = at({first.x, first.y});
            const Spot along = at({second.x, second.y}) - from;
            const double part = along == 0.0 ? 0 : std::clamp(((spot - from) / along).real(), 0.0, 1.0);
            const double pressure = std::lerp(first.pressure, second.pressure, part);
            most = std::max(
                most, stroke.flow * pressure * falling((std::abs(spot - from - part * along) - radius + rim) / rim));
        }
        return most;
    }

    ImageInfo info_;
    double longer_;
};

double lum(const Color& c) { return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2]; }

Color set_lum(Color c, double l) {
    const double d = l - lum(c);
    for (double& value : c) value += d;
    const double low = std::ranges::min(c);
    const double high = std::ranges::max(c);
    for (double& value : c) {
        if (low < -1e-12) value = l + (value - l) * l / (l - low);
        if (high > 1 + 1e-12) value = l + (value - l) * (1 - l) / (high - l);
    }
    return c;
}

double separable(BlendMode mode, double b, double s) {
    const auto screen = [](double one, double other) { return 1 - (1 - one) * (1 - other); };
    const double d = b <= 0.25 ? 16 * b * b * b - 12 * b * b + 4 * b : std::sqrt(b);
    switch (mode) {
        case BlendMode::multiply:
            return b * s;
        case BlendMode::screen:
            return screen(b, s);
        case BlendMode::overlay:
            return b <= 0.5 ? s * 2 * b : screen(s, 2 * b - 1);
        case BlendMode::soft_light:
            return b + (2 * s - 1) * (s <= 0.5 ? b * (1 - b) : d - b);
        case BlendMode::darken:
            return std::min(b, s);
        case BlendMode::lighten:
            return std::max(b, s);
        case BlendMode::difference:
            return std::abs(b - s);
        default:
            return s;
    }
}

Color blended(BlendMode mode, const Color& b, const Color& s) {
    if (mode == BlendMode::color) return set_lum(s, lum(b));
    if (mode == BlendMode::luminosity) return set_lum(b, lum(s));
    return {separable(mode, b[0], s[0]), separable(mode, b[1], s[1]), separable(mode, b[2], s[2])};
}

std::pair<Color, double> fractions_at(const Image& image, int x, int y) {
    const Levels levels = read_levels(image.view(), x, y);
    const double full = image.info().full_scale();
    return {{levels.c[0] / full, levels.c[1] / full, levels.c[2] / full},
            image.info().has_alpha ? levels.c[3] / full : 1};
}

}  // namespace

Image plain_blend(const Step& step, const Image& input, const Image& filtered) {
    Image result(output_info(step, input.info()));
    const ImageInfo& info = result.info();
    const PlainShapes shapes(info);
    visit_kind(info, [&]<class K>(K) {
        for (int y = 0; y < info.height; ++y) {
            for (int x = 0; x < info.width; ++x) {
                const auto [back, back_alpha] = fractions_at(input, x, y);
                const auto [top, top_alpha] = fractions_at(filtered, x, y);
                const double weight = step.opacity * shapes.mask(step.mask, {x + 0.5, y + 0.5}, back);
                const Color mixed = blended(step.blend, back, top);
                const double alpha = std::lerp(back_alpha, top_alpha, weight);
                for (int c = 0; c < K::channels; ++c) {
                    double value = alpha;
                    if (c < 3 && alpha > 0)
                        value = std::lerp(back[c] * back_alpha, mixed[c] * top_alpha, weight) / alpha;
                    value *= info.full_scale();
                    result.view().row<typename K::Pixel>(y)[x].c[c] =
                        static_cast<typename K::Sample>(info.depth() == Depth::f32 ? value : std::round(value));
                }
            }
        }
    });
    return result;
}

}  // namespace warpshop::test
