#pragma once

#include <QByteArray>
#include <optional>

#include "app/files/metadata/revision.h"

namespace warpshop {

/// What JPEG files, and some others, put before the block itself.
inline constexpr QByteArrayView exif_prefix("Exif\0\0", 6);

QByteArray without_exif_prefix(QByteArrayView block);

/// 1 where the block does not say.
int exif_orientation(const QByteArray& exif);
/// The camera standard's mark for Adobe RGB.
bool exif_says_adobe_rgb(const QByteArray& exif);

/// Nothing if the block cannot be read.
std::optional<QByteArray> revise_exif(const QByteArray& exif, const Revision& revision);

/// A TIFF file has no EXIF block, but the same fields among its own. Empty if it has none that describe the picture.
QByteArray exif_of_tiff(QByteArrayView file);
/// For a classic TIFF file.
void add_exif_to_tiff(QByteArray& file, const QByteArray& exif);

}  // namespace warpshop
