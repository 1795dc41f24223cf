#pragma once

#include <QRegularExpression>

#include "app/files/format.h"
#include "app/files/picture.h"

namespace warpshop {

/// What metadata must say about the saved picture, which is always upright and has no thumbnail.
struct Revision {
    ImageInfo info;
    /// Of the picture that it came from.
    const Metadata& original;
    const FileFormat& format;
    bool without_location = false;
    bool now_srgb = false;
    /// Gets a sentence for each thing that has to go although the user may want it.
    QStringList& losses;
};

/// For the name of an XMP property or of a PNG's text, without its prefix.
inline bool names_a_place(const QString& name) {
    static const QRegularExpression place(
        "^(GPS.*|.*Latitude|.*Longt?itude|.*Altitude|.*Location.*|City|State|ProvinceState|Country.*|Landmark|Place)$",
        QRegularExpression::CaseInsensitiveOption);
    return place.match(name).hasMatch();
}

}  // namespace warpshop
