#include "app/files/measured.h"

#include <QRegularExpression>
#include <algorithm>

#include "app/files/metadata/description.h"
#include "app/files/metadata/exif.h"
#include "gpu/core/group.h"
#include "gpu/core/pixel_difference.h"

namespace warpshop {
namespace {

constexpr int sampled_side = 320;
/// A fraction of full scale is never as high as this.
constexpr double least_measured_level = 8;

bool holds_measured_floats(const ImageView& picture, const Origin& origin) {
    if (picture.info.depth() != Depth::f32 || origin.holds_light || origin.capture) return false;
    return bulk_of(picture).high > least_measured_level;
}

/// What the step's levels are multiplied by for this picture.
double level_factor(const Step& step, const ImageView& picture, const Origin& origin) {
    const double set_on = step.level_scale.full;
    if (set_on > 1 && holds_measured_floats(picture, origin)) return set_on;
    const auto is_measured = [&step](const Parameter& parameter) {
        return parameter.is_level && step.number(parameter.id) > least_measured_level;
    };
    const bool comes_from_floats = set_on == 1 && std::ranges::any_of(step.filter->parameters, is_measured);
    return comes_from_floats && !origin.capture ? 1.0 / picture.info.full_scale() : 1;
}

QString first_match(const QString& text, const char* pattern) {
    return QRegularExpression(pattern).match(text).captured(1).trimmed();
}

QString unit_symbol(const QString& name) {
    static const QRegularExpression micrometre(R"(\A(microns?|micromet(er|re)s?|um|\\u00B5m)\z)",
                                               QRegularExpression::CaseInsensitiveOption);
    return name.isEmpty() || name.contains(micrometre) ? "µm" : name;
}

}  // namespace

ImageView sampled_rows(const ImageView& picture) {
    const int stride = std::max(picture.info.height / sampled_side, 1);
    return {picture.data, picture.pitch * stride,
            with_size(picture.info, picture.info.width, picture.info.height / stride)};
}

ValueRange bulk_of(const ImageView& picture) {
    const ImageView rows = sampled_rows(picture);
    const int stride = std::max(rows.info.width / sampled_side, 1);
    std::vector<float> values;
    for (int y = 0; y < rows.info.height; ++y) {
        for (int x = y % stride; x < rows.info.width; x += stride) {
            const Levels pixel = read_levels(rows, x, y);
            for (int c = 0; c < (rows.info.is_gray() ? 1 : 3) && pixel.c[3] > 0; ++c) {
                if (std::isfinite(pixel.c[c])) values.push_back(pixel.c[c] / rows.info.full_scale());
            }
        }
    }
    const auto ranked = [&](size_t rank) {
        std::nth_element(values.begin(), values.begin() + static_cast<ptrdiff_t>(rank), values.end());
        return values[rank];
    };
    // Where nearly all is one value, the few others are the subject.
    for (const size_t ignored : {values.size() / 1000, size_t{0}}) {
        if (values.empty()) break;
        const ValueRange bulk{ranked(ignored), ranked(values.size() - 1 - ignored)};
        if (bulk.high > bulk.low) return bulk;
    }
    return {};
}

bool needs_display_range(const ImageView& picture, const Metadata& metadata) {
    // A photograph may be meant to be dark.
    const Origin& origin = metadata.origin;
    if (picture.info.depth() == Depth::u8 || origin.holds_light || origin.capture || !metadata.profile.isEmpty())
        return false;
    const auto [low, high] = bulk_of(picture);
    return high - low < 0.13F || high > 2;
}

Stack with_levels_for(Stack stack, const ImageView& picture, const Origin& origin) {
    // After the first such step, the values run from 0 to 1 in any picture.
    bool is_first = true;
    for_each_step(stack.steps, [&](Step& step) {
        if (std::ranges::none_of(step.filter->parameters, &Parameter::is_level)) return;
        const double factor = is_first ? level_factor(step, picture, origin) : 1;
        for (const Parameter& parameter : step.filter->parameters) {
            if (!parameter.is_level || factor == 1) continue;
            const double level = step.number(parameter.id) * factor;
            step.set(parameter.id,
                     std::clamp(factor > 1 ? std::round(level * 1e4) / 1e4 : level, parameter.min, parameter.max));
        }
        step.level_scale = {picture.info.full_scale()};
        is_first = is_first && !step.enabled;
    });
    return stack;
}

bool measures_the_subject(const Metadata& metadata) {
    constexpr double finer_than_print = 2000;
    return metadata.resolution.lacks_unit || metadata.resolution.x >= finer_than_print ||
           (metadata.exif && is_for_programs(exif_description(*metadata.exif)));
}

std::optional<PixelScale> pixel_scale(const Metadata& metadata) {
    const QByteArray description = metadata.exif ? exif_description(*metadata.exif) : QByteArray();
    const QString text = QString::fromUtf8(description);
    const double width = first_match(text, R"re(\bPhysicalSizeX="([^"]*)")re").toDouble();
    const double height = first_match(text, R"re(\bPhysicalSizeY="([^"]*)")re").toDouble();
    if (width > 0 && height > 0)
        return PixelScale{width, height, unit_symbol(first_match(text, R"re(\bPhysicalSizeXUnit="([^"]*)")re"))};

    const Resolution& resolution = metadata.resolution;
    if (!resolution.is_known()) return std::nullopt;
    constexpr double micrometres_an_inch = 25400;
    if (!resolution.lacks_unit) {
        if (!measures_the_subject(metadata)) return std::nullopt;
        return PixelScale{micrometres_an_inch / resolution.x, micrometres_an_inch / resolution.y, "µm"};
    }
    const QString unit = is_imagej_description(description) ? first_match(text, R"(\nunit=([^\n]*))") : QString();
    if (unit.isEmpty() || unit.startsWith("pixel")) return std::nullopt;
    return PixelScale{1 / resolution.x, 1 / resolution.y, unit_symbol(unit)};
}

}  // namespace warpshop
