#pragma once

#include <QByteArray>
#include <optional>

#include "app/files/metadata/revision.h"

namespace warpshop {

/// Nothing if the records cannot be read.
std::optional<QByteArray> revise_iptc(const QByteArray& iptc, const Revision& revision);

/// JPEG files keep IPTC among Photoshop's resources, whose thumbnail and paths do not outlive an edit.
QByteArray iptc_of_photoshop_segment(QByteArrayView segment);
QByteArray photoshop_segment(const QByteArray& iptc);

}  // namespace warpshop
