#pragma once

#include <QByteArray>
#include <optional>

#include "app/files/metadata/revision.h"

namespace warpshop {

/// The same bytes if there is nothing to take out. Nothing if the packet is no XML.
std::optional<QByteArray> revise_xmp(const QByteArray& xmp, const Revision& revision);

}  // namespace warpshop
