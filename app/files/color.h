#pragma once

#include <QByteArray>
#include <QString>
#include <memory>
#include <string>

#include "gpu/present/color_table.h"

namespace warpshop {

/// From a picture's ICC profile to a monitor's; an empty profile is sRGB. Null where the stored values can be shown
/// as they are. Takes tens of milliseconds, so keep the result.
std::shared_ptr<const ColorTable> make_color_table(const QByteArray& picture_profile,
                                                   const QByteArray& monitor_profile = {});

/// Throws Error, naming the file and the cause, unless it is an RGB profile that colours can be converted to.
QByteArray load_rgb_profile(const QString& path);

/// One of output_profile_names, or an RGB profile's file. Throws Error.
QByteArray output_profile(const std::string& name);

/// The profile's own description; `sRGB` for an empty one.
QString profile_name(const QByteArray& profile);

}  // namespace warpshop
