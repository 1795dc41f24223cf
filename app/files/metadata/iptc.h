#pragma once

#include <optional>

#include "app/files/metadata/revision.h"

namespace warpshop {

/// Nothing if the records cannot be read.
std::optional<QByteArray> revise_iptc(const QByteArray& iptc, const Revision& revision);

/// JPEG and TIFF files keep IPTC among Photoshop's resources, whose thumbnail and paths do not outlive an edit.
/// Nothing if they cannot be read.
std::optional<QByteArray> iptc_of_file(QByteArrayView file);
QByteArray photoshop_segment(const QByteArray& iptc);

}  // namespace warpshop
