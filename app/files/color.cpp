#include "app/files/color.h"

#include <QFile>
#include <array>
#include <cmath>

#include "app/files/profile.h"
#include "gpu/core/error.h"

namespace warpshop {
namespace {

/// Every fifth 8-bit level is then a point of the table.
constexpr int table_size = 52;

std::vector<float> grid_colors(int size) {
    std::vector<float> rgb;
    rgb.reserve(size_t{3} * size * size * size);
    const auto level = [size](int index) { return static_cast<float>(index) / static_cast<float>(size - 1); };
    for (int blue = 0; blue < size; ++blue) {
        for (int green = 0; green < size; ++green) {
            for (int red = 0; red < size; ++red) rgb.insert(rgb.end(), {level(red), level(green), level(blue)});
        }
    }
    return rgb;
}

std::vector<float> converted(std::vector<float> rgb, const ColorTransform& transform) {
    transform.convert(rgb.data(), rgb.data(), rgb.size() / 3);
    for (float& level : rgb) level = std::fmin(std::fmax(level, 0.F), 1.F);
    return rgb;
}

/// The many sRGB profiles in use differ in their last digits.
bool changes_nothing(const ColorTransform& transform) {
    const std::vector<float> colors = grid_colors(9);
    return std::ranges::equal(colors, converted(colors, transform),
                              [](float before, float after) { return std::abs(before - after) < 1.5F / 255; });
}

/// The table is then that of a gamma of 2, in primaries that are as wide as the monitor is likely to need.
std::shared_ptr<const ColorTable> table_for_linear(const QByteArray& profile, const QByteArray& monitor_profile) {
    ColorStatement between = monitor_profile.isEmpty() ? ColorStatement() : wide_colors();
    const auto with_gamma = [&between](double gamma) {
        between.curve = ColorStatement::Gamma{gamma};
        return open_profile(profile_of(between));
    };
    const ColorTransform matrix(open_profile(profile), TYPE_RGB_FLT, with_gamma(1), TYPE_RGB_FLT);
    const ColorTransform rest(with_gamma(2), TYPE_RGB_FLT, open_profile(monitor_profile), TYPE_RGB_FLT);
    if (!matrix || !rest) return nullptr;
    std::array<float, 9> columns{1, 0, 0, 0, 1, 0, 0, 0, 1};
    matrix.convert(columns.data(), columns.data(), 3);
    std::array<float, 9> rows{};
    for (size_t index = 0; index < rows.size(); ++index) rows.at(index) = columns.at(index % 3 * 3 + index / 3);
    return std::make_shared<ColorTable>(ColorTable{table_size, converted(grid_colors(table_size), rest), rows});
}

}  // namespace

std::shared_ptr<const ColorTable> make_color_table(const QByteArray& picture_profile,
                                                   const QByteArray& monitor_profile) {
    const QByteArray profile = fit_profile(picture_profile, ColorModel::rgb);
    if (profile == monitor_profile) return nullptr;
    if (is_linear(profile)) return table_for_linear(profile, monitor_profile);
    const ColorTransform transform(open_profile(profile), TYPE_RGB_FLT, open_profile(monitor_profile), TYPE_RGB_FLT);
    if (!transform || changes_nothing(transform)) return nullptr;
    return std::make_shared<ColorTable>(ColorTable{table_size, converted(grid_colors(table_size), transform)});
}

QByteArray load_rgb_profile(const QString& path) {
    constexpr qint64 largest_profile = qint64{64} << 20;
    const std::string failure = "cannot use '" + path.toStdString() + "' as a colour profile: ";
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) throw Error(failure + file.errorString().toStdString());
    QByteArray profile = file.read(std::min(file.size(), largest_profile));
    if (profile_model(profile) != ColorModel::rgb ||
        !ColorTransform(open_profile({}), TYPE_RGB_FLT, open_profile(profile), TYPE_RGB_FLT)) {
        throw Error(failure + "it is not the ICC profile of an RGB display or printer");
    }
    return profile;
}

QByteArray output_profile(const std::string& name) {
    constexpr int p3_primaries = 12;
    constexpr int srgb_curve_code = 13;
    if (name == "srgb") return srgb_profile(ColorModel::rgb);
    if (name == "display-p3") return profile_of(colors_of_codes(p3_primaries, srgb_curve_code), "Display P3");
    return name == "adobe-rgb" ? adobe_rgb_profile() : load_rgb_profile(QString::fromStdString(name));
}

QString profile_name(const QByteArray& profile) {
    if (profile.isEmpty()) return QStringLiteral("sRGB");
    std::array<wchar_t, 256> name{};
    if (const Profile opened = open_profile(profile)) {
        cmsGetProfileInfo(opened.get(), cmsInfoDescription, "en", "US", name.data(), sizeof(name) - sizeof(wchar_t));
    }
    return name[0] == 0 ? QStringLiteral("ICC") : QString::fromWCharArray(name.data()).simplified();
}

}  // namespace warpshop
