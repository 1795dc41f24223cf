#pragma once

#include <lcms2.h>

#include <QByteArray>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "app/files/owned.h"
#include "gpu/core/image_view.h"

namespace warpshop {

enum class ColorModel { gray, rgb, cmyk, lab };

using Profile = Owned<void, cmsCloseProfile>;

/// sRGB for no bytes; null for bytes that are no ICC profile.
Profile open_profile(const QByteArray& bytes);
/// Nothing unless it is a gray, RGB or CMYK profile.
std::optional<ColorModel> profile_model(const QByteArray& bytes);

/// The profile for gray or RGB pixels: the same one if it fits them, else one that shows gray just as it does.
/// Empty where that is sRGB.
QByteArray fit_profile(const QByteArray& bytes, ColorModel model);
/// Of pixels with this profile. Its curve is taken for the power that gives the same middle gray.
Colors profile_colors(const QByteArray& bytes);
bool is_linear(const QByteArray& profile);
QByteArray srgb_profile(ColorModel model);
/// With sRGB's primaries.
QByteArray linear_profile(ColorModel model);
/// What cameras mean when they mark a file as Adobe RGB and embed nothing.
QByteArray adobe_rgb_profile();

/// Colours as a file states them without a profile. The defaults are sRGB's.
struct ColorStatement {
    struct Srgb {};
    struct Gamma {
        double exponent;
    };
    struct Rec709 {};

    cmsCIExyY white{0.3127, 0.3290, 1};
    cmsCIExyYTRIPLE primaries{{0.64, 0.33, 1}, {0.30, 0.60, 1}, {0.15, 0.06, 1}};
    /// From a stored value to light; a table runs evenly from black to white.
    std::variant<Srgb, Gamma, Rec709, std::vector<uint16_t>> curve = Srgb();
};

/// An RGB profile. Empty for what stands for sRGB, as a gamma of 2.2 does, and for a statement that makes no sense.
QByteArray profile_of(const ColorStatement& colors, const char* name = "Colours stated by the original");
/// Rec. 2020's primaries, which hold nearly all colours of real things.
ColorStatement wide_colors();
/// By the numbers of ITU-T H.273, with sRGB's in place of what is unspecified, and of an HDR curve.
ColorStatement colors_of_codes(int primaries, int transfer);

/// Little CMS's code for interleaved pixels of `channels` samples, the colours first.
cmsUInt32Number pixel_code(ColorModel model, Depth depth, int channels);

/// Relative colorimetric, with black point compensation. Leaves samples beyond the colours alone.
class ColorTransform {
public:
    ColorTransform() = default;
    ColorTransform(const Profile& from, cmsUInt32Number from_code, const Profile& to, cmsUInt32Number to_code);

    /// False if the profiles allow no such conversion.
    explicit operator bool() const { return transform_ != nullptr; }
    /// Safe on several threads at once.
    void convert(const void* from, void* to, size_t pixels) const {
        cmsDoTransform(transform_.get(), from, to, static_cast<cmsUInt32Number>(pixels));
    }

private:
    Owned<void, cmsDeleteTransform> transform_;
};

}  // namespace warpshop
