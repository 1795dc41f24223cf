#pragma once

#include <QByteArray>
#include <QString>
#include <vector>

namespace warpshop {

/// Display colours on an even grid over the stored red, green and blue, to be interpolated trilinearly.
/// A gray picture is looked up with its value on all three axes.
struct ColorTable {
    /// Points an axis; 0 where the stored values are shown as they are.
    int size = 0;
    /// Red, green, blue and one unused float a point, from 0 to 1. Point (r, g, b) is number (b * size + g) * size + r.
    std::vector<float> points;
};

/// From a picture's ICC profile to a monitor's; an empty profile is sRGB. Takes milliseconds, so keep the result.
ColorTable make_color_table(const QByteArray& picture_profile, const QByteArray& monitor_profile = {});

/// Throws Error, naming the file and the cause, unless it is an RGB profile that colours can be converted to.
QByteArray load_monitor_profile(const QString& path);

/// The profile's own description; `sRGB` for an empty one.
QString profile_name(const QByteArray& profile);

}  // namespace warpshop
