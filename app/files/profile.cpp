#include "app/files/profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "gpu/core/color_conversion.h"

namespace warpshop {
namespace {

using Curve = Owned<cmsToneCurve, cmsFreeToneCurve>;

constexpr cmsCIExyYTRIPLE adobe_primaries{{0.64, 0.33, 1}, {0.21, 0.71, 1}, {0.15, 0.06, 1}};
constexpr cmsCIExyYTRIPLE rec2020_primaries{{0.708, 0.292, 1}, {0.17, 0.797, 1}, {0.131, 0.046, 1}};

Curve srgb_curve() {
    constexpr std::array<double, 5> terms{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return Curve(cmsBuildParametricToneCurve(nullptr, 4, terms.data()));
}

Curve curve_of(const ColorStatement& colors) {
    if (const auto* gamma = std::get_if<ColorStatement::Gamma>(&colors.curve))
        return Curve(cmsBuildGamma(nullptr, gamma->exponent));
    if (const auto* table = std::get_if<std::vector<uint16_t>>(&colors.curve)) {
        // Little CMS takes no more points than 32,767.
        const size_t points = std::min<size_t>(table->size(), 4096);
        std::vector<uint16_t> thinned;
        for (size_t point = 0; point < points; ++point)
            thinned.push_back((*table)[point * (table->size() - 1) / (points - 1)]);
        return Curve(cmsBuildTabulatedToneCurve16(nullptr, points, thinned.data()));
    }
    if (std::holds_alternative<ColorStatement::Srgb>(colors.curve)) return srgb_curve();
    constexpr std::array<double, 5> rec709{1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081};
    return Curve(cmsBuildParametricToneCurve(nullptr, 4, rec709.data()));
}

/// Empty if Little CMS can make no profile of it.
QByteArray build_profile(ColorModel model, const Curve& curve, const ColorStatement& colors, const char* name) {
    const std::array curves{curve.get(), curve.get(), curve.get()};
    const Profile profile(model == ColorModel::gray
                              ? cmsCreateGrayProfile(cmsD50_xyY(), curve.get())
                              : cmsCreateRGBProfile(&colors.white, &colors.primaries, curves.data()));
    if (!profile) return {};
    const Owned<cmsMLU, cmsMLUfree> description(cmsMLUalloc(nullptr, 1));
    cmsUInt32Number size = 0;
    if (!cmsMLUsetASCII(description.get(), "en", "US", name) ||
        !cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, description.get()) ||
        !cmsSaveProfileToMem(profile.get(), nullptr, &size)) {
        throw std::bad_alloc();
    }
    QByteArray bytes(size, 0);
    if (!cmsSaveProfileToMem(profile.get(), bytes.data(), &size)) throw std::bad_alloc();
    // A fixed date in the header, so that the same picture always saves as the same bytes.
    return bytes.replace(24, 12, QByteArray::fromHex("07d000010001000000000000"));
}

/// The luminance of the profile's grays, or null where sRGB's are the same to the eye.
Curve gray_curve(const Profile& profile, ColorModel model) {
    constexpr int points = 1024;
    const ColorTransform to_xyz(profile, pixel_code(model, Depth::f32, model == ColorModel::gray ? 1 : 3),
                                Profile(cmsCreateXYZProfile()), TYPE_XYZ_FLT);
    if (!to_xyz) return nullptr;
    const Curve to_srgb(cmsReverseToneCurve(srgb_curve().get()));
    std::array<cmsUInt16Number, points> table{};
    bool is_srgb = true;
    for (int index = 0; index < points; ++index) {
        const float level = static_cast<float>(index) / (points - 1);
        const std::array gray{level, level, level};
        std::array<float, 3> xyz{};
        to_xyz.convert(gray.data(), xyz.data(), 1);
        const float luminance = std::fmin(std::fmax(xyz[1], 0.F), 1.F);
        table[index] = static_cast<cmsUInt16Number>(std::lround(luminance * 65535));
        is_srgb = is_srgb && std::abs(cmsEvalToneCurveFloat(to_srgb.get(), luminance) - level) < 1.F / 255;
    }
    return is_srgb ? nullptr : Curve(cmsBuildTabulatedToneCurve16(nullptr, points, table.data()));
}

float gamma_in(const QByteArray& profile) {
    const std::optional<ColorModel> model = profile_model(profile);
    const Curve curve = model ? gray_curve(open_profile(profile), *model) : nullptr;
    if (!curve) return 0;
    const Colors found{-std::log2(cmsEvalToneCurveFloat(curve.get(), 0.5F))};
    if (found.working_gamma() == linear_gamma) return linear_gamma;
    return found.gamma >= 0.475F && found.gamma < 5.025F ? found.gamma : 0;
}

Primaries primaries_in(const QByteArray& profile) {
    if (profile_model(profile) != ColorModel::rgb) return {};
    std::array<float, 9> pure{1, 0, 0, 0, 1, 0, 0, 0, 1};
    const ColorTransform transform(open_profile(profile), TYPE_RGB_FLT, open_profile(linear_profile(ColorModel::rgb)),
                                   TYPE_RGB_FLT);
    if (transform) transform.convert(pure.data(), pure.data(), 3);
    Matrix3 matrix{};
    for (size_t index = 0; index < pure.size(); ++index) matrix.at(index % 3).at(index / 3) = pure.at(index);
    return primaries_of(matrix);
}

}  // namespace

Profile open_profile(const QByteArray& bytes) {
    if (bytes.isEmpty()) return Profile(cmsCreate_sRGBProfile());
    return Profile(cmsOpenProfileFromMem(bytes.constData(), static_cast<cmsUInt32Number>(bytes.size())));
}

std::optional<ColorModel> profile_model(const QByteArray& bytes) {
    const Profile profile = bytes.isEmpty() ? nullptr : open_profile(bytes);
    if (!profile) return std::nullopt;
    const cmsColorSpaceSignature space = cmsGetColorSpace(profile.get());
    if (space == cmsSigGrayData) return ColorModel::gray;
    if (space == cmsSigRgbData) return ColorModel::rgb;
    if (space == cmsSigCmykData) return ColorModel::cmyk;
    return std::nullopt;
}

QByteArray fit_profile(const QByteArray& bytes, ColorModel model) {
    const std::optional<ColorModel> own = profile_model(bytes);
    if (own == model) return bytes;
    if (!own || own == ColorModel::cmyk) return {};
    const Curve curve = gray_curve(open_profile(bytes), *own);
    return curve ? build_profile(model, curve, {}, "Tone curve of the original") : QByteArray();
}

Colors profile_colors(const QByteArray& bytes) { return {gamma_in(bytes), primaries_in(bytes)}; }

bool is_linear(const QByteArray& profile) { return gamma_in(profile) == linear_gamma; }

QByteArray srgb_profile(ColorModel model) { return build_profile(model, srgb_curve(), {}, "sRGB"); }

QByteArray linear_profile(ColorModel model) {
    return build_profile(model, Curve(cmsBuildGamma(nullptr, 1)), {}, "Linear sRGB");
}

QByteArray adobe_rgb_profile() {
    return build_profile(ColorModel::rgb, Curve(cmsBuildGamma(nullptr, 563.0 / 256)), {.primaries = adobe_primaries},
                         "Compatible with Adobe RGB (1998)");
}

QByteArray profile_of(const ColorStatement& colors, const char* name) {
    const ColorStatement srgb;
    const auto is_near = [](const cmsCIExyY& one, const cmsCIExyY& other) {
        return std::hypot(one.x - other.x, one.y - other.y) < 0.002;
    };
    const bool has_srgb_points =
        is_near(colors.white, srgb.white) && is_near(colors.primaries.Red, srgb.primaries.Red) &&
        is_near(colors.primaries.Green, srgb.primaries.Green) && is_near(colors.primaries.Blue, srgb.primaries.Blue);
    const auto* gamma = std::get_if<ColorStatement::Gamma>(&colors.curve);
    if (gamma != nullptr && (gamma->exponent < 0.1 || gamma->exponent > 10)) return {};
    const bool has_srgb_curve = gamma != nullptr ? std::abs(gamma->exponent - 2.2) < 0.03
                                                 : std::holds_alternative<ColorStatement::Srgb>(colors.curve);
    if ((has_srgb_points && has_srgb_curve) || colors.white.y <= 0) return {};
    return build_profile(ColorModel::rgb, curve_of(colors), colors, name);
}

ColorStatement wide_colors() { return {.primaries = rec2020_primaries}; }

ColorStatement colors_of_codes(int primaries, int transfer) {
    using C = ColorStatement;
    constexpr cmsCIExyY illuminant_c{0.310, 0.316, 1};
    constexpr cmsCIExyYTRIPLE smpte{{0.63, 0.34, 1}, {0.31, 0.595, 1}, {0.155, 0.07, 1}};
    constexpr cmsCIExyYTRIPLE p3{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
    static const std::map<int, C> known_primaries{
        {4, {illuminant_c, {{0.67, 0.33, 1}, {0.21, 0.71, 1}, {0.14, 0.08, 1}}}},
        {5, {.primaries = {{0.64, 0.33, 1}, {0.29, 0.60, 1}, {0.15, 0.06, 1}}}},
        {6, {.primaries = smpte}},
        {7, {.primaries = smpte}},
        {8, {illuminant_c, {{0.681, 0.319, 1}, {0.243, 0.692, 1}, {0.145, 0.049, 1}}}},
        {9, wide_colors()},
        {10, {{1.0 / 3, 1.0 / 3, 1}, {{1, 0, 1}, {0, 1, 1}, {0, 0, 1}}}},
        {11, {{0.314, 0.351, 1}, p3}},
        {12, {.primaries = p3}},
        {22, {.primaries = {{0.63, 0.34, 1}, {0.295, 0.605, 1}, {0.155, 0.077, 1}}}}};
    const auto logarithmic = [](double decades) {
        std::vector<uint16_t> table(1024);
        for (size_t level = 1; level < table.size(); ++level)
            table[level] = std::lround(65535 * std::pow(10, decades * (level / 1023.0 - 1)));
        return table;
    };
    // SMPTE 240's curve (7) is within a level of Rec. 709's.
    static const std::map<int, decltype(C::curve)> known_curves{
        {1, C::Rec709()},  {4, C::Gamma{2.2}},  {5, C::Gamma{2.8}},     {6, C::Rec709()},  {7, C::Rec709()},
        {8, C::Gamma{1}},  {9, logarithmic(2)}, {10, logarithmic(2.5)}, {11, C::Rec709()}, {12, C::Rec709()},
        {14, C::Rec709()}, {15, C::Rec709()},   {17, C::Gamma{2.6}}};
    C colors = known_primaries.contains(primaries) ? known_primaries.at(primaries) : C();
    if (known_curves.contains(transfer)) colors.curve = known_curves.at(transfer);
    return colors;
}

cmsUInt32Number pixel_code(ColorModel model, Depth depth, int channels) {
    constexpr std::array<std::pair<int, int>, 4> spaces{{{PT_GRAY, 1}, {PT_RGB, 3}, {PT_CMYK, 4}, {PT_Lab, 3}}};
    const auto [space, colors] = spaces.at(static_cast<size_t>(model));
    return FLOAT_SH(depth == Depth::f32 ? 1 : 0) | COLORSPACE_SH(space) | EXTRA_SH(channels - colors) |
           CHANNELS_SH(colors) | BYTES_SH(1 << static_cast<int>(depth));
}

ColorTransform::ColorTransform(const Profile& from, cmsUInt32Number from_code, const Profile& to,
                               cmsUInt32Number to_code) {
    if (!from || !to) return;
    cmsUInt32Number flags = cmsFLAGS_BLACKPOINTCOMPENSATION | cmsFLAGS_NOCACHE;
    // For all but 8-bit RGB, Little CMS would resample the conversion to a coarse table.
    if (T_BYTES(from_code) != 1 || T_COLORSPACE(from_code) == PT_GRAY) flags |= cmsFLAGS_NOOPTIMIZE;
    if (T_COLORSPACE(from_code) == PT_CMYK) flags |= cmsFLAGS_HIGHRESPRECALC;
    transform_.reset(cmsCreateTransform(from.get(), from_code, to.get(), to_code, INTENT_RELATIVE_COLORIMETRIC, flags));
}

}  // namespace warpshop
