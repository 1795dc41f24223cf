#pragma once

#include <QByteArray>
#include <QStringList>

#include "gpu/core/image.h"

namespace warpshop {

/// What a file holds beside its pixels. Cheap to copy; a member is empty where the file has none.
struct Metadata {
    /// ICC. A picture without one is sRGB.
    QByteArray profile = {};
    /// A TIFF structure, with no `Exif` before it.
    QByteArray exif = {};
    QByteArray xmp = {};
    QByteArray iptc = {};
    /// Pixels an inch; 0 where the file does not say.
    double x_dpi = 0;
    double y_dpi = 0;

    friend bool operator==(const Metadata&, const Metadata&) = default;
};

/// An opened file, turned upright.
struct Picture {
    Image image;
    Metadata metadata;
    /// Sentences for the user, such as that only the first of several pages was opened.
    QStringList notes;
};

}  // namespace warpshop
